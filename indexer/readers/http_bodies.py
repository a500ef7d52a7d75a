"""Undo the transfer and content encodings of an archived response."""

import io
import re
import zlib
from contextlib import suppress

from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError
from warcio.bufferedreaders import ChunkedDataReader

from sumlens.indexer.items import MAX_RAW_BYTES
from sumlens.indexer.readers.gzip_members import GZIP_MAGIC
from sumlens.indexer.streams.source import Unreadable

_FIRST_CHUNK = re.compile(rb"0*[1-9a-fA-F][0-9a-fA-F]* *[;\r\n]")
_LAST_CHUNK = re.compile(rb"\n0+ *([;\r\n]|\Z)")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a]")
# urllib3 passes on, as it is, what it has no decoder for.
_RARE_CODINGS = ("compress", "x-compress", "sdch", "dcb", "dcz")


def dechunked(payload: bytes, transfer_encoding: str) -> bytes:
    """Some crawlers store the body joined and keep the header; the reader allows for that."""
    if "chunked" not in transfer_encoding.lower():
        return payload
    body: bytes = ChunkedDataReader(io.BytesIO(payload)).read()
    return body


def is_cut(payload: bytes, body: bytes, content_length: str) -> bool:
    """`body` is the `payload`, dechunked."""
    if body != payload and _FIRST_CHUNK.match(payload):
        return not _LAST_CHUNK.search(payload[-2000:])
    if body.startswith(GZIP_MAGIC):
        with suppress(zlib.error):
            unpacking = zlib.decompressobj(zlib.MAX_WBITS | 16)
            unpacking.decompress(body, MAX_RAW_BYTES)
            return not (unpacking.eof or unpacking.unconsumed_tail)
    # Servers miscount a little, and proxies rewrite pages.
    promised = int(content_length) if re.fullmatch("[0-9]{1,15}", content_length) else 0
    return len(payload) < 0.9 * promised


def decompressed(body: bytes, content_encoding: str) -> bytes:
    coding = "gzip" if body.startswith(GZIP_MAGIC) else content_encoding.strip().lower()
    response = HTTPResponse(io.BytesIO(body), {"content-encoding": coding}, preload_content=False)
    try:
        content = response.read(MAX_RAW_BYTES + 1, decode_content=True)
    except HTTPError:
        if not _looks_packed(body):
            return body  # stored unpacked, under its original header
        raise Unreadable(f"Its {coding} body is damaged. Check the archive.") from None
    if len(content) > MAX_RAW_BYTES:
        raise Unreadable(f"Its body unpacks to over {MAX_RAW_BYTES:,} bytes.")
    if coding in _RARE_CODINGS and content == body and _looks_packed(body):
        raise Unreadable(f"Its body is in the {coding} encoding, which cannot be unpacked here.")
    return content


def _looks_packed(body: bytes) -> bool:
    return bool(_CONTROL_BYTES.search(body, 0, 2000)) and not body.startswith((b"%PDF", b"PK"))
