"""What query DSL searches the text for. The DSL has been rebuilt from the allow-list."""

import re
from typing import Any

from sumlens.model.search import AllOf, AnyOf, Not, Search, Text, joined, sought_by
from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Layout
from sumlens.store.query.query_string import pieces_of

_SIMPLE_PIECE = re.compile(r'(-?)(?:"([^"]*)"|(\()|([^\s"()|+~]+))(?:~\d*)?|([)|])')
_WRAPPERS = ("nested", "function_score")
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
    if kind in ("constant_score", "dis_max", *_WRAPPERS):
        return joined(AnyOf, within("filter", "queries", "query"))
    if kind == "query_string":
        return sought_by(_read_lucene(body, layout))
    if kind in ("multi_match", "simple_query_string"):
        paths, value = body["fields"], body
        kind = _TYPES.get(body.get("type"), kind)
    elif body and kind not in ("exists", "ids", "range", "match_all", "match_none"):
        ((path, value),) = body.items()
        paths = [path]
    else:
        return None
    if not _has_text(paths, layout):
        return None
    if isinstance(value, dict):
        value = value.get("query", value.get("value", ""))
    return joined(AnyOf, (sought_by(_read(kind, str(text))) for text in _listed(value)))


def scoring(query: Json, layout: Layout) -> Json:
    """The same matches, but text clauses give relevance in filter context too."""
    ((kind, body),) = query.items()
    if kind not in ("bool", "constant_score", *_WRAPPERS) or not sought_in(query, layout):
        return query
    if kind in _WRAPPERS:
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


def _read_lucene(body: Json, layout: Layout) -> Search:
    alternatives: list[list[Search]] = [[]]
    for piece in pieces_of(body["query"]):
        if piece.text in ("OR", "||"):
            alternatives.append([])
        elif piece.words and _has_text([piece.field] if piece.field else body["fields"], layout):
            alternatives[-1].append(Not(piece.words) if piece.negated else piece.words)
    return AnyOf(tuple(AllOf(tuple(parts)) for parts in alternatives))


def _has_text(fields: list[str], layout: Layout) -> bool:
    paths = {field.partition("^")[0] for field in fields}
    return any(field.kind == "text" and field.path in paths for field in layout.others.values())


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
