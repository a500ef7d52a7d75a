"""Step 6: one row for one thing, whose other spellings become its variants."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.arrays import ranges
from sumlens.analysis.corpus import Phrase
from sumlens.analysis.languages.lexicon import lexicon
from sumlens.text.evidence import Evidence
from sumlens.text.noun_phrases import tagged
from sumlens.views.summary.candidate import Candidate, in_order, words_of_each
from sumlens.views.summary.hiding import Hiding

# A phrase is in use on its own if a quarter of its documents lack the longer one, and two at least.
_OWN_SHARE, _OWN_DOCUMENTS = 0.25, 2
_SURNAME_SHARE = 0.4  # of a word's documents: if so many have one full name, it stands for that
_OVERLAPPING_SHARE = 0.5  # of a phrase's uses: from here it is mostly a piece of better ones


@dataclass(eq=False)
class _Spelling:
    candidate: Candidate
    place: int  # in the ranking
    stems: Phrase
    start: np.ndarray  # of its uses
    end: np.ndarray
    whole: np.ndarray  # by use
    is_name: bool
    absorbed: list["_Spelling"] = field(default_factory=list)

    @property
    def words(self) -> Phrase:
        return self.candidate.words

    @property
    def titled(self) -> bool:
        return self.is_name and not lexicon("en").offices.isdisjoint(self.words[:-1])

    @property
    def is_full_name(self) -> bool:
        return self.is_name and len(self.words) > 1 and not self.titled

    @property
    def is_surname(self) -> bool:
        """Alone or with an office: "Clinton", "Mrs. Clinton"."""
        return self.is_name and (len(self.words) == 1 or self.words[-2] in lexicon("en").offices)


def merge(
    ranked: list[Candidate], evidence: Evidence, hiding: Hiding, share: float
) -> list[Candidate]:
    """A longer phrase needs `share` of the count of a piece to take its place."""
    spellings = _without_pieces(_spellings(ranked, evidence, hiding), evidence, share)
    full_names = _full_names(spellings, evidence)
    rows: dict[_Spelling, list[_Spelling]] = {}  # by the best spelling of each
    row_of: dict[_Spelling, _Spelling] = {}
    filed: dict[str, list[_Spelling]] = defaultdict(list)
    covered = np.zeros(len(evidence.corpus), bool)
    for new in spellings:
        named = full_names.get(new, new)
        near = {other for key in _keys(named) for other in filed[key]}
        twins = (row_of[other] for other in sorted(near, key=_place) if _same_thing(named, other))
        row = row_of.get(named) or next(twins, None)
        if row is None:
            overlapping = np.count_nonzero(covered[new.start] | covered[new.end - 1])
            nested = any(_nested(new.stems, other.stems) for other in near)
            if not nested and overlapping >= _OVERLAPPING_SHARE * len(new.start):
                continue
            row = new
            for key in _keys(named):
                filed[key].append(named)
            if len(new.words) > 1:
                covered[ranges(new.start, new.end - new.start)] = True
        row_of[new] = row_of[named] = row
        rows.setdefault(row, []).append(new)
    return list(map(_row, rows.values()))


def _spellings(ranked: list[Candidate], evidence: Evidence, hiding: Hiding) -> list[_Spelling]:
    spans = evidence.find(words_of_each(ranked))
    proper = tagged(evidence.corpus, "PROPN")
    names = (spans.share(proper[spans.start] & proper[spans.end - 1]) >= 0.5).tolist()
    whole = np.split(~np.logical_or(*hiding.cuts(spans)), spans.counts().cumsum())
    return [
        _Spelling(candidate, at, hiding.stems(candidate), own.start, own.end, whole[at], names[at])
        for at, (candidate, own) in enumerate(zip(ranked, spans.by_owner(), strict=True))
    ]


def _without_pieces(ranked: list[_Spelling], evidence: Evidence, share: float) -> list[_Spelling]:
    """A piece, as "emergency management", gives its place to the phrase that it is cut from."""
    holders: dict[Phrase, list[_Spelling]] = defaultdict(list)  # by each run of their stems
    kept = []
    for piece in sorted(ranked, key=lambda spelling: -len(spelling.stems)):
        longer = (each for each in holders[piece.stems] if not _adds_an_office(each, piece))
        host = max(longer, key=lambda each: (each.candidate.count, -each.place), default=None)
        if (
            host
            and host.candidate.count >= share * piece.candidate.count
            and not _on_its_own(piece, host, evidence)
        ):
            host.absorbed.append(piece)
            host.place = min(host.place, piece.place)
            continue
        kept.append(piece)
        for run in _runs(piece.stems):
            holders[run].append(piece)
    return sorted(kept, key=_place)


def _on_its_own(piece: _Spelling, host: _Spelling, evidence: Evidence) -> bool:
    count = piece.candidate.count
    if count - host.candidate.count < max(_OWN_SHARE * count, _OWN_DOCUMENTS):
        return False
    inside = np.isin(piece.start, ranges(host.start, host.end - host.start))
    witnesses = len(set(evidence.voters[piece.start[piece.whole & ~inside]].tolist()))
    return witnesses >= min(_OWN_DOCUMENTS, piece.candidate.votes - host.candidate.votes + 1)


def _adds_an_office(longer: _Spelling, name: _Spelling) -> bool:
    """As in "Secretary of State John Kerry", but not in "Secretary of Homeland Security"."""
    added = longer.words[: -len(name.words)]
    if not (longer.titled and name.is_full_name and longer.words == added + name.words and added):
        return False
    return added[-1] not in lexicon("en").connectors


def _full_names(spellings: list[_Spelling], evidence: Evidence) -> dict[_Spelling, _Spelling]:
    """Whom each surname stands for: the full name that is most often in the same documents."""
    namesakes = defaultdict(list)
    for spelling in spellings:
        if spelling.is_full_name:
            namesakes[spelling.words[-1]].append(spelling)
    said = {spelling.words for spelling in spellings}
    found = {}
    for short in spellings:
        if short.is_surname and (names := namesakes.get(short.words[-1])):
            docs = set(evidence.corpus.doc_of[short.start].tolist())

            def likelihood(
                name: _Spelling, short: _Spelling = short, docs: set[int] = docs
            ) -> tuple[bool, int]:
                together = docs.intersection(evidence.corpus.doc_of[name.start].tolist())
                return short.titled and short.words[:-1] + name.words in said, len(together)

            name = max(names, key=likelihood)
            if short.titled or name.candidate.count >= _SURNAME_SHARE * short.candidate.count:
                found[short] = name
    return found


def _same_thing(one: _Spelling, other: _Spelling) -> bool:
    shorter, longer = sorted((one, other), key=lambda each: (len(each.stems), len(each.words)))
    if "".join(one.stems) == "".join(other.stems) or sorted(one.stems) == sorted(other.stems):
        return True  # "healthcare"; "Kim Jong-un"; "cases of measles" and "measles cases"
    if len(shorter.words) == 1:
        return shorter.is_name and _initials(longer) == shorter.words[0].replace(".", "")
    # "U.S. Supreme Court" is that court, but "Supreme Court justice" is a person.
    if one.stems[-1] != other.stems[-1] or not in_order(shorter.stems, longer.stems):
        return False
    joiners = lexicon("en").connectors
    adds_joiner = len(joiners.intersection(longer.words)) > len(joiners.intersection(shorter.words))
    return not adds_joiner or _adds_an_office(longer, shorter)


def _row(spellings: list[_Spelling]) -> Candidate:
    """The best spelling, but a person by their commonest full name."""
    shown = best = spellings[0]
    if best.titled or best.is_surname:
        names = [spelling for spelling in spellings if spelling.is_full_name]
        shown = max(names, key=lambda name: name.candidate.count, default=best)
    others = [each for spelling in spellings for each in (spelling, *spelling.absorbed)]
    variants = [each.candidate for each in others if each is not shown]
    variants.sort(key=lambda candidate: (-candidate.count, candidate.words))
    row = shown.candidate
    if not row.history and (piece := min(shown.absorbed, key=_place, default=None)):
        grown = piece.candidate.glued(row.words, "subset")
        row = (
            replace(row, base=grown.base, history=grown.history)
            if piece.place == shown.place
            else row
        )
    score = max(each.candidate.score for each in others)
    return replace(row, score=score, variants=tuple(words_of_each(variants)))


def _keys(spelling: _Spelling) -> set[str]:
    """Two spellings that nest, or are one thing, share a key."""
    return {*spelling.stems, "".join(spelling.stems), _initials(spelling)}


def _initials(spelling: _Spelling) -> str:
    if len(spelling.words) == 1:
        return spelling.words[0].replace(".", "")
    return (
        "".join(stem[0] for stem in spelling.stems)
        if spelling.is_name
        else " ".join(spelling.words)
    )


def _runs(stems: Phrase) -> Iterator[Phrase]:
    """All but the whole."""
    for length in range(1, len(stems)):
        for start in range(len(stems) - length + 1):
            yield stems[start : start + length]


def _nested(one: Phrase, other: Phrase) -> bool:
    return in_order(one, other) or in_order(other, one)


def _place(spelling: _Spelling) -> int:
    return spelling.place
