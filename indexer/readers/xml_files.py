"""XML: a list of records, such as a feed or an export, or one document, such as TEI."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from html.entities import html5
from typing import Any

import msgspec
from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from sumlens.indexer.items import Item, Noted, Skipped
from sumlens.indexer.readers.xml_records import Layout, find_layout
from sumlens.indexer.readers.xml_text import Element, document_record, name_of
from sumlens.indexer.streams.decoding import DecodedText
from sumlens.indexer.streams.source import DAMAGE, Source, Unreadable
from sumlens.indexer.tables.records import MAX_TEXT_CHARACTERS, RecordReader
from sumlens.indexer.tables.rows import read_rows, rows_of_records

_PIECE = 1 << 16  # characters
_SAMPLE = 2_000_000  # characters that are parsed before the records are looked for
_MOST_HELD = 2 * MAX_TEXT_CHARACTERS  # characters in one record or document, with its markup
_CDATA_OR_ENTITY = re.compile(r"(?s)<!\[CDATA\[.*?(?:]]>|\Z)|&(?!#\w+;)([\w.:-]{1,64};)?")
_CDATA = "<![CDATA["
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")  # not allowed, yet common in exports
_NO_PROSE = Skipped("XML without prose, such as settings, a drawing or a list of links")
_WORD_BY_WORD = Skipped("XML that lays out a scanned page (ALTO, PAGE); export its plain text")
_BY_ROOT = {"svg": _NO_PROSE, "plist": _NO_PROSE, "alto": _WORD_BY_WORD, "pcgts": _WORD_BY_WORD}


def read_xml(source: Source) -> Iterator[Item]:
    declared = html_body_declared_encoding(source.head.lstrip()[:200]) or "utf"
    encoding = source.options.encoding or ("" if declared.startswith("utf") else declared)
    options = msgspec.structs.replace(source.options, encoding=encoding)
    with DecodedText(replace(source, options=options)) as text:
        tree = _GrowingTree(text)
        tree.grow_to(_SAMPLE)
        if tree.root is None:
            raise tree.error or Unreadable("It has no XML element. Check the file.")
        if skipped := _BY_ROOT.get(name_of(tree.root)):
            yield skipped
        elif layout := find_layout(tree.root, options.text_field):
            yield from _read_records(source, tree, layout)
        else:
            tree.grow_to(_MOST_HELD)
            tree.check()
            if record := document_record(tree.root, options.text_field):
                yield from RecordReader(source.name).read(record | {"id": source.doc_id}, "")
            else:
                yield _NO_PROSE
        # The file's own word on its encoding needs no note.
        yield from (n for n in text.notes if not encoding or encoding not in n.remark)


def _read_records(source: Source, tree: "_GrowingTree", layout: Layout) -> Iterator[Item]:
    assert tree.root is not None
    if not layout.has_prose:
        yield _NO_PROSE
        return
    if name_of(tree.root) == "mediawiki":
        yield Noted("MediaWiki export, whose texts keep their wiki markup")
    records = (
        (f"line {element.sourceline}", record)
        for element in tree.take(layout.path[:-1])
        if (record := layout.record(element)) is not None
    )
    yield from read_rows(source, rows_of_records(source, records))


class _NothingOutside(etree.Resolver):
    """With `collect_ids` off, libxml2 loads a DTD whatever `load_dtd` says."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:  # type: ignore[override]
        return self.resolve_string("", context, base_url=None)


class _GrowingTree:
    """Parsed a piece at a time. No DTD or outside entity is read, and libxml2 bounds the others."""

    def __init__(self, text: DecodedText) -> None:
        self._pieces = _pieces(text)
        self._parser = etree.XMLPullParser(
            ("start",),
            encoding="utf-8",
            resolve_entities="internal",  # type: ignore[arg-type]
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,  # or a repeated xml:id would be an error
        )
        self._parser.resolvers.add(_NothingOutside())
        self.root: Element | None = None
        self.error: Exception | None = None  # raised once the records before it are taken
        self._held, self._is_whole = 0, False

    def grow_to(self, characters: int) -> None:
        while self._held < characters and not (self._is_whole or self.error):
            try:
                if piece := next(self._pieces, ""):
                    self._held += len(piece)
                    self._parser.feed(piece.encode())
                else:
                    self._parser.close()
                    self._is_whole = True
            except etree.XMLSyntaxError as error:
                self.error = Unreadable(f"Its XML cannot be read ({error.msg}). Mend it there.")
            except DAMAGE as error:
                self.error = error
            events: Iterator[Any] = self._parser.read_events()
            if self.root is None:
                self.root = next(events, (None, None))[1]
            deque(events, 0)

    def check(self) -> None:
        if self.error:
            raise self.error
        if self._held >= _MOST_HELD:
            raise Unreadable(f"It has an element of over {_MOST_HELD:,} characters. Split it.")

    def take(self, path: tuple[str, ...]) -> Iterator[Element]:
        """The children of the elements at this path. Each is dropped from the tree once used."""
        assert self.root is not None
        while True:
            for element in _finished(self.root, path, self._is_whole, bool(self.error)):
                self._held = 0
                yield element
            if self._is_whole:
                return
            self.check()
            self.grow_to(self._held + 1)


def _finished(
    parent: Element, path: tuple[str, ...], is_closed: bool, has_stopped: bool
) -> Iterator[Element]:
    """The last child stays, since the parser may still write to it, or to the text after it."""
    last = parent[-1] if len(parent) else None
    for child in parent:
        closed = is_closed or child is not last or (has_stopped and child.tail is not None)
        if not path and closed:
            yield child
        elif path and name_of(child) == path[0]:
            yield from _finished(child, path[1:], closed, has_stopped)
    del parent[:-1]


def _pieces(text: DecodedText) -> Iterator[str]:
    """Mended of what feeds often get wrong: space at the start, a bare &, the entities of HTML."""
    held, reopened = text.read(_PIECE).lstrip(), ""
    while held:
        more = text.read(_PIECE)
        # No entity, and neither end of a CDATA section, goes on past one of these.
        end = (more and max(held.rfind(">"), held.rfind(" ")) + 1) or len(held)
        piece, held = reopened + _CONTROL.sub(" ", held[:end]), held[end:] + more
        yield _CDATA_OR_ENTITY.sub(_mended, piece)[len(reopened) :]
        reopened = _CDATA if piece.rfind(_CDATA) > piece.rfind("]]>") else ""


def _mended(found: re.Match[str]) -> str:
    if found[0] == "&":
        return "&amp;"
    characters = html5.get(found[1] or "", "&")
    return found[0] if characters in "&<>\"'" else "".join(f"&#{ord(c)};" for c in characters)
