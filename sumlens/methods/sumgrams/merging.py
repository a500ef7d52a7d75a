"""Step 4: merge phrases that contain one another."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from sumlens.analysis.corpus import Phrase
from sumlens.methods.sumgrams.gram import Gram, in_order


@dataclass(eq=False)
class _Entry:
    gram: Gram
    place: int
    core: Phrase
    words: frozenset[str]  # of the core
    count: int  # the first holder's, so that a chain of replacements cannot halve it again


def merge(
    ranked: list[Gram], core_of: Callable[[Gram], Phrase], share: float, raw: bool
) -> list[Gram]:
    """Phrases are compared by their cores, and come best first.

    A phrase contained in a better one goes. A longer one takes the place of the best phrase that
    it contains if it has `share` of that one's count, and goes if not.
    """
    kept: list[_Entry] = []
    holders: dict[str, list[_Entry]] = defaultdict(list)
    for gram in ranked:
        core = core_of(gram)
        words = frozenset(core)
        nested = {e for w in words for e in holders[w] if e.words <= words or words <= e.words}
        near = sorted((entry for entry in nested if entry.core), key=lambda entry: entry.place)
        if any(in_order(core, e.core) and not _only_longer(gram, core, e, raw) for e in near):
            continue
        if not raw and any(sorted(core) == sorted(e.core) for e in near):
            continue  # "cases of measles" after "measles cases"
        parts = [entry for entry in near if in_order(entry.core, core)]
        if not parts:
            kept.append(entry := _Entry(gram, len(kept), core, words, gram.count))
        elif gram.count >= share * parts[0].count:
            entry = parts[0]
            entry.gram.become(gram.words, "subset")
            entry.core, entry.words = core, words
            if not raw:
                entry.gram.count = gram.count
                entry.gram.votes, entry.gram.salience = gram.votes, gram.salience
            for covered in parts[1:]:
                covered.core = ()
        else:
            continue
        for word in words:
            holders[word].append(entry)
    return [entry.gram for entry in kept if entry.core]


def _only_longer(gram: Gram, core: Phrase, entry: _Entry, raw: bool) -> bool:
    """The raw method prefers "the gulf coast" to "gulf coast"."""
    return raw and core == entry.core and len(gram.words) > len(entry.gram.words)
