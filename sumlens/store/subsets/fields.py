"""What each field of a subset is like, so that a page can choose how to offer it."""

import msgspec

from sumlens.model.view import Tally
from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Field, inner
from sumlens.store.subsets.searched import SearchedSubset

_AT_ONCE = 100  # fields, each of which takes some 30 kB on each shard
_NEARLY_EXACT = 3000  # distinct values; above it their number is off by a few in a hundred
_UNIQUE = 0.75  # distinct values for each value. Coordinates repeat a little, as people stay put
_FEW = 10  # so few values can all be listed, even if none repeats
_NUMERIC = 0.9  # of its documents have a number. The others may say "n/a"


class FieldsOptions(msgspec.Struct):
    pass


class FieldInfo(msgspec.Struct):
    name: str
    documents: int  # that have it
    distinct: int  # values; an estimate
    unique: bool  # nearly every document has a value of its own
    numeric: bool
    min: int | float | None  # of a numeric field
    max: int | float | None


class Fields(Tally):
    fields: list[FieldInfo]


def describe_fields(subset: SearchedSubset, options: FieldsOptions) -> Fields:
    """Each field, the most useful first: whether it is numeric, and whether its values repeat."""
    fields, numbers = subset.layout.countable, subset.layout.numbers
    names, infos = list(fields), []
    for first in range(0, len(names), _AT_ONCE):
        some = names[first : first + _AT_ONCE]
        aggs = {str(at): _measuring(fields[n], numbers.get(n)) for at, n in enumerate(some)}
        found = subset.search({"size": 0, "aggs": aggs})["aggregations"]
        infos += [_info(name, fields[name], found[str(at)]) for at, name in enumerate(some)]
    return Fields(subset.size(), sorted(infos, key=_usefulness))


def _measuring(field: Field, numbers: Field | None) -> Json:
    distinct = {"field": field.path, "precision_threshold": _NEARLY_EXACT}
    aggs = {
        "values": field.around({"value_count": {"field": field.path}}),
        "distinct": field.around({"cardinality": distinct}),
    }
    if numbers:
        span = numbers.around({"stats": {"field": numbers.path}})
        aggs["numbers"] = {"filter": numbers.exists(), "aggs": {"span": span}}
    return {"filter": field.exists(), "aggs": aggs}


def _info(name: str, field: Field, found: Json) -> FieldInfo:
    documents, values = found["doc_count"], inner(found["values"])["value"]
    distinct = min(inner(found["distinct"])["value"], values)
    # A date is offered by its years, which repeat.
    unique = field.kind != "date" and distinct > max(_FEW, _UNIQUE * values)
    numbered = found.get("numbers", {}).get("doc_count", 0)
    if not numbered or numbered < _NUMERIC * documents:
        return FieldInfo(name, documents, distinct, unique, False, None, None)
    span = inner(found["numbers"]["span"])
    least, greatest = (int(n) if n.is_integer() else n for n in (span["min"], span["max"]))
    return FieldInfo(name, documents, distinct, unique, True, least, greatest)


def _usefulness(info: FieldInfo) -> tuple[bool, bool, int, int, str]:
    """First come the fields that divide the most documents into the fewest groups."""
    return info.distinct < 2, info.unique, -info.documents, info.distinct, info.name
