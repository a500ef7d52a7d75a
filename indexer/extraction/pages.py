"""The main text of a web page, and what the page says of itself."""

from typing import cast

from lxml import etree
from lxml.html import HtmlElement
from trafilatura import bare_extraction, extract_metadata, load_html
from trafilatura.settings import Document, Extractor

from sumlens.indexer.extraction.kinds import NO_TEXT
from sumlens.indexer.extraction.paragraphs import BLOCKS, RUBY_READINGS, text_of
from sumlens.indexer.extraction.plain import decode
from sumlens.indexer.items import NOT_TEXT, Raw, Record, Skipped

# Any format but "python" leaves the tree unrendered.
_FAST = Extractor(output_format="txt", comments=False, fast=True)
_THOROUGH = Extractor(output_format="txt", comments=False)
_SHORT = 1000  # characters
# trafilatura drops these in the end, but first walks them in each of its passes.
_MENUS = etree.XPath(
    "//select | //nav[not(.//p or .//h1 or .//time)]"
    " | //ul[count(li) > 4][not(ancestor::article or ancestor::main or .//p or .//time)]"
    "[not(.//text()[normalize-space()][not(ancestor::a)])]"
)
_DIVISIONS_IN_QUOTES = etree.XPath("//blockquote//div[not(.//p or .//div)]")
_OUTER_ASIDES = etree.XPath("//aside[not(ancestor::aside)]")
_PROSE = etree.XPath(".//text()[ancestor::p][not(ancestor::a)]", smart_strings=False)
_STORY_OUTSIDE_ASIDES = etree.XPath("(//article//p | //main//p | //h1[../p])[not(ancestor::aside)]")


def extract_page(raw: Raw) -> Record | Skipped:
    html = decode(raw)
    if html is None:
        return NOT_TEXT
    tree = load_html(html)
    if tree is None:  # trafilatura takes a fragment for something other than HTML
        tree = load_html(f"<html><body>{html}</body></html>")
    if tree is None:
        return NO_TEXT
    etree.strip_elements(tree, "style", "svg", *RUBY_READINGS, with_tail=False)
    etree.strip_tags(tree, "ruby", "rb")
    for menu in cast("list[HtmlElement]", _MENUS(tree)):
        del menu[:]
    # The extensive search would take a copyright year for a date.
    about = extract_metadata(tree, raw.known.get("url"), extensive=False)
    return {
        "text": _main_text(tree),
        "title": about.title,
        "author": about.author,
        "date": about.date,
        "url": about.url,
    }


def _main_text(tree: HtmlElement) -> str:
    # Scripts are most of many pages, and each of trafilatura's passes would copy them.
    for script in tree.iter("script"):
        if "json" not in script.get("type", ""):
            script.text = None
    _promote_story_in_aside(tree)
    _part_blocks(tree)
    text = _text(tree, _FAST)
    # The slower algorithms earn their time only where the fast one found little of the page.
    if len(text) < _SHORT and 2 * len(text) < len(tree.xpath("normalize-space(//body)")):
        return _text(tree, _THOROUGH)
    return text


def _promote_story_in_aside(tree: HtmlElement) -> None:
    """trafilatura drops every aside, even one that has most of the page's prose."""
    asides = cast("list[HtmlElement]", _OUTER_ASIDES(tree))
    if not asides:
        return
    longest = max(asides, key=_prose_length)
    elsewhere = _prose_length(tree) - sum(map(_prose_length, asides))
    if _prose_length(longest) > elsewhere and not _STORY_OUTSIDE_ASIDES(tree):
        longest.tag = "article"
        longest.attrib.clear()


def _prose_length(element: HtmlElement) -> int:
    return sum(len(text.strip()) for text in cast("list[str]", _PROSE(element)))


def _part_blocks(tree: HtmlElement) -> None:
    """trafilatura unwraps some blocks, which would join their words to those around them."""
    for block in tree.iter(*BLOCKS):
        if block.text or len(block):
            block.text = f" {block.text or ''}"
        if block.tail:
            block.tail = f" {block.tail}"
    for division in cast("list[HtmlElement]", _DIVISIONS_IN_QUOTES(tree)):
        division.tag = "p"  # in a quotation, it trims the spaces too


def _text(tree: HtmlElement, options: Extractor) -> str:
    page = bare_extraction(tree, options=options)
    return text_of(page.body) if isinstance(page, Document) else ""
