"""WARC, ARC and WET. Damage costs the record that it is in, and reading goes on."""

import re
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import IO, Any

from warcio.limitreader import LimitReader
from warcio.statusandheaders import StatusAndHeadersParser

from sumlens.indexer.items import Failure, Item
from sumlens.indexer.readers.arc_headers import arc_headers
from sumlens.indexer.readers.gzip_members import DamagedMember
from sumlens.indexer.readers.web_records import read_record, read_segment
from sumlens.indexer.streams.source import DAMAGE, Bomb, Source, Unreadable, damage_reason

_WARC_START = re.compile(rb"WARC/[01]\.\d+\r?\n")
_WARC_HEADERS = StatusAndHeadersParser([], verify=False)
_MOST_HEADER_BYTES = 1 << 20
_BROKEN = (EOFError, ValueError)


class _Ended(Exception):
    """The stream itself failed, and would fail again at each further read."""


class _Counted:
    """Knows its place in the unpacked archive, and bounds what headers may take."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.offset = 0
        self.header_bytes = 0

    def read(self, size: int) -> bytes:
        return self._take(self._stream.read, size)

    def readline(self, size: int | None = None) -> bytes:
        most = min(size or _MOST_HEADER_BYTES, _MOST_HEADER_BYTES)
        line = self._take(self._stream.readline, most)
        self.header_bytes += len(line)
        if self.header_bytes > _MOST_HEADER_BYTES:
            raise Unreadable(
                f"Its headers are over {_MOST_HEADER_BYTES:,} bytes. Check the archive."
            )
        return line

    def _take(self, read: Callable[[int], bytes], size: int) -> bytes:
        try:
            piece = read(size)
        except DamagedMember:
            raise
        except DAMAGE as error:
            raise _Ended(damage_reason(error)) from None
        self.offset += len(piece)
        return piece


def read_web_archive(source: Source) -> Iterator[Item]:
    is_arc = source.head.startswith(b"filedesc:") or arc_headers(BytesIO(source.head).readline())
    starts_record = arc_headers if is_arc else _WARC_START.fullmatch
    stream = _Counted(source.stream)
    number, lost, following = 0, False, b""
    while True:
        place = f"record {number + 1}, byte {stream.offset - len(following):,}"
        try:
            stream.header_bytes = 0
            line, following = following or stream.readline(), b""
            if not line:
                return
            if start := starts_record(line):
                number, lost = number + 1, False
                headers = start if is_arc else _WARC_HEADERS.parse(stream, line)
                items = _whole(headers, _block(headers, stream, bool(is_arc)), source.name, place)
                # Some writers count the blank lines after a record as its own.
                following = stream.readline()
                if following.strip() and not starts_record(following):
                    raise Unreadable("The record does not end where it says. Check the archive.")
                yield from items
            elif line.strip():
                raise Unreadable("No record starts here. Check the archive.")
        except Bomb:
            raise
        except _Ended as error:
            yield Failure(source.name, place, str(error))
            return
        except (Unreadable, DamagedMember, *_BROKEN) as error:
            if not lost:
                reason = f"The record cannot be read ({str(error)[:200]}). Check the archive."
                yield Failure(
                    source.name, place, str(error) if type(error) is Unreadable else reason
                )
            lost = True


def _block(headers: Any, stream: _Counted, is_arc: bool) -> LimitReader:
    written = headers.get_header("Content-Length", "")
    if not written.isdigit():
        raise Unreadable("The record has no length. Check the archive.")
    length = int(written)
    if is_arc and headers.get_header("WARC-Type") == "warcinfo":
        # Two lines name the version and the fields. Not every writer counts them.
        length = max(length - len(stream.readline() + stream.readline()), 0)
    return LimitReader(stream, length)


def _whole(headers: Any, block: LimitReader, source: str, place: str) -> list[Item]:
    read = read_segment if headers.get_header("WARC-Segment-Number") else read_record
    try:
        items = read(headers, block, source, place)
    except Bomb:
        raise
    except Unreadable as error:
        items = [Failure(source, place, str(error))]
    while block.read(1 << 20):
        pass
    if block.limit > 0:
        raise Unreadable("The record is cut short. Check that the file is complete.")
    return items
