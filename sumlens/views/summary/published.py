"""With `raw`: where the published method differs. Base counts decide, and nothing is tidied."""

from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import in_order
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.rankings import MOST_NGRAMS, Round


def counted_ngrams(finder: PhraseFinder) -> list[Candidate]:
    """Twice a page of n-grams, by their counts, since merging will take some."""
    top, counter = finder.options.top_sumgram_count, finder.counter
    size = max(min(Round.for_rows(finder.wanted).ngrams, MOST_NGRAMS), finder.wanted + top)
    ngrams = finder.ngrams.top(size, finder.least_votes, by_occurrences=False)
    counter.count(bases=(ngram.base for ngram in ngrams))
    counter.count(ngram.words for ngram in ngrams if counter.base(ngram.base) is None)
    counted = (replace(n, count=counter.base(n.base) or counter.phrases[n.words]) for n in ngrams)
    frequent = (ngram for ngram in counted if ngram.count >= counter.least)
    return sorted(frequent, key=lambda n: (-n.count, n.base))[finder.wanted - top :][: 2 * top]


def merge_nested(ranked: list[Candidate], finder: PhraseFinder) -> list[Candidate]:
    """Phrases are compared without their stopwords.

    A phrase contained in a better one goes. A longer one takes the place of the best phrase that
    it contains if it has enough of that one's count, and goes if not.
    """
    rows: list[tuple[Phrase, Candidate]] = []
    for new in ranked:
        core = finder.ngrams.core(new)
        # Of "gulf coast" and "the gulf coast", the longer stays.
        if any(
            in_order(core, other) and (core != other or len(new.words) <= len(row.words))
            for other, row in rows
        ):
            continue
        parts = [place for place, (other, _) in enumerate(rows) if in_order(other, core)]
        if not parts:
            rows.append((core, new))
        elif new.count >= finder.options.rm_subset_top_ngrams_coeff * rows[parts[0]][1].count:
            rows[parts[0]] = core, rows[parts[0]][1].glued(new.words, "subset")
            rows = [row for place, row in enumerate(rows) if place not in parts[1:]]
    return [row for _, row in rows]
