"""Walk what the user named: files, folders and standard input."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from xxhash import xxh32_hexdigest

from sumlens.errors import InvalidInput
from sumlens.indexer.formats import read_source, suffix_of
from sumlens.indexer.options import DEFAULTS, ReadOptions
from sumlens.indexer.report import Failure, Item, Skipped
from sumlens.indexer.source import HEAD_BYTES, Expansion, Peeked, Source

STDIN = "-"


def read_sources(sources: Sequence[str], options: ReadOptions = DEFAULTS) -> Iterator[Item]:
    """A source that does not exist is an error at once, before anything is read."""
    for source in sources:
        # Path would take "" for the working directory, and raise on a name that is too long.
        if source != STDIN and not os.path.exists(source):  # noqa: PTH110
            raise InvalidInput(
                f"There is no file or folder {source[:500]!r}.", "Check its name.", "source"
            )
    return (item for source in sources for item in _read(source, options))


def _read(source: str, options: ReadOptions) -> Iterator[Item]:
    if source == STDIN:
        return _read_pipe(sys.stdin.buffer, "standard input", "stdin", STDIN, options)
    return _read_path(Path(source), options.max_file_depth or sys.maxsize, options)


def _read_path(path: Path, levels: int, options: ReadOptions) -> Iterator[Item]:
    try:
        if not path.is_dir():
            yield from _read_file(path, options)
            return
        for entry in sorted(path.iterdir()):
            if entry.name.startswith("."):
                yield Skipped("hidden file or folder")
            elif not entry.is_file() and (entry.is_symlink() or not entry.is_dir()):
                yield Skipped("link or special file")
            elif entry.is_dir() and levels == 1:
                yield Skipped("folder below the depth asked for")
            else:
                yield from _read_path(entry, levels - 1, options)
    except OSError as error:
        yield Failure(_shown(path), "", f"It cannot be opened ({error.strerror}). Check the file.")


def _read_file(path: Path, options: ReadOptions) -> Iterator[Item]:
    # The folder is hashed: the id is the same from any working directory, and shows no path.
    doc_id = f"{xxh32_hexdigest(os.fsencode(path.resolve().parent))}/{_shown(path.name)}"
    with path.open("rb") as stream:
        if not stream.seekable():
            yield from _read_pipe(stream, _shown(path), doc_id, suffix_of(path.name), options)
            return
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
        expansion = Expansion(packed=path.stat().st_size)
        yield from read_source(
            Source(stream, head, _shown(path), doc_id, suffix_of(path.name), expansion, options)
        )


def _read_pipe(
    pipe: IO[bytes], name: str, doc_id: str, suffix: str, options: ReadOptions
) -> Iterator[Item]:
    expansion = Expansion()

    def count(size: int) -> None:
        expansion.packed += size

    peeked = Peeked(pipe, count)
    return read_source(
        Source(io.BufferedReader(peeked), peeked.head, name, doc_id, suffix, expansion, options)
    )


def _shown(path: Path | str) -> str:
    """A name need not be Unicode. Its odd bytes are escaped, so that two names stay two."""
    return os.fsencode(path).decode(errors="backslashreplace")
