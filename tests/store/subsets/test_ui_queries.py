"""The `function_score` and `query_string` that search UIs send."""

import pytest

from sumlens.model.selection import Selection
from sumlens.store.catalog import subset_of

RECORDS = [
    {"id": "a", "text": "The flood wall fell.", "desk": "city", "date": "2020-01-05"},
    {"id": "b", "text": "A ferry hit the flood wall.", "desk": "city", "date": "2020-02-05"},
    {"id": "c", "text": "The ferry race is on.", "desk": "sport", "date": "2020-03-05"},
    {"id": "d", "text": "Rowing was called off.", "desk": "sport", "date": "2020-04-05"},
]
RECORDS = [record | {"title": f"Story {record['id']}"} for record in RECORDS]
FERRY = {"match": {"text": "ferry"}}
NEWER = {"gauss": {"date": {"origin": "2020-04-05", "scale": "20d"}}}


def lucene(query, **settings):
    return {"query_string": {"query": query} | settings}


def scored(query=FERRY, **settings):
    return {"function_score": {"query": query} | settings}


def searchkit(words, pinned=()):
    fields = {"query": words, "fields": ["title^3", "text"]}
    kinds = [{"fuzziness": "AUTO:4,8"}, {"type": "bool_prefix"}, {"type": "phrase"}]
    organic = {"bool": {"should": [{"multi_match": fields | kind} for kind in kinds]}}
    must = scored({"pinned": {"ids": list(pinned), "organic": organic}}, functions=[])
    return {"bool": {"filter": [], "must": must}}


def dashboards(words):
    must = lucene(words, analyze_wildcard=True, time_zone="Europe/Oslo")
    return {"bool": {"must": [must], "filter": [{"match_all": {}}], "should": [], "must_not": []}}


def ids(ask, query, **more):
    return "".join(each["doc_id"] for each in ask("documents", query=query, **more)["documents"])


@pytest.mark.parametrize(
    ("query", "found", "terms"),
    [
        (searchkit("ferry"), "bc", ["ferry", "ferry*"]),
        (searchkit("ferry", pinned="d"), "bcd", ["ferry", "ferry*"]),
        (dashboards("*"), "abcd", []),
        (dashboards('"flood wall" AND NOT ferry'), "a", ["flood wall"]),
        (dashboards("desk.keyword:sport AND ferry"), "c", ["ferry"]),
        (lucene("text:(rowing OR race)^2 -desk:city"), "cd", ["rowing", "race"]),
        (lucene("ferry wall", default_operator="AND", default_field="*"), "b", ["ferry", "wall"]),
        (lucene("fer* OR w?ll"), "abc", ["fer*", "w*"]),
        (lucene("fery~1", fields=["text"]), "bc", ["fery"]),
        (lucene("date:[2020-02-05 TO 2020-04-05} AND _exists_:desk"), "bc", []),
        (lucene("date:>2020-02-05"), "cd", []),
        (lucene(r"ferry \/x\/"), "bc", ["ferry", "x"]),
        (scored(random_score={}, boost_mode="sum"), "bc", ["ferry"]),
        (scored(functions=[{"filter": lucene("wall"), "weight": 3}, NEWER]), "bc", ["ferry"]),
        ({"function_score": NEWER}, "abcd", []),
    ],
)
def test_their_hits_and_search_terms(ask, collection, query, found, terms):
    assert "".join(sorted(ids(ask, query))) == found
    assert ask("summary", query=query)["subset"]["documents"] == len(found)
    sought = subset_of(collection, Selection(query=query)).search_terms
    assert [" ".join(term.words) + "*" * term.prefix for term in sought] == terms


@pytest.mark.parametrize("collection", ["one"], indirect=True)
@pytest.mark.parametrize(
    ("dates", "found"),
    [
        ("[2019 TO 2020]", "abcd"),
        ("{2020-01 TO 2020-03]", "bc"),
        ('["2020-03-05T12:00:00+01:00" TO now]', "cd"),
    ],
)
def test_a_range_takes_whole_years_months_and_days(ask, dates, found):
    assert "".join(sorted(ids(ask, lucene(f"date:{dates}")))) == found


def test_their_functions_decide_the_best(ask):
    city = {"filter": {"term": {"desk.keyword": "city"}}, "weight": 9}
    assert ids(ask, scored(functions=[city]), best=1) == "b"
    assert ids(ask, scored(**NEWER), best=1) == "c"
    assert ids(ask, searchkit("ferry", pinned="d"), best=1) == "d"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (scored(script_score={"script": "1"}), "script_score"),
        (scored(functions=[{"script_score": {"script": "1"}}]), "script_score"),
        (scored(functions=[{"filter": {"script": {"script": "true"}}}]), "'script'"),
        (scored(min_score=2), "min_score"),
        (scored(field_value_factor={"field": "text"}), "has no numbers"),
        (scored(field_value_factor={"field": "_seq_no"}), "_seq_no"),
        (scored([FERRY]), "not an object"),
        (scored(functions=[7]), "not an object"),
        (scored(boost_mode="perhaps"), "PERHAPS"),
        ({"function_score": {"query": {"pinned": {"ids": ["a"]}}}}, "not an object"),
        (lucene("text:/f.*/"), "regular expression"),
        (lucene("*ood", allow_leading_wildcard=True), "wildcard"),
        (lucene("f*?*?*?"), "wildcard"),
        (lucene("_index:other"), "_index"),
        (lucene("_exists_:shingles"), "shingles"),
        (lucene(r"\*:flood"), "'*'"),
        (lucene("flood", fields=["shingles"]), "shingles"),
        (lucene("flood", quote_field_suffix=".x"), "quote_field_suffix"),
        (lucene('"flood'), "cannot be read"),
        (lucene("(flood"), "flood"),
        (lucene("[a TO z]"), "range on no field"),
        (lucene("(" * 50 + "a" + ")" * 50), "nested over"),
    ],
)
def test_unsafe_and_malformed_parts_are_refused(ask, query, cause):
    assert cause in ask("documents", 400, query=query)["detail"]
