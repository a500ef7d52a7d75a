"""Dress the chosen phrases with their spelling, counts, history and examples."""

import numpy as np

from sumlens.analysis.corpus import Phrase
from sumlens.limits import check_entries
from sumlens.methods.sumgrams.contrast import Contrast
from sumlens.methods.sumgrams.gram import Gram
from sumlens.methods.sumgrams.models import HistoryStep, Posting, Sumgram, Suppressed
from sumlens.methods.sumgrams.phrases import PhraseFinder
from sumlens.methods.sumgrams.scraps import join_scraps
from sumlens.methods.sumgrams.sentences import parent_sentences
from sumlens.methods.voting import usual_spellings, usual_tags

_MOST_SUPPRESSED = 100


def describe(grams: list[Gram], finder: PhraseFinder, contrast: Contrast | None) -> list[Sumgram]:
    evidence, options, counter = finder.evidence, finder.options, finder.counter
    corpus = evidence.corpus
    steps = [step for gram in grams for step in gram.steps]
    shown = [gram.words for gram in grams]
    counter.count([*shown, *(step.after for step in steps)], (gram.base for gram in grams))
    if options.include_postings:
        most = min(options.postings_count, evidence.subset.extent.documents)
        check_entries(sum(min(counter.phrases[words], most) for words in shown), "postings_count")

    passed = (words for step in steps for words in (step.before, step.after))
    phrases = list(dict.fromkeys([*shown, *passed]))
    spans = evidence.find(phrases)
    spelling = dict(zip(phrases, usual_spellings(corpus, spans), strict=True))
    tags = {phrases[owner]: usual for owner, usual in usual_tags(corpus, spans).items()}
    preferred = None
    if finder.tidier:
        boilerplate = finder.tidier.boilerplate
        preferred = boilerplate.prose.running & ~boilerplate.sentences
    parents = parent_sentences(
        corpus,
        spans.of_owners(np.arange(len(shown))),
        0 if options.no_parent_sentences else options.parent_sentences_count,
        preferred,
    )
    total = evidence.subset.extent.documents
    if evidence.counts_occurrences:
        total = len(finder.ngrams.stream.ngram_starts(options.base_ngram))

    def postings(phrase: Phrase) -> list[Posting]:
        holders = evidence.subset.rank({phrase: 1}, options.postings_count)
        return [Posting(holder.doc_id, holder.details) for holder in holders]

    return [
        Sumgram(
            ngram=spelling[gram.words].ngram,
            display=spelling[gram.words].display,
            term_freq=counter.phrases[gram.words],
            term_rate=counter.phrases[gram.words] / total,
            base_ngram=" ".join(gram.base),
            base_term_freq=counter.base(gram.base),
            sumgram_history=[
                HistoryStep(
                    spelling[before].ngram,
                    annotator,
                    spelling[after].ngram,
                    counter.phrases[after],
                    tags[after] if all(tags[after]) else None,
                )
                for before, annotator, after in gram.steps
            ],
            parent_sentences=examples,
            postings=postings(gram.words) if options.include_postings else None,
            query=evidence.subset.own_query(gram.words),
            rest_freq=contrast.shares(gram).other_holders if contrast else None,
            rest_rate=contrast.shares(gram).other_rate if contrast else None,
            score=gram.score if contrast else None,
        )
        for gram, examples in zip(grams, parents, strict=True)
    ]


def describe_hidden(grams: list[Gram], finder: PhraseFinder) -> list[Suppressed]:
    # Templates are what users look for here, so a flood of clauses must not push them out.
    grams = sorted(grams, key=lambda gram: gram.hidden not in ("stopword", "boilerplate"))
    grams = grams[:_MOST_SUPPRESSED]
    spans = finder.evidence.find([gram.words for gram in grams])
    templates = np.array([gram.hidden == "boilerplate" for gram in grams], bool)
    listed = np.ones(len(grams), bool)
    if templates.any():
        spans, listed = join_scraps(finder.evidence.corpus, spans, templates)
    spellings = usual_spellings(finder.evidence.corpus, spans)
    return [
        Suppressed(spelling.ngram, gram.hidden)
        for gram, spelling, kept in zip(grams, spellings, listed.tolist(), strict=True)
        if gram.hidden and kept
    ]
