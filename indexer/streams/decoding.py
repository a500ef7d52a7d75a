"""Bytes to text. What is UTF-8 is read as UTF-8; chardet names the encoding of the rest."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from sumlens.indexer.items import Failure, Noted
from sumlens.indexer.streams.source import HEAD_BYTES, Source

LONGEST_LINE = 60_000_000
STRAY_BYTES = Noted("file with stray bytes, read as Windows-1252 or marked \ufffd")
# With the rare code pages among the candidates, short Western text is mistaken for them.
_LEGACY = (
    *"cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp866 koi8-r".split(),
    *"iso8859-2 iso8859-5 iso8859-7 mac-roman cp932 euc-jp gb18030 big5 cp949".split(),
)
# These cannot be read a line at a time.
_WHOLE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "iso-2022-jp")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_STRAYS = re.compile("[\udc80-\udcff]+")
# A few letters of another encoding may pass for UTF-8 by chance, but not as an accent in a word,
# a curly quote, an emoji or a long run.
_SURELY_UTF8 = re.compile(
    rb"[a-z][\xc3-\xc5][\x80-\xbf]|[\xc3-\xc5][\x80-\xbf][a-z]|\xe2\x80|\xf0\x9f"
    rb"|([\xc2-\xef][\x80-\xbf]{1,2} ?){8}"
)
_CONTINUATION = bytes(range(0x80, 0xC0))
_SAMPLE_BYTES = 200_000


class Decoder:
    """Decodes one file, some lines at a time. `encoding` is that of whatever is not UTF-8."""

    def __init__(self, head: bytes, encoding: str = "") -> None:
        self.notes: list[Noted] = []
        self._given, self._sample = encoding, b""
        self._whole = None
        if whole := whole_encoding(head, encoding):
            self._whole = codecs.getincrementaldecoder(whole)("replace")
            self._tell(whole)

    def decode(self, block: bytes, final: bool = True) -> str:
        if self._whole:
            return self._checked(self._whole.decode(block, final))
        with suppress(UnicodeDecodeError):
            return block.decode()
        lines = block.splitlines(keepends=True)  # joined files may differ in encoding
        mostly = is_mostly_utf8(block)
        legacy = dict.fromkeys(line for line in lines if not _is_utf8(line, mostly))
        encoding = self._legacy(b"".join(legacy)) if legacy else ""
        return "".join(
            self._checked(line.decode(encoding, "replace"))
            if line in legacy
            else _STRAYS.sub(self._stray, line.decode(errors="surrogateescape"))
            for line in lines
        )

    def _legacy(self, lines: bytes) -> str:
        self._sample = (self._sample + lines)[:_SAMPLE_BYTES]
        # Without a capital of KOI8-R, it is rather Russian in the capitals of Windows-1251.
        has_capitals = max(self._sample) >= 0xE0
        candidates = tuple(name for name in _LEGACY if name != "koi8-r" or has_capitals)
        encoding = self._given or _detect(self._sample, candidates) or "Windows-1252"
        if len(self._sample) == _SAMPLE_BYTES:
            self._given = encoding
        self._tell(encoding)
        return encoding

    def _stray(self, run: re.Match[str]) -> str:
        """One byte was pasted from Windows. Several are a character that was cut."""
        self._note(STRAY_BYTES)
        stray = run[0].encode(errors="surrogateescape")
        return stray.decode("cp1252", "replace") if len(stray) == 1 else "\ufffd"

    def _checked(self, text: str) -> str:
        if "\ufffd" in text:
            self._note(Noted("file with bytes that do not fit its encoding, marked \ufffd"))
        return text

    def _tell(self, encoding: str) -> None:
        if not codecs.lookup(encoding).name.startswith("utf"):
            self._note(Noted(f"file with text read as {encoding} (--encoding names another)"))

    def _note(self, note: Noted) -> None:
        if note not in self.notes:
            self.notes.append(note)


def whole_encoding(head: bytes, given: str = "") -> str | None:
    """UTF-16 or the like, if the file is in it."""
    if b"\0" in head or b"\x1b$" in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        found = _detect(head, (*_WHOLE, "utf-8", "cp1252")) or ""
        if found.lower().startswith(("utf-16", "utf-32", "iso-2022", "iso2022")):
            return found
    return given if given and b"\n".decode(given, "replace") != "\n" else None


def is_binary(head: bytes) -> bool:
    if head.startswith(b"%PDF-"):  # its first pages may hold no control character
        return True
    return bool(_CONTROL.search(head)) and not _detect(head, (*_WHOLE, "utf-8", *_LEGACY))


def is_mostly_utf8(content: bytes) -> bool:
    characters, strays = _count(content)
    return characters > strays


def _is_utf8(line: bytes, among_utf8: bool) -> bool:
    if line.isascii():
        return True
    characters, strays = _count(line)
    return characters >= strays and (among_utf8 or bool(_SURELY_UTF8.search(line)))


def _count(content: bytes) -> tuple[int, int]:
    """The UTF-8 characters beyond ASCII, and the places that are not UTF-8."""
    valid = content.decode(errors="ignore")
    strays = len(content.decode(errors="replace")) - len(valid)
    return len(valid) - len(valid.encode("ascii", "ignore")), strays


def _detect(sample: bytes, encodings: tuple[str, ...]) -> str | None:
    import chardet  # slow to import, and most text is UTF-8

    found = chardet.detect(sample, max_bytes=_SAMPLE_BYTES - 1, include_encodings=encodings)
    return found["encoding"]


def decode_noting(content: bytes, encoding: str = "") -> tuple[str | None, list[Noted]]:
    """The text, or None for binary data, and what the report should say of it."""
    if is_binary(content[:HEAD_BYTES]) and not whole_encoding(b"", encoding):
        return None, []
    decoder = Decoder(content, encoding)
    return decoder.decode(content.removeprefix(codecs.BOM_UTF8)), decoder.notes


def decode_text(content: bytes, encoding: str = "") -> str | None:
    return decode_noting(content, encoding)[0]


class _Transcoded(io.RawIOBase):
    """A stream in UTF-8, whatever it was in."""

    def __init__(self, stream: Any, decoder: Decoder) -> None:
        self._blocks, self._decoder = _blocks(stream), decoder
        self._ready = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._ready.readinto(buffer)):
            if (block := next(self._blocks, None)) is None:
                break
            self._ready = io.BytesIO(self._decoder.decode(*block).encode(errors="replace"))
        return size


def _blocks(stream: Any) -> Iterator[tuple[bytes, bool]]:
    """Each ends between characters, with a line if it can, and says whether it is the last."""
    block = bytearray()
    try:
        while piece := stream.read1(HEAD_BYTES):
            block += piece
            if len(block) >= HEAD_BYTES:
                end = block.rfind(b"\n") + 1 or block.rfind(b" ") + 1
                end = end or max(len(block.rstrip(_CONTINUATION)) - 1, len(block) - 4)
                yield bytes(block[:end]), False
                del block[:end]
    except Exception:
        yield bytes(block), True  # what came before the damage is kept
        raise
    yield bytes(block), True


class DecodedText(io.TextIOWrapper):
    """A source's text. Its `notes` are complete once it is read."""

    def __init__(self, source: Source) -> None:
        decoder = Decoder(source.head, source.options.encoding)
        stream = io.BufferedReader(_Transcoded(source.stream, decoder))
        super().__init__(stream, "utf-8-sig")
        self.notes = decoder.notes


def head_text(source: Source) -> str:
    """The start of what `DecodedText` will give."""
    text = Decoder(source.head, source.options.encoding).decode(source.head)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(source: Source) -> Iterator[tuple[int, str] | Failure | Noted]:
    """The number and the text of each line that is not blank."""
    with DecodedText(source) as text:
        pieces = iter(partial(text.readline, LONGEST_LINE), "")
        for number, line in enumerate(pieces, 1):
            if len(line) == LONGEST_LINE:
                while line and not line.endswith("\n"):
                    line = next(pieces, "")
                reason = f"It is over {LONGEST_LINE:,} characters. Split it."
                yield Failure(source.name, f"line {number}", reason)
            elif not line.isspace():
                yield number, line
        yield from text.notes
