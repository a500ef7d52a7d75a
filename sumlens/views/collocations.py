"""Collocations: words that occur together more often than chance would have them."""

from bisect import bisect
from collections.abc import Iterator
from functools import cache
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.arrays import Floats, Mask, offsets, run_heads
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.matching import Spans
from sumlens.analysis.patterns import UserPattern
from sumlens.analysis.tokenizer import words_of
from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import Options, Result, Top, View
from sumlens.text.association import Associations, Measure, Ngrams, usual_connectors
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.evidence import Evidence
from sumlens.text.new_texts import NewTexts, with_new_texts
from sumlens.text.voting import Spelling, usual_spellings, usual_tags

_NPMI_THRESHOLD = 0.5
_MANY_WRITERS = (5, 100, 500)  # documents: from each of these, a phrase needs one more of them
_ALWAYS = 0.8  # of a phrase's uses: with the same word beside so many, it is a piece


class CollocationsOptions(Options, kw_only=True):
    top: Top = 20
    measure: Annotated[Measure, Meta(description="The measure of association.")] = "npmi"
    min_count: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Least occurrences. Default: from 2 to 10, by the amount of text."),
    ] = None
    threshold: Annotated[
        Annotated[float, Meta(ge=-1e12, le=1e12)] | None,
        Meta(description="Least score. Default: 0.5 for npmi, else none."),
    ] = None
    max_ngram: Annotated[int, Meta(ge=2, le=3, description="2: bigrams. 3: trigrams too.")] = 3
    connectors: Annotated[
        Annotated[list[str], Meta(max_length=1000)] | None,
        Meta(description='A word that may stand inside a phrase. Default: "of" and the like.'),
    ] = None
    pattern: Annotated[
        str, Meta(max_length=500, description="A regular expression over Penn tags: JJ NNS?")
    ] = ""
    apply: NewTexts = []


class Collocation(msgspec.Struct):
    phrase: str
    display: str
    score: float
    term_freq: int
    occurrences: int


class Applied(msgspec.Struct):
    id: str
    text: str  # with "_" for the spaces inside each phrase
    phrases: list[str]


class Collocations(Result, kw_only=True):
    phrases: list[Collocation]
    min_count: int
    words: int  # the count that probabilities are over
    applied: list[Applied]
    suppressed: list[str]  # boilerplate that would have been shown
    params: CollocationsOptions


def collocations(subset: Subset, options: CollocationsOptions) -> Collocations:
    evidence = Evidence.for_statistics(subset, options)
    sample = evidence.corpus
    boilerplate = Boilerplate(sample, evidence.passages)
    corpus = with_new_texts(sample, options.apply)
    counted = np.append(~boilerplate.tokens, np.zeros(len(corpus) - len(sample), bool))
    word_count = int(np.count_nonzero(counted & corpus.is_word))
    least = options.min_count or _default_min_count(word_count)
    scored = _scored(corpus, evidence.stopwords.content(corpus), counted, least, options)
    ngrams = _passing(corpus, counted, scored, options)
    is_new = ngrams.spans.start >= len(sample)
    learned = ngrams._replace(spans=ngrams.spans.where(~is_new))
    listable = ~evidence.is_unwanted(learned.spans)
    if options.min_count is None:
        listable &= _in_general_use(evidence, learned.spans)
    listed = learned._replace(spans=learned.spans.where(listable[learned.spans.owner]))
    shown, hidden = _best(listed, boilerplate, options.top)
    to_join = _outside_boilerplate(ngrams.spans.where(is_new), learned.spans, boilerplate)
    result = Collocations(
        subset=evidence.info(),
        phrases=_described(evidence, learned, shown),
        min_count=least,
        words=word_count,
        applied=_applied(corpus, len(sample.doc_ids), to_join, ngrams.scores),
        suppressed=[each.ngram for each in _spellings(sample, learned, hidden)],
        params=msgspec.structs.replace(options, apply=[]),
    )
    if sample.doc_ids and not shown:
        result.notes.append(
            f"No phrase qualifies among those seen {least} or more times. "
            "Try more text, or a lower `min_count` or `threshold`."
        )
    return result


def _default_min_count(word_count: int) -> int:
    """NPMI favours the rare, so more text needs a higher bar."""
    return 2 if word_count < 20_000 else 5 if word_count < 300_000 else 10


def _scored(
    corpus: Corpus, content: Mask, counted: Mask, least: int, options: CollocationsOptions
) -> Ngrams:
    if options.connectors is None:
        connector = usual_connectors(corpus)
    else:
        connector = corpus.among(
            word for text in options.connectors for word in words_of(text) if word
        )
    content = content & ~connector & ~corpus.has(Flag.NUMBER)
    found = Associations(corpus, content, connector, counted, least, options.measure)
    ngrams = found.bigrams if options.max_ngram == 2 else found.bigrams.plus(found.trigrams())
    return ngrams._replace(scores=ngrams.scores.round(12) + 0.0)  # never "-0.0"


def _passing(corpus: Corpus, counted: Mask, ngrams: Ngrams, options: CollocationsOptions) -> Ngrams:
    """Those that pass the threshold and the pattern. Others keep their ids, with no spans."""
    threshold = options.threshold
    if threshold is None:
        threshold = _NPMI_THRESHOLD if options.measure == "npmi" else -np.inf
    passes = ngrams.scores >= threshold
    spans = ngrams.spans.where(passes[ngrams.spans.owner])
    if options.pattern:
        matches = cache(UserPattern("pattern", options.pattern, r"^(?:{})$").spans)
        for owner, tags in usual_tags(corpus, spans.where(counted[spans.start])).items():
            passes[owner] = bool(matches(" ".join(tags)))
        spans = spans.where(passes[spans.owner])
    return ngrams._replace(spans=spans)


def _in_general_use(evidence: Evidence, spans: Spans) -> Mask:
    """By n-gram: it is neither one writer's habit nor a piece of a longer name ("von der")."""
    corpus, originals = evidence.corpus, evidence.originals
    writers = spans.where(originals[corpus.doc_of[spans.start]]).votes(corpus.doc_of)
    least = 1 + bisect(_MANY_WRITERS, int(originals.sum()))
    whole = np.ones(spans.owner_count, bool)
    for beside, edge in ((spans.start - 1, spans.start), (spans.end, spans.end)):
        inside = (edge < len(corpus)) & ~corpus.has(Flag.SENTENCE)[edge % len(corpus)]
        tokens = beside % len(corpus)
        joined = inside & corpus.is_content[tokens]
        pairs, uses = np.unique(
            spans.owner[joined] << 32 | corpus.word_ids[tokens[joined]], return_counts=True
        )
        whole[(pairs >> 32)[uses >= _ALWAYS * spans.counts()[pairs >> 32]]] = False
    return whole & (writers >= least)


def _best(ngrams: Ngrams, boilerplate: Boilerplate, top: int) -> tuple[list[int], list[int]]:
    """The n-grams to show, and the best of those passed over as boilerplate."""
    shown: list[int] = []
    hidden: list[int] = []
    for batch in _in_order(boilerplate.corpus, ngrams, 2 * top):
        hides = boilerplate.hides(ngrams.spans.of_owners(np.array(batch)))
        for owner, is_hidden in zip(batch, hides.tolist(), strict=True):
            (hidden if is_hidden else shown).append(owner)
            if len(shown) == top:
                return shown, hidden[:top]
    return shown, hidden[:top]


def _in_order(corpus: Corpus, ngrams: Ngrams, size: int) -> Iterator[list[int]]:
    """Ever larger batches of n-grams by score, then count, then text, which is slow to read."""
    spans, occurrences, scores = ngrams
    sizes = spans.counts()
    examples = offsets(sizes)
    ranked = np.flatnonzero(sizes)
    ranked = ranked[np.lexsort((-occurrences[ranked], -scores[ranked]))]
    levels = np.cumsum(run_heads(scores[ranked], occurrences[ranked]))  # ties share one
    taken = 0
    while taken < len(ranked):
        stop = int(np.searchsorted(levels, levels[min(taken + size, len(ranked)) - 1], "right"))
        batch = ranked[taken:stop]
        bounds = spans.start[examples[batch]].tolist(), spans.end[examples[batch]].tolist()
        texts = map(corpus.phrase, map(slice, *bounds))
        rows = zip(levels[taken:stop].tolist(), texts, batch.tolist(), strict=True)
        yield [owner for _, _, owner in sorted(rows)]
        taken, size = stop, 2 * size


def _spellings(corpus: Corpus, ngrams: Ngrams, owners: list[int]) -> list[Spelling]:
    return usual_spellings(corpus, ngrams.spans.of_owners(np.array(owners, np.int64)))


def _described(evidence: Evidence, ngrams: Ngrams, owners: list[int]) -> list[Collocation]:
    corpus, spans = evidence.corpus, ngrams.spans
    examples = np.searchsorted(spans.owner, owners).tolist()
    phrases = [corpus.phrase(slice(spans.start[at], spans.end[at])) for at in examples]
    return [
        Collocation(
            ngram, display, ngrams.scores.item(owner), count, ngrams.occurrences.item(owner)
        )
        for owner, (display, ngram), count in zip(
            owners, _spellings(corpus, ngrams, owners), evidence.exact_counts(phrases), strict=True
        )
    ]


def _outside_boilerplate(new: Spans, learned: Spans, boilerplate: Boilerplate) -> Spans:
    if not len(new.owner):
        return new
    hidden = boilerplate.hides(learned.where(new.counts()[learned.owner] > 0))
    return new.where(~hidden[new.owner])


def _applied(corpus: Corpus, first_doc: int, spans: Spans, scores: Floats) -> list[Applied]:
    pending = sorted(_without_overlaps(spans, scores, len(corpus)), reverse=True)
    applied = []
    for doc in range(first_doc, len(corpus.doc_ids)):
        done, doc_end = corpus.doc_starts[doc : doc + 2].tolist()
        pieces: list[str] = []
        phrases = []
        while pending and pending[-1][0] < doc_end:
            start, end = pending.pop()
            phrase, space = corpus.text(start, end), " " * (corpus.flags[start] & Flag.SPACE)
            phrases.append(phrase.lower())
            pieces += corpus.spaced(done, start), space, phrase.replace(" ", "_")
            done = end
        text = "".join([*pieces, corpus.spaced(done, doc_end)]).lstrip()
        applied.append(Applied(corpus.doc_ids[doc], text, phrases))
    return applied


def _without_overlaps(spans: Spans, scores: Floats, token_count: int) -> Iterator[tuple[int, int]]:
    """Longer phrases are joined first, then stronger ones, then the leftmost."""
    taken = bytearray(token_count)
    order = np.lexsort((spans.start, -scores[spans.owner], spans.start - spans.end))
    for start, end in zip(spans.start[order].tolist(), spans.end[order].tolist(), strict=True):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            yield start, end


def tables(result: Collocations) -> list[Table]:
    counted = result.subset.counted.capitalize()
    rows = [(p.display, p.score, p.occurrences, p.term_freq) for p in result.phrases]
    return [
        Table("Collocations", ("Phrase", result.params.measure, "Seen", counted), rows),
        Table("Applied", ("Id", "Text"), [(each.id, each.text) for each in result.applied]),
    ]


VIEW = View(
    CollocationsOptions,
    Collocations,
    collocations,
    tables,
    estimates=("score", "occurrences", "words", "min_count", "applied"),
    hidden=lambda result: result.suppressed,
)
