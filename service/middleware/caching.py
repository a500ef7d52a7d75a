"""ETags and a cache, both keyed by the state of the collection, so neither can outlive a change."""

import threading
from collections import OrderedDict
from importlib.metadata import version

import msgspec
from flask import Response, request
from xxhash import xxh3_128_hexdigest

_MOST_BYTES = 16 << 20
_ENTRY_BYTES = 1000  # its key and headers, which outweigh a short answer
_VERSION = version("sumlens")


def etag_of(asked: object, state: str) -> str:
    return xxh3_128_hexdigest(msgspec.json.encode([_VERSION, request.path, asked, state]))


class ResponseCache:
    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[bytes, list[tuple[str, str]]]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, tag: str) -> Response | None:
        if request.method != "POST" and request.if_none_match.contains_weak(tag):
            return _tagged(Response(status=304), tag)
        with self._lock:
            if request.cache_control.no_cache or tag not in self._kept:
                return None
            self._kept.move_to_end(tag)
            body, headers = self._kept[tag]
        return Response(body, 200, headers)

    def put(self, tag: str, response: Response) -> None:
        """Tag the response, and keep a copy."""
        body = _tagged(response, tag).get_data()
        with self._lock:
            if tag not in self._kept and len(body) <= _MOST_BYTES // 8:
                self._kept[tag] = body, list(response.headers)
                self._size += len(body) + _ENTRY_BYTES
            while self._size > _MOST_BYTES:
                _, (oldest, _) = self._kept.popitem(last=False)
                self._size -= len(oldest) + _ENTRY_BYTES


def _tagged(response: Response, tag: str) -> Response:
    response.set_etag(tag, weak=True)  # `took_ms` may differ
    response.headers["Cache-Control"] = "private, no-cache"
    return response
