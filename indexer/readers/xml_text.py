"""The prose in XML, whatever its vocabulary, as plain text."""

import re
from functools import lru_cache

from lxml import etree

from sumlens.indexer.extraction.paragraphs import join_paragraphs, parse_html, text_of
from sumlens.indexer.items import Record
from sumlens.indexer.tables.columns import folded, text_rank

Element = etree._Element

# Names from TEI, JATS, DocBook and their like, in lower case.
PARAGRAPHS = frozenset("p para paragraph simpara l line ab head title s u h h1 h2 h3 li".split())
DIVISIONS = frozenset(
    "div div1 div2 div3 sec section sect1 sect2 chapter part act scene "
    "sp lg stanza list ul ol".split()
)
DOCUMENTS = frozenset("tei tei.2 ead fictionbook tt".split())
_BLOCKS = (PARAGRAPHS | DIVISIONS | {"item", "cell", "td"}) - {"title", "s"}
_NOT_PROSE = frozenset("teiheader eadheader fw del rdg ref-list binary script style rt".split())
_SECOND_CHOICES = frozenset(("sic", "orig", "abbr"))
_NOTES = frozenset(("note", "footnote", "fn"))
_BREAKS = frozenset(("lb", "pb", "cb", "br", "tab"))
_JOIN = "\0"  # not allowed in XML
_JOINED = re.compile(f"-? ?{_JOIN} ?")
_HTML = re.compile(r"(?i)</(p|a|b|i|em|strong|div|span|li|h\d)>|<(p|br|img)\b[^<>]*>|&#?\w{2,8};")
_PROSE = re.compile(r"(?<!\S)(?:[^\W\d]{1,30}[,;]? ){3}[^\W\d]|[\u0e00-\u9fff]{8}")
_DETAILS = {
    "title": ("titleStmt/title", "article-title", "titleproper", "book-title"),
    "author": ("titleStmt/author", "correspAction/persName"),
    "date": ("correspAction/date", "creation/date", "sourceDesc//date", "pub-date/year", "docDate"),
}


@lru_cache(1024)
def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def name_of(element: Element) -> str:
    return local_name(element.tag).lower()


def is_mixed(element: Element) -> bool:
    """Whether it has words of its own, among which its children stand."""
    texts = (element.text, *(child.tail for child in element))
    return any(text and not text.isspace() for text in texts)


def is_prose(text: str) -> bool:
    return bool(_PROSE.search(text))


def prose_of(element: Element) -> str:
    """Feeds and exports often hold HTML as a string."""
    if len(element):
        return _marked_up([element])
    return without_html(element.text or "")


def without_html(text: str) -> str:
    if not _HTML.search(text):
        return text.strip()
    return text_of(parse_html(text if "<p" in text else text.replace("\n\n", "<p>")))


def document_record(root: Element, text_field: str = "") -> Record | None:
    """None if it holds no prose."""
    details = {name: _detail(root, paths) for name, paths in _DETAILS.items()}
    titles = (_marked_up([child]) for child in root if name_of(child) in ("title", "headline"))
    details["title"] = details["title"] or next(titles, "")
    named = {child: None for child in root if folded(name_of(child)) == folded(text_field)}
    has_text = named or any(text_rank(name_of(child)) in (0, 1) for child in root)
    if name_of(root) in DOCUMENTS or is_mixed(root):
        text = _marked_up([root])
    elif root.find("{*}front") is not None:  # a journal's article, whose front is mostly data
        text = _marked_up([*root.iterfind("{*}front//{*}abstract"), *root.iterfind("{*}body")])
    elif has_text:
        fields = {child: _field(child) for child in root if child not in named}
        details |= {name_of(child): value for child, value in fields.items() if value}
        parts = named or [child for child, value in fields.items() if not value]
        text = "\n\n".join(filter(None, map(prose_of, parts)))
    else:
        text = _marked_up([root])
    if not (has_text or name_of(root) in DOCUMENTS or is_prose(text)):
        return None
    return {name: value for name, value in details.items() if value} | {"text": text}


def _field(element: Element) -> str:
    """Its value, if it is a detail that stands beside the text of a document."""
    name, value = name_of(element), (element.text or "").strip()
    is_text = len(element) or text_rank(name) in (0, 1) or name in PARAGRAPHS or is_prose(value)
    return value if name in ("title", "headline") or not is_text else ""


def _detail(root: Element, paths: tuple[str, ...]) -> str:
    for path in paths:
        if (found := root.find(".//" + re.sub(r"[\w-]+", r"{*}\g<0>", path))) is not None:
            return found.get("when") or " ".join(_marked_up([found]).split())
    return ""


def _marked_up(elements: list[Element]) -> str:
    paragraphs: list[list[str]] = [[]]
    notes: list[Element] = []

    def add(element: Element, in_line: bool) -> None:
        name = name_of(element)
        in_line = in_line or name in PARAGRAPHS or is_mixed(element)
        paragraphs[-1].append(element.text or "")
        for child in element:
            inner = name_of(child)
            if inner in _NOT_PROSE or (name == "choice" and inner in _SECOND_CHOICES):
                pass
            elif inner in _BREAKS:
                paragraphs[-1].append(_JOIN if child.get("break") == "no" else " ")
            elif inner in _NOTES and in_line:  # it would break its sentence
                notes.append(child)
            elif inner == "w" or (in_line and inner not in _BLOCKS):
                follows_word = inner == "w" and child.get("join") not in ("left", "both")
                paragraphs[-1].append(" " if follows_word else "")
                add(child, True)
            else:
                paragraphs.append([])
                add(child, False)
                paragraphs.append([])
            paragraphs[-1].append(child.tail or "")

    for element in elements:
        add(element, False)
        paragraphs.append([])
    for note in notes:  # the list grows by the notes in notes
        add(note, False)
        paragraphs.append([])
    return join_paragraphs(_JOINED.sub("", " ".join("".join(each).split())) for each in paragraphs)
