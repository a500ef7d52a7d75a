"""ETags and a cache, both keyed by the state of the collection, so neither can outlive a change."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from importlib.metadata import version

import msgspec
from flask import Response, request
from xxhash import xxh3_128_hexdigest

from sumlens.store.catalog import AnyCollection
from sumlens.store.consistency import read_consistently

_MOST_BYTES = 16 << 20
_ENTRY_BYTES = 1000  # its key and headers, which outweigh a short answer
_VERSION = version("sumlens")


class Answers:
    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[bytes, list[tuple[str, str]]]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def respond(
        self, collection: AnyCollection, asked: object, compute: Callable[[AnyCollection], Response]
    ) -> Response:
        state = collection.state()
        if state is None:
            return compute(collection)
        tag = xxh3_128_hexdigest(msgspec.json.encode([_VERSION, request.path, asked, state]))
        if request.method != "POST" and request.if_none_match.contains_weak(tag):
            return _tagged(Response(status=304), tag)
        if not request.cache_control.no_cache and (kept := self._get(tag)):
            return _tagged(kept, tag)
        response, unchanged = read_consistently(collection, state, compute)
        if not unchanged:
            response.headers["Cache-Control"] = "no-store"
            return response
        self._put(tag, response)
        return _tagged(response, tag)

    def _get(self, tag: str) -> Response | None:
        with self._lock:
            if tag not in self._kept:
                return None
            self._kept.move_to_end(tag)
            body, headers = self._kept[tag]
        return Response(body, 200, headers)

    def _put(self, tag: str, response: Response) -> None:
        body = response.get_data()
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
