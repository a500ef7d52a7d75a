"""Floors on the held-out treebanks, half a point under the figures in docs/benchmarks.md."""

import pytest

from training.treebanks import accuracy


@pytest.mark.parametrize(
    ("language", "floor"), [("fr", 95.0), ("es", 91.6), ("ru", 93.9), ("de", 90.6)]
)
def test_tags_agree_with_annotators(shared_data, language, floor):
    assert accuracy(shared_data / "treebanks" / f"{language}-check.conllu.gz", language) >= floor
