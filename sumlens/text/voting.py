"""Let the occurrences of each phrase vote on one version of it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import (
    Bytes,
    Hashes,
    Ints,
    Mask,
    group_hashes,
    groups_of,
    mix,
    offsets,
    ranges,
    run_heads,
)
from sumlens.analysis.corpus import Corpus, Flag, Phrase, span_hashes
from sumlens.analysis.matching import Spans
from sumlens.analysis.tagging.tagger import PENN
from sumlens.analysis.tokenizer import lowered, words_of


class Winner(NamedTuple):
    version: Phrase
    votes: int


class Election(NamedTuple):
    winners: dict[int, Winner]  # by owner
    agreeing: Spans  # those that read as their owner's winner


class Tally(NamedTuple):
    group: Ints  # by span: spans of one owner that read alike share a group
    firsts: Ints  # by group: its first span
    votes: Ints  # by group


def tally(
    spans: Spans, values: Callable[[Ints], Hashes], voters: Ints, voting: Mask | None = None
) -> Tally:
    lengths = spans.end - spans.start
    bounds = offsets(lengths)
    keys = span_hashes(values(ranges(spans.start, lengths)), bounds[:-1], lengths)
    order, heads = group_hashes(mix(keys, spans.owner.view(np.uint64)))
    group = groups_of(order, heads)
    ballots = order if voting is None else order.compress(voting[order])
    ballots = ballots.compress(run_heads(group[ballots], voters[spans.start[ballots]]))
    firsts = order.compress(heads)
    return Tally(group, firsts, np.bincount(group[ballots], minlength=len(firsts)))


def elect_words(
    corpus: Corpus, spans: Spans, voters: Ints, voting: Mask | None = None, least: Ints | int = 1
) -> Election:
    """For each owner, the words that most voters have, ties by text."""
    counted = tally(spans, corpus.token_hashes.take, voters, voting)
    return _decide(spans, counted, corpus.phrases, least)


def usual_tags(corpus: Corpus, spans: Spans) -> dict[int, list[str]]:
    def tags(start: int, end: int) -> Phrase:
        return tuple(PENN[tag] for tag in corpus.tags[start:end].tolist())

    counted = tally(spans, lambda at: _scattered(corpus.tags[at]), corpus.doc_of)
    winners = _decide(spans, counted, partial(map, tags)).winners
    return {owner: list(winner.version) for owner, winner in winners.items()}


class Spelling(NamedTuple):
    display: str
    ngram: str  # lower case; it tokenizes to the phrase's words


def usual_spellings(corpus: Corpus, spans: Spans) -> list[Spelling]:
    """How each phrase is written where capitals carry meaning. Each must occur."""
    flags = corpus.flags[spans.start]
    rank = 2 * ((flags & Flag.HEADLINE) == 0) + ((flags & Flag.SENTENCE) == 0)
    best_rank = np.zeros(spans.owner_count, rank.dtype)
    np.maximum.at(best_rank, spans.owner, rank)
    voting = rank == best_rank[spans.owner]
    counted = tally(spans, lambda at: _scattered(corpus.form_ids[at]), corpus.doc_of, voting)
    election = _decide(spans, counted, lambda start, end: zip(map(corpus.text, start, end)))
    examples = election.agreeing.where(run_heads(election.agreeing.owner))
    spellings = []
    for owner, start, end in zip(*(column.tolist() for column in examples[:3]), strict=True):
        (display,) = election.winners[owner].version
        words = corpus.phrase(slice(start, end))
        ngram = lowered(display)
        # A script without spaces may be cut otherwise when the phrase stands alone.
        spaced = " ".join(words)
        spellings.append(
            Spelling(display, ngram if ngram != spaced and words_of(ngram) == words else spaced)
        )
    return spellings


def _scattered(ids: Ints | Bytes) -> Hashes:
    return mix(ids.astype(np.uint64), ids.astype(np.uint64))


def _decide(
    spans: Spans,
    counted: Tally,
    read: Callable[[Ints, Ints], Iterable[Phrase]],  # the versions from these starts to these ends
    least: Ints | int = 1,
) -> Election:
    owners = spans.owner[counted.firsts]
    most = np.full(spans.owner_count, least)
    np.maximum.at(most, owners, counted.votes)
    leaders = np.flatnonzero(counted.votes == most[owners])
    firsts = counted.firsts[leaders]
    versions = read(spans.start[firsts], spans.end[firsts])
    winners: dict[int, Winner] = {}
    won = np.zeros(len(owners), bool)
    leading = zip(owners[leaders].tolist(), versions, leaders.tolist(), strict=True)
    for owner, version, group in sorted(leading):
        if owner not in winners:
            winners[owner] = Winner(version, int(most[owner]))
            won[group] = True
    return Election(winners, spans.where(won[counted.group]))
