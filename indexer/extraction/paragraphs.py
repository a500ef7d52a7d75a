"""A tree of elements as plain text, with a blank line between paragraphs."""

import re
import unicodedata
from collections.abc import Iterable

from lxml import etree

# HTML's names, and those that trafilatura gives them.
BLOCKS = frozenset(
    "address article aside blockquote body caption dd div dl dt figcaption figure footer h1 h2 h3 "
    "h4 h5 h6 header hr li main ol p pre section table tr ul head item list quote row "
    "center details fieldset legend summary".split()
)
RUBY_READINGS = ("rt", "rp", "rtc")
_CELLS = frozenset(("td", "th", "cell"))
_BREAKS = frozenset(("br", "lb"))
_INVISIBLE = ("\xad", "\u200b", "\u200e", "\u200f", "\u2060", "\ufeff")
_PARAGRAPH, _LINE = "\0", "\1"  # not allowed in XML
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1f]|&#(0*[01]|x0*[01]);")
# XHTML may close these at once, where an HTML parser would take the rest for their content.
_EMPTY = re.compile(r"<(title|script|style)\b[^<>]*/>")


def parse_html(html: str) -> etree._Element:
    """All that a reader would see, for documents that have no boilerplate."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    tree = etree.fromstring((_EMPTY.sub("", _CONTROL.sub("", html)) + "<p>").encode(), parser)
    etree.strip_elements(tree, "head", "script", "style", "svg", *RUBY_READINGS, with_tail=False)
    return tree


def text_of(tree: etree._Element) -> str:
    pieces = []
    for event, element in etree.iterwalk(tree, ("start", "end")):
        if element.tag in BLOCKS:
            pieces.append(_PARAGRAPH)
        elif element.tag in _CELLS:
            pieces.append(" ")
        elif element.tag in _BREAKS and event == "start":
            pieces.append(_LINE)
        if event == "start":
            pieces.append(element.text or "")
        elif element is not tree:
            pieces.append(element.tail or "")
    blocks = "".join(pieces).split(_PARAGRAPH)
    # Two breaks in a row leave an empty line, which is how many pages part their paragraphs.
    lines = ("\n".join(" ".join(line.split()) for line in block.split(_LINE)) for block in blocks)
    return join_paragraphs(paragraph for block in lines for paragraph in block.split("\n\n"))


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    text = "\n\n".join(filter(None, (_visible(paragraph).strip() for paragraph in paragraphs)))
    return unicodedata.normalize("NFC", text)


def _visible(text: str) -> str:
    if not text.isascii():
        for character in _INVISIBLE:
            text = text.replace(character, "")
    return text
