import pytest

from sumlens.iterating import in_batches, spooled, until_error


def test_a_batch_ends_at_either_limit_and_reads_no_further():
    words = iter(["a", "b", "c", "long one", "d", "e"])
    assert next(in_batches(words, len, 3, 5)) == ["a", "b", "c"]
    assert list(in_batches(words, len, 3, 5)) == [["long one"], ["d", "e"]]


def test_what_was_read_ahead_of_an_error_is_used_before_it_is_raised():
    used = []
    with (
        pytest.raises(ValueError, match="three"),
        until_error(map(int, ["1", "2", "three"])) as good,
    ):
        used += spooled(good)
    assert used == [1, 2]
