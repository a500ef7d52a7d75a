"""What one WARC or ARC record is to a collection: a capture, or something to skip."""

import re
from base64 import b32encode
from email.message import Message
from hashlib import sha1
from typing import Any

from sumlens.indexer.items import KINDS_BY_MEDIA_TYPE, MAX_RAW_BYTES, Capture, Kind, Raw, Skipped
from sumlens.indexer.readers.http_bodies import dechunked, decompressed, is_cut
from sumlens.indexer.storage.ledger_entries import time_alias
from sumlens.indexer.streams.source import Unreadable
from sumlens.indexer.tables.dates import read_capture
from sumlens.model.document import without_credentials

_WITH_CONTENT = ("response", "resource", "conversion", "revisit")
_BOOKKEEPING = ("warcinfo", "request", "metadata", "continuation")
_UNTYPED = ("", "no-type", "unk", "application/octet-stream", "application/http")
_HTML = re.compile(rb"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_MEDIA = Skipped("media or other file without text")
_BROKEN_OFF = Skipped("capture whose download broke off")


def read_record(record: Any, source: str, place: str) -> Capture | Skipped:
    header = record.rec_headers.get_header
    if record.rec_type not in _WITH_CONTENT:
        return Skipped(f"{record.rec_type if record.rec_type in _BOOKKEEPING else 'other'} record")
    url = without_credentials(header("WARC-Target-URI", ""))
    if not url.lower().startswith(("http://", "https://")):
        return Skipped("record that is not from the web")
    if url.partition("?")[0].endswith("/robots.txt"):
        return Skipped("robots.txt")
    if skipped := _by_status(record):
        return skipped
    time = read_capture(header("WARC-Date", "").strip())
    if time is None:
        raise Unreadable("Its WARC-Date cannot be read. Check the archive.")

    http = record.http_headers.get_header if record.http_headers else lambda name, default: default
    declared = http("Content-Type", "") if record.http_headers else record.content_type or ""
    media_type = declared.partition(";")[0].strip().lower()
    is_media = media_type not in KINDS_BY_MEDIA_TYPE and media_type not in _UNTYPED
    digests = _digests(header("WARC-Payload-Digest", ""))
    if record.rec_type == "revisit":
        return _MEDIA if is_media else Capture(url, time, _referred_to(record, url) + digests, None)
    if is_media:
        return Capture(url, time, digests, _MEDIA)  # a revisit without headers may refer to it

    payload = record.raw_stream.read(MAX_RAW_BYTES + 1)
    if len(payload) > MAX_RAW_BYTES:
        if media_type in _UNTYPED:
            return Capture(url, time, digests, _MEDIA)
        raise Unreadable(f"Its body is over {MAX_RAW_BYTES:,} bytes.")
    body = dechunked(payload, http("Transfer-Encoding", ""))
    # Crawlers differ on whether a digest covers the chunk headers, and ARC has none.
    digests += _digests(*(sha1(each).hexdigest() for each in {payload, body}))
    names = [*sorted(set(digests)), header("WARC-Record-ID", ""), time_alias(url, time)]
    aliases = list(filter(None, names))
    # A stub must not supersede a whole page. A crawler's size limit cuts every capture alike.
    cause = header("WARC-Truncated", "").lower()
    if cause != "length" and (cause or is_cut(payload, body, http("Content-Length", ""))):
        return Capture(url, time, aliases, _BROKEN_OFF)
    content = decompressed(body, http("Content-Encoding", ""))
    kind = KINDS_BY_MEDIA_TYPE.get(media_type) or _sniffed(content)
    raw = Raw(kind, content, _charset(declared), {"url": url}, source, place) if kind else _MEDIA
    return Capture(url, time, aliases, raw)


def _by_status(record: Any) -> Skipped | None:
    status = record.http_headers.get_statuscode() if record.http_headers else "200"
    if status in ("200", "203", "") or (status == "304" and record.rec_type == "revisit"):
        return None
    if status.startswith(("4", "5")):
        return Skipped("error page")
    return Skipped("redirect" if status.startswith("3") else "partial or empty response")


def _referred_to(record: Any, url: str) -> list[str]:
    header = record.rec_headers.get_header
    aliases = list(filter(None, [header("WARC-Refers-To")]))
    if time := read_capture(header("WARC-Refers-To-Date", "").strip()):
        original = without_credentials(header("WARC-Refers-To-Target-URI", url).strip("<>"))
        aliases.append(time_alias(original, time))
    return aliases


def _digests(*written: str) -> list[str]:
    """In base 32 and without the algorithm's name. That of an empty body identifies nothing."""
    values = [digest.rpartition(":")[2].upper() for digest in written]
    values = [
        b32encode(bytes.fromhex(v)).decode() if re.fullmatch(r"([0-9A-F]{2}){20,}", v) else v
        for v in values
    ]
    empty = b32encode(sha1(b"").digest()).decode()
    return [value.rstrip("=") for value in values if value not in ("", empty)]


def _charset(content_type: str) -> str | None:
    message = Message()
    message["Content-Type"] = content_type
    return message.get_content_charset()


def _sniffed(content: bytes) -> Kind | None:
    if content.startswith(b"%PDF-"):
        return "pdf"
    return "html" if _HTML.search(content, 0, 2000) else None
