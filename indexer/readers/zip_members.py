"""The files of a zip. If its end is missing, those before the cut are found by their headers."""

import struct
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from sumlens.indexer.items import Failure
from sumlens.indexer.streams.source import Source, Unreadable

Member = tuple[str, IO[bytes]]

_MAGIC = b"PK\x03\x04"
_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_ENCRYPTED, _SIZES_FOLLOW, _UTF8 = 0x1, 0x8, 0x800
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP64 = 0xFFFFFFFF
# RuntimeError: encrypted, or an unknown method or version. ValueError: a wild offset or name.
_REFUSALS = (zipfile.BadZipFile, RuntimeError, ValueError, OSError)


def zip_members(source: Source) -> Iterator[Member | Failure]:
    """Each stream is open until the next is asked for."""
    with source.seekable() as file:
        try:
            archive = zipfile.ZipFile(file)
            if not archive.infolist() and source.head.startswith(_MAGIC):
                raise zipfile.BadZipFile("it is empty")
        except _REFUSALS as error:
            yield from _by_headers(file)
            raise Unreadable(
                f"Its list of members cannot be read ({error}). Check that the file is complete."
            ) from None
        with archive:
            for member in archive.infolist():
                if member.filename.endswith("/"):
                    continue
                try:
                    stream = archive.open(member)
                except _REFUSALS as error:
                    reason = f"It cannot be unpacked ({error}). Unpack it yourself first."
                    yield Failure(source.name, member.filename, reason)
                    continue
                with stream:
                    yield member.filename, stream


def _by_headers(file: IO[bytes]) -> Iterator[Member]:
    """It stops at a member whose header has no size, since the next cannot be found."""
    file.seek(0)
    while len(header := file.read(_HEADER.size)) == _HEADER.size:
        magic, flags, method, crc, packed, size, name_size, extra_size = _HEADER.unpack(header)
        if magic != _MAGIC or flags & _ENCRYPTED or method not in _METHODS:
            return
        name = file.read(name_size).decode("utf-8" if flags & _UTF8 else "cp437", "replace")
        start = file.seek(extra_size, 1)
        member = zipfile.ZipInfo(name)
        member.compress_type = method
        sized = not flags & _SIZES_FOLLOW and _ZIP64 not in (packed, size)
        if sized:
            member.CRC, member.compress_size, member.file_size = crc, packed, size
        elif method == zipfile.ZIP_DEFLATED or name.endswith(".gz"):  # these mark their own end
            member.compress_size = member.file_size = 1 << 62
        else:
            return
        if not name.endswith("/"):
            stream: Any = zipfile.ZipExtFile(file, "r", member)
            with stream:
                yield name, stream
        if not sized:
            return
        file.seek(start + packed)
