"""One mail message as a record: the text that its reader sees, its subject, date and sender."""

import re
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime

from w3lib.encoding import resolve_encoding

from sumlens.indexer.extraction.paragraphs import parse_html, text_of
from sumlens.indexer.items import Noted, Record, Skipped
from sumlens.indexer.streams.decoding import decode_noting, is_mostly_utf8
from sumlens.indexer.streams.origin import shortened
from sumlens.indexer.streams.source import Unreadable

MOST_MESSAGE_BYTES = 10_000_000  # the text comes before the attachments
_ATTACHMENT = Skipped("mail attachment")
_LONGEST_HEADER = 2000  # the parsers of headers take more than linear time
_STUB = 200  # characters; a shorter plain part may only say "View this mail in a browser"
_HIDDEN_AT = re.compile(r"^(\S+) at (?=\S+\.\S)")  # as the archives of mailing lists write it
_FLOWED = re.compile(r"(?m)^(>*+) ?(?!-- $)((?:.* \n\1(?!>))++.*)")


class _ShortHeaders(policy.Compat32):
    """The default policy is several times slower, and raises on some malformed headers."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_LONGEST_HEADER].strip()  # `email` does not know "base64 "


def parse_message(content: bytes, encoding: str) -> tuple[Record, list[Noted | Skipped]]:
    """`encoding` is for text that names none."""
    reader = _TextReader(encoding)
    try:
        message = message_from_bytes(content[:MOST_MESSAGE_BYTES], policy=_ShortHeaders())
        text = reader.text(message)
        *_, last = message.walk()
    except (RecursionError, ValueError, TypeError) as error:
        raise Unreadable(f"Its parts cannot be read ({error}). Check the message.") from None
    if len(content) > MOST_MESSAGE_BYTES and (not text or last in reader.parts_read):
        raise Unreadable(f"Its text does not end in its first {MOST_MESSAGE_BYTES:,} bytes.")
    name, address = _name_and_address(reader.header(message, "from"))
    record = {
        "id": shortened(reader.header(message, "message-id").strip("<>")),
        "title": _decoded_words(reader.header(message, "subject")),
        "date": _date(reader.header(message, "date"), message.get_unixfrom() or ""),
        "sender": address.lower(),
        "author": _decoded_words(name),
    }
    return {"text": text} | {key: value for key, value in record.items() if value}, reader.remarks


class _TextReader:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self.remarks: list[Noted | Skipped] = []
        self.parts_read: list[Message] = []

    def header(self, message: Message, name: str) -> str:
        value = next((value for key, value in message.raw_items() if key.lower() == name), "")
        if not value.isascii():
            charset = next(filter(None, message.get_charsets()), None)
            value = self._decoded(value.encode(errors="surrogateescape"), charset)
        return " ".join(value.split())

    def text(self, part: Message, is_whole: bool = True) -> str:
        kind, disposition = part.get_content_type(), part.get_content_disposition()
        named = part.get_filename() and not is_whole
        if disposition == "attachment" or named or kind == "message/delivery-status":
            self.remarks.append(_ATTACHMENT)
        elif part.is_multipart():
            return self._text_of_parts(kind, part.get_payload())  # type: ignore[arg-type]
        elif kind in ("text/plain", "text/html"):
            return self._text_of_leaf(part)
        elif part.get_content_maintype() == "multipart":
            raise Unreadable("Its parts have no boundary between them. Check the message.")
        else:
            self.remarks.append(_ATTACHMENT)
        return ""

    def _text_of_parts(self, kind: str, parts: list[Message]) -> str:
        texts = (self.text(part, is_whole=False) for part in parts)
        if kind == "multipart/related":  # the others are what the first one shows
            return next(filter(None, texts), "")
        if kind != "multipart/alternative":
            return "\n\n".join(filter(None, texts))
        plainest = next(filter(None, texts), "")
        if len(plainest) >= _STUB:
            return plainest
        return next((text for text in texts if len(text) > 2 * len(plainest)), plainest)

    def _text_of_leaf(self, part: Message) -> str:
        self.parts_read.append(part)
        content: bytes = part.get_payload(decode=True)  # type: ignore[assignment]
        text = self._decoded(content, part.get_content_charset()).replace("\r\n", "\n")
        if part.get_content_subtype() == "html":
            return text_of(parse_html(text))
        if str(part.get_param("format")).lower() == "flowed":
            end = " \n" if str(part.get_param("delsp")).lower() == "yes" else "\n"
            text = _FLOWED.sub(lambda lines: _unwrapped(lines[1], lines[2], end), text)
        return text.strip()

    def _decoded(self, content: bytes, charset: str | None) -> str:
        """A part that claims ASCII or UTF-8 is judged by its bytes, as is one that is UTF-8."""
        if charset and not charset.endswith(("ascii", "utf-8")) and not is_mostly_utf8(content):
            with suppress(LookupError, ValueError):
                return content.decode(resolve_encoding(charset) or charset, "replace")
        text, notes = decode_noting(content, self._encoding)
        self.remarks += notes
        return text or ""


def _unwrapped(quoting: str, lines: str, end: str) -> str:
    """In `format=flowed`, a line that ends in a space goes on in the next (RFC 3676)."""
    return f"{quoting} ".lstrip() + re.sub(f"{end}{quoting} ?", "", lines)


def _decoded_words(header: str) -> str:
    if "=?" in header:
        with suppress(ValueError):
            return str(policy.default.header_factory("subject", header))
    return header


def _name_and_address(header: str) -> tuple[str, str]:
    header = _HIDDEN_AT.sub(r"\1@", header)
    if bracketed := re.fullmatch(r"(.*)<([^<>]*)>", header):  # `parseaddr` stops at a bare comma
        return bracketed[1].strip(' "'), bracketed[2].strip()
    with suppress(RecursionError):
        if "@" in header:
            return parseaddr(header)
    return header, ""


def _date(header: str, envelope: str) -> str:
    """If neither can be read, the header as it is written."""
    for written in (header, " ".join(envelope.split()[-5:])):
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(written).isoformat()
    return header
