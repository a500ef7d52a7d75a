"""Join the overlapping pieces of a hidden template, so that it is listed once and reads well."""

import re

import numpy as np

from sumlens.analysis.arrays import Mask, groups_of
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.matching import Spans
from sumlens.text.voting import elect_words

_DIGITS = re.compile(r"\d+")


def join_scraps(corpus: Corpus, spans: Spans, scraps: Mask) -> tuple[Spans, Mask]:
    """Widen each scrap to the stretch of scraps that it usually lies in.

    Returns every owner's spans, and by owner whether it adds to those before it.
    """
    pieces = spans.where(scraps[spans.owner])
    order = np.argsort(pieces.start, kind="stable")
    start, reach = pieces.start[order], np.maximum.accumulate(pieces.end[order])
    opens = np.append(True, start[1:] >= reach[:-1])
    stretch = groups_of(order, opens)
    closes = np.append(opens[1:], True)
    wide = pieces._replace(start=start[opens][stretch], end=reach[closes][stretch])
    winners, joined = elect_words(corpus, wide, corpus.doc_of)

    listed = ~scraps
    texts: list[str] = []
    for owner in sorted(winners):
        text = _DIGITS.sub("0", f" {' '.join(winners[owner].version)} ")
        listed[owner] = not any(text in other for other in texts)
        texts.append(text)

    columns = np.hstack([spans.where(~scraps[spans.owner])[:3], joined[:3]])
    owners, starts, ends = columns[:, np.argsort(columns[0], kind="stable")]
    return Spans(owners, starts, ends, spans.owner_count), listed
