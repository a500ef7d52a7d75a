"""Talk to OpenSearch. Every failure becomes a SumlensError, and a partial answer is a failure."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
from opensearchpy import OpenSearch, exceptions
from opensearchpy.serializer import JSONSerializer

from sumlens.errors import InvalidInput, NotFound, Unavailable
from sumlens.limits import Threads, check_time
from sumlens.store.credentials import client_options

Json = dict[str, Any]

encode_lines = msgspec.json.Encoder().encode_lines

_SEARCH_SECONDS = 30
_WAIT = _SEARCH_SECONDS + 5
_EACH = {"timeout": f"{_SEARCH_SECONDS}s", "track_total_hits": False}
_POINT_LASTS = "2m"  # after its last use, should the process be killed
_CONNECTIONS = 16
_USERS_FAULTS = ("too_many_clauses", "too_many_nested_clauses", "illegal_state_exception")

# The client logs each failed request with a traceback; the error raised here says it once.
logging.getLogger("opensearch").setLevel(logging.ERROR)


class Refused(Unavailable):
    """OpenSearch answered with an error of this `kind`."""

    title = "OpenSearch refused the request"
    kind = ""
    reason = ""
    http_status = 0


def whole(answer: Json) -> Json:
    shards = answer["_shards"]
    if answer["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
        raise Unavailable(
            "OpenSearch answered from only a part of the collection.",
            "Check the cluster's health, then try again.",
        )
    return answer


def total(answer: Json) -> int:
    return int(answer["hits"]["total"]["value"])


def pages(search: Callable[[Json], Json], body: Json) -> Iterator[list[Json]]:
    """All hits of a search whose `sort` is total. Each page is fetched while the last is used."""
    with Threads(1) as ahead:
        answer = search(body)
        while hits := answer["hits"]["hits"]:
            following = ahead.submit(search, body | {"search_after": hits[-1]["sort"]})
            yield hits
            answer = following.result()


class _Target(NamedTuple):
    path: str
    params: Json
    body: Json


def _target(index: str, point: str | None, cached: bool = False) -> _Target:
    params = {"allow_partial_search_results": "false", "request_cache": str(cached).lower()}
    if point:
        return _Target("", params, _EACH | {"pit": {"id": point, "keep_alive": _POINT_LASTS}})
    return _Target(f"/{index}", params | _same_copies(index), _EACH)


def _same_copies(index: str) -> dict[str, str]:
    """A shard and its replica refresh at different times."""
    return {"preference": index.lstrip("_")}


@contextmanager
def _searching() -> Iterator[None]:
    check_time()
    try:
        yield
    except Refused as refusal:
        if refusal.kind == "index_not_found_exception":
            raise NotFound("The collection has just been deleted.", "Index it again.") from None
        if refusal.http_status == 400 or refusal.kind in _USERS_FAULTS:
            raise InvalidInput(
                f"OpenSearch cannot run this search: {refusal.reason}.",
                "Correct or simplify the query and the filters.",
            ) from None
        raise


class _Serializer(JSONSerializer):
    def loads(self, s: str) -> Any:
        return msgspec.json.decode(s)

    def dumps(self, data: Any) -> Any:
        return data if isinstance(data, bytes) else msgspec.json.encode(data)


class Cluster:
    def __init__(self, url: str) -> None:
        self.url = url
        try:
            parts = urlsplit(url)
            port = parts.port
        except ValueError:
            parts, port = urlsplit(""), None
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InvalidInput(
                "The OpenSearch address is not an http or https URL.",
                "Write SUMLENS_OPENSEARCH_URL like http://localhost:9200.",
            )
        self.address = f"{parts.scheme}://{parts.hostname}" + (f":{port}" if port else "")
        self._client = OpenSearch(
            parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(),
            serializer=_Serializer(),
            pool_maxsize=_CONNECTIONS,
            max_retries=1,
            **client_options(parts),
        )

    def request(
        self, method: str, path: str, body: Any = None, seconds: float = 120, **params: Any
    ) -> Any:
        try:
            answer = self._client.transport.perform_request(
                method, path, params={**params, "request_timeout": seconds}, body=body
            )
        except exceptions.ConnectionTimeout:
            raise Unavailable(
                f"OpenSearch at {self.address} did not answer within {seconds:g} seconds.",
                "Try again, or check the load on the cluster.",
            ) from None
        except exceptions.SSLError:
            raise Unavailable(
                f"No trusted TLS connection to {self.address} could be made.",
                "If you issued its certificate, name your authority in SUMLENS_OPENSEARCH_CA.",
            ) from None
        except exceptions.ConnectionError as error:
            raise Unavailable(
                f"OpenSearch at {self.address} cannot be reached ({type(error.info).__name__}).",
                "Check SUMLENS_OPENSEARCH_URL and that the cluster is up, or unset it and run "
                "`sumlens node start`.",
            ) from None
        except exceptions.TransportError as error:
            raise self._refusal(error) from None
        except (exceptions.SerializationError, msgspec.DecodeError):
            raise self.foreign_answer() from None
        if isinstance(answer, str) and not path.startswith("/_cat"):
            raise self.foreign_answer()
        return answer

    def foreign_answer(self) -> Unavailable:
        return Unavailable(
            f"The server at {self.address} does not answer as OpenSearch does.",
            "Check SUMLENS_OPENSEARCH_URL.",
        )

    @contextmanager
    def point_in_time(self, index: str) -> Iterator[str]:
        route = "/_search/point_in_time"
        params = {"keep_alive": _POINT_LASTS, "allow_partial_pit_creation": "false"}
        params |= _same_copies(index)
        with _searching():
            point = self.request("POST", f"/{index}{route}", None, _WAIT, **params)["pit_id"]
        try:
            yield point
        finally:
            with suppress(Unavailable):  # it ends by itself
                self.request("DELETE", route, {"pit_id": [point]}, _WAIT)

    def search(
        self, index: str, body: Json, point: str | None = None, cached: bool = False
    ) -> Json:
        path, params, each = _target(index, point, cached)
        with _searching():
            return whole(self.request("POST", f"{path}/_search", each | body, _WAIT, **params))

    def searches(self, index: str, bodies: Iterable[Json], point: str | None = None) -> list[Json]:
        """Several in one request, which OpenSearch runs side by side."""
        path, header, each = _target(index, point)
        lines = encode_lines([line for body in bodies for line in (header, each | body)])
        with _searching():
            answers = self.request("POST", f"{path}/_msearch", lines, _WAIT)["responses"]
            for answer in answers:
                if "error" in answer:
                    raise self._refusal(exceptions.TransportError(answer["status"], "", answer))
        return list(map(whole, answers))

    def check_ready(self) -> None:
        health = self.request("GET", "/_cluster/health", seconds=5)
        if "status" not in health:
            raise self.foreign_answer()
        if health["status"] == "red":
            raise Unavailable(
                f"OpenSearch at {self.address} has shards that are not available.",
                "Wait for it to recover, or check its log.",
            )

    def _refusal(self, error: exceptions.TransportError) -> Refused:
        detail = error.info.get("error") if isinstance(error.info, dict) else None
        whole_error = detail if isinstance(detail, dict) else {}
        detail = (whole_error.get("root_cause") or [whole_error])[0]
        while "failed to parse" in str(whole_error.get("reason")) and "caused_by" in whole_error:
            whole_error = detail = whole_error["caused_by"]  # the outer ones only name the clause
        reason = detail.get("reason") or str(error.error)[:200]
        denied = error.status_code in (401, 403)
        refusal = Refused(
            f"OpenSearch at {self.address} answered {error.status_code}: {reason}.",
            "Check the user name, password and rights."
            if denied
            else "Check the cluster's health and its log, then try again.",
        )
        refusal.kind, refusal.http_status = detail.get("type", ""), int(error.status_code)
        refusal.reason = reason
        return refusal

    def close(self) -> None:
        self._client.close()
