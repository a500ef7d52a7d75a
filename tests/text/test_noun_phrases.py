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


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("changed the ferry timetable on day {}", ["ferry timetable"]),
        ("read a study published in the New England Journal", ["new england journal"]),
        ("lost {} minutes and the quick start guide", ["quick start guide"]),
        ("left Port Ellen on January 20", ["port ellen"]),
        ("paid Dollars 15bn", []),
        ("flew a Boeing 737", ["boeing 737"]),
        ("backed economic and social development", ["economic and social development"]),
    ],
)
def test_a_phrase_takes_in_no_date_clause_or_amount(ending, expected):
    people = "Ann Bo Cy Dee Eli Fay".split()
    documents = [f"{who} {ending.format(n)}." for n, who in enumerate(people, 2)]
    assert phrases(documents) == expected
