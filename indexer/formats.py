"""Choose a source's reader, by its first bytes and its name."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import PurePosixPath

from sumlens.indexer.report import Failure, Item
from sumlens.indexer.source import Bomb, Source, Unreadable

Reader = Callable[[Source], Iterator[Item]]

COMPRESSED = (".gz", ".bz2", ".xz")
# "module.function" under `readers`; a module is imported when its format is first met.
_BY_SUFFIX = {
    ".txt": "text.read_text",
    ".jsonl": "json_lines.read_json_lines",
    ".ndjson": "json_lines.read_json_lines",
    ".tar": "archives.read_tar",
    ".tgz": "archives.read_tar",
    ".zip": "archives.read_zip",
}
# Compression is told by its bytes, since browsers unpack downloads and keep their names.
_COMPRESSION = re.compile(rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0")
_BY_HEAD = {
    re.compile(rb"(?s).{257}ustar"): "archives.read_tar",
    re.compile(rb"PK\x03\x04"): "archives.read_zip",
    re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"'): "json_lines.read_json_lines",
}
_DAMAGE = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError)
_DAMAGED_ARCHIVE = (tarfile.TarError, zipfile.BadZipFile)


def suffix_of(name: str) -> str:
    """The format's suffix: ".warc" for "a.WARC.gz"."""
    path = PurePosixPath(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSED else path).suffix


def read_source(source: Source) -> Iterator[Item]:
    """Its items. Damage ends it with a failure, and keeps what came before."""
    try:
        yield from _reader_for(source)(source)
    except Unreadable as error:
        if isinstance(error, Bomb) and source.nesting:
            raise
        yield Failure(source.name, "", str(error))
    except (*_DAMAGE, *_DAMAGED_ARCHIVE) as error:
        yield Failure(source.name, "", f"It cannot be read to its end ({error}). Check the file.")


def _reader_for(source: Source) -> Reader:
    if _COMPRESSION.match(source.head):
        name = "archives.read_compressed"
    else:
        sniffed = (name for start, name in _BY_HEAD.items() if start.match(source.head))
        plain = "text.read_lines" if source.suffix == "-" else "text.read_text"
        name = _BY_SUFFIX.get(source.suffix) or next(sniffed, plain)
    module, function = name.split(".")
    reader: Reader = getattr(import_module(f"sumlens.indexer.readers.{module}"), function)
    return reader
