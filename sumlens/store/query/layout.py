"""Where a collection keeps what users ask about. It is the only way from a name to a field."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from sumlens.errors import InvalidInput
from sumlens.model.document import facet_value
from sumlens.model.fields import match_field
from sumlens.store.client.cluster import Json


class Field(NamedTuple):
    path: str
    kind: Literal["text", "keyword", "boolean", "number", "date", "other"]
    nested: str | None = None  # the path of the nested objects that hold it

    def query(self, kind: str, body: object) -> Json:
        return self.within({kind: {self.path: body}})

    def exists(self) -> Json:
        return self.within({"exists": {"field": self.path}})

    def within(self, query: Json) -> Json:
        return {"nested": {"path": self.nested, "query": query}} if self.nested else query

    def buckets(self, kind: str, body: Json) -> Json:
        """An aggregation into buckets, whose answer `read_buckets` turns into document counts."""
        aggregation: Json = {kind: {"field": self.path} | body}
        if self.nested:
            aggregation["aggs"] = {"documents": {"reverse_nested": {}}}
            if kind == "terms":
                aggregation[kind]["order"] = [{"documents": "desc"}, {"_key": "asc"}]
        return self.around(aggregation)

    def around(self, aggregation: Json) -> Json:
        if not self.nested:
            return aggregation
        return {"nested": {"path": self.nested}, "aggs": {"inner": aggregation}}


def inner(answer: Json) -> Json:
    """The answer to what `Field.around` was given."""
    unwrapped: Json = answer.get("inner", answer)
    return unwrapped


def read_buckets(answer: Json) -> list[tuple[str, int]]:
    return [
        (_value_of(bucket), bucket.get("documents", bucket)["doc_count"])
        for bucket in inner(answer)["buckets"]
    ]


def _value_of(bucket: Json) -> str:
    key = bucket.get("key_as_string", bucket["key"])
    return key if isinstance(key, str) else facet_value(key)


def place_of(hit: Json) -> str:
    """Its index, and its routing value if it has one: each shard has `_id`s of its own."""
    routing = f":{quote(hit['_routing'], safe='')}" if "_routing" in hit else ""
    return f"{hit['_index']}{routing}"


def _in_place(place: str) -> list[Json]:
    index, _, routing = place.partition(":")
    unrouted = {"bool": {"must_not": {"exists": {"field": "_routing"}}}}
    routed = {"term": {"_routing": unquote(routing)}}
    return [{"term": {"_index": index}}, routed if routing else unrouted]


class Layout(NamedTuple):
    collection: str
    searched: tuple[Field, ...]  # the text first
    day: Field | None
    facets: dict[str, Field]
    numbers: dict[str, Field]  # where a field's values are held as numbers
    others: dict[str, Field]  # what else query DSL may name
    own: bool  # Sumlens built the index
    indexes: frozenset[str] = frozenset()  # those behind someone else's alias or pattern

    def ids_query(self, doc_ids: Iterable[str]) -> Json:
        """An id may be written PLACE/ID, since `_id` is unique only within one place."""
        values, by_place = list(doc_ids), defaultdict(list)
        for place, _, own_id in (doc_id.partition("/") for doc_id in values):
            if own_id and place.partition(":")[0] in self.indexes:
                by_place[place].append(own_id)
        plain = {"ids": {"values": values}}
        qualified = [
            {"bool": {"filter": [*_in_place(place), {"ids": {"values": own_ids}}]}}
            for place, own_ids in by_place.items()
        ]
        return {"bool": {"should": [plain, *qualified]}} if qualified else plain

    @property
    def countable(self) -> dict[str, Field]:
        """The facets, and the fields that are held only as numbers."""
        return self.numbers | self.facets

    def facet(self, name: str, parameter: str) -> Field:
        return self._find(name, self.countable, parameter)

    def field(self, name: str, parameter: str) -> Field:
        return self._find(name, self.countable | self.others, parameter)

    def numeric(self, name: str, parameter: str) -> Field:
        """A field may have no value that is a number, or be in an index that holds it as text."""
        known = self.countable | self.others
        field = self._find(name, known, parameter)
        if numbers := self.numbers.get(match_field(name, known) or name):
            return numbers
        if field.kind == "number":
            return field
        choices = ", ".join(sorted(self.numbers)[:100]) or "none"
        raise InvalidInput(
            f"The field {name[:80]!r} has no numbers to compare.",
            "Choose dates with `from` and `to`."
            if field == self.day
            else f"Choose its values with `filter`. The fields with numbers are: {choices}.",
            parameter,
        )

    def dates(self, parameter: str) -> Field:
        if self.day is None:
            raise InvalidInput(
                f"The collection {self.collection!r} has no date field.",
                "Attach it again with --date-field.",
                parameter,
            )
        return self.day

    def _find(self, name: str, fields: dict[str, Field], parameter: str) -> Field:
        if (found := match_field(name, fields)) is None:
            raise InvalidInput(
                f"The collection {self.collection!r} has no field {name[:80]!r}.",
                f"Its fields are: {', '.join(sorted(fields)[:100]) or 'none'}.",
                parameter,
            )
        return fields[found]
