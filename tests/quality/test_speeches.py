"""What a reader is shown of the demo's speeches. It needs no data from outside the project."""

import pytest

import sumlens
from sumlens.cli.demo import _addresses

WAR_YEARS = {"from_": "1941", "to": "1945"}


@pytest.fixture(scope="module")
def speeches(new_name):
    sumlens.index(name := new_name(), documents=_addresses())
    return name


def test_the_frequent_phrases_and_sentences_of_the_war_years(speeches):
    summary = sumlens.summarize(collection=speeches, rank="frequent", **WAR_YEARS)
    assert [(phrase.display, phrase.term_freq) for phrase in summary.top_sumgrams] == [
        ("American people", 5),
        ("men and women", 5),
        ("World War", 5),
        ("armed forces", 4),
        ("Army and Navy", 4),
        ("United Nations", 4),
        ("United States", 4),
        ("war production", 4),
        ("fighting men", 3),
        ("war effort", 3),
    ]
    assert summary.ranked_sentences[0].sentence == (
        "The people of this Nation have a right to be proud of the courage and fighting ability "
        "of the men in the armed forces—on all fronts."
    )


def test_a_search_of_long_speeches(speeches):
    summary = sumlens.summarize(collection=speeches, q="Cuba")
    assert {"Puerto Rico", "Spain", "Havana"} <= {phrase.display for phrase in summary.top_sumgrams}
    assert all("Cuba" in each.sentence for each in summary.ranked_sentences[:5])


def test_the_distinctive_phrases_of_recent_democrats(speeches):
    summary = sumlens.summarize(
        collection=speeches, rank="distinctive", filter=["party:Democratic"], from_="1993"
    )
    shown = {phrase.display for phrase in summary.top_sumgrams}
    assert {"middle class", "health care", "clean energy", "working families"} <= shown


def test_the_keyphrases_of_the_war_years(speeches):
    shown = {p.display for p in sumlens.keyphrases(collection=speeches, top=8, **WAR_YEARS).phrases}
    assert {"United Nations", "war production", "national unity", "armed forces"} <= shown


@pytest.mark.parametrize(
    ("years", "words"),
    [
        (("1861", "1865"), {"civil war", "rebellion"}),
        (("1917", "1918"), {"war"}),
        (("1942", "1945"), {"war production", "japanese"}),
    ],
    ids=["Civil War", "First World War", "Second World War"],
)
def test_the_wars_are_events_though_the_volume_is_flat(events, years, words):
    (event,) = [e for e in events if e.from_[:4] <= years[0] and years[1] <= e.to[:4]]
    assert words <= {phrase.ngram for phrase in event.phrases}
    assert int(event.to[:4]) - int(event.from_[:4]) < 10


@pytest.fixture(scope="module")
def events(speeches):
    return sumlens.events(collection=speeches).events
