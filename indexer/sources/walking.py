"""Walk what the user named: files, folders, URLs and standard input."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePath
from typing import IO

from xxhash import xxh32_hexdigest

from sumlens.errors import InvalidInput
from sumlens.indexer.items import Failure, Item, Skipped
from sumlens.indexer.options import DEFAULTS, ReadOptions
from sumlens.indexer.readers.formats import read_source
from sumlens.indexer.sources.urls import is_url, read_named, read_urls
from sumlens.indexer.streams.origin import Origin, SourceName, shortened
from sumlens.indexer.streams.source import HEAD_BYTES, Expansion, Peeked, Source, suffix_of
from sumlens.indexer.support.seen import Seen

STDIN = "-"


def read_sources(sources: Sequence[str], options: ReadOptions = DEFAULTS) -> Iterator[Item]:
    """A source that does not exist is an error at once, before anything is read."""
    for source in sources:
        # Path would take "" for the working directory, and raise on a name that is too long.
        if source != STDIN and not is_url(source) and not os.path.exists(source):  # noqa: PTH110
            raise InvalidInput(
                f"There is no file or folder {source[:500]!r}.", "Check its name.", "source"
            )
    return _Walk(sources, options).items()


class _Walk:
    """Reads each file once, however often it is named or met."""

    def __init__(self, sources: Sequence[str], options: ReadOptions) -> None:
        self._sources, self._options = list(dict.fromkeys(sources)), options
        paths = (Path(source) for source in sources if source != STDIN and not is_url(source))
        self._named = frozenset(map(_location, paths))
        self._seen = Seen()

    def items(self) -> Iterator[Item]:
        for remote, sources in groupby(self._sources, is_url):
            if remote:
                yield from read_urls(sources, self._options, robots=False)
                continue
            # Sorted, so that the order of the arguments decides nothing, such as who keeps an id.
            for source in sorted(sources, key=lambda each: PurePath(_location(Path(each)))):
                if source == STDIN:
                    piped = self._pipe(sys.stdin.buffer, "standard input", "stdin", STDIN)
                    yield from read_named(piped)
                else:
                    yield from self._path(Path(source), self._options.max_file_depth or sys.maxsize)

    def _path(self, path: Path, levels: int) -> Iterator[Item]:
        try:
            if not path.is_dir():
                yield from self._file(path)
                return
            for entry in sorted(path.iterdir()):
                if entry.name.startswith("."):
                    yield Skipped("hidden file or folder", source=_shown(entry))
                elif not entry.is_file() and (entry.is_symlink() or not entry.is_dir()):
                    yield Skipped("link or special file", source=_shown(entry))
                elif entry.is_dir() and levels == 1:
                    yield Skipped("folder below the depth asked for", source=_shown(entry))
                else:
                    yield from self._path(entry, levels - 1)
        except OSError as error:
            reason = f"It cannot be opened ({error.strerror}). Check the file."
            yield Failure(_shown(path), "", reason)

    def _file(self, path: Path) -> Iterator[Item]:
        if self._seen.add(location := _location(path)):
            return
        read = read_named if location in self._named else read_source
        # The folder is hashed: the id is the same from any working directory, and shows no path.
        folder = xxh32_hexdigest(os.fsencode(path.resolve().parent))
        doc_id = shortened(f"{folder}/{_shown(path.name)}")
        name, suffix = _shown(path), suffix_of(path.name)
        with path.open("rb") as stream:
            if not stream.seekable():
                yield from read(self._pipe(stream, name, doc_id, suffix))
                return
            head = stream.read(HEAD_BYTES)
            stream.seek(0)
            expansion = Expansion(packed=path.stat().st_size)
            origin = Origin(location, doc_id, self._options.text_field, self._named)
            name = SourceName(name).at(origin)
            items = read(Source(stream, head, name, doc_id, suffix, expansion, self._options))
            yield next(items, Skipped("empty", source=name))
            yield from items

    def _pipe(self, pipe: IO[bytes], name: str, doc_id: str, suffix: str) -> Source:
        expansion = Expansion()

        def count(size: int) -> None:
            expansion.packed += size

        peeked = Peeked(pipe, count)
        stream = io.BufferedReader(peeked)
        return Source(stream, peeked.head, name, doc_id, suffix, expansion, self._options)


def _location(path: Path) -> str:
    """The same however the path is spelled. A link keeps its own name, as in its id."""
    return _shown(Path(os.path.realpath(path)).parent / path.name)


def _shown(path: Path | str) -> str:
    """A name need not be Unicode. Its odd bytes are escaped, so that two names stay two."""
    return os.fsencode(path).decode(errors="backslashreplace")
