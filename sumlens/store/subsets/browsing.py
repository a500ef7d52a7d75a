"""List a subset's documents, with snippets or with the sentences that hold a phrase."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.arrays import distinct
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import Spans, Stream
from sumlens.analysis.quoting import first_words, first_words_in, quote
from sumlens.analysis.tokenizer import words_of
from sumlens.errors import InvalidInput
from sumlens.model.view import Suggestion, Tally, suggestion_notes
from sumlens.store.client.cluster import Json, Unsearchable, total
from sumlens.store.collections.collection import MAX_HITS
from sumlens.store.query.clauses import all_of, parse_phrase, written_phrase_query
from sumlens.store.subsets.highlights import Highlight, highlights_of, marking, with_cuts
from sumlens.store.subsets.searched import SearchedSubset
from sumlens.store.subsets.suggestions import suggest

_SNIPPET = 200
_SNIPPETS = 3  # of a listed document
_USUAL_SIZE = 10
_EXPORT_SIZE = 500  # hits without their texts, so a page is small
_MOST_PER_DOCUMENT = 100
_SIZE = Meta(description="Documents on a page. Default: 10, but in CSV and Python all of them.")
_Page = Annotated[
    Annotated[int, Meta(ge=1, le=MAX_HITS)] | None, Meta(description="Which page, from 1.")
]


class DocumentsOptions(msgspec.Struct, kw_only=True):
    size: Annotated[Annotated[int, Meta(ge=0, le=1000)] | None, _SIZE] = None
    page: _Page = None


class Listed(msgspec.Struct):
    doc_id: str
    doc_details: dict[str, Any]
    highlights: list[Highlight]
    first_words: str


class Documents(Tally, omit_defaults=True):
    page: int
    size: int
    documents: list[Listed]
    field_names: list[str]  # the collection's
    undated_excluded: int | None = None
    captures: str | None = None
    suggestions: list[Suggestion] = []
    notes: list[str] = []


class ContextsOptions(msgspec.Struct, kw_only=True):
    term: Annotated[str, Meta(description="The phrase to show. Default: the last `phrase`.")] = ""
    size: Annotated[Annotated[int, Meta(ge=0, le=100)] | None, _SIZE] = None
    page: _Page = None
    per_document: Annotated[
        Annotated[int, Meta(ge=1, le=_MOST_PER_DOCUMENT)] | None,
        Meta(description="Sentences from each. Default: 1 on a page, and all in a whole list."),
    ] = None
    rest: Annotated[bool, Meta(description="Look in the documents outside the subset.")] = False


class Context(msgspec.Struct, omit_defaults=True):
    sentence: str
    matches: list[tuple[int, int]]
    doc_id: str
    sent_indx: int
    doc_details: dict[str, Any]
    first_words: str
    cut_start: bool = False  # the sentence is too long to be shown whole
    cut_end: bool = False


class Contexts(Tally):
    page: int
    size: int
    contexts: list[Context]
    field_names: list[str]


def list_documents(subset: SearchedSubset, options: DocumentsOptions) -> Documents:
    """The subset's documents with snippets: by relevance to the search, else newest first."""
    page, size = _paging(options)
    hits, _ = _page(subset, page, size, _sought(subset), _SNIPPETS, {})
    return _documents(subset, hits, page, size)


def all_documents(subset: SearchedSubset, options: DocumentsOptions) -> Iterator[Documents]:
    for hits in _all_pages(subset, _sought(subset), _SNIPPETS):
        yield _documents(subset, hits, 1, subset.extent.documents)


def _sought(subset: SearchedSubset) -> list[Json]:
    return [*subset.query.search, *subset.query.boosts]


def _documents(subset: SearchedSubset, hits: list[Json], page: int, size: int) -> Documents:
    extent, suggestions = subset.extent, suggest(subset)
    listed = [
        Listed(
            hit["_id"],
            subset.details_of(hit),
            [with_cuts(passage, text) for passage in highlights_of(hit)],
            first_words(text),
        )
        for hit, text in subset.texts(hits)
    ]
    return Documents(
        extent.documents,
        page,
        size,
        listed,
        sorted(subset.layout.facets),
        extent.undated_excluded,
        extent.captures,
        suggestions,
        suggestion_notes(suggestions),
    )


def list_contexts(subset: SearchedSubset, options: ContextsOptions) -> Contexts:
    """The sentences that hold a phrase, from a page of the documents that have it."""
    page, size = _paging(options)
    found = _Concordance(subset, options, options.per_document or 1)
    holders = found.holders
    # With these, one search gives all that a page needs.
    more: Json = {"track_total_hits": True}
    if with_tokens := holders.is_short:
        more["docvalue_fields"] = holders.tokens_source["docvalue_fields"]
    hits, count = _page(holders, page, size, [found.query], found.snippets, more)
    contexts = list(chain.from_iterable(found.in_hits(hits, with_tokens)))
    return found.listed(contexts, holders.size() if count is None else count, page, size)


def all_contexts(subset: SearchedSubset, options: ContextsOptions) -> Iterator[Contexts]:
    found = _Concordance(subset, options, options.per_document)
    count = found.holders.extent.documents
    yield found.listed([], count, 1, count)  # an empty list has its columns too
    for hits in _all_pages(found.holders, [found.query], found.snippets):
        yield from (found.listed(some, count, 1, count) for some in found.in_hits(hits))


class _Concordance:
    def __init__(
        self, subset: SearchedSubset, options: ContextsOptions, per_document: int | None
    ) -> None:
        term = options.term or next(reversed(subset.selection.phrases), "")
        if not term:
            raise InvalidInput("No phrase is given.", "Give one as `term`.", "term")
        self.query = written_phrase_query(subset.layout, term, "term")
        self.holders = (subset.counterpart() if options.rest else subset).narrowed(self.query)
        # Someone else's analyzer may stem, so only its marks tell how the phrase is written.
        self.snippets = 0 if subset.layout.own else per_document or _MOST_PER_DOCUMENT
        self._phrase, self._per_document = parse_phrase(term, "term"), per_document

    def listed(self, contexts: list[Context], count: int, page: int, size: int) -> Contexts:
        return Contexts(count, page, size, contexts, sorted(self.holders.layout.facets))

    def in_hits(self, hits: list[Json], with_tokens: bool = False) -> Iterator[list[Context]]:
        return (self._in_batch(some, with_tokens) for some in self.holders.in_batches(hits))

    def _in_batch(self, hits: list[Json], with_tokens: bool) -> list[Context]:
        holders, ids = self.holders, [hit["_id"] for hit in hits]
        # Not `fetch`, since an attached subset keeps all that it has fetched.
        corpus = holders.corpus_of(
            hits if with_tokens else holders.hits_of(ids, holders.tokens_source)
        )
        forms = {self._phrase}.union(*(_marked_forms(hit, self._phrase) for hit in hits))
        # The phrase may hold punctuation, so every token takes part.
        spans = Stream(corpus, np.arange(len(corpus)), across_marks=True).find(list(forms))
        by_doc: dict[str, list[int]] = {}
        for sentence in distinct(corpus.sentence_of[spans.start]).tolist():
            by_doc.setdefault(corpus.doc_ids[corpus.sentence_docs[sentence]], []).append(sentence)
        return [
            _context(corpus, spans, sentence, holders.details_of(hit))
            for hit in hits
            for sentence in by_doc.get(hit["_id"], [])[: self._per_document]
        ]


def _paging(options: DocumentsOptions | ContextsOptions) -> tuple[int, int]:
    return options.page or 1, _USUAL_SIZE if options.size is None else options.size


def _in_order(subset: SearchedSubset) -> Json:
    """The search for all its hits, with their details."""
    query, day = subset.query, subset.layout.day
    order: list[str | Json] = ["_score", subset.tie_break]
    if query.sought and (query.search or query.cut):
        order[1] = subset.sample_order  # as `best` breaks ties
    elif day and not query.search:
        nested = {"nested": {"path": day.nested}} if day.nested else {}
        order[0] = {day.path: {"order": "desc", "missing": "_last"} | nested}
    scored = query.by_relevance() if query.search or query.cut else all_of(query.clauses)
    return {"query": scored, "sort": order} | subset.details_source


def _context(corpus: Corpus, spans: Spans, sentence: int, details: dict[str, Any]) -> Context:
    doc = corpus.sentence_docs[sentence]
    whole = corpus.text(*corpus.sentence_starts[sentence : sentence + 2].tolist())
    shown = with_cuts(Highlight(*quote(corpus, spans, sentence)), whole)
    return Context(
        shown.text,
        shown.matches,
        corpus.doc_ids[doc],
        int(corpus.sentence_numbers[sentence]),
        details,
        first_words_in(corpus, doc),
        shown.cut_start,
        shown.cut_end,
    )


def _page(
    subset: SearchedSubset, page: int, size: int, marked: list[Json], snippets: int, more: Json
) -> tuple[list[Json], int | None]:
    """Its hits, each with so many snippets in which the `marked` queries are marked.

    The search asks for `more`. The total comes too, if that was asked for and given.
    """
    if page * size > MAX_HITS:
        raise InvalidInput(
            f"Only the first {MAX_HITS:,} documents can be paged.",
            "Narrow the subset, or export the whole list as CSV.",
            "page",
        )
    body = _in_order(subset) | {"from": (page - 1) * size, "size": size} | more
    quick, *thorough = _highlightings(subset, marked, snippets)
    try:
        answer = subset.scored_search(body | (quick if snippets else {}))
    except Unsearchable as refusal:
        if "highlight" not in refusal.reason:
            raise
        answer, thorough = subset.scored_search(body), []  # their index allows less
    hits = answer["hits"]["hits"]
    for highlighting in thorough if marked and snippets else []:
        _mark_further(subset, hits, highlighting)
    return hits, total(answer) if "total" in answer["hits"] else None


def _all_pages(subset: SearchedSubset, marked: list[Json], snippets: int) -> Iterator[list[Json]]:
    """The same for every hit, in one page or more."""
    pages = subset.scored_pages(_in_order(subset) | {"size": _EXPORT_SIZE})
    quick, *thorough = _highlightings(subset, marked, snippets)
    highlightings = [quick, *thorough * bool(marked)] if snippets else []
    for hits in chain([next(pages, [])], pages):
        for highlighting in highlightings:
            _mark_further(subset, hits, highlighting)
        yield hits


def _highlightings(subset: SearchedSubset, marked: list[Json], snippets: int) -> list[Json]:
    sizes = {"fragment_size": _SNIPPET, "no_match_size": _SNIPPET, "number_of_fragments": snippets}
    return [marking(subset.layout, marked, each | sizes) for each in subset.highlighters()]


def _mark_further(subset: SearchedSubset, hits: list[Json], highlighting: Json) -> None:
    unmarked = {hit["_id"]: hit for hit in hits if not any(s.matches for s in highlights_of(hit))}
    if unmarked:
        with suppress(Unsearchable):  # their index allows less, so the first snippets stay
            for again in subset.hits_of(list(unmarked), highlighting | {"_source": False}):
                unmarked.get(again["_id"], {})["highlight"] = again.get("highlight", {})


def _marked_forms(hit: Json, phrase: Phrase) -> Iterator[Phrase]:
    """The runs from one mark to another that have as many words as the phrase."""
    length = _word_count(phrase)
    for snippet in highlights_of(hit):
        marks = snippet.matches
        for place, (start, _) in enumerate(marks):
            runs = (words_of(snippet.text[start:end]) for _, end in marks[place : place + length])
            yield from (run for run in runs if _word_count(run) == length)


def _word_count(phrase: Phrase) -> int:
    return sum(word not in ("", "'s") for word in phrase)
