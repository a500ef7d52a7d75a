"""Step 6: one row for one thing, whose other spellings become its variants."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.arrays import Ints, Mask, ranges, run_heads
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.languages.token_lists import TITLES
from sumlens.analysis.lexicon import Lexicon, lexicon
from sumlens.analysis.matching import in_order
from sumlens.text.evidence import Evidence
from sumlens.text.noun_phrases import tagged
from sumlens.views.summary.candidate import Candidate, words_of_each
from sumlens.views.summary.hiding import Hiding

# A phrase is in use on its own if a quarter of its documents lack the longer one, and two at least.
_OWN_SHARE, _OWN_DOCUMENTS = 0.25, 2
_MOSTLY_ALONE = 3  # or if it is used so many times as often, which a few long documents can show
_INTRODUCED_SHARE = 0.3  # of a surname's documents; the others may have an office, or another name
_SAME_OFFICE = 0.1  # uses of "President Ana Ruiz" to each of "President Ruiz", to be sure of her
_LANGUAGE_USES = 9  # enough to outvote a stray quotation
_OVERLAPPING_SHARE = 0.5  # of a phrase's uses: from here it is mostly a piece of better ones


@dataclass(eq=False)
class _Spelling:
    candidate: Candidate
    place: int  # in the ranking
    stems: Phrase
    start: Ints  # of its uses
    end: Ints
    whole: Mask  # by use
    is_name: bool
    titled: bool  # a name with an office
    lexicon: Lexicon  # of the language that it is used in
    absorbed: list["_Spelling"] = field(default_factory=list)

    @property
    def words(self) -> Phrase:
        return self.candidate.words

    @cached_property
    def tokens(self) -> Ints:
        return ranges(self.start, self.end - self.start)

    @property
    def is_full_name(self) -> bool:
        return self.is_name and len(self.words) > 1 and not self.titled

    @property
    def joins(self) -> bool:
        """Whether it is two things and a preposition: "allegations of police brutality"."""
        return not self.is_name and len(self.words) > len(self.stems)

    @property
    def is_surname(self) -> bool:
        """Alone or with an office: "Clinton", "Mrs. Clinton"."""
        return self.is_name and (len(self.words) == 1 or self.words[-2] in self.lexicon.offices)


class _Listed:
    """The spellings that have a row, filed so that a common word costs no search through all."""

    def __init__(self, spellings: list[_Spelling]) -> None:
        self._uses = Counter(stem for spelling in spellings for stem in spelling.stems)
        self._by_stem: dict[str, list[_Spelling]] = defaultdict(list)
        self._by_key: dict[str, list[_Spelling]] = defaultdict(list)

    def add(self, spelling: _Spelling) -> None:
        for stem in spelling.stems:
            self._by_stem[stem].append(spelling)
        for key in (self._rarest(spelling), "".join(spelling.stems), _initials(spelling)):
            self._by_key[key].append(spelling)

    def near(self, spelling: _Spelling) -> set[_Spelling]:
        """All that could hold it, be held by it, or spell it in another way."""
        keys = (*spelling.stems, "".join(spelling.stems), _initials(spelling))
        held = (other for key in keys for other in self._by_key[key])
        return {*self._by_stem[self._rarest(spelling)], *held}

    def _rarest(self, spelling: _Spelling) -> str:
        return min(spelling.stems, key=self._uses.__getitem__, default="")


def merge(
    ranked: list[Candidate], evidence: Evidence, hiding: Hiding, share: float
) -> list[Candidate]:
    """A longer phrase needs `share` of the count of a piece to take its place."""
    spellings = _without_pieces(_spellings(ranked, evidence, hiding), evidence, share)
    full_names = _full_names(spellings, evidence)
    rows: dict[_Spelling, list[_Spelling]] = {}  # by the best spelling of each
    row_of: dict[_Spelling, _Spelling] = {}
    listed = _Listed(spellings)
    covered = np.zeros(len(evidence.corpus), bool)
    for new in spellings:
        named = full_names.get(new, new)
        near = listed.near(named)
        twins = (row_of[other] for other in sorted(near, key=_place) if _same_thing(named, other))
        row = row_of.get(named) or next(twins, None)
        if row is None:
            overlapping = np.count_nonzero(covered[new.start] | covered[new.end - 1])
            nested = any(_nested(new.stems, other.stems) for other in near)
            if (new.joins or not nested) and overlapping >= _OVERLAPPING_SHARE * len(new.start):
                continue
            row = new
            listed.add(named)
            if len(new.words) > 1:
                covered[new.tokens] = True
        row_of[new] = row_of[named] = row
        rows.setdefault(row, []).append(new)
    return list(map(_row, rows.values()))


def _spellings(ranked: list[Candidate], evidence: Evidence, hiding: Hiding) -> list[_Spelling]:
    spans = evidence.find(words_of_each(ranked))
    proper = tagged(evidence.corpus, "PROPN")
    ends_name = proper[spans.end - 1] & ~hiding.wholeness.offices[spans.end - 1]
    titled = spans.share(ends_name & hiding.wholeness.has_office(spans.start, spans.end)) >= 0.5
    names = (titled | (spans.share(ends_name & proper[spans.start]) >= 0.5)).tolist()
    whole = np.split(~np.logical_or(*hiding.wholeness.cuts(spans)), spans.counts().cumsum())
    return [
        _Spelling(
            candidate,
            at,
            hiding.stems(candidate),
            own.start,
            own.end,
            whole[at],
            names[at],
            bool(titled[at]),
            lexicon(_usual_language(evidence.corpus, own.start)),
        )
        for at, (candidate, own) in enumerate(zip(ranked, spans.by_owner(), strict=True))
    ]


def _usual_language(corpus: Corpus, tokens: Ints) -> str:
    docs: list[int] = corpus.doc_of[tokens[:_LANGUAGE_USES]].tolist()
    languages = [corpus.languages[doc] for doc in docs]
    return max(languages, key=languages.count)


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
    begun, ended = (edge.searchsorted(piece.start, "right") for edge in (host.start, host.end))
    alone = piece.start[piece.whole & (begun == ended)]
    if len(alone) > _MOSTLY_ALONE * len(host.start):
        return True
    count, witnesses = piece.candidate.count, len(set(evidence.voters[alone].tolist()))
    if count - host.candidate.count < max(_OWN_SHARE * count, _OWN_DOCUMENTS):
        return False
    return witnesses >= min(_OWN_DOCUMENTS, piece.candidate.votes - host.candidate.votes + 1)


def _adds_an_office(longer: _Spelling, name: _Spelling) -> bool:
    """As in "Secretary of State John Kerry", but not in "Secretary of Homeland Security"."""
    added = longer.words[: -len(name.words)]
    if not (longer.titled and name.is_full_name and longer.words == added + name.words and added):
        return False
    return added[-1] not in longer.lexicon.connectors


def _full_names(spellings: list[_Spelling], evidence: Evidence) -> dict[_Spelling, _Spelling]:
    """Whom each surname stands for: the full name by which its documents introduce it."""
    namesakes = defaultdict(list)
    for spelling in spellings:
        if spelling.is_full_name:
            namesakes[spelling.words[-1]].append(spelling)
    word_ids, doc_of = evidence.corpus.word_ids, evidence.corpus.doc_of
    found = {}
    for short in spellings:
        if not short.is_surname or short.words[-1] not in namesakes:
            continue
        docs = doc_of[short.start]
        if short.titled:
            office = word_ids[short.end[0] - 2]
            enough = _SAME_OFFICE * len(short.start)
            signs = {
                name: min(np.count_nonzero(word_ids[name.start - 1] == office) / enough, 1)
                + np.isin(docs, doc_of[name.start]).mean()
                for name in namesakes[short.words[-1]]
            }
        else:
            firsts = short.start[run_heads(docs)]
            signs = {
                name: np.isin(firsts, name.end - 1).mean() for name in namesakes[short.words[-1]]
            }
        name = max(signs, key=signs.__getitem__)
        if signs[name] >= _INTRODUCED_SHARE or (short.titled and short.words[-2] in TITLES):
            found[short] = name
    return found


def _same_thing(one: _Spelling, other: _Spelling) -> bool:
    shorter, longer = sorted((one, other), key=lambda each: (len(each.stems), len(each.words)))
    if "".join(one.stems) == "".join(other.stems) or sorted(one.stems) == sorted(other.stems):
        return True  # "healthcare"; "Kim Jong-un"; "cases of measles" and "measles cases"
    if len(shorter.words) == 1:
        abbreviates = (
            _initials(longer) == _initials(shorter) and shorter.words[0] not in longer.words
        )
        return shorter.is_name and abbreviates
    # "U.S. Supreme Court" is that court, but "Supreme Court justice" is a person.
    if one.stems[-1] != other.stems[-1] or not in_order(shorter.stems, longer.stems):
        return False
    # Where the noun comes first, "судья Верховного суда" ends as the court does.
    if not (longer.lexicon.strings_nouns or (longer.is_name and shorter.is_name)):
        return False
    joiners = longer.lexicon.connectors
    adds_joiner = len(joiners.intersection(longer.words)) > len(joiners.intersection(shorter.words))
    return not adds_joiner or _adds_an_office(longer, shorter)


def _row(spellings: list[_Spelling]) -> Candidate:
    """The best spelling, but a person by their commonest full name."""
    shown = best = spellings[0]
    if best.titled or best.is_surname:
        names = [spelling for spelling in spellings if spelling.is_full_name]
        shown = max(names, key=lambda name: name.candidate.count, default=best)
    others = [each for spelling in spellings for each in (spelling, *spelling.absorbed)]
    variants = [c.candidate for c in others if c is not shown and (c in spellings or c.is_surname)]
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
