"""Translate the `q` parameter: words, "phrases", prefix*, -not, OR and (groups)."""

import re
from typing import Any

from sumlens.analysis.invisible import visible
from sumlens.analysis.shingles import phrase_terms
from sumlens.analysis.tokenizer import UNSPACED, words_of
from sumlens.errors import InvalidInput
from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Layout

MAX_TERMS = 100
MAX_DEPTH = 8

_PIECE = re.compile(r'["“”„][^"“”]*["“”]|[-()"“”„]|[^\s()"“”„]+')
_LOOSE_DASH = re.compile(r"-{2,}|-(?=[\s)]|$)")  # "Trump - Russia" excludes nothing
_QUOTES = '"“”„'
_HOW = 'Write words, "a phrase", prefix*, -excluded, this OR that, and (groups).'


def search_query(q: str, layout: Layout) -> Json:
    # Someone else's analyzer may keep invisible marks, or part words at them.
    pieces = _PIECE.findall(_LOOSE_DASH.sub(" ", visible(q) if layout.own else q))
    if any(piece in tuple(_QUOTES) for piece in pieces):
        raise _malformed("A quotation mark is not closed")
    pieces = _without_wordless(pieces)
    if not pieces:
        raise _malformed("There is no word")
    if sum(piece not in ("(", ")", "-", "OR", "AND", "NOT") for piece in pieces) > MAX_TERMS:
        raise InvalidInput(f"The query has over {MAX_TERMS} terms.", "Use fewer.", "q")
    pieces.reverse()
    query = _all_of(pieces, 0, layout)
    if pieces:
        raise _malformed("A closing parenthesis has no opening one")
    return query


def _without_wordless(pieces: list[str]) -> list[str]:
    """Punctuation is not indexed. Its negation goes with it, or would pass to the next word."""
    kept: list[str] = []
    for piece in pieces:
        if piece in ("(", ")", "-") or any(map(str.isalnum, piece)):
            kept.append(piece)
        elif kept and kept[-1] in ("-", "NOT"):
            kept.pop()
    return kept


def _all_of(pieces: list[str], depth: int, layout: Layout) -> Json:
    clauses = [_any_of(pieces, depth, layout)]
    while pieces and pieces[-1] != ")":
        if pieces[-1] == "AND":
            pieces.pop()
        clauses.append(_any_of(pieces, depth, layout))
    if layout.own or len(clauses) == 1:
        return {"bool": {"must": clauses}}
    # Someone else's analyzer may drop stopwords. They are skipped, unless nothing else is asked.
    texts = [clause for clause in clauses if isinstance(clause, _TextMatch)]
    must = [each.unless_dropped() if isinstance(each, _TextMatch) else each for each in clauses]
    any_left = [{"bool": {"should": texts}}] if len(texts) == len(clauses) else []
    return {"bool": {"must": must, "filter": any_left}}


def _any_of(pieces: list[str], depth: int, layout: Layout) -> Json:
    clauses = [_operand(pieces, depth, layout)]
    while pieces and pieces[-1] == "OR":
        pieces.pop()
        clauses.append(_operand(pieces, depth, layout))
    return {"bool": {"should": clauses}} if len(clauses) > 1 else clauses[0]


def _operand(pieces: list[str], depth: int, layout: Layout) -> Json:
    if depth > MAX_DEPTH:
        raise InvalidInput(f"The query is nested over {MAX_DEPTH} deep.", "Flatten it.", "q")
    if not pieces or pieces[-1] in (")", "OR", "AND"):
        place = f"before {pieces[-1]}" if pieces else "at the end"
        raise _malformed(f"A word is missing {place}")
    piece = pieces.pop()
    if piece in ("-", "NOT"):
        return {"bool": {"must_not": _operand(pieces, depth + 1, layout)}}
    if piece == "(":
        group = _all_of(pieces, depth + 1, layout)
        if not pieces:
            raise _malformed("A parenthesis is not closed")
        pieces.pop()
        return group
    if piece.endswith("*"):
        return _prefix(piece.rstrip("*"), layout)
    return _TextMatch(piece.strip(_QUOTES), layout)


class _TextMatch(dict[str, Any]):
    """The query for one word or quoted phrase."""

    def __init__(self, text: str, layout: Layout) -> None:
        super().__init__(text_match(text, layout))
        self._text, self._body = text, layout.searched[0]

    def unless_dropped(self) -> Json:
        lenient = self._body.query("match_phrase", {"query": self._text, "zero_terms_query": "all"})
        return {"bool": {"should": [lenient, *self["bool"]["should"][1:]]}}


def text_match(text: str, layout: Layout) -> Json:
    clauses = [field.query("match_phrase", text) for field in layout.searched]
    if layout.own and UNSPACED.search(text):  # the standard tokenizer leaves Thai in one piece
        clauses.append({"match_phrase": {"words": phrase_terms(words_of(text))}})
    return {"bool": {"should": clauses}}


def _prefix(stem: str, layout: Layout) -> Json:
    if len(stem) < 2 or not stem.isalnum():
        raise _malformed("A * must follow two or more letters or digits, with no punctuation,")
    # Unlike `prefix`, this passes the stem through the analyzer. It holds no operator.
    clauses = [
        field.within({"simple_query_string": {"query": f"{stem}*", "fields": [field.path]}})
        for field in layout.searched
    ]
    return {"bool": {"should": clauses}}


def _malformed(cause: str) -> InvalidInput:
    return InvalidInput(f"{cause} in the query.", _HOW, "q")
