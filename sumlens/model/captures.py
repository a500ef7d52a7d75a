"""What makes two web captures the same page, and the same document."""

import re
from typing import Literal

from xxhash import xxh3_64_hexdigest

_URL = re.compile(
    r"(?:https?://)?(?:www\d?\.)?([^/?#]*?)(?::80|:443)?([/?][^#]*)?(?:#.*)?", re.I | re.S
)

Captures = Literal["newest", "all", "first"]  # which versions of a page count, and on which days


def page_key(url: str) -> str:
    """As in replay tools, the scheme, "www." and the fragment do not make another page."""
    parts = _URL.fullmatch(url)
    assert parts is not None  # each of its parts may be empty
    return xxh3_64_hexdigest(f"{parts[1].lower()}/{(parts[2] or '').removeprefix('/')}".encode())


def version_id(url: str, text: str) -> str:
    return f"{page_key(url)}-{xxh3_64_hexdigest(' '.join(text.split()).encode())}"


def replay_url(prefix: str, url: str, captured: str) -> str:
    """A link in the style of pywb and the Wayback Machine."""
    return f"{prefix.rstrip('/')}/{re.sub(r'[^0-9]', '', captured)}/{url}"
