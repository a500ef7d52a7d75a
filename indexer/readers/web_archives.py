"""WARC, ARC, WET and WACZ. Damage costs the record that it is in, and reading goes on."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeadersParserException

from sumlens.indexer.items import Capture, Failure, Item, Noted, Raw
from sumlens.indexer.readers.gzip_members import DamagedMember
from sumlens.indexer.readers.web_records import read_record
from sumlens.indexer.streams.source import DAMAGE, Bomb, Source, Unreadable, damage_reason

_FIRST_LINES = {
    "warc": re.compile(rb"WARC/[01]\.\d+\r?\n"),
    "arc": re.compile(rb"\w+:\S* \S+ \d{8,17} \S+ \d+\r?\n"),
}
_MOST_HEADER_BYTES = 1 << 20
_BROKEN = (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, ValueError, AttributeError)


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
    is_arc = source.head.startswith(b"filedesc:") or _FIRST_LINES["arc"].match(source.head)
    kind = "arc" if is_arc else "warc"
    loader, stream = ArcWarcRecordLoader(verify_http=False), _Counted(source.stream)
    number, lost, following = 0, False, b""
    while True:
        place = f"record {number + 1}, byte {stream.offset - len(following):,}"
        try:
            stream.header_bytes = 0
            line, following = following or stream.readline(), b""
            if not line:
                return
            if _FIRST_LINES[kind].fullmatch(line):
                number, lost = number + 1, False
                record = loader.parse_record_stream(stream, line, kind)
                item = _whole(record, source.name, place)
                # Some writers count the blank lines after a record as its own.
                following = stream.readline()
                if following.strip() and not _FIRST_LINES[kind].fullmatch(following):
                    raise Unreadable("The record does not end where it says. Check the archive.")
                yield item
                has_text = isinstance(item, Capture) and isinstance(item.content, Raw)
                if has_text and record.rec_headers.get_header("WARC-Truncated"):
                    yield Noted("capture that its crawler cut at a size limit")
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


def _whole(record: Any, source: str, place: str) -> Item:
    if not record.rec_headers.get_header("Content-Length", "").isdigit():
        raise Unreadable("The record has no length. Check the archive.")
    try:
        item: Item = read_record(record, source, place)
    except Bomb:
        raise
    except Unreadable as error:
        item = Failure(source, place, str(error))
    while record.raw_stream.read(1 << 20):
        pass
    if record.raw_stream.limit > 0:  # warcio does not complain
        raise Unreadable("The record is cut short. Check that the file is complete.")
    return item
