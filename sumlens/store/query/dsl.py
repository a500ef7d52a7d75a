"""Rebuild a search UI's query DSL from an allow-list. Nothing of it is passed through unread.

Left out are the queries that read other indexes (terms lookup, more_like_this, percolate,
indexed shapes), hide a query (wrapper), run scripts, or walk all terms (regexp, wildcard).
"""

import re
from fnmatch import fnmatchcase
from typing import Any, NoReturn

from sumlens.errors import InvalidInput
from sumlens.model.periods import days_of
from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Field, Layout
from sumlens.store.query.query_string import Piece, escaped, pieces_of
from sumlens.store.query.ranges import number_in

MAX_DEPTH = 12
MAX_CLAUSES = 200
MAX_VALUES = 10_000
MAX_CHARACTERS = 2000

_UTC_OFFSET = re.compile(r"(T[\d:.]+)[+-]\d\d(:?\d\d)?")
_TIME = re.compile(r"T[\d:.]+(Z|[+-][\d:]+)?")
_ANYWHERE = {"boost", "_name"}
_MATCHING = set(
    """query operator minimum_should_match fuzziness prefix_length lenient zero_terms_query slop
    fuzzy_transpositions auto_generate_synonyms_phrase_query""".split()
)
_ON_A_FIELD = {
    "match": _MATCHING,
    "match_phrase": _MATCHING,
    "match_phrase_prefix": _MATCHING,
    "match_bool_prefix": _MATCHING,
    "term": {"value", "case_insensitive"},
    "prefix": {"value", "case_insensitive"},
}
_EDGES = {"gt", "gte", "lt", "lte"}
_RANGE = _EDGES | {"format", "time_zone"}
_ON_FIELDS = {
    "multi_match": _MATCHING | {"type", "tie_breaker"},
    "simple_query_string": _MATCHING | {"default_operator", "flags", "analyze_wildcard"},
    "query_string": _MATCHING
    | set(
        """default_operator analyze_wildcard allow_leading_wildcard type tie_breaker time_zone
        phrase_slop fuzzy_prefix_length enable_position_increments""".split()
    ),
}
# The keys that hold further queries, and the other keys.
_COMPOUND = {
    "bool": ({"must", "filter", "should", "must_not"}, {"minimum_should_match"}),
    "constant_score": ({"filter"}, set()),
    "dis_max": ({"queries"}, {"tie_breaker"}),
    "nested": ({"query"}, {"path", "score_mode", "ignore_unmapped"}),
    "function_score": ({"query"}, {"score_mode", "boost_mode", "max_boost"}),
    "match_all": (set(), set()),
    "match_none": (set(), set()),
}
_DECAYS = {"gauss", "exp", "linear"}
_FUNCTIONS = _DECAYS | {"weight", "field_value_factor", "random_score"}
_PINNED = 1e9  # a score above any that words give
ALLOWED = sorted(
    [*_ON_A_FIELD, *_ON_FIELDS, *_COMPOUND, "range", "terms", "exists", "ids", "pinned"]
)


def checked_query(query: Json, layout: Layout) -> Json:
    return _Rebuilder(layout).query(query, 1)


class _Rebuilder:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._clauses = 0

    def query(self, query: object, depth: int) -> Json:
        self._clauses += 1
        if depth > MAX_DEPTH or self._clauses > MAX_CLAUSES:
            _refuse(f"is over {MAX_DEPTH} deep or {MAX_CLAUSES} clauses", "Simplify it.")
        kind, body = _only_entry(query)
        if kind not in ALLOWED:
            _refuse(f"uses {kind[:40]!r}, which is not allowed", f"Use: {', '.join(ALLOWED)}.")
        body = _object(body, kind)
        if kind == "function_score":
            return {kind: self._function_score(body, depth)}
        if kind == "query_string":
            return {kind: self._query_string(body)}
        if kind == "pinned":  # OpenSearch does not have it
            pinned = {"filter": {"ids": {"values": body.get("ids")}}, "boost": _PINNED}
            either = [body.get("organic"), {"constant_score": pinned}]
            return self.query({"dis_max": {"queries": either}}, depth)
        if kind in _COMPOUND:
            return {kind: self._compound(kind, body, depth)}
        if kind in _ON_FIELDS:
            rest = {key: value for key, value in body.items() if key != "fields"}
            return {kind: _settings(rest, _ON_FIELDS[kind]) | {"fields": self._fields(body)}}
        if kind == "exists":
            name = _settings(body, {"field"}).get("field")
            return {kind: {"field": self._field(name).path}}
        if kind == "ids":
            return {kind: {"values": _values(body.get("values"))}}
        name, value = _only_entry({key: body[key] for key in body.keys() - _ANYWHERE})
        field = self._field(name)
        if kind == "terms":
            return {kind: {field.path: _values(value)}}
        if kind == "range":
            field = self._ordered(name)
            return {kind: {field.path: self._range(field, value)}}
        setting = _settings(value, _ON_A_FIELD[kind]) if isinstance(value, dict) else _scalar(value)
        return {kind: {field.path: setting}}

    def _function_score(self, body: Json, depth: int) -> Json:
        lone = {key: body[key] for key in body.keys() & _FUNCTIONS}
        rest = {key: body[key] for key in body.keys() - _FUNCTIONS - {"functions"}}
        functions = body.get("functions", [])
        if not isinstance(functions, list) or len(functions) > MAX_CLAUSES:
            _refuse(f"has functions that are not a list of at most {MAX_CLAUSES}")
        rebuilt = self._compound("function_score", {"query": {"match_all": {}}} | rest, depth)
        given = filter(None, [*functions, lone])
        return rebuilt | {"functions": [self._function(each, depth) for each in given]}

    def _function(self, given: object, depth: int) -> Json:
        """`random_score` is left out, so that answers repeat."""
        function = _object(given, "function")
        _refuse_others(function, _FUNCTIONS | {"filter"})
        rebuilt = {"weight": _scalar(function.get("weight", 1))}
        if "filter" in function:
            rebuilt["filter"] = self.query(function["filter"], depth + 1)
        if (kind := "field_value_factor") in function:
            body = _settings(
                _object(function[kind], kind), {"field", "factor", "modifier", "missing"}
            )
            rebuilt[kind] = body | {"field": self._ordered(body.get("field"), scoring=True).path}
        for kind in function.keys() & _DECAYS:
            body = dict(_object(function[kind], kind))
            mode = _scalar(body.pop("multi_value_mode", "min"))
            name, curve = _only_entry(body)
            curve = _settings(_object(curve, kind), {"origin", "scale", "offset", "decay"})
            rebuilt[kind] = {
                self._ordered(name, scoring=True).path: curve,
                "multi_value_mode": mode,
            }
        return rebuilt

    def _ordered(self, name: object, scoring: bool = False) -> Field:
        """Where it is held as dates or numbers. Among keywords, 10 comes before 9."""
        field = self._field(name)
        if field.kind not in ("text", "keyword") or not (self._layout.own or scoring):
            return field  # a range in someone else's index finds what their own search does
        return self._layout.numeric(self._name(name), "query")

    def _query_string(self, body: Json) -> Json:
        given = dict(body)
        if "default_field" in given:
            given.setdefault("fields", given.pop("default_field"))
        fields = self._fields(given)
        given.pop("fields", None)
        rebuilt = _settings(given, _ON_FIELDS["query_string"])
        if self._layout.own:  # days are stored as written
            rebuilt.pop("time_zone", None)
        query = " ".join(map(self._piece, pieces_of(str(rebuilt.get("query", "")))))
        return rebuilt | {"query": query, "fields": fields, "allow_leading_wildcard": False}

    def _piece(self, piece: Piece) -> str:
        if piece.kind in ("field", "exists"):
            path = escaped(self._field(piece.field).path)
            return (
                f"{piece.sign}{path}:" if piece.kind == "field" else f"{piece.sign}_exists_:{path}"
            )
        if piece.kind != "range":
            return piece.sign + piece.text
        if piece.field is None:
            _refuse("has a range on no field", "Write it as date:[2020-01-01 TO 2020-12-31].")
        field, edges = self._ordered(piece.field), piece.edges
        if self._layout.own and field.kind == "date":
            edges = {edge: _as_stored_day(edge, bound) for edge, bound in edges.items()}
        edges = self._range(field, edges)
        low, high = (edges.get(edge, edges.get(f"{edge}e", "*")) for edge in ("gt", "lt"))
        opening, closing = "{" if "gt" in edges else "[", "}" if "lt" in edges else "]"
        span = f'{opening}"{low}" TO "{high}"{closing}'.replace('"*"', "*")
        # The field that stands before it may be the facet, which holds the numbers as text.
        elsewhere = field != self._field(piece.field)
        return piece.sign + (f"({escaped(field.path)}:{span})" if elsewhere else span)

    def _range(self, field: Field, body: object) -> Json:
        body = _object(body, "range")
        given = _settings({key: body[key] for key in body if body[key] is not None}, _RANGE)
        if not self._layout.own:
            return given
        if field.kind == "number":
            return {edge: number_in(given[edge], "query") for edge in given.keys() & _EDGES}
        # Days are stored as written, so a time zone would shift them and a time would cut one off.
        days = {edge: _whole_day(str(given[edge])) for edge in given.keys() & _EDGES}
        return days | {"format": given.get("format", "strict_date_optional_time||epoch_millis")}

    def _compound(self, kind: str, body: Json, depth: int) -> Json:
        holders, others = _COMPOUND[kind]
        rebuilt = _settings({key: body[key] for key in body.keys() - holders}, others)
        for key in body.keys() & holders:
            if isinstance(body[key], list) and kind in ("bool", "dis_max"):
                rebuilt[key] = [self.query(each, depth + 1) for each in body[key]]
            else:
                rebuilt[key] = self.query(body[key], depth + 1)
        return rebuilt

    def _field(self, name: object) -> Field:
        return self._layout.field(self._name(name), "query")

    def _name(self, name: object) -> str:
        if not isinstance(name, str):
            _refuse("names no field")
        if self._layout.own and name not in self._layout.facets:
            return name.removesuffix(".keyword")  # as UIs write it for dynamic mappings
        return name

    def _fields(self, body: Json) -> list[str]:
        if "fields" not in body:
            return [field.path for field in self._layout.searched]
        given, paths = body["fields"], []
        known = self._layout.facets | self._layout.others
        textual = [name for name, field in known.items() if field.kind in ("text", "keyword")]
        for entry in _values([given] if isinstance(given, str) else given):
            name, caret, boost = str(entry).partition("^")
            names = [n for n in textual if fnmatchcase(n, name)] if "*" in name else [name]
            paths += [self._field(each).path + caret + boost for each in names]
            if len(paths) > MAX_CLAUSES:
                break
        if not 0 < len(paths) <= MAX_CLAUSES:
            _refuse(f"searches {len(paths)} fields", f"Name from 1 to {MAX_CLAUSES}.")
        return paths


def _as_stored_day(edge: str, bound: str) -> str:
    """A query_string has no place for a format. A year or a month is taken whole."""
    bound = _TIME.sub("", bound)
    if bound.startswith("now") or "||" in bound:
        return bound
    first, last = days_of(bound, "query")
    return last if edge in ("gt", "lte") else first


def _whole_day(bound: str) -> str:
    bound = _UTC_OFFSET.sub(r"\1Z", bound)
    return f"{bound}/d" if bound.startswith("now") or "||" in bound else f"{bound}||/d"


def _only_entry(value: object) -> tuple[str, Any]:
    if not isinstance(value, dict) or len(value) != 1:
        _refuse("has a clause that is not an object with one key")
    return next(iter(value.items()))


def _object(value: object, kind: str) -> Json:
    if not isinstance(value, dict):
        _refuse(f"has a {kind} that is not an object")
    return value


def _refuse_others(body: Json, allowed: set[str]) -> None:
    for key in sorted(body.keys() - allowed - _ANYWHERE):
        fix = f"Use only: {', '.join(sorted(allowed | _ANYWHERE))}."
        _refuse(f"has the setting {key[:40]!r}, which is not allowed", fix)


def _settings(body: Json, allowed: set[str]) -> Json:
    _refuse_others(body, allowed)
    return {key: _scalar(value) for key, value in body.items() if key != "_name"}


def _values(values: object) -> list[Any]:
    if not isinstance(values, list) or len(values) > MAX_VALUES:
        _refuse(f"has terms, ids or fields that are not a list of at most {MAX_VALUES:,}")
    return list(map(_scalar, values))


def _scalar(value: object) -> Any:
    if not isinstance(value, str | int | float) or len(str(value)) > MAX_CHARACTERS:
        _refuse(
            f"has a value that is not a number or a text of at most {MAX_CHARACTERS:,} characters"
        )
    return value


def _refuse(cause: str, fix: str = "Write it as OpenSearch's query DSL.") -> NoReturn:
    raise InvalidInput(f"The query {cause}.", fix, "query")
