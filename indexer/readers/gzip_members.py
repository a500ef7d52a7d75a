"""Unpack gzip member by member, so that reading can go on after a damaged one."""

import io
import zlib
from typing import Any

GZIP_MAGIC = b"\x1f\x8b\x08"
_PIECE = 16_384
_HELD = 16  # a member's last bytes wait for its checksum, so a damaged record is never whole


class DamagedMember(OSError):
    """The next read gives the next member."""


class GzipMembers(io.RawIOBase):
    def __init__(self, packed: io.BufferedIOBase) -> None:
        self._packed = packed
        self._input = self._last_fed = b""
        self._output = bytearray()
        self._member: Any = None
        self._lost = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while (ready := len(self._output) - (_HELD if self._member else 0)) <= 0:
            if not self._advance():
                return 0
        size = min(ready, len(buffer))
        buffer[:size] = self._output[:size]
        del self._output[:size]
        return size

    def _advance(self) -> bool:
        if self._member is None:
            return self._start_member()
        fed = self._input or self._packed.read1(_PIECE)
        self._last_fed = fed or self._last_fed
        try:
            unpacked = self._member.decompress(fed, 1 << 20)
        except zlib.error as error:
            return self._give_up(f"the compressed data is damaged: {error}")
        self._output += unpacked
        self._input = self._member.unconsumed_tail
        if self._member.eof:
            self._member, self._input, self._lost = None, self._member.unused_data, False
        elif not fed and not unpacked:
            return self._give_up("the compressed data is cut short")
        return True

    def _give_up(self, cause: str) -> bool:
        # A damaged member may have run on into the next, which is sought in the same bytes.
        self._member, self._input = None, self._last_fed[1:]
        self._output.clear()
        self._lose(cause)
        return True

    def _lose(self, cause: str) -> None:
        """Only the first fault is raised: magic bytes met after it may be mere chance."""
        if not self._lost:
            self._lost = True
            raise DamagedMember(cause)

    def _start_member(self) -> bool:
        while (start := self._input.find(GZIP_MAGIC)) < 0:
            piece = self._packed.read1(_PIECE)
            skipped = self._input[:-2] if piece else self._input
            self._input = self._input[len(skipped) :] + piece
            self._note_skipped(skipped)
            if not piece:
                return False
        skipped, self._input = self._input[:start], self._input[start:]
        self._note_skipped(skipped)
        self._member = zlib.decompressobj(wbits=31)
        return True

    def _note_skipped(self, skipped: bytes) -> None:
        if skipped.strip(b"\0"):  # zeros are padding
            self._lose("there are stray bytes between its compressed parts")
