"""A stream of bytes that a reader turns into items."""

import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO, Any

from sumlens.indexer.options import ReadOptions
from sumlens.indexer.streams.origin import SourceName, shortened

MAX_PACKING = 4  # compressed files and archives inside one another
MAX_EXPANSION = 200  # times a file's own size, beyond the allowance
_ALLOWANCE = 64 << 20
HEAD_BYTES = 1 << 20
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")
_DAMAGED_ARCHIVE = (tarfile.TarError, zipfile.BadZipFile)
DAMAGE = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, *_DAMAGED_ARCHIVE)


class Unreadable(Exception):
    """The rest of a source cannot be read. The message gives the cause and the fix."""


class Bomb(Unreadable):
    """It ends the reading of the whole outer file, not only of one member."""


def suffix_of(name: str) -> str:
    """The format's suffix: ".warc" for "a.WARC.gz"."""
    path = PurePosixPath(name.lower())
    return (path.with_suffix("") if path.suffix in _COMPRESSED else path).suffix


def damage_reason(error: Exception) -> str:
    return f"It cannot be read to its end ({str(error) or 'it is cut short'}). Check the file."


@dataclass
class Expansion:
    """How much one outer file has given, in all its layers together."""

    packed: int = 0
    unpacked: int = 0

    def add(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > _ALLOWANCE + MAX_EXPANSION * self.packed:
            raise Bomb(
                f"It unpacks to over {MAX_EXPANSION} times its size. "
                "If that is right, unpack it yourself first."
            )


@dataclass(frozen=True)
class Source:
    stream: IO[bytes]
    head: bytes  # the stream's first bytes, which are still to be read
    name: str  # for messages
    doc_id: str  # for a source that is one document
    suffix: str  # in lower case, with its dot
    expansion: Expansion
    options: ReadOptions
    nesting: int = 0

    def inner(self, stream: IO[bytes], member: str | None, suffix: str) -> "Source":
        """A member of this archive or, without one, this file unpacked."""
        if self.nesting >= MAX_PACKING:
            raise Unreadable(f"It is packed over {MAX_PACKING} deep. Unpack it yourself first.")
        tail = f"!{member}" if member else ""
        peeked = Peeked(stream, self.expansion.add)
        name, doc_id = self.name + tail, shortened(self.doc_id + tail)
        if isinstance(self.name, SourceName):
            outer = self.name.origin
            name = SourceName(name).at(outer._replace(doc_id=doc_id, member=outer.member + tail))
        return replace(
            self,
            stream=io.BufferedReader(peeked),
            head=peeked.head,
            name=name,
            doc_id=doc_id,
            suffix=suffix,
            nesting=self.nesting + 1,
        )

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self.stream.seekable():
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy


class Peeked(io.RawIOBase):
    """Gives a look at the start of a stream that cannot seek, and counts what is read."""

    def __init__(self, stream: Any, count: Any) -> None:
        self._stream, self._count = stream, count
        self._error: Exception | None = None
        head = bytearray()
        try:
            while len(head) < HEAD_BYTES and (piece := stream.read1(HEAD_BYTES)):
                head += piece
        except Exception as error:  # noqa: BLE001 - raised again once the good bytes are read
            self._error = error
        self.head = bytes(head)
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._unread.read(len(buffer))
        if not piece:
            if error := self._error:
                self._error = None
                raise error
            piece = self._stream.read1(len(buffer))
        self._count(len(piece))
        buffer[: len(piece)] = piece
        return len(piece)
