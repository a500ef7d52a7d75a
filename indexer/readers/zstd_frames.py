"""Unpack Zstandard, with the dictionary that a WARC file may hold in its first frame."""

import io
import sys
from functools import cached_property
from typing import IO, Any

from sumlens.indexer.streams.source import Source

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_FRAME = b"\x28\xb5\x2f\xfd"
_DICTIONARY_FRAME = b"\x5d\x2a\x4d\x18"
_MOST_DICTIONARY_BYTES = 32 << 20  # four times what the WARC format asks a reader to take
# Large dumps are made with `--long=31`. Memory is taken only as the window fills.
_ANY_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}


class ZstdFrames(io.RawIOBase):
    """Raises OSError for damage, as the other decompressors do."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._file.readinto1(buffer)
        except zstd.ZstdError as error:
            raise OSError(error) from None

    @cached_property
    def _file(self) -> zstd.ZstdFile:
        stream, head = self._source.stream, self._source.head
        dictionary = _dictionary(stream) if head.startswith(_DICTIONARY_FRAME) else None
        return zstd.ZstdFile(stream, options=_ANY_WINDOW, zstd_dict=dictionary)


def _dictionary(stream: IO[bytes]) -> zstd.ZstdDict:
    size = int.from_bytes(stream.read(8)[4:], "little")
    content = stream.read(min(size, _MOST_DICTIONARY_BYTES + 1))
    if content.startswith(_FRAME):
        content = zstd.ZstdFile(io.BytesIO(content)).read(_MOST_DICTIONARY_BYTES + 1)
    if max(size, len(content)) > _MOST_DICTIONARY_BYTES:
        raise OSError(f"its dictionary is over {_MOST_DICTIONARY_BYTES:,} bytes")
    try:
        return zstd.ZstdDict(content)
    except ValueError:
        raise OSError("its dictionary is damaged") from None
