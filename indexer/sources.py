"""Walk sources and hand each file to its reader."""

import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, cast

from xxhash import xxh32_hexdigest

from sumlens.errors import InvalidInput
from sumlens.indexer.readers.json_lines import read_json_lines
from sumlens.indexer.readers.text import read_text
from sumlens.indexer.report import Failure, Item, Skipped

_READERS = {".jsonl": read_json_lines, ".ndjson": read_json_lines}


def read_sources(sources: Sequence[str]) -> Iterator[Item]:
    """A source that does not exist is an error at once, before anything is read."""
    for source in sources:
        # Path would take "" for the working directory, and raise on a name that is too long.
        if not os.path.exists(source):  # noqa: PTH110
            raise InvalidInput(
                f"There is no file or folder {source[:500]!r}.", "Check its name.", "source"
            )
    return (item for source in sources for item in _read_path(Path(source)))


def _read_path(path: Path) -> Iterator[Item]:
    try:
        if path.is_dir():
            for entry in sorted(path.iterdir()):
                if entry.name.startswith("."):
                    yield Skipped("hidden file or folder")
                elif entry.is_file() or (entry.is_dir() and not entry.is_symlink()):
                    yield from _read_path(entry)
                else:
                    yield Skipped("link or special file")
        else:
            yield from _read_file(path)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        yield Failure(_shown(path), "", f"It cannot be read to its end ({error}). Check the file.")


def _read_file(path: Path) -> Iterator[Item]:
    name = path.name.lower()
    reader = _READERS.get(Path(name.removesuffix(".gz")).suffix, read_text)
    # The folder is hashed: the id is the same from any working directory, and shows no path.
    doc_id = f"{xxh32_hexdigest(os.fsencode(path.resolve().parent))}/{_shown(path.name)}"
    with gzip.open(path) if name.endswith(".gz") else path.open("rb") as stream:
        yield from reader(cast(BinaryIO, stream), _shown(path), doc_id)


def _shown(path: Path | str) -> str:
    """A name need not be Unicode. Its odd bytes are escaped, so that two names stay two."""
    return os.fsencode(path).decode(errors="backslashreplace")
