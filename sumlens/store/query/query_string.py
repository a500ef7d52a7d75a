"""Cut Lucene's query syntax into pieces, so that each field is known and no costly pattern gets by.

OpenSearch still reads the operators, so the hits are those that the search UI shows.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, NoReturn

from sumlens.errors import InvalidInput
from sumlens.model.search import MAX_DEPTH, Text

_RESERVED = r'\s!():^\[\]"{}~\\/'
_WORD = rf"(?:\\.|[^-+{_RESERVED}])(?:\\.|[^{_RESERVED}])*"
_BOUND = r'"[^"\\]+"|[^\s"\\\]}]+'
_WEIGHT = r"(?:~[\d.]*|\^[\d.]+){0,2}"
_PIECE = re.compile(
    rf"""\s*(?P<sign>[-+!]?)(?:
        _exists_\s*:\s*(?P<exists>{_WORD})
      | (?P<everything>\*:\*)
      | (?P<field>{_WORD})\s*:
      | (?P<opening>[\[{{])\s*(?P<low>{_BOUND})\s+TO\s+(?P<high>{_BOUND})\s*(?P<closing>[\]}}])
      | (?P<compared>[<>]=?)(?P<bound>-?{_WORD})
      | (?P<text>(?:"(?P<phrase>(?:\\.|[^"\\])*)"|(?P<word>{_WORD})|\)){_WEIGHT}|\(|[-+!](?=\s))
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_MOST_WILDCARDS = 3  # the automaton for a word can double with each
_OPERATORS = ("AND", "OR", "NOT", "&&", "||")
_EDGES = {">": "gt", ">=": "gte", "<": "lt", "<=": "lte"}


class Piece(NamedTuple):
    kind: Literal["field", "exists", "range", "other"]
    sign: str
    field: str | None  # the one that it names or is searched in
    negated: bool
    text: str = ""  # as written
    words: Text | None = None
    edges: dict[str, str] = {}


def escaped(name: str) -> str:
    return re.sub(r"[^\w.]", r"\\\g<0>", name)


def pieces_of(query: str) -> Iterator[Piece]:
    groups: list[tuple[str | None, bool]] = []  # the field and negation around each open one
    around: tuple[str | None, bool] = (None, False)
    field, negated = around
    place, query = 0, query.strip()
    while place < len(query):
        found = _PIECE.match(query, place) or _unreadable(query[place:].lstrip())
        place, sign, text = found.end(), found["sign"], found["text"] or found["everything"] or ""
        negated ^= (sign in ("-", "!")) ^ (text == "NOT")
        if found["field"]:
            field = _plain(found["field"])
            yield Piece("field", sign, field, negated)
            continue
        if found["exists"]:
            yield Piece("exists", sign, _plain(found["exists"]), negated)
        elif text:
            yield Piece("other", sign, field, negated, text, _words(found))
        else:
            yield Piece("range", sign, field, negated, edges=_edges(found))
        if text == "(":
            groups.append(around)
            around = field, negated
        elif text.startswith(")"):
            around = groups.pop() if groups else _unreadable(text)
        if len(groups) > MAX_DEPTH:
            _refuse(f"is nested over {MAX_DEPTH} deep", "Flatten it.")
        if text != "NOT":
            field, negated = around


def _words(found: re.Match[str]) -> Text | None:
    word = found["word"]
    if found["phrase"]:
        return Text(_plain(found["phrase"]), quoted=True)
    if not word or word in ("*", *_OPERATORS):
        return None
    wildcards = [mark.start() for mark in re.finditer(r"[*?]", _ESCAPE.sub("__", word))]
    if 0 in wildcards or len(wildcards) > _MOST_WILDCARDS:
        fix = f"Start a word with a letter, and use * or ? at most {_MOST_WILDCARDS} times in it."
        _refuse(f"has the wildcard {word[:40]!r}", fix)
    return Text(_plain(word[: min(wildcards, default=None)]), prefix=bool(wildcards))


def _edges(found: re.Match[str]) -> dict[str, str]:
    if found["compared"]:
        edges = {_EDGES[found["compared"]]: _plain(found["bound"])}
    else:
        low = "gte" if found["opening"] == "[" else "gt"
        high = "lte" if found["closing"] == "]" else "lt"
        edges = {low: found["low"].strip('"'), high: found["high"].strip('"')}
    for bound in edges.values():
        if re.search(r'["\\]', bound):  # it is put between quotation marks
            _unreadable(bound)
    return {edge: bound for edge, bound in edges.items() if bound != "*"}


def _plain(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)


def _unreadable(rest: str) -> NoReturn:
    if rest.lstrip("-+!").startswith("/"):
        _refuse("has a regular expression", "Leave it out, or write a slash as \\/.")
    _refuse(f"cannot be read at {rest[:40]!r}", "Put a backslash before a mark that is only text.")


def _refuse(cause: str, fix: str) -> NoReturn:
    raise InvalidInput(f"The query_string {cause}.", fix, "query")
