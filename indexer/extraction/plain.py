"""Bytes as text, as UTF-8 if they are that, and otherwise as a browser would decode them."""

import re

from w3lib.encoding import html_to_unicode

from sumlens.indexer.items import NOT_TEXT, NOTE, Raw, Record, Skipped
from sumlens.indexer.streams.decoding import decode_noting, decode_text, is_mostly_utf8

_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 4096


def decode(raw: Raw) -> str | None:
    """UTF-8, or by byte-order mark, HTTP header, meta element or the bytes. None if binary."""
    header = raw.charset and f"text/html; charset={raw.charset}"
    text = decode_text(raw.content) if is_mostly_utf8(raw.content) else None
    if text is None:
        _, text = html_to_unicode(header, raw.content)
    # A tenth of compressed bytes are control characters; real pages have a stray one or two.
    sample = text[:_SAMPLE]
    binary = len(_CONTROL.findall(sample)) > 2 + len(sample) / 50 or sample.startswith("%PDF-")
    return None if binary else text


def extract_text(raw: Raw) -> Record | Skipped:
    text, notes = (decode(raw), []) if raw.charset else decode_noting(raw.content)
    if text is None:
        return NOT_TEXT
    return {"text": text, NOTE: notes[0].remark if notes else None}
