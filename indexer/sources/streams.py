"""A stream of bytes that a reader turns into items."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any

from xxhash import xxh3_64_hexdigest

from sumlens.indexer.options import ReadOptions
from sumlens.indexer.sources.origin import Origin, SourceName
from sumlens.indexer.tables.records import MAX_ID_BYTES

MAX_NESTING = 4  # compressed files and archives inside one another
MAX_EXPANSION = 200  # times a file's own size, beyond the allowance
_ALLOWANCE = 64 << 20
HEAD_BYTES = 1 << 20


class Unreadable(Exception):
    """The rest of a source cannot be read. The message gives the cause and the fix."""


class Bomb(Unreadable):
    """It ends the reading of the whole outer file, not only of one member."""


def shortened(path: str) -> str:
    """Short enough for an id. The middle of a longer path gives way to a hash of it all."""
    written = path.encode(errors="backslashreplace")
    if len(written) <= MAX_ID_BYTES:
        return path
    start, end = (part.decode(errors="ignore") for part in (written[:200], written[-200:]))
    return f"{start}~{xxh3_64_hexdigest(written)}~{end}"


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

    def __post_init__(self) -> None:
        if "://" in self.name and not isinstance(self.name, SourceName):  # a download
            origin = Origin(self.name, self.doc_id, self.options.text_field)
            object.__setattr__(self, "name", SourceName(self.name).at(origin))

    def inner(self, stream: IO[bytes], member: str | None, suffix: str) -> "Source":
        """A member of this archive or, without one, this file unpacked."""
        if self.nesting >= MAX_NESTING:
            raise Unreadable(f"It is packed over {MAX_NESTING} deep. Unpack it yourself first.")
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
