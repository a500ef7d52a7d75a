"""What query DSL searches the text for. The DSL has been rebuilt from the allow-list."""

import re
from typing import Any

from sumlens.model.search import AllOf, AnyOf, Not, Search, Text, joined, sought_by
from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Layout

_SIMPLE_PIECE = re.compile(r'(-?)(?:"([^"]*)"|(\()|([^\s"()|+~]+))(?:~\d*)?|([)|])')
_TYPES = {
    "phrase": "match_phrase",
    "phrase_prefix": "match_phrase_prefix",
    "bool_prefix": "match_bool_prefix",
}


def sought_in(query: Json, layout: Layout) -> Search | None:
    """Without what it excludes, or asks of other fields than those of text."""
    ((kind, body),) = query.items()

    def within(*keys: str) -> list[Search | None]:
        return [sought_in(each, layout) for key in keys for each in _listed(body.get(key, []))]

    if kind == "bool":
        return joined(AllOf, [*within("must", "filter"), joined(AnyOf, within("should"))])
    if kind in ("constant_score", "dis_max", "nested", "function_score"):
        return joined(AnyOf, within("filter", "queries", "query"))
    if kind in ("multi_match", "simple_query_string"):
        paths, value = [field.partition("^")[0] for field in body["fields"]], body
        kind = _TYPES.get(body.get("type"), kind)
    elif body and kind not in ("exists", "ids", "range", "match_all", "match_none"):
        ((path, value),) = body.items()
        paths = [path]
    else:
        return None
    if not any(field.kind == "text" and field.path in paths for field in layout.others.values()):
        return None
    if isinstance(value, dict):
        value = value.get("query", value.get("value", ""))
    return joined(AnyOf, (sought_by(_read(kind, str(text))) for text in _listed(value)))


def scoring(query: Json, layout: Layout) -> Json:
    """The same matches, but text clauses give relevance in filter context too."""
    ((kind, body),) = query.items()
    if kind not in ("bool", "constant_score", "nested") or not sought_in(query, layout):
        return query
    if kind == "nested":
        return {kind: body | {"query": scoring(body["query"], layout)}}
    must = list(_listed(body.get("must", [])))
    filters: list[Json] = []
    for clause in _listed(body.get("filter", [])):
        (must if sought_in(clause, layout) else filters).append(clause)
    scored = {"must": must, "should": _listed(body.get("should", []))}
    rebuilt = {key: [scoring(each, layout) for each in scored[key]] for key in scored}
    return {"bool": body | rebuilt | {"filter": filters}}


def _read(kind: str, text: str) -> Search:
    if kind == "simple_query_string":
        return _read_simple(text)
    prefix = kind.endswith("prefix")
    if kind not in ("match", "multi_match", "match_bool_prefix"):
        return Text(text, quoted=True, prefix=prefix)
    *words, last = text.split() or [""]
    return AllOf((*map(Text, words), Text(last, prefix=prefix)))


def _read_simple(text: str) -> Search:
    """No text is an error in this syntax. Groups matter here only where they are excluded."""
    alternatives: list[list[Search]] = [[]]
    excluded = [False]  # by open group
    for minus, phrase, opening, word, mark in _SIMPLE_PIECE.findall(text):
        negated = bool(minus) != excluded[-1]
        if opening:
            excluded.append(negated)
        elif mark == ")":
            excluded = excluded[:-1] or [False]
        elif mark:
            alternatives.append([])
        else:
            part = Text(phrase or word.rstrip("*"), bool(phrase), word.endswith("*"))
            alternatives[-1].append(Not(part) if negated else part)
    return AnyOf(tuple(AllOf(tuple(parts)) for parts in alternatives))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
