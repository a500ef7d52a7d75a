"""The results that Nwala, Weigle and Nelson published for their Hurricane Harvey collections."""

import pytest

import sumlens

PUBLISHED = {
    "harvey-20": {
        "hurricane harvey": 18,
        "the federal emergency management agency": 8,
        "a category 4 hurricane": 7,
        "corpus christi": 7,
        "the gulf coast": 7,
        "president trump": 7,
        "tropical storm harvey": 6,
        "the george r. brown convention center": 5,
    },
    "harvey-447": {
        "hurricane harvey": 225,
        "tropical storm harvey": 121,
        "corpus christi": 116,
        "the national hurricane center": 67,
        "the federal emergency management agency": 63,
        "as a category 4 hurricane": 63,
        "the national weather service": 58,
        "the gulf of mexico": 56,
    },
}


def same_but_for_an_edge_word(one, other):
    shorter, longer = sorted((one.split(), other.split()), key=len)
    return shorter in (longer, longer[1:], longer[:-1])


# Of the 415 files that are not empty, 18 are scraps of PDF, which are skipped as not text.
@pytest.mark.parametrize(("folder", "documents"), [("harvey-20", 20), ("harvey-447", 397)])
def test_the_published_table_is_in_the_top_20(shared_data, name, folder, documents):
    assert sumlens.index(name, shared_data / folder).indexed == documents
    grams = sumlens.summarize(collection=name, raw=True, top_sumgram_count=20).top_sumgrams
    missed = [
        phrase
        for phrase, count in PUBLISHED[folder].items()
        if not any(
            same_but_for_an_edge_word(gram.ngram, phrase)
            and abs(gram.base_term_freq - count) <= max(1, 0.03 * count)
            for gram in grams
        )
    ]
    assert missed == []
