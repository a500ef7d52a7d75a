"""Step 2: glue by part of speech."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import (
    Ints,
    after,
    before,
    distinct,
    offsets,
    ranges,
    run_heads,
    run_sums,
)
from sumlens.analysis.corpus import Corpus, Flag, Phrase
from sumlens.analysis.matching import Spans, in_order
from sumlens.analysis.patterns import UserPattern
from sumlens.analysis.tagging.tagger import PENN
from sumlens.text.evidence import Evidence
from sumlens.text.noun_phrases import WordOrder, tagged
from sumlens.text.voting import tally
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.models import SummaryOptions


class Name(NamedTuple):
    words: Phrase
    votes: int
    joiners: set[str]


def glue_names(
    ngrams: list[Candidate], evidence: Evidence, options: SummaryOptions
) -> list[Candidate]:
    """Replace each n-gram by the first name that holds it, if that name is frequent enough."""
    if options.no_pos_glue_split_ngrams or not ngrams:
        return ngrams
    share = options.pos_glue_split_ngrams_coeff
    holders = defaultdict(list)
    least_votes = share * min(ngram.base_votes for ngram in ngrams)
    for name in _names(evidence, options, least_votes, {ngram.base[-1] for ngram in ngrams}):
        for word in set(name.words):
            holders[word].append(name)

    def glued(ngram: Candidate) -> Candidate:
        fewest = min((holders[word] for word in ngram.base), key=len)
        first = next((name for name in fewest if in_order(ngram.base, name.words)), None)
        if not first or first.votes < share * ngram.base_votes:
            return ngram
        whole = options.raw or ngram.survives_as(first.votes, not first.joiners <= set(ngram.words))
        return ngram.glued(first.words, "pos") if whole else ngram

    return list(map(glued, ngrams))


def _names(
    evidence: Evidence, options: SummaryOptions, least_votes: float, words: set[str]
) -> list[Name]:
    """Those with one of the words, ordered by their frequency times their share of proper nouns."""
    corpus = evidence.corpus
    proper = tagged(corpus, "PROPN") & corpus.is_content
    opens_sentence = corpus.has(Flag.SENTENCE)
    joiner = tagged(corpus, "ADP", "CCONJ") & corpus.is_word
    joiner &= before(proper) & after(proper & ~opens_sentence) & ~opens_sentence
    if not options.raw:
        order = WordOrder(corpus, corpus.is_content)
        proper = np.where(order.applies, order.names & corpus.is_content, proper)
        joiner = np.where(order.applies, order.names & ~proper, joiner)
    inside = proper | joiner
    continues = inside & before(inside) & ~opens_sentence
    start = np.flatnonzero(~continues & after(continues))
    end = np.flatnonzero(continues & ~after(continues)) + 1
    if not options.raw:  # a person's name is one without their office too
        offices = np.flatnonzero(corpus.listed(lambda lexicon: lexicon.offices) & after(proper))
        holder = np.searchsorted(end, offices + 2, "right")
        within = np.append(start, len(corpus))[holder] <= offices
        start, end = _united(start, end, offices[within] + 1, end[holder[within]])
    if options.collocations_pattern:
        start, end = _united(start, end, *_pattern_matches(corpus, options.collocations_pattern))

    spans = Spans(np.zeros(len(start), np.int64), start, end, 1)
    wanted = np.flatnonzero(corpus.among(words))
    has_one = np.searchsorted(wanted, end) > np.searchsorted(wanted, start)
    spans = spans.where(has_one & (end - start <= options.max_ngram))
    counted = tally(spans, corpus.token_hashes.take, evidence.voters)
    lengths = spans.end - spans.start
    shares = run_sums(proper[ranges(spans.start, lengths)], offsets(lengths)) / lengths
    # The best of a name's taggings, since its first depends on the order of the documents.
    weights = np.zeros(len(counted.votes))
    np.maximum.at(weights, counted.group, shares * counted.votes[counted.group])
    frequent = counted.votes >= least_votes
    firsts = counted.firsts[frequent]
    phrases = corpus.phrases(spans.start[firsts], spans.end[firsts])
    columns = (-weights[frequent]).tolist(), (-counted.votes[frequent]).tolist(), phrases
    joiners = set(corpus.phrase(np.flatnonzero(joiner)))
    ordered = sorted(zip(*columns, strict=True))
    return [Name(words, -votes, joiners.intersection(words)) for _, votes, words in ordered]


def _united(start: Ints, end: Ints, other_start: Ints, other_end: Ints) -> tuple[Ints, Ints]:
    """Each span once, in order."""
    spans = distinct(np.append(start << 32 | end, other_start << 32 | other_end))
    return spans >> 32, spans & 0xFFFFFFFF


def _pattern_matches(corpus: Corpus, pattern: str) -> Ints:
    """Two rows: where each match over the tags of a run of words starts and ends."""
    tags = np.array(PENN, object)[corpus.tags]
    last = np.append(run_heads(corpus.run_of)[1:], True)[: len(corpus)]
    places = offsets(np.fromiter(map(len, tags), np.int64, len(tags)) + 1)
    line = "".join((tags + np.where(last, "\n", " ").astype(object)).tolist())
    found = UserPattern("collocations_pattern", pattern, r"(?<!\S)(?:{})(?!\S)").spans(line)
    start, end = np.searchsorted(places, np.array(found, np.int64).reshape(-1, 2).T)
    within_run = (corpus.run_of[start] == corpus.run_of[end - 1]) & corpus.is_word[start]
    return np.array([start[within_run], end[within_run]])
