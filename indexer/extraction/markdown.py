"""Markdown's prose, without its markup and code, and the fields of its front matter."""

import re

import yaml
from lxml import etree
from markdown_it import MarkdownIt

from sumlens.indexer.decoding import decode_text
from sumlens.indexer.extraction.kinds import NOT_TEXT, Record
from sumlens.indexer.extraction.paragraphs import parse_html, text_of
from sumlens.indexer.extraction.plain import decode
from sumlens.indexer.raw import Raw
from sumlens.indexer.report import Skipped

_FRONT_MATTER = re.compile(r"(?s)---[ \t]*\r?\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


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
        matter = found and yaml.load(found[1], yaml.BaseLoader)  # every value stays a string
    except yaml.YAMLError:
        matter = None
    if not found or not isinstance(matter, dict):  # the dashes were a rule
        return {}, source
    values = {name: matter.get(name) for name in ("title", "author", "date")}
    return {name: _text(value) for name, value in values.items() if value}, source[found.end() :]


def _text(value: object) -> str:
    parts = value if isinstance(value, list) else [value]
    return "; ".join(part for part in parts if isinstance(part, str))
