"""ETags and a cache, both keyed by the state of the collection, so neither can outlive a change."""

import threading
from importlib.metadata import version

import msgspec
from cachetools import LRUCache
from flask import Response, request
from xxhash import xxh3_128_hexdigest

_MOST_BYTES = 16 << 20
_ENTRY_BYTES = 1000  # its key and headers, which outweigh a short answer
_VERSION = version("sumlens")


def etag_of(asked: object, state: str) -> str:
    return xxh3_128_hexdigest(msgspec.json.encode([_VERSION, request.path, asked, state]))


class ResponseCache:
    def __init__(self) -> None:
        self._kept: LRUCache[str, tuple[bytes, list[tuple[str, str]]]]
        self._kept = LRUCache(_MOST_BYTES, lambda kept: len(kept[0]) + _ENTRY_BYTES)
        self._lock = threading.Lock()

    def get(self, tag: str) -> Response | None:
        if request.method != "POST" and request.if_none_match.contains_weak(tag):
            return _tagged(Response(status=304), tag)
        with self._lock:
            if request.cache_control.no_cache or tag not in self._kept:
                return None
            body, headers = self._kept[tag]
        return Response(body, 200, headers)

    def may_have(self, tag: str) -> bool:
        """Whether this cache or the client's may hold the answer."""
        with self._lock:
            kept = tag in self._kept and not request.cache_control.no_cache
        return kept or bool(request.if_none_match)

    def put(self, tag: str, response: Response) -> None:
        """Tag the response, and keep a copy."""
        body = _tagged(response, tag).get_data()
        if len(body) <= _MOST_BYTES // 8:
            with self._lock:
                self._kept[tag] = body, list(response.headers)


def _tagged(response: Response, tag: str) -> Response:
    response.set_etag(tag, weak=True)  # `took_ms` may differ
    response.headers["Cache-Control"] = "private, no-cache"
    return response
