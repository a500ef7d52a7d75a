"""What one WARC or ARC record is to a collection: a capture, or something to skip."""

import re
from base64 import b32encode
from email.message import Message
from hashlib import sha1
from typing import IO, Any

from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser
from xxhash import xxh3_64_hexdigest

from sumlens.indexer.items import (
    ERROR_PAGE,
    KINDS_BY_MEDIA_TYPE,
    MAX_RAW_BYTES,
    Capture,
    Item,
    Kind,
    Noted,
    Raw,
    Segment,
    Skipped,
)
from sumlens.indexer.readers.capture_dates import capture_time, period_of, server_time
from sumlens.indexer.readers.http_bodies import dechunked, decompressed, is_cut
from sumlens.indexer.storage.ledger_entries import time_alias
from sumlens.indexer.streams.source import Unreadable
from sumlens.model.captures import page_key
from sumlens.model.document import without_credentials

_WITH_CONTENT = ("response", "resource", "conversion", "revisit")
_BOOKKEEPING = ("warcinfo", "request", "metadata", "continuation")
_UNTYPED = ("", "no-type", "unk", "application/octet-stream", "application/http")
_HTML = re.compile(rb"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_MEDIA = Skipped("media or other file without text")
BROKEN_OFF = Skipped("capture whose download broke off")
_CUT = Noted("capture that its crawler cut at a size limit")
_SERVER_DATED = Noted("capture without a full, possible date, dated by its HTTP Date header")
_PARTLY_DATED = Noted("capture dated only by its month or year, kept as an ordinary document")
_UNDATED = Noted("capture without a possible date, kept as an undated document")
_RENDERED = re.compile(r"urn:text(Final)?:")  # Browsertrix writes these before the page's URL
_HTTP_HEADERS = StatusAndHeadersParser([], verify=False)
_STATUS_LINE = re.compile(rb"(?i)\s*HTTP\S* +\d")
_INTERIM = re.compile(r"1(?!01)\d\d")  # after 101, what follows is not HTTP
_LONGEST_STATUS_LINE = 8192


def read_record(headers: Any, block: IO[bytes], source: str, place: str) -> list[Item]:
    """What the record is, and then any notes on it."""
    record_type = headers.get_header("WARC-Type")
    if record_type not in _WITH_CONTENT:
        return [Skipped(f"{record_type if record_type in _BOOKKEEPING else 'other'} record")]
    target = _url(headers.get_header("WARC-Target-URI", ""))
    rendered = _RENDERED.match(target)
    url = target[rendered.end() :] if rendered else target
    if not url.lower().startswith(("http://", "https://")):
        return [Skipped("record that is not from the web")]
    if url.partition("?")[0].endswith("/robots.txt"):
        return [Skipped("robots.txt")]
    is_http = record_type in ("response", "revisit") and not rendered
    http, start = _response(block) if is_http else (None, b"")
    http = http or StatusAndHeaders(
        "200", [("Content-Type", headers.get_header("Content-Type", ""))]
    )

    written = headers.get_header("WARC-Date", "").strip()
    time, period, notes = capture_time(written), period_of(written), []
    if not time and (time := server_time(http.get_header("Date", ""), period)):
        notes.append(_SERVER_DATED)
    if skipped := _by_status(http.get_statuscode(), record_type):
        return [Capture(url, time, [], skipped) if time and skipped == ERROR_PAGE else skipped]
    unread = Raw("text", start, None, {"url": url}, source, place)
    aliases, content = _content(headers, http, block, unread)
    if isinstance(content, Raw) and headers.get_header("WARC-Truncated"):
        notes.append(_CUT)
    if isinstance(content, Skipped):
        notes.clear()
    if not time:
        return [*_without_time(content, period), *notes]
    if record_type == "revisit" and content:
        return [content]
    if content and not rendered:
        aliases += filter(None, [headers.get_header("WARC-Record-ID"), time_alias(url, time)])
    return [Capture(url, time, aliases, content, bool(rendered)), *notes]


def read_segment(headers: Any, block: IO[bytes], source: str, place: str) -> list[Item]:
    header = headers.get_header
    number = int(header("WARC-Segment-Number"))
    record_id = header("WARC-Record-ID" if number == 1 else "WARC-Segment-Origin-ID", "")
    is_last = header("WARC-Segment-Total-Length") is not None
    content = block.read(2 * MAX_RAW_BYTES)  # enough to be refused as too large
    segment = Segment(record_id.strip("<>"), number, is_last, headers, content, source, place)
    url = _url(header("WARC-Target-URI", ""))
    return [Capture(url, "", [], Skipped("continuation record"), segment=segment)]


def _url(written: str) -> str:
    """Wget put angle brackets around it, and old crawlers left spaces in it."""
    bare = written[1:-1] if written.startswith("<") and written.endswith(">") else written
    return without_credentials(bare.replace(" ", "%20"))


def _response(block: IO[bytes]) -> tuple[Any, bytes]:
    """The headers of the final response. The oldest servers sent none: then, the body's start."""
    http = None
    while line := block.readline(_LONGEST_STATUS_LINE):
        if line.isspace():
            continue
        if not _STATUS_LINE.match(line):
            return http, line
        http = _HTTP_HEADERS.parse(block, line.lstrip())
        if not _INTERIM.fullmatch(http.get_statuscode()):
            break
    return http, b""


def _content(
    headers: Any, http: Any, block: IO[bytes], unread: Raw
) -> tuple[list[str], Raw | Skipped | None]:
    """With what it is known by. `unread` has as much of the payload as was taken from the block."""
    declared = http.get_header("Content-Type", "")
    media_type = declared.partition(";")[0].strip().lower()
    digests = _digests(headers.get_header("WARC-Payload-Digest", ""))
    if media_type not in KINDS_BY_MEDIA_TYPE and media_type not in _UNTYPED:
        return digests, _MEDIA  # a revisit without headers may refer to it
    if headers.get_header("WARC-Type") == "revisit":
        return _referred_to(headers, unread.known["url"]) + digests, None

    payload = unread.content + block.read(MAX_RAW_BYTES + 1)
    if len(payload) > MAX_RAW_BYTES:
        if media_type in _UNTYPED:
            return digests, _MEDIA
        raise Unreadable(f"Its body is over {MAX_RAW_BYTES:,} bytes.")
    body = dechunked(payload, http.get_header("Transfer-Encoding", ""))
    # Crawlers differ on whether a digest covers the chunk headers, and ARC has none.
    digests = sorted({*digests, *_digests(*(sha1(each).hexdigest() for each in {payload, body}))})
    # A stub must not supersede a whole page. A crawler's size limit cuts every capture alike.
    cause = headers.get_header("WARC-Truncated", "").lower()
    promised = http.get_header("Content-Length", "")
    if cause != "length" and (cause or is_cut(payload, body, promised)):
        return digests, BROKEN_OFF
    content = decompressed(body, http.get_header("Content-Encoding", ""))
    if kind := KINDS_BY_MEDIA_TYPE.get(media_type) or _sniffed(content):
        return digests, unread._replace(kind=kind, content=content, charset=_charset(declared))
    return digests, _MEDIA


def _without_time(content: Raw | Skipped | None, period: str) -> list[Item]:
    """It cannot be put in order among its page's versions, so it stands alone."""
    if not isinstance(content, Raw):
        return [content or Skipped("revisit without a possible date")]
    doc_id = (
        f"{page_key(content.known['url'])}-{xxh3_64_hexdigest(content.content + period.encode())}"
    )
    known = content.known | {"id": doc_id, "date": period or None}
    return [content._replace(known=known), _PARTLY_DATED if period else _UNDATED]


def _by_status(status: str, record_type: str) -> Skipped | None:
    if status in ("200", "203") or (status == "304" and record_type == "revisit"):
        return None
    if status.startswith(("4", "5")):
        return ERROR_PAGE
    return Skipped("redirect" if status.startswith("3") else "partial or empty response")


def _referred_to(headers: Any, url: str) -> list[str]:
    header = headers.get_header
    aliases = list(filter(None, [header("WARC-Refers-To")]))
    if time := capture_time(header("WARC-Refers-To-Date", "").strip()):
        aliases.append(time_alias(_url(header("WARC-Refers-To-Target-URI", url)), time))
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
