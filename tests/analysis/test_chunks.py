from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumlens.analysis import chunks

# Long chunks that differ only at the end are the ones that their first bytes cannot tell apart.
PIECES = st.sampled_from([" ", "  ", "a", "b", "é", "近", "\0", "abcdefgh", "abcdefghi"])


@pytest.mark.parametrize("few", [0, 10**9], ids=["by hash", "by dictionary"])
@given(text=st.lists(PIECES, max_size=60).map("".join))
def test_both_ways_number_the_chunks_of_a_split(few, text):
    written = text.encode()
    with patch.object(chunks, "_FEW", few):
        distinct, ids, starts = chunks.number_chunks(written)
    expected = [chunk for chunk in text.split(" ") if chunk]
    assert [distinct[place] for place in ids] == expected
    assert sorted(distinct) == sorted(set(expected))
    assert [written[start:].partition(b" ")[0].decode() for start in starts] == expected
