"""List a subset's documents, with snippets or with the sentences that hold a phrase."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.arrays import distinct
from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import Stream
from sumlens.analysis.pipeline import batches
from sumlens.analysis.quoting import quote
from sumlens.analysis.tokenizer import words_of
from sumlens.errors import InvalidInput
from sumlens.model.view import Suggestion, suggestion_notes
from sumlens.store.client.cluster import Json, Unsearchable
from sumlens.store.collections.collection import MAX_HITS
from sumlens.store.query.clauses import all_of, parse_phrase, written_phrase_query
from sumlens.store.subsets.searched import SearchedSubset
from sumlens.store.subsets.suggestions import suggest

_SNIPPET = 200
_TOKEN_CHARACTERS = 5
# Noncharacters, so that no markup is ever put into a user's text.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_Page = Annotated[int, Meta(ge=1, le=MAX_HITS, description="Which page, from 1.")]


class DocumentsOptions(msgspec.Struct, kw_only=True):
    size: Annotated[int, Meta(ge=0, le=1000, description="Documents on a page.")] = 10
    page: _Page = 1


class Highlight(msgspec.Struct):
    text: str
    matches: list[tuple[int, int]]  # start and end, in Unicode code points


class Listed(msgspec.Struct):
    doc_id: str
    doc_details: dict[str, Any]
    highlights: list[Highlight]


class Documents(msgspec.Struct, omit_defaults=True):
    total: int
    page: int
    size: int
    documents: list[Listed]
    undated_excluded: int | None = None
    captures: str | None = None
    suggestions: list[Suggestion] = []
    notes: list[str] = []


class ContextsOptions(msgspec.Struct, kw_only=True):
    term: Annotated[str, Meta(description="The phrase to show. Default: the last `phrase`.")] = ""
    size: Annotated[int, Meta(ge=0, le=100, description="Documents on a page.")] = 10
    page: _Page = 1
    per_document: Annotated[int, Meta(ge=1, le=100, description="Sentences from each.")] = 1


class Context(msgspec.Struct):
    sentence: str
    matches: list[tuple[int, int]]
    doc_id: str
    sent_indx: int
    doc_details: dict[str, Any]


class Contexts(msgspec.Struct):
    total: int  # documents
    page: int
    size: int
    contexts: list[Context]


def list_documents(subset: SearchedSubset, options: DocumentsOptions) -> Documents:
    """The subset's documents with snippets: by relevance to the search, else newest first."""
    marked = [*subset.query.search, *subset.query.boosts]
    hits = _page(subset, options.page, options.size, marked, 3)
    listed = [Listed(hit["_id"], subset.details_of(hit), _highlights(hit)) for hit in hits]
    extent = subset.extent
    suggestions = suggest(subset)
    return Documents(
        extent.documents,
        options.page,
        options.size,
        listed,
        extent.undated_excluded,
        extent.captures,
        suggestions,
        suggestion_notes(suggestions),
    )


def list_contexts(subset: SearchedSubset, options: ContextsOptions) -> Contexts:
    """The sentences that hold a phrase, from a page of the documents that have it."""
    term = options.term or next(reversed(subset.selection.phrases), "")
    if not term:
        raise InvalidInput("No phrase is given.", "Give one as `term`.", "term")
    query = written_phrase_query(subset.layout, term, "term")
    holders = subset.narrowed(query)
    # Someone else's analyzer may stem, so only its marks tell how the phrase is written.
    snippets = 0 if subset.layout.own else options.per_document
    hits = _page(holders, options.page, options.size, [query], snippets)
    phrase, contexts = parse_phrase(term, "term"), []
    # Books come a few at a time.
    for some in batches(hits, lambda hit: _TOKEN_CHARACTERS * holders.length_of(hit)):
        corpus = holders.fetch([hit["_id"] for hit in some])
        forms = {phrase}.union(*(_marked_forms(hit, phrase) for hit in some))
        # The phrase may hold punctuation, so every token takes part.
        spans = Stream(corpus, np.arange(len(corpus)), across_marks=True).find(list(forms))
        by_doc: dict[str, list[int]] = {}
        for sentence in distinct(corpus.sentence_of[spans.start]).tolist():
            by_doc.setdefault(corpus.doc_ids[corpus.sentence_docs[sentence]], []).append(sentence)
        contexts += [
            Context(
                *quote(corpus, spans, sentence),
                hit["_id"],
                int(corpus.sentence_numbers[sentence]),
                holders.details_of(hit),
            )
            for hit in some
            for sentence in by_doc.get(hit["_id"], [])[: options.per_document]
        ]
    return Contexts(holders.extent.documents, options.page, options.size, contexts)


def _page(
    subset: SearchedSubset, page: int, size: int, marked: list[Json], snippets: int
) -> list[Json]:
    """Its hits, each with so many snippets in which the `marked` queries are marked."""
    if page * size > MAX_HITS:
        raise InvalidInput(
            f"Only the first {MAX_HITS:,} documents can be paged.", "Narrow the subset.", "page"
        )
    query, day = subset.query, subset.layout.day
    order: list[str | Json] = ["_score", subset.tie_break]
    if query.sought and (query.search or query.cut):
        order[1] = subset.sample_order  # as `best` breaks ties
    elif day and not query.search:
        nested = {"nested": {"path": day.nested}} if day.nested else {}
        order[0] = {day.path: {"order": "desc", "missing": "_last"} | nested}
    body = {
        "query": query.by_relevance() if query.search or query.cut else all_of(query.clauses),
        "from": (page - 1) * size,
        "size": size,
        "sort": order,
    }
    body |= subset.details_source
    quick, *thorough = (
        _highlighting(subset, marked, snippets, each) for each in subset.highlighters()
    )
    try:
        hits = subset.scored_hits(body | (quick if snippets else {}))
    except Unsearchable as refusal:
        if "highlight" not in refusal.reason:
            raise
        return subset.scored_hits(body)  # their index allows less
    for highlighting in thorough if marked and snippets else []:
        _mark_further(subset, hits, highlighting)
    return hits


def _mark_further(subset: SearchedSubset, hits: list[Json], highlighting: Json) -> None:
    unmarked = {hit["_id"]: hit for hit in hits if not any(s.matches for s in _highlights(hit))}
    if unmarked:
        with suppress(Unsearchable):  # their index allows less, so the first snippets stay
            for again in subset.hits_of(list(unmarked), highlighting | {"_source": False}):
                unmarked.get(again["_id"], {})["highlight"] = again.get("highlight", {})


def _highlighting(
    subset: SearchedSubset, marked: list[Json], fragments: int, highlighter: Json
) -> Json:
    text = subset.layout.searched[0]
    query = {"bool": {"should": marked}} if marked else {"match_none": {}}
    snippets = highlighter | {
        "fragment_size": _SNIPPET,
        "number_of_fragments": fragments,
        "no_match_size": _SNIPPET,
        # A highlighter sees nested text only without the query's wrapper.
        "highlight_query": _unnested(query) if text.nested else query,
    }
    tags = {"pre_tags": [_OPEN], "post_tags": [_CLOSE]}
    return {"highlight": tags | {"fields": {text.path: snippets}}}


def _highlights(hit: Json) -> list[Highlight]:
    return [_highlight(each) for field in hit.get("highlight", {}).values() for each in field]


def _marked_forms(hit: Json, phrase: Phrase) -> Iterator[Phrase]:
    """The runs from one mark to another that have as many words as the phrase."""
    length = _word_count(phrase)
    for snippet in _highlights(hit):
        marks = snippet.matches
        for place, (start, _) in enumerate(marks):
            runs = (words_of(snippet.text[start:end]) for _, end in marks[place : place + length])
            yield from (run for run in runs if _word_count(run) == length)


def _word_count(phrase: Phrase) -> int:
    return sum(word not in ("", "'s") for word in phrase)


def _unnested(query: Any) -> Any:
    if isinstance(query, list):
        return list(map(_unnested, query))
    if not isinstance(query, dict):
        return query
    if query.keys() == {"nested"}:
        return _unnested(query["nested"]["query"])
    return {key: _unnested(value) for key, value in query.items()}


def _highlight(fragment: str) -> Highlight:
    text, matches = "", []
    for place, piece in enumerate(_MARKED.split(" ".join(fragment.split()))):
        if place % 2:
            matches.append((len(text), len(text) + len(piece)))
        text += piece
    return Highlight(text, matches)
