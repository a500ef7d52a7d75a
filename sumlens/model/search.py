"""A search as a tree, and the syntax of `q`: words, "phrases", prefix*, -not, OR and (groups)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sumlens.analysis.lexicon import DEFAULT_LANGUAGE, lexicon
from sumlens.analysis.search_terms import SearchTerm
from sumlens.analysis.tokenizer import words_of
from sumlens.errors import InvalidInput

MAX_TERMS = 100
MAX_DEPTH = 8

_PIECE = re.compile(r'["“”„][^"“”]*["“”]|[-()"“”„]|[^\s()"“”„]+')
_LOOSE_DASH = re.compile(r"-{2,}|-(?=[\s)]|$)")  # "Trump - Russia" excludes nothing
_QUOTES = '"“”„'
_HOW = 'Write words, "a phrase", prefix*, -excluded, this OR that, and (groups).'


@dataclass(frozen=True)
class Text:
    """A word or a phrase, as it was written."""

    text: str
    quoted: bool = False
    prefix: bool = False  # its last word may go on


@dataclass(frozen=True)
class Not:
    part: "Search"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Search", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Search", ...]


Search = Text | Not | AllOf | AnyOf


def parse_search(q: str) -> AllOf:
    pieces = _PIECE.findall(_LOOSE_DASH.sub(" ", q))
    if any(piece in tuple(_QUOTES) for piece in pieces):
        raise _malformed("A quotation mark is not closed")
    pieces = _without_wordless(pieces)
    if not pieces:
        raise _malformed("There is no word")
    if sum(piece not in ("(", ")", "-", "OR", "AND", "NOT") for piece in pieces) > MAX_TERMS:
        raise InvalidInput(f"The query has over {MAX_TERMS} terms.", "Use fewer.", "q")
    pieces.reverse()
    search = _all_of(pieces, 0)
    if pieces:
        raise _malformed("A closing parenthesis has no opening one")
    return search


def written(search: Search, outermost: bool = True) -> str:
    """As `q`."""
    if isinstance(search, Text):
        return f'"{search.text}"' if search.quoted else search.text + "*" * search.prefix
    if isinstance(search, Not):
        return ("NOT " if isinstance(search.part, Not) else "-") + written(search.part, False)
    if isinstance(search, AnyOf):
        return " OR ".join(written(part, False) for part in search.parts)
    parts = " ".join(written(part, False) for part in search.parts)
    return parts if outermost else f"({parts})"


def sought_by(search: Search, or_stopwords: bool = True) -> Search | None:
    """What it looks for: no exclusions, and no loose stopwords unless nothing else is left."""
    return _positive(search, stopwords=False) or _positive(search, or_stopwords)


def joined(kind: type[AllOf | AnyOf], parts: Iterable[Search | None]) -> Search | None:
    given = tuple(filter(None, parts))
    return kind(given) if len(given) > 1 else next(iter(given), None)


def texts_of(search: Search | None) -> Iterator[Text]:
    """Those that are not excluded."""
    if isinstance(search, Text):
        yield search
    elif isinstance(search, AllOf | AnyOf):
        for part in search.parts:
            yield from texts_of(part)


def term_of(text: Text) -> SearchTerm:
    return SearchTerm(tuple(filter(None, words_of(text.text))), text.prefix)


def terms_of(search: Search | None) -> list[SearchTerm]:
    return list(dict.fromkeys(map(term_of, texts_of(search))))[:MAX_TERMS]


def _positive(search: Search, stopwords: bool, negated: bool = False) -> Search | None:
    if isinstance(search, Not):
        return _positive(search.part, stopwords, not negated)
    if not isinstance(search, Text):
        return joined(type(search), (_positive(p, stopwords, negated) for p in search.parts))
    words = term_of(search).words
    if negated or not words:
        return None
    acronym = len(search.text) > 1 and search.text.isupper()  # WHO, US
    meant = stopwords or acronym or search.quoted or search.prefix
    return search if meant or not lexicon(DEFAULT_LANGUAGE).stopwords.issuperset(words) else None


def _without_wordless(pieces: list[str]) -> list[str]:
    """Punctuation is not indexed. Its negation goes with it, or would pass to the next word."""
    kept: list[str] = []
    for piece in pieces:
        if piece in ("(", ")", "-") or any(map(str.isalnum, piece)):
            kept.append(piece)
        elif kept and kept[-1] in ("-", "NOT"):
            kept.pop()
    return kept


def _all_of(pieces: list[str], depth: int) -> AllOf:
    parts = [_any_of(pieces, depth)]
    while pieces and pieces[-1] != ")":
        if pieces[-1] == "AND":
            pieces.pop()
        parts.append(_any_of(pieces, depth))
    return AllOf(tuple(parts))


def _any_of(pieces: list[str], depth: int) -> Search:
    parts = [_operand(pieces, depth)]
    while pieces and pieces[-1] == "OR":
        pieces.pop()
        parts.append(_operand(pieces, depth))
    return AnyOf(tuple(parts)) if len(parts) > 1 else parts[0]


def _operand(pieces: list[str], depth: int) -> Search:
    if depth > MAX_DEPTH:
        raise InvalidInput(f"The query is nested over {MAX_DEPTH} deep.", "Flatten it.", "q")
    if not pieces or pieces[-1] in (")", "OR", "AND"):
        place = f"before {pieces[-1]}" if pieces else "at the end"
        raise _malformed(f"A word is missing {place}")
    piece = pieces.pop()
    if piece in ("-", "NOT"):
        return Not(_operand(pieces, depth + 1))
    if piece == "(":
        group = _all_of(pieces, depth + 1)
        if not pieces:
            raise _malformed("A parenthesis is not closed")
        pieces.pop()
        return group
    if not piece.endswith("*"):
        return Text(piece.strip(_QUOTES), quoted=piece[0] in _QUOTES)
    stem = piece.rstrip("*")
    if len(stem) < 2 or not stem.isalnum():
        raise _malformed("A * must follow two or more letters or digits, with no punctuation,")
    return Text(stem, prefix=True)


def _malformed(cause: str) -> InvalidInput:
    return InvalidInput(f"{cause} in the query.", _HOW, "q")
