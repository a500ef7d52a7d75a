from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from sumlens.indexer.support import seen


@given(st.lists(st.sampled_from("abcdefg")))
def test_counts_are_the_same_on_disk_as_in_memory(monkeypatch, keys):
    monkeypatch.setattr(seen, "_IN_MEMORY", 3)
    counted, expected = seen.Seen(), Counter()
    for key in keys:
        assert counted.add(key) == expected[key]
        expected[key] += 1
    assert [counted.count(key) for key in "abcdefg"] == [expected[key] for key in "abcdefg"]
