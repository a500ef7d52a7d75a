"""Talk to OpenSearch. Every failure becomes a SumlensError, and a partial answer is a failure."""

import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import msgspec
from opensearchpy import OpenSearch, Urllib3HttpConnection, exceptions
from opensearchpy.serializer import JSONSerializer

from sumlens.errors import InvalidInput, NotFound, Unavailable
from sumlens.limits import Threads, check_time
from sumlens.store.client.credentials import client_options

Json = dict[str, Any]

encode_lines = msgspec.json.Encoder().encode_lines

_SEARCH_SECONDS = 30
_WAIT = _SEARCH_SECONDS + 5
_EACH = {"timeout": f"{_SEARCH_SECONDS}s", "track_total_hits": False}
_POINT_LASTS = "2m"  # after its last use, should the process be killed
_CONNECTIONS = 16
_USERS_FAULTS = ("too_many_clauses", "too_many_nested_clauses", "illegal_state_exception")
_SERVERLESS = re.compile(r"\.aoss(-fips)?\.(amazonaws\.com|[a-z0-9-]+\.on\.aws)\.?$")
_DELETION_PAUSES = (0, 0.2, 0.8)  # an index's shards close a moment before its name goes

# The client logs each failed request with a traceback; the error raised here says it once.
logging.getLogger("opensearch").setLevel(logging.ERROR)


class Refused(Unavailable):
    """OpenSearch answered with an error of this `kind`."""

    title = "OpenSearch refused the request"
    kind = ""
    reason = ""
    http_status = 0


class Partial(Unavailable):
    """Some shards did not answer."""


class Unsearchable(InvalidInput):
    """OpenSearch will not run a search, for this `reason`."""

    reason = ""


def deleted() -> NotFound:
    return NotFound("The collection has just been deleted.", "Index it again.", "collection")


def is_passing(error: Unavailable) -> bool:
    """Whether the same request may succeed in a moment."""
    return not isinstance(error, Refused) or error.http_status in (429, 502, 503, 504)


def whole(answer: Json) -> Json:
    shards = answer["_shards"]
    if answer["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
        raise Partial(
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


@dataclass
class PointInTime:
    id: str  # Elasticsearch may give a new one with each answer


class _Connection(Urllib3HttpConnection):
    """Elasticsearch names itself in every answer, whereas asking for it takes a further right."""

    elasticsearch = False

    def perform_request(self, *arguments: Any, **options: Any) -> Any:
        status, headers, body = super().perform_request(*arguments, **options)
        self.elasticsearch = "X-Elastic-Product" in headers
        return status, headers, body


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
        if _SERVERLESS.search(parts.hostname):
            raise InvalidInput(
                "Amazon OpenSearch Serverless is not supported: it lacks scrolling and refreshes, "
                "which Sumlens needs to count exactly.",
                "Use an Amazon OpenSearch Service domain, or a cluster of your own.",
            )
        self.address = f"{parts.scheme}://{parts.hostname}" + (f":{port}" if port else "")
        self._client = OpenSearch(
            parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(),
            connection_class=_Connection,
            serializer=_Serializer(),
            pool_maxsize=_CONNECTIONS,
            max_retries=1,
            **client_options(parts),
        )
        self._without_retries = copy(self._client.transport)  # on the same connections
        self._without_retries.max_retries = 0

    @property
    def is_elasticsearch(self) -> bool:
        """Known from its first answer on."""
        return bool(self._client.transport.get_connection().elasticsearch)

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        seconds: float = 120,
        retry: bool = True,
        **params: Any,
    ) -> Any:
        """With `retry`, it is sent once more after a lost connection or a 502, 503 or 504."""
        transport = self._client.transport if retry else self._without_retries
        try:
            answer = transport.perform_request(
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
            raise self.unexpected_answer() from None
        if isinstance(answer, str) and not path.startswith("/_cat"):
            raise self.unexpected_answer()
        return answer

    def unexpected_answer(self) -> Unavailable:
        return Unavailable(
            f"The server at {self.address} does not answer as OpenSearch does.",
            "Check SUMLENS_OPENSEARCH_URL.",
        )

    @contextmanager
    def noticing_deletion(self, index: str) -> Iterator[None]:
        """Requests that meet the deletion of their index fail in many ways. All become NotFound."""
        try:
            yield
        except (Refused, Partial) as error:
            if isinstance(error, Refused) and error.kind == "index_not_found_exception":
                raise deleted() from None
            of_shards = isinstance(error, Partial) or error.http_status in (404, 500, 503)
            if of_shards and self._vanishes(index):
                raise deleted() from None
            raise

    def _vanishes(self, index: str) -> bool:
        for pause in _DELETION_PAUSES:
            time.sleep(pause)
            try:
                self.request("GET", f"/{index}/_field_caps", seconds=5, fields="_id")
            except Unavailable as error:
                return isinstance(error, Refused) and error.kind == "index_not_found_exception"
        return False

    @contextmanager
    def searching(self, index: str) -> Iterator[None]:
        check_time()
        try:
            with self.noticing_deletion(index):
                yield
        except Refused as refusal:
            if refusal.http_status != 400 and refusal.kind not in _USERS_FAULTS:
                raise
            error = Unsearchable(
                f"OpenSearch cannot run this search: {refusal.reason}.",
                "Correct or simplify the query and the filters.",
            )
            error.reason = refusal.reason
            raise error from None

    def preference(self, primaries: bool = False) -> Json:
        """Which copy of each shard is read: always the same, and one that a refresh reaches.

        Under OpenSearch's segment replication that is the primary alone. A replica stands in for
        a lost one unless `primaries` is set. In Elasticsearch a refresh reaches every copy.
        """
        if self.is_elasticsearch:
            return {"preference": "sumlens"}
        return {"preference": "_primary" if primaries else "_primary_first"}

    def refresh(self, index: str) -> None:
        """Let searches see every write so far."""
        with self.noticing_deletion(index):
            # A replica that fails is out of service by the second try.
            if all(self.request("POST", f"/{index}/_refresh")["_shards"]["failed"] for _ in (1, 2)):
                raise Partial(
                    "OpenSearch refreshed only a part of the collection.",
                    "Check the cluster's health, then try again.",
                )

    @contextmanager
    def point_in_time(self, index: str, primaries: bool = False) -> Iterator[PointInTime]:
        params: Json = {"keep_alive": _POINT_LASTS} | self.preference(primaries)
        if elastic := self.is_elasticsearch:
            route, key = "/_pit", "id"
        else:
            route, key = "/_search/point_in_time", "pit_id"
            params["allow_partial_pit_creation"] = "false"
        with self.searching(index):
            point = PointInTime(
                self.request("POST", f"/{index}{route}", None, _WAIT, **params)[key]
            )
        try:
            yield point
        finally:
            with suppress(Unavailable):  # it ends by itself
                self.request("DELETE", route, {key: point.id if elastic else [point.id]}, _WAIT)

    def _target(
        self, index: str, point: PointInTime | None, primaries: bool, cached: bool = False
    ) -> tuple[str, Json, Json]:
        """The start of a search's path, its parameters, and what its body must hold."""
        params = {"allow_partial_search_results": "false", "request_cache": str(cached).lower()}
        if point:
            return "", params, _EACH | {"pit": {"id": point.id, "keep_alive": _POINT_LASTS}}
        return f"/{index}", params | self.preference(primaries), _EACH

    def search(
        self,
        index: str,
        body: Json,
        point: PointInTime | None = None,
        cached: bool = False,
        primaries: bool = False,
    ) -> Json:
        """Set `primaries` where the answer decides what is written: it fails rather than lag."""
        path, params, each = self._target(index, point, primaries, cached)
        with self.searching(index):
            answer = whole(self.request("POST", f"{path}/_search", each | body, _WAIT, **params))
        if point:
            point.id = answer.get("pit_id", point.id)
        return answer

    def searches(
        self,
        index: str,
        bodies: Iterable[Json],
        point: PointInTime | None = None,
        primaries: bool = False,
    ) -> list[Json]:
        """Several in one request, which OpenSearch runs side by side."""
        path, header, each = self._target(index, point, primaries)
        lines = encode_lines([line for body in bodies for line in (header, each | body)])
        with self.searching(index):
            answers = self.request("POST", f"{path}/_msearch", lines, _WAIT)["responses"]
            for answer in answers:
                if "error" in answer:
                    raise self._refusal(exceptions.TransportError(answer["status"], "", answer))
                if point:
                    point.id = answer.get("pit_id", point.id)
            return list(map(whole, answers))

    def check_ready(self) -> None:
        health = self.request("GET", "/_cluster/health", seconds=5)
        if "status" not in health:
            raise self.unexpected_answer()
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
            "Check the user name and password, or the API key, and the rights."
            if denied
            else "Check the cluster's health and its log, then try again.",
        )
        refusal.kind, refusal.http_status = detail.get("type", ""), int(error.status_code)
        refusal.reason = reason
        return refusal

    def close(self) -> None:
        self._client.close()
