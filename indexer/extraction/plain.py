"""Bytes as text, decoded as a browser would."""

import re

from w3lib.encoding import html_to_unicode

from sumlens.indexer.extraction.kinds import NOT_TEXT, Record
from sumlens.indexer.raw import Raw
from sumlens.indexer.report import Skipped

_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 4096


def decode(raw: Raw) -> str | None:
    """By byte-order mark, HTTP header, meta element or else the bytes. None for binary data."""
    header = raw.charset and f"text/html; charset={raw.charset}"
    _, text = html_to_unicode(header, raw.content)
    # A tenth of compressed bytes are control characters; real pages have a stray one or two.
    sample = text[:_SAMPLE]
    binary = len(_CONTROL.findall(sample)) > 2 + len(sample) / 50 or sample.startswith("%PDF-")
    return None if binary else text


def extract_text(raw: Raw) -> Record | Skipped:
    text = decode(raw)
    return NOT_TEXT if text is None else {"text": text}
