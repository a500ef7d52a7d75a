"""Where a document's tokens stand in its text as it was given."""

import numpy as np

from sumlens.analysis.arrays import Ints, offsets
from sumlens.analysis.corpus import Corpus
from sumlens.analysis.invisible import invisible_places

_LAST_SPACE = 0x3000
_SPACES = [code for code in range(_LAST_SPACE + 1) if chr(code).isspace()]


def located(corpus: Corpus, text: str, starts: Ints, ends: Ints) -> list[tuple[int, int]]:
    """The code points of these token ranges, in a corpus of this one text.

    Its tokens, joined, are the text without white space and invisible characters.
    """
    left_out = np.isin(np.frombuffer(text.encode("utf-32-le"), np.uint32), _SPACES)
    left_out[invisible_places(text)] = True
    kept_before = np.flatnonzero(left_out)  # by character left out
    kept_before -= np.arange(len(kept_before))
    token_starts = offsets(corpus.token_lengths)
    first, last = (
        kept + np.searchsorted(kept_before, kept, "right")
        for kept in (token_starts[starts], token_starts[ends] - 1)
    )
    return list(zip(first.tolist(), (last + 1).tolist(), strict=True))
