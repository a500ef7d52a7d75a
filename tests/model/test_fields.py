"""A field's name means the same on an index and in memory."""

import pytest
from news import NEWS

import sumlens

RECORDS = [
    {
        "text": record["text"],
        "date": "2020-05-01",
        "language": "en",
        "source": "Bugle",
        "author": {"Name": "Ada"},
        "Tag": "upper",
        "tag": "lower",
        "Year": "first",
    }
    for record in NEWS
]


@pytest.fixture(scope="module", params=["index", "memory"])
def values_by(request, new_name):
    if request.param == "index":
        sumlens.index(name := new_name(), documents=RECORDS)
    where = {"collection": name} if request.param == "index" else {"documents": RECORDS}
    return lambda by: [group.value for group in sumlens.breakdown(by=by, **where).groups]


@pytest.mark.parametrize(
    ("by", "value"),
    [
        ("Source", "Bugle"),
        ("AUTHOR.name", "Ada"),
        ("Language", "en"),
        ("Tag", "upper"),
        ("tag", "lower"),
        ("YEAR", "first"),
        ("year", "2020"),
    ],
)
def test_case_matters_only_where_it_tells_two_names_apart(values_by, by, value):
    assert values_by(by) == [value]


@pytest.mark.parametrize("by", ["TAG", "sources"])
def test_an_ambiguous_or_unknown_name_is_refused(values_by, by):
    with pytest.raises(sumlens.SumlensError, match=f"no field '{by}'"):
        values_by(by)
