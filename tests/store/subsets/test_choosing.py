"""`exclude` and `range`, and what a page needs to offer a field."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumlens
from sumlens.store.query.containing import holds

PRICES = [-10.5, -2.0, 0.0, 0.25, 4.5, 9.0, 10.0, 100.0]
PLACES = [
    "Köln", "KÖLN-Süd", "Straße 1", "İzmir", "Οδός", "a.b*c", "axbbc", 'say "[hi]"', "back\\slash",
    "two\nlines", "<1-9>@#&~", "🌀 storm",
]  # fmt: skip
RECORDS = [
    {
        "id": f"d{n}",
        "text": "The harbor wall held. " + "Rain fell, and Ann's roof leaked. " * (n % 3),
        "price": PRICES[n % 8],
        "stars": n % 12,
        "sizes": [n, n + 100],
        "desk": ["news", "sport", "arts"][n % 3],
        "place": PLACES[n % 12],
        "key": f"k{n}",
        "paid": n % 4 == 0,
    }
    | ({"tags": ["a", "b"][: n % 3]} if n % 3 else {})
    for n in range(24)
]


def ids(ask, **subset):
    return {each["doc_id"] for each in ask("documents", size=100, **subset)["documents"]}


def where(test):
    return {record["id"] for record in RECORDS if test(record)}


def test_exclude_keeps_the_documents_that_lack_the_field(ask):
    assert ids(ask, exclude=["tags:b"]) == where(lambda r: "b" not in r.get("tags", []))
    both = where(lambda r: r["desk"] == "arts" and not r["paid"])
    assert ids(ask, exclude=["desk:news", "desk:sport", "paid:true"]) == both
    assert ids(ask, exclude={"desk": ["news", "sport"], "paid": True}) == both
    assert ids(ask, filter=["desk:arts"], exclude=["desk:arts"]) == set()
    assert ids(ask, exclude=["stars:9"]) == where(lambda r: r["stars"] != 9)


ENDS = st.none() | st.sampled_from([*PRICES, -3, 9, 9.5, 11, 1e12, -1e12])


@settings(max_examples=15)
@given(field=st.sampled_from(["price", "stars"]), low=ENDS, high=ENDS)
def test_numbers_compare_as_numbers(ask, field, low, high):
    if None not in (low, high) and low > high:
        low, high = high, low
    span = "..".join("" if end is None else str(end) for end in (low, high))
    assert ids(ask, range=[f"{field}:{span}"]) == where(
        lambda r: (low is None or low <= r[field]) and (high is None or r[field] <= high)
    )


def test_ranges_of_one_field_are_alternatives(ask):
    assert ids(ask, range=["stars:..1", "stars:10..", "price:0.."]) == where(
        lambda r: not 1 < r["stars"] < 10 and r["price"] >= 0
    )
    assert ids(ask, range="sizes:23..100") == {"d0", "d23"}


@pytest.mark.parametrize(
    "query",
    [
        {"range": {"stars": {"gt": 8, "lte": "10"}}},
        {"query_string": {"query": "stars:[9 TO 10]"}},
        {"query_string": {"query": "harbor AND stars:(>8 AND <=10) AND price:>-11"}},
        {"query_string": {"query": "stars:{8 TO *] AND NOT stars:>10"}},
        {"query_string": {"query": "+stars:>=9 -stars:[11 TO *]"}},
    ],
)
def test_query_dsl_has_ranges_too(ask, query):
    assert ids(ask, query=query) == where(lambda r: r["stars"] in (9, 10))


def test_a_number_can_give_the_score(ask):
    query = {"function_score": {"field_value_factor": {"field": "stars"}}}
    assert ask("documents", query=query, size=1)["documents"][0]["doc_id"] in ("d11", "d23")


@pytest.mark.parametrize(
    ("parameter", "value", "cause"),
    [
        ("range", "desk:1..2", "The field 'desk' has no numbers"),
        ("range", "paid:0..1", "The field 'paid' has no numbers"),
        ("range", "nope:1..2", "has no field 'nope'"),
        ("range", "stars:4", "is not a range"),
        ("range", "1..2", "is not a range"),
        ("range", "stars:10..9", "starts after it ends"),
        ("range", "stars:nan..", "'nan' is not a number"),
        ("range", "stars:..1e999", "'1e999' is not a number"),
        ("range", "stars:1,000..", "'1,000' is not a number"),
        ("exclude", "desk", "names no field"),
        ("exclude", "nope:x", "has no field 'nope'"),
    ],
)
def test_a_wrong_choice_is_explained(ask, parameter, value, cause):
    for route, name in (("documents", parameter), ("compare", f"other_{parameter}")):
        problem = ask(route, 400, **{name: [value]})
        assert (cause in problem["detail"], problem["parameter"]) == (True, name)


def test_both_sides_of_a_comparison_can_be_chosen(ask):
    answer = ask(
        "compare", range=["stars:..2"], other_range=["stars:9.."], other_exclude=["desk:arts"]
    )
    assert (answer["subset"]["documents"], answer["other_subset"]["documents"]) == (6, 4)


def test_length_counts_words(collections, client):
    name = collections["three"].name
    sizes = [
        sumlens.summarize(collection=name, range=f"length:{span}").subset.documents
        for span in ("4..4", "10..10", "5..15", "11..", "17..")
    ]
    assert sizes == [8, 8, 8, 8, 0]
    counted = client.get(f"/v1/collections/{name}/facets?field=length&exclude=length:4").json
    assert counted["facets"]["length"] == [{"value": v, "count": 8} for v in ("10", "16")]


def test_a_table_keeps_its_spelling_and_its_own_length(name, tmp_path):
    rows = "id,text,length,a.b:c\n1,One.,1.10,007\n2,Two.,n/a,10\n3,Three.,90,+9\n"
    (tmp_path / "rows.csv").write_text(rows)
    sumlens.index(name, tmp_path / "rows.csv")
    sizes = [
        sumlens.summarize(collection=name, range=span).subset.documents
        for span in ("length:1.1..1.1", "length:..", "length:2..", "a.b:c:7..9")
    ]
    assert sizes == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("köl", ["KÖLN-Süd", "Köln"]),
        ("STRASSE", ["Straße 1"]),
        ("ß", ["Straße 1"]),
        ("izm", ["İzmir"]),
        ("ΌΣ", ["Οδός"]),
        (".b*", ["a.b*c"]),
        (".*", []),
        ('"[', ['say "[hi]"']),
        ("\\s", ["back\\slash"]),
        ("lines", ["two\nlines"]),
        ("<1-9>@#&~", ["<1-9>@#&~"]),
        ("🌀", ["🌀 storm"]),
    ],
)
def test_contains_finds_text_in_any_case(ask, text, found):
    values = ask("facets", field=["place"], contains=text)["facets"]["place"]
    assert values == [{"value": value, "count": 2} for value in found]


@settings(max_examples=20)
@given(text=st.text('.*+?|(){}[]"\\#@&<>~^$-dDwbB ', min_size=1, max_size=3))
def test_contains_is_never_a_pattern(ask, text):
    values = ask("facets", field=["place"], contains=text, size=20)["facets"]["place"]
    assert {each["value"] for each in values} == {place for place in PLACES if holds(place, text)}


def test_contains_reaches_past_the_commonest_and_keeps_the_total(ask):
    answer = ask("facets", field=["key", "paid"], contains="K23", size=1)
    assert answer["facets"] == {"key": [{"value": "k23", "count": 1}], "paid": []}
    assert answer["total"] == 24
    assert ask("facets", field=["paid"], contains="RU", size=1)["facets"] == {
        "paid": [{"value": "true", "count": 6}]
    }
    assert ask("facets", contains="k" * 150)["total"] == 24
    assert ask("facets", 400, contains="ß" * 200)["parameter"] == "contains"


def test_fields_are_described_and_ordered(ask):
    fields = {each.pop("name"): each for each in ask("fields")["fields"]}
    assert fields["price"] == {
        "documents": 24, "distinct": 8, "unique": False, "numeric": True, "min": -10.5, "max": 100
    }  # fmt: skip
    assert fields["key"] == {
        "documents": 24, "distinct": 24, "unique": True, "numeric": False, "min": None, "max": None
    }  # fmt: skip
    order = ["paid", "desk", "price", "place", "tags", "key"]
    assert [name for name in fields if name in order] == order
    narrowed = {each["name"]: each for each in ask("fields", range="stars:9..10")["fields"]}
    assert (narrowed["stars"]["min"], narrowed["stars"]["max"]) == (9, 10)
