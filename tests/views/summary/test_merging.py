"""Gluing must not bury a phrase, and one thing has one row."""

import pytest

import sumlens

OPENINGS = ["They met", "You chose", "She thanked", "We saw", "Few know", "He blamed", "I like"]


def rows(uses):
    texts = [f"{opening} {name}." for name, count in uses.items() for opening in OPENINGS[:count]]
    return [
        (row.display, row.term_freq, [(each.ngram, each.term_freq) for each in row.variants])
        for row in sumlens.summarize(texts).top_sumgrams
    ]


def test_a_phrase_in_use_on_its_own_keeps_its_row():
    assert rows({"New York": 3, "the New York Times": 4}) == [
        ("New York", 7, []),
        ("New York Times", 4, []),
    ]


def test_a_person_is_listed_under_the_commonest_full_name():
    assert rows({"Ana Ruiz": 2, "President Ana Ruiz": 4}) == [
        ("Ana Ruiz", 6, [("president ana ruiz", 4)])
    ]


@pytest.mark.parametrize(
    ("usual", "other"), [("Kim Jong Un", "Kim Jong-un"), ("Nicolas Maduro", "Nicolás Maduro")]
)
def test_two_spellings_are_one_row(usual, other):
    assert rows({usual: 4, other: 3}) == [(usual, 4, [(other.lower(), 3)])]


def test_an_office_that_comes_with_its_holder_has_no_row():
    names = {"Treasury Secretary Ana Ruiz": 2, "Treasury Secretary Tom Berg": 2}
    assert [row[0] for row in rows(names | {"the Treasury Secretary": 1})] == [
        "Ana Ruiz",
        "Tom Berg",
    ]
