import pytest

import sumlens


def phrases(documents):
    return [gram.ngram for gram in sumlens.summarize(documents).top_sumgrams]


@pytest.mark.parametrize(
    ("phrase", "documents"),
    [
        ("developing countries", ["Aid to {} fell.", "Debt is high in {}."]),
        ("crimes against humanity", ["He was tried for {}.", "Such {} went unpunished."]),
        ("parking lot", ["The {} was full.", "We waited in a {}."]),
        ("connecting flight", ["I missed my {}.", "There was no word on {}."]),
        ("boarding passes", ["I lost our {}.", "They ran out of {}.", "We queued for {}."]),
        ("long wait times", ["{}."] * 2),
    ],
)
def test_a_noun_phrase_is_shown(phrase, documents):
    assert phrases([text.format(phrase) for text in documents]) == [phrase]


def test_a_verb_and_its_object_are_not():
    assert phrases(["They paid by raising taxes.", "She spoke of raising taxes."]) == []


def test_a_handle_is_no_part_of_a_phrase():
    posts = [
        "@airline thanks for nothing",
        "@airline thanks, I have it",
        "Oh @airline thanks a lot",
    ]
    assert phrases(posts) == []
