"""Dress the chosen phrases with their spelling, counts, history and examples."""

import numpy as np

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.tokenizer import written
from sumlens.limits import check_entries
from sumlens.text.voting import usual_spellings, usual_tags
from sumlens.views.summary.candidate import Candidate, Hidden
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.models import HistoryStep, Posting, Sumgram, Suppressed, Variant
from sumlens.views.summary.rankings import ByCount
from sumlens.views.summary.scraps import join_scraps
from sumlens.views.summary.sentences import parent_sentences

_MOST_SUPPRESSED = 100  # more than anyone reads


def describe(candidates: list[Candidate], finder: PhraseFinder, ranking: ByCount) -> list[Sumgram]:
    evidence, options, counter = finder.evidence, finder.options, finder.counter
    corpus = evidence.corpus
    steps = [step for candidate in candidates for step in candidate.history]
    shown = [candidate.words for candidate in candidates]
    counter.count(
        [*shown, *(step.after for step in steps)], (candidate.base for candidate in candidates)
    )
    if options.include_postings:
        most = min(options.postings_count, evidence.subset.extent.documents)
        check_entries(sum(min(counter.phrases[words], most) for words in shown), "postings_count")

    passed = (words for step in steps for words in (step.before, step.after))
    phrases = list(
        dict.fromkeys([*shown, *passed, *(words for c in candidates for words in c.variants)])
    )
    spans = evidence.find(phrases)
    spelling = dict(zip(phrases, evidence.spellings(phrases, spans), strict=True))
    tags = {phrases[owner]: usual for owner, usual in usual_tags(corpus, spans).items()}
    preferred = starts = None
    if not options.raw:
        boilerplate = finder.hiding.boilerplate
        preferred = boilerplate.prose.running & ~boilerplate.sentences
        starts = boilerplate.prose.lead_ins.text_start
    parents = parent_sentences(
        corpus,
        spans.of_owners(np.arange(len(shown))),
        0 if options.no_parent_sentences else options.parent_sentences_count,
        preferred,
        starts,
    )
    total = evidence.subset.extent.documents
    if evidence.counts_occurrences:
        total = len(finder.ngrams.in_documents.ngram_starts(options.base_ngram))

    def postings(phrase: Phrase) -> list[Posting]:
        holders = evidence.subset.rank({phrase: 1}, options.postings_count)
        return [Posting(holder.doc_id, holder.details) for holder in holders]

    return [
        Sumgram(
            ngram=spelling[candidate.words].ngram,
            display=spelling[candidate.words].display,
            term_freq=counter.phrases[candidate.words],
            term_rate=counter.phrases[candidate.words] / total,
            base_ngram=written(candidate.base),
            base_term_freq=counter.base(candidate.base),
            variants=[Variant(spelling[w].ngram, counter.phrases[w]) for w in candidate.variants],
            sumgram_history=[
                HistoryStep(
                    spelling[before].ngram,
                    annotator,
                    spelling[after].ngram,
                    counter.phrases[after],
                    tags[after] if all(tags[after]) else None,
                )
                for before, annotator, after in candidate.history
            ],
            parent_sentences=examples,
            postings=postings(candidate.words) if options.include_postings else None,
            query=evidence.subset.own_query(candidate.words),
            rest_freq=shares.other_holders if shares else None,
            rest_rate=shares.other_rate if shares else None,
            score=None if options.rank == "frequent" else candidate.score,
        )
        for candidate, shares, examples in zip(
            candidates, map(ranking.shares, candidates), parents, strict=True
        )
    ]


def describe_hidden(hidden: list[Hidden], finder: PhraseFinder) -> list[Suppressed]:
    # Templates are what users look for here, so a flood of clauses must not push them out.
    hidden = sorted(hidden, key=lambda entry: entry.reason not in ("stopword", "boilerplate"))
    hidden = hidden[:_MOST_SUPPRESSED]
    spans = finder.evidence.find([entry.candidate.words for entry in hidden])
    templates = np.array([entry.reason == "boilerplate" for entry in hidden], bool)
    listed = np.ones(len(hidden), bool)
    if templates.any():
        spans, listed = join_scraps(finder.evidence.corpus, spans, templates)
    spellings = usual_spellings(finder.evidence.corpus, spans)
    return [
        Suppressed(spelling.ngram, entry.reason, entry.rule)
        for entry, spelling, kept in zip(hidden, spellings, listed.tolist(), strict=True)
        if kept
    ]


def unasked(suppressed: list[Suppressed]) -> list[str]:
    """The hidden phrases that a reader could miss: no one looks for clauses or dates."""
    return [entry.ngram for entry in suppressed if entry.reason == "boilerplate"]
