"""Step 6: merge phrases that contain one another, overlap, or name one person."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.arrays import ranges
from sumlens.analysis.corpus import Phrase
from sumlens.analysis.tokenizer import TITLES
from sumlens.text.evidence import Evidence
from sumlens.text.noun_phrases import tagged
from sumlens.views.summary.candidate import Candidate, in_order, words_of_each

_OFFICES = TITLES | frozenset(
    "president senator governor chancellor mayor judge secretary speaker pope king queen".split()
)
_NAMESAKES = 40  # the best ranked are compared in pairs; thousands may end in one word
_OVERLAPPING_SHARE = 0.5  # of a phrase's uses: from here it is mostly a piece of better ones


@dataclass(eq=False)
class _Row:
    candidate: Candidate
    place: int
    core: Phrase
    words: frozenset[str]  # of the core
    count: int  # the first holder's, so that a chain of replacements cannot halve it again


def merge_nested(
    ranked: list[Candidate], core_of: Callable[[Candidate], Phrase], share: float, raw: bool
) -> list[Candidate]:
    """Phrases are compared by their cores, and come best first.

    A phrase contained in a better one goes. A longer one takes the place of the best phrase that
    it contains if it has `share` of that one's count, and goes if not.
    """
    kept: list[_Row] = []
    holders: dict[str, list[_Row]] = defaultdict(list)
    for new in ranked:
        core = core_of(new)
        words = frozenset(core)
        nested = {r for w in words for r in holders[w] if r.words <= words or words <= r.words}
        near = sorted((row for row in nested if row.core), key=lambda row: row.place)
        if any(in_order(core, r.core) and not _only_longer(new, core, r, raw) for r in near):
            continue
        if not raw and any(sorted(core) == sorted(row.core) for row in near):
            continue  # "cases of measles" after "measles cases"
        parts = [row for row in near if in_order(row.core, core)]
        if not parts:
            kept.append(row := _Row(new, len(kept), core, words, new.count))
        elif new.count >= share * parts[0].count:
            row = parts[0]
            row.candidate, row.core, row.words = (
                row.candidate.glued(new.words, "subset"),
                core,
                words,
            )
            if not raw:
                row.candidate = replace(
                    row.candidate, count=new.count, votes=new.votes, salience=new.salience
                )
            for covered in parts[1:]:
                covered.core = ()
        else:
            continue
        for word in words:
            holders[word].append(row)
    return [row.candidate for row in kept if row.core]


def _only_longer(new: Candidate, core: Phrase, row: _Row, raw: bool) -> bool:
    """The raw method prefers "the gulf coast" to "gulf coast"."""
    return raw and core == row.core and len(new.words) > len(row.candidate.words)


def without_twins(ranked: list[Candidate], evidence: Evidence) -> list[Candidate]:
    """Drop a phrase that overlaps a better one in the text, or names the same person."""
    phrases = words_of_each(ranked)
    twins = _same_person(phrases, evidence)
    covered = np.zeros(len(evidence.corpus), bool)
    kept: dict[Phrase, Candidate] = {}
    for candidate, (_, start, end, _) in zip(
        ranked, evidence.find(phrases).by_owner(), strict=True
    ):
        overlapping = np.count_nonzero(covered[start] | covered[end - 1])
        if overlapping < _OVERLAPPING_SHARE * len(start) and kept.keys().isdisjoint(
            twins[candidate.words]
        ):
            covered[ranges(start, end - start)] = True
            kept[candidate.words] = candidate
    return list(kept.values())


def _same_person(phrases: list[Phrase], evidence: Evidence) -> dict[Phrase, set[Phrase]]:
    """President Trump is Donald Trump where the text says "President Donald Trump"."""
    by_surname = defaultdict(list)
    for phrase in phrases:
        if len(phrase) > 1:
            by_surname[phrase[-1]].append(phrase)
    pairs = [p for group in by_surname.values() for p in permutations(group[:_NAMESAKES], 2)]
    found = evidence.find([titled[:-1] + named[-2:] for titled, named in pairs])
    proper = tagged(evidence.corpus, "PROPN")
    joined = found.where(proper[found.end - 3] & proper[found.end - 2] & proper[found.end - 1])
    twins: dict[Phrase, set[Phrase]] = defaultdict(set)
    for (titled, named), uses in zip(pairs, joined.counts().tolist(), strict=True):
        if uses:
            twins[titled].add(named)
            twins[named].add(titled)
    for group in by_surname.values():
        # "Mrs. Clinton" can be only one of the Clintons: the best ranked, by any of her names.
        short = {phrase for phrase in group if len(phrase) == 2 and phrase[0] in _OFFICES}
        best = [phrase for phrase in group if phrase not in short][:1]
        person = short.union(best, *(twins[phrase] for phrase in best))
        for phrase in person if short else ():
            twins[phrase] |= person
    return twins
