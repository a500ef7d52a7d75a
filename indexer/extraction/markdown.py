"""Markdown's prose, without its markup and code, and the fields of its front matter."""

import html
import re
import tomllib
from collections.abc import Sequence

import yaml
from lxml import etree
from markdown_it import MarkdownIt
from markdown_it.token import Token

from sumlens.indexer.extraction.paragraphs import parse_html, text_of
from sumlens.indexer.extraction.plain import decode
from sumlens.indexer.items import NOT_TEXT, Raw, Record, Skipped
from sumlens.indexer.streams.decoding import decode_text

_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+)[ \t]*\r?\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_SWALLOWING = re.compile(
    r"(?i)<(script|style|title|textarea|iframe|noembed|noframes|xmp|plaintext|svg|pre|rt)[\s>]"
)


def _inline_html(renderer: object, tokens: Sequence[Token], at: int, *context: object) -> str:
    """A tag that prose only mentions would swallow the text after it."""
    tag = tokens[at].content
    opened = _SWALLOWING.match(tag)
    end = opened and f"</{opened[1].lower()}>"
    unclosed = end and not any(token.content.lower() == end for token in tokens[at:])
    return html.escape(tag) if unclosed else tag


_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PARSER.add_render_rule("html_inline", _inline_html)


def extract_markdown(raw: Raw) -> Record | Skipped:
    source = decode(raw) if raw.charset else decode_text(raw.content)
    if source is None:
        return NOT_TEXT
    fields, body = _split(source)
    tree = parse_html(_PARSER.render(body))
    etree.strip_elements(tree, "pre", with_tail=False)
    heading = tree.find(".//h1")
    return {"text": text_of(tree), "title": None if heading is None else text_of(heading)} | fields


def _split(source: str) -> tuple[Record, str]:
    found = _FRONT_MATTER.match(source)
    try:
        if found and found[1] == "+++":
            matter: object = tomllib.loads(found[2])
        else:
            matter = found and yaml.load(found[2], yaml.BaseLoader)  # every value stays a string
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        matter = None
    if not found or not isinstance(matter, dict):  # the dashes were a rule
        return {}, source
    values = {name.lower(): value for name, value in matter.items() if value}
    fields = {name: _text(values[name]) for name in ("title", "author", "date") if name in values}
    return fields, source[found.end() :]


def _text(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return "; ".join(str(part) for part in parts if not isinstance(part, dict | list))
