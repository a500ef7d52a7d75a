"""For a search with no hits, others that have some: among older versions, respelled, or looser."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from sumlens.errors import InvalidInput
from sumlens.model.search import AllOf, Not, Search, Text, sought_by, texts_of, written
from sumlens.model.view import Suggestion
from sumlens.store.query.search_syntax import search_in, search_query, text_match
from sumlens.store.subsets.searched import SearchedSubset

_SUGGESTED = 3
_MOST_PARTS = 12  # each costs a few counts
_SPELLINGS = 5
_COMMONER = 20  # times, for a word that the collection has to be taken for a slip
_WORD = re.compile(r"[^\W\d_]{3,}")
_Near = dict[str, float]  # words, each with its likeness to a word of the search


def suggest(subset: SearchedSubset) -> list[Suggestion]:
    """Each is counted under the subset's other parameters."""
    if subset.extent.documents:
        return []
    if older := subset.older_versions():
        return [Suggestion(subset.selection.q, older, "all")]
    if not subset.selection.q.strip():
        return []
    with suppress(InvalidInput):  # a changed search may pass a limit, and the answer still stands
        return _suggestions(subset)
    return []


def _suggestions(subset: SearchedSubset) -> list[Suggestion]:
    search = search_in(subset.selection.q, subset.layout)
    if len(search.parts) > _MOST_PARTS:
        return []
    unsearched = subset.choosing(q="", best=None)

    def counts(searches: list[Search]) -> list[int]:
        return unsearched.count_matches([search_query(each, subset.layout) for each in searches])

    spellings = _spellings(search, subset.whole_collection())
    found: dict[str, int] = {}
    for alternatives in _alternatives(search, spellings):
        useful = [each for each in alternatives if _keeps_a_subject(each, search)]
        pairs = zip(map(written, useful), counts(useful), strict=True)
        if found := {q: count for q, count in pairs if count}:
            break
    chosen = sorted(found, key=lambda q: -found[q])[:_SUGGESTED]
    if subset.selection.best:
        found = {q: subset.choosing(q=q).size() for q in chosen}
    return [Suggestion(q, found[q]) for q in chosen if found[q]]


def _alternatives(search: AllOf, spellings: Mapping[str, _Near]) -> Iterator[list[Search]]:
    """Those that change least come first."""
    # A * means nothing inside quotation marks, so it was meant to stand outside them.
    starred = [_unquoted(p) if isinstance(p, Text) and "*" in p.text else [p] for p in search.parts]
    yield [AllOf(tuple(loose for part in starred for loose in part))]
    likeliest = {word: next(iter(others)) for word, others in spellings.items()}
    for nearest in (True, False):
        yield [
            _respelled(search, likeliest | {word: other})
            for word, others in spellings.items()
            for other, likeness in others.items()
            if (likeness == max(others.values())) == nearest
        ]
    respelled = [_respelled(part, likeliest) for part in search.parts]
    parts = [loose for part in respelled for loose in _unquoted(part)][:_MOST_PARTS]
    yield [AllOf(tuple(parts))] if parts != respelled else []
    places = range(len(parts))
    yield [AllOf((*parts[:at], *parts[at + 1 :])) for at in places]
    yield [AllOf((parts[a], parts[b])) for b in places for a in range(b) if len(parts) > 3]
    yield [AllOf((part,)) for part in parts if len(parts) > 2]


def _keeps_a_subject(alternative: Search, search: Search) -> bool:
    """Stopwords or exclusions alone would find nearly everything."""
    kept = sought_by(alternative, or_stopwords=False)
    return bool(kept) and alternative != search


def _unquoted(part: Search) -> list[Search]:
    if not isinstance(part, Text) or not part.quoted:
        return [part]
    words = [word for word in part.text.split() if any(map(str.isalnum, word))]
    return list(map(_loose, words))


def _loose(word: str) -> Text:
    stem = word.rstrip("*")
    if stem != word and len(stem) > 1 and stem.isalnum():
        return Text(stem, prefix=True)
    return Text(word, quoted=not word.isalnum() or word in ("AND", "OR", "NOT"))


def _respelled(search: Search, spellings: Mapping[str, str]) -> Search:
    if isinstance(search, Not) or (isinstance(search, Text) and search.prefix):
        return search
    if isinstance(search, Text):
        return replace(search, text=_WORD.sub(lambda m: spellings.get(m[0], m[0]), search.text))
    return replace(search, parts=tuple(_respelled(part, spellings) for part in search.parts))


def _spellings(search: Search, whole: SearchedSubset) -> dict[str, _Near]:
    """For each word that looks like a slip: the words that may be meant, the likeliest first."""
    texts = (text.text for text in texts_of(search) if not text.prefix)
    words = list(dict.fromkeys(_WORD.findall(" ".join(texts))))[:_MOST_PARTS]
    near = _near_words(words, whole)
    counted = list(dict.fromkeys([*words, *(other for each in near for other in each)]))
    queries = [text_match(word, whole.layout) for word in counted]
    counts = dict(zip(counted, whole.count_matches(queries), strict=True))
    spellings = {}
    for word, others in zip(words, near, strict=True):
        meant = [other for other in others if counts[other] > _COMMONER * counts[word]]
        if meant:
            meant.sort(key=lambda other: (-others[other], -counts[other], other))
            spellings[word] = {other: others[other] for other in meant}
    return spellings


def _near_words(words: list[str], whole: SearchedSubset) -> list[_Near]:
    """By word: those of the index within two edits."""
    # Any other mode would depend on which shards have the word.
    settings = {"suggest_mode": "always", "size": _SPELLINGS, "min_word_length": 3}
    fields = [field.path for field in whole.layout.searched]
    asked = {
        f"{at} {path}": {"text": word, "term": settings | {"field": path}}
        for at, word in enumerate(words)
        for path in fields
    }
    found = whole.collection.search({"size": 0, "suggest": asked}).get("suggest") if asked else {}
    return [
        {
            option["text"]: option["score"]
            for path in fields
            for entry in (found or {}).get(f"{at} {path}", [])
            for option in entry["options"]
            if _WORD.fullmatch(option["text"])
        }
        for at in range(len(words))
    ]
