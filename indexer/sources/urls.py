"""Tell URLs from file names, and lists of URLs from text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sumlens.indexer.items import Failure, Item
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.readers.formats import read_source
from sumlens.indexer.streams.decoding import DecodedText
from sumlens.indexer.streams.source import Source

_URL = re.compile(r"(?i)https?://\S+")
_LIST_SUFFIXES = (".txt", ".urls", "", "-")
_LIST_START = re.compile(rb"(?i)[\s\xef\xbb\xbf\xfe\xff]*(#|https?://)")
_LONGEST_LINE = 65_536


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def read_urls(urls: Iterable[str], options: ReadOptions, *, robots: bool) -> Iterator[Item]:
    from sumlens.indexer.sources.fetching import fetch_items  # not loaded for files

    return fetch_items(urls, options, robots=robots)


def read_named(source: Source) -> Iterator[Item]:
    """For what the user named or piped. Nothing else may make Sumlens fetch."""
    start = source.head[:1000].replace(b"\0", b"")  # as in UTF-16
    if source.suffix != ".urls" and not (
        source.suffix in _LIST_SUFFIXES and _LIST_START.match(start)
    ):
        yield from read_source(source)
        return
    with source.seekable() as stream:
        source = replace(source, stream=stream)
        entries, stray = _survey(source)
        stream.seek(0)
        if stray and source.suffix == ".urls":
            reason = "It is not an http or https URL. Mend or remove the line."
            yield Failure(source.name, f"line {stray}", reason)
        elif entries and not stray:
            yield from read_urls((url for _, url in _entries(source)), source.options, robots=True)
        else:
            yield from read_source(source)


def _survey(source: Source) -> tuple[bool, int | None]:
    """Whether it has entries, and the first line that is no URL."""
    number = 0
    for number, entry in _entries(source):
        if not _URL.fullmatch(entry):
            return True, number
    return number > 0, None


def _entries(source: Source) -> Iterator[tuple[int, str]]:
    text = DecodedText(source)
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
            if (entry := line.strip()) and not entry.startswith("#"):
                yield number, entry
    finally:
        if not text.closed:
            text.detach()  # or it would close the stream, which is read again
