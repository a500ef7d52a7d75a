"""Collocations: words that occur together more often than chance would have them."""

from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.arrays import Floats, Ints, Mask, offsets
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.matching import Spans
from sumlens.analysis.patterns import UserPattern
from sumlens.analysis.tokenizer import words_of
from sumlens.methods.applying import NewTexts, with_new_texts
from sumlens.methods.association import Measure, Ngrams, score_ngrams, without_overlaps
from sumlens.methods.boilerplate import Boilerplate
from sumlens.methods.evidence import Evidence
from sumlens.methods.method import LARGE_SAMPLE_TOKENS, Method, Options, Result, Table, Top
from sumlens.methods.voting import usual_spellings, usual_tags
from sumlens.subset import Subset

_NPMI_THRESHOLD = 0.5


class CollocationsOptions(Options, kw_only=True):
    top: Top = 20
    measure: Annotated[Measure, Meta(description="The measure of association.")] = "npmi"
    min_count: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Least occurrences. Default: from 2 to 10, by the amount of text."),
    ] = None
    threshold: Annotated[
        float | None, Meta(description="Least score. Default: 0.5 for npmi, else none.")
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
    params: CollocationsOptions


def collocations(subset: Subset, options: CollocationsOptions) -> Collocations:
    evidence = Evidence.of(subset, options, LARGE_SAMPLE_TOKENS)
    boilerplate = Boilerplate(evidence.corpus)
    corpus = with_new_texts(evidence.corpus, options.apply)
    counted = np.append(~boilerplate.tokens, np.zeros(len(corpus) - len(evidence.corpus), bool))
    word_count = int(np.count_nonzero(counted & corpus.is_word))
    least = options.min_count or default_min_count(word_count)
    spans, occurrences, scores = _learn(corpus, counted, least, options)

    shown = _best(
        spans.where(spans.start < len(evidence.corpus)),
        occurrences,
        scores,
        boilerplate,
        options.top,
    )
    phrases = [evidence.corpus.phrase(slice(start, end)) for _, start, end in shown]
    spellings = usual_spellings(evidence.corpus, evidence.find(phrases))
    found = [
        Collocation(ngram, display, float(scores[owner]), count, int(occurrences[owner]))
        for (owner, _, _), (display, ngram), count in zip(
            shown, spellings, evidence.exact_counts(phrases), strict=True
        )
    ]
    new = spans.where(spans.start >= len(evidence.corpus))
    return Collocations(
        subset=evidence.info(),
        phrases=found,
        min_count=least,
        words=word_count,
        applied=_applied(corpus, len(evidence.corpus.doc_ids), new, scores),
        params=msgspec.structs.replace(options, apply=[]),
    )


def default_min_count(word_count: int) -> int:
    """NPMI favours the rare, so more text needs a higher bar."""
    return 2 if word_count < 20_000 else 5 if word_count < 300_000 else 10


def _learn(corpus: Corpus, counted: Mask, least: int, options: CollocationsOptions) -> Ngrams:
    """The n-grams that pass the threshold and the pattern. Others keep their ids, with no spans."""
    if options.connectors is None:
        connector = corpus.listed(lambda lexicon: lexicon.connectors) & ~corpus.is_content
    else:
        connector = corpus.among(
            word for text in options.connectors for word in words_of(text) if word
        )
    content = corpus.is_content & ~connector & ~corpus.has(Flag.NUMBER)
    pairs, triples = score_ngrams(corpus, content, connector, counted, least, options.measure)
    first = pairs.spans.owner_count
    spans = Spans(
        np.append(pairs.spans.owner, triples.spans.owner + first),
        np.append(pairs.spans.start, triples.spans.start),
        np.append(pairs.spans.end, triples.spans.end),
        first + triples.spans.owner_count,
    )
    scores = np.append(pairs.scores, triples.scores).round(12)
    threshold = options.threshold
    if threshold is None:
        threshold = _NPMI_THRESHOLD if options.measure == "npmi" else -np.inf
    passes = scores >= threshold
    passes[first:] &= options.max_ngram == 3
    spans = spans.where(passes[spans.owner])
    if options.pattern:
        pattern = UserPattern("pattern", options.pattern, r"^(?:{})$")
        for owner, tags in usual_tags(corpus, spans.where(counted[spans.start])).items():
            passes[owner] = bool(pattern.spans(" ".join(tags)))
        spans = spans.where(passes[spans.owner])
    return Ngrams(spans, np.append(pairs.occurrences, triples.occurrences), scores)


def _best(
    spans: Spans, occurrences: Ints, scores: Floats, boilerplate: Boilerplate, top: int
) -> list[tuple[int, int, int]]:
    """The owner and one span of each phrase to show. Ties go by count, then by text."""
    corpus, sizes = boilerplate.corpus, spans.counts()
    bounds = offsets(sizes)
    ranked = np.flatnonzero(sizes)
    ranked = ranked[np.lexsort((-occurrences[ranked], -scores[ranked]))]
    shown: list[tuple[int, int, int]] = []
    taken = 0
    while len(shown) < top and taken < len(ranked):
        last = ranked[min(taken + 4 * top, len(ranked)) - 1]
        rest = ranked[taken:]
        some = rest[
            (scores[rest] > scores[last])
            | (scores[rest] == scores[last]) & (occurrences[rest] >= occurrences[last])
        ]
        taken += len(some)
        some = some[~boilerplate.hides(spans.of_owners(some))]
        rows = zip(
            some.tolist(),
            spans.start[bounds[some]].tolist(),
            spans.end[bounds[some]].tolist(),
            strict=True,
        )
        shown += sorted(
            rows, key=lambda r: (-scores[r[0]], -occurrences[r[0]], corpus.phrase(slice(*r[1:])))
        )
    return shown[:top]


def _applied(corpus: Corpus, first_doc: int, spans: Spans, scores: Floats) -> list[Applied]:
    """Longer phrases are joined first, then stronger ones."""
    ranks = np.unique(scores[spans.owner], return_inverse=True)[1]
    priority = (spans.end - spans.start) * (len(ranks) + 1) + ranks
    kept = without_overlaps(spans.start, spans.end, priority, len(corpus))
    joined = sorted(
        zip(spans.start[kept].tolist(), spans.end[kept].tolist(), strict=True), reverse=True
    )
    applied = []
    for doc in range(first_doc, len(corpus.doc_ids)):
        done, doc_end = corpus.doc_starts[doc : doc + 2].tolist()
        text, phrases = "", []
        while joined and joined[-1][0] < doc_end:
            start, end = joined.pop()
            phrases.append(corpus.text(start, end).lower())
            space = " " * (corpus.flags[start] & Flag.SPACE)
            text += corpus.spaced(done, start) + space + corpus.text(start, end).replace(" ", "_")
            done = end
        applied.append(
            Applied(corpus.doc_ids[doc], (text + corpus.spaced(done, doc_end)).lstrip(), phrases)
        )
    return applied


def tables(result: Collocations) -> list[Table]:
    counted = result.subset.counted.capitalize()
    rows = [(p.display, p.score, p.occurrences, p.term_freq) for p in result.phrases]
    return [
        Table("Collocations", ("Phrase", result.params.measure, "Seen", counted), rows),
        Table("Applied", ("Id", "Text"), [(each.id, each.text) for each in result.applied]),
    ]


METHOD = Method(
    CollocationsOptions,
    Collocations,
    collocations,
    tables,
    estimates=("score", "occurrences", "words"),
)
