"""The events of a search of eight years' news."""

import gzip
import json

import pytest

import sumlens


@pytest.fixture(scope="module")
def events(shared_data, new_name):
    """Every hit is indexed. The openings of some other articles stand for the collection."""
    documents = []
    for path in sorted((shared_data / "news").glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            for number, line in enumerate(lines):
                if (hit := b"hurricane" in line.lower()) or number % 5 == 0:
                    row = json.loads(line)
                    text = row["text"] if hit else row["text"][:300]
                    documents.append({"id": row["id"], "date": row["date"], "text": text})
    sumlens.index(name := new_name(), documents=documents)
    return sumlens.events(collection=name, q="hurricane").events


@pytest.mark.parametrize(
    ("storm", "month"),
    [
        ("Sandy", "2012-10"),
        ("Matthew", "2016-10"),
        ("Harvey", "2017-08"),
        ("Irma", "2017-09"),
        ("Florence", "2018-09"),
        ("Dorian", "2019-09"),
    ],
)
def test_each_storm_is_named_and_told(events, storm, month):
    event = next(each for each in events if each.phrases[0].display == f"Hurricane {storm}")
    assert event.from_[:7] <= month <= event.to[:7]
    assert storm in event.sentence.sentence


def test_maria_is_named_before_the_island_that_it_hit(events):
    (event,) = [each for each in events if each.from_ <= "2017-10-01" <= each.to]
    assert [phrase.display for phrase in event.phrases[:2]] == ["Hurricane Maria", "Puerto Rico"]
