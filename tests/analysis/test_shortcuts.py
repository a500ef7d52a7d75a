"""Each quick way gives what the plain way does."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sumlens.analysis.arrays import one_of, run_sums
from sumlens.analysis.matching import RecallingStream, all_words
from sumlens.analysis.pipeline import analyze_documents
from sumlens.model.document import Document

WORDS = ["rain", "storm", "the", "café"]
texts = st.lists(st.sampled_from([*WORDS, "Rain", "CAFÉ", "@ann", "@", ",", ".\n\n"]), min_size=1)
phrases = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(tuple))
lengths = st.sampled_from([0, 1, 100, 6399, 6400, 6401, 6408])  # long ones go in blocks of 64


def analyze(tokens):
    return analyze_documents([Document("a", " ".join(tokens))])


@given(lengths, st.integers(0, 1000))
def test_run_sums_count_each_run(length, seed):
    rng = np.random.default_rng(seed)
    values = rng.random(length) < rng.choice([0.5, 1])
    starts = np.sort([0, *rng.integers(0, length + 1, 4), length])
    assert run_sums(values, starts).tolist() == [values[a:b].sum() for a, b in pairwise(starts)]


@given(lengths, st.binary(max_size=5))
def test_one_of_marks_the_wanted_bytes(length, wanted):
    values = np.arange(length).astype(np.uint8)
    assert one_of(values, wanted).tolist() == np.isin(values, list(wanted)).tolist()


@given(texts, st.lists(phrases, max_size=4))
def test_a_phrase_that_is_asked_for_again_has_the_same_uses(tokens, questions):
    plain = all_words(analyze(tokens))
    recalling = RecallingStream(plain.corpus, plain.tokens)
    for asked in questions:
        assert all(map(np.array_equal, recalling.find(asked), plain.find(asked)))


@given(texts)
def test_an_excerpt_has_the_vocabulary_of_its_own_text(tokens):
    corpus = analyze(tokens)
    assert corpus.words[0] == ""  # now it has a vocabulary to hand down
    excerpt = corpus.excerpt(corpus.sentence_numbers % 2 == 0)
    afresh = replace(excerpt)
    assert sorted(excerpt.words) == sorted(afresh.words)
    assert [excerpt.words[word] for word in excerpt.word_index.values()] == list(excerpt.word_index)
    assert excerpt.phrase(slice(None)) == afresh.phrase(slice(None))
    assert excerpt.token_hashes.tolist() == afresh.token_hashes.tolist()
    assert excerpt.is_handle.tolist() == afresh.is_handle.tolist()
