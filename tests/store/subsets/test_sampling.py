"""A few books among many short posts do not shrink the sample."""

import json
import random

import numpy as np
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import sumlens
from sumlens.cli import main
from sumlens.model.selection import Selection
from sumlens.model.subset import LONG_TOKENS, Extent, fitting
from sumlens.store.catalog import open_any, subset_of

SUBJECTS = [
    f"{first} {second}"
    for first, second in zip(
        "flood ferry school tax rowing harbour bus storm fish museum".split(),
        "wall terminal board bill club master lane warning market ticket".split(),
        strict=True,
    )
]


def tweets_and_books():
    """Each subject is in 1 to 2% of the tweets, so a sample of 100 would miss many."""
    draw = random.Random(1)
    words = ["".join(draw.choices("bdfgklmnprstaeiou", k=6)) for _ in range(4000)]

    def line(length):
        return " ".join(draw.choices(words, k=length))

    subjects = [subject for n, subject in enumerate(SUBJECTS) for _ in range(180 - 10 * n)]
    tweets = [f"{line(3)} at the {subject} in {line(3)}." for subject in subjects]
    tweets += [f"{line(9)}." for _ in range(9000 - len(tweets))]
    books = [" ".join(f"Then {line(20)}." for _ in range(1000)) for _ in range(12)]
    return [{"id": str(n), "text": text} for n, text in enumerate(tweets + books)]


def test_tweets_and_books_are_sampled_alike_from_anywhere(
    cluster, client, name, tmp_path, requests
):
    records = tweets_and_books()
    sumlens.index(name, documents=records, shards=2)
    (path := tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, records)))
    for summary in (
        client.get(f"/v1/collections/{name}/summary").json,
        client.post("/v1/summary", json={"documents": records}).json,
        json.loads(CliRunner().invoke(main, ["summarize", str(path), "--json"]).stdout),
    ):
        assert summary["subset"]["sampled"] == 9012
        assert [row["ngram"] for row in summary["top_sumgrams"][:10]] == SUBJECTS
    subset = subset_of(open_any(cluster, name), Selection())
    assert subset.extent.long_documents == 12
    requests.clear()
    read = subset.sample(9012, room=150_000)
    assert (len(read.doc_ids), len(requests)) == (9002, 1)


def test_the_size_does_not_depend_on_how_long_the_books_are():
    tweets = [30] * 9000
    for book in (50_000, 1_500_000):
        assert Extent.of(np.array(tweets + [book] * 12)).sample_size() == 5000
    assert Extent.of(np.array([100_000] * 500)).sample_size() == 12


@given(st.lists(st.integers(0, 3 * LONG_TOKENS), min_size=1), st.integers(1, 9 * LONG_TOKENS))
def test_what_is_read_fits_its_room_and_long_documents_crowd_out_no_other(lengths, room):
    kept = fitting(lengths, room)
    assert len(kept) == 1 or 0 <= sum(lengths[place] for place in kept) <= room
    short = [place for place, length in enumerate(lengths) if length <= LONG_TOKENS]
    if sum(lengths[place] for place in short) <= room:
        assert set(short) <= set(kept)
