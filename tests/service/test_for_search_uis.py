import json

import pytest
from warcs import by_record, page, response, revisit

import sumlens
from sumlens.errors import InvalidInput
from sumlens.service.app import create_app
from sumlens.store.collections.collection import open_collection

DOCUMENTS = [
    {
        "id": "a",
        "date": "2020-01-05",
        "desk": "city",
        "text": "😀 The flood wall held. A new flood wall, people say, is due.",
    },
    {
        "id": "b",
        "date": "2020-01-20",
        "desk": "city",
        "text": "Work on the flood wall began near the ferry terminal.",
    },
    {
        "id": "c",
        "date": "2020-03-02",
        "desk": "sport",
        "text": "The rowing club won by the flood wall.",
    },
    {
        "id": "d",
        "date": "2020-06-30",
        "desk": "sport",
        "text": "Members of the rowing club met at the ferry terminal.",
    },
    {"id": "e", "desk": "city", "text": "Nobody remembers the old ferry terminal."},
]


@pytest.fixture(scope="module")
def base(new_name):
    sumlens.index(name := new_name(), documents=DOCUMENTS, shards=3)
    return f"/v1/collections/{name}"


def test_trends_give_counts_and_shares(client, base):
    trends = client.get(f"{base}/trends?term=flood wall&to=2020-03&interval=month").json
    assert trends == {
        "total": 3,
        "interval": "month",
        "periods": [
            {"period": "2020-01", "count": 2},
            {"period": "2020-02", "count": 0},
            {"period": "2020-03", "count": 1},
        ],
        "trends": [{"phrase": "flood wall", "counts": [2, 0, 1], "shares": [1.0, 0.0, 1.0]}],
    }


def test_a_phrase_filter_alone_names_the_trend(client, base):
    trends = client.get(f"{base}/trends?phrase=ferry terminal&interval=year").json
    assert trends["trends"] == [{"phrase": "ferry terminal", "counts": [2], "shares": [0.5]}]


def test_each_bar_of_the_histogram_is_what_a_click_finds(client, base):
    histogram = client.get(f"{base}/facets").json["histogram"]
    assert [period["count"] for period in histogram["periods"]] == [2, 0, 1, 0, 0, 1]
    for period, count in (each.values() for each in histogram["periods"]):
        assert client.get(f"{base}/documents?from={period}&to={period}").json["total"] == count


def test_recaptures_count_in_each_month_clipped_to_the_period(client, name, tmp_path):
    url, body = "http://quay.example/", page("flood walls")
    records = [response(url, "2020-01-05", body), revisit(url, "2020-03-05", body)]
    records += [response(url, "2020-04-05", page("ferry fares")), revisit(url, "2020-03-20", body)]
    (tmp_path / "a.warc.gz").write_bytes(by_record(records))
    sumlens.index(name, tmp_path)

    def counts(query):
        trends = client.get(
            f"/v1/collections/{name}/trends?term=flood walls&interval=month&{query}"
        ).json
        return dict(
            zip(
                (p["period"] for p in trends["periods"]), trends["trends"][0]["counts"], strict=True
            )
        )

    assert counts("") == {"2020-01": 1, "2020-02": 0, "2020-03": 1, "2020-04": 0}
    assert counts("from=2020-01-10&to=2020-03") == {"2020-01": 0, "2020-02": 0, "2020-03": 1}


def test_contexts_mark_the_phrase_in_code_points(client, base):
    found = client.get(f"{base}/contexts?term=Flood Wall&filter=desk:city&per_document=2").json
    assert found["total"] == 2
    assert [
        (c["doc_id"], c["sent_indx"], c["sentence"], c["matches"]) for c in found["contexts"]
    ] == [
        ("b", 0, "Work on the flood wall began near the ferry terminal.", [[12, 22]]),
        ("a", 0, "😀 The flood wall held.", [[6, 16]]),
        ("a", 1, "A new flood wall, people say, is due.", [[6, 16]]),
    ]
    (with_comma,) = client.get(f"{base}/contexts?phrase=wall, people").json["contexts"]
    assert with_comma["matches"] == [[12, 24]]


def test_a_summarys_sentences_carry_offsets(client, base):
    summary = client.get(f"{base}/summary").json
    shown = {gram["ngram"] for gram in summary["top_sumgrams"]}
    assert shown == {"flood wall", "ferry terminal", "rowing club"}
    parents = [parent for gram in summary["top_sumgrams"] for parent in gram["parent_sentences"]]
    for each in parents + summary["ranked_sentences"]:
        assert each["matches"]
        assert {each["sentence"][start:end] for start, end in each["matches"]} <= shown


@pytest.mark.parametrize("rank", ["frequent", "distinctive"])
@pytest.mark.parametrize("by", ["desk", "month"])
def test_a_breakdown_is_the_same_for_posted_documents(client, base, by, rank):
    indexed = client.get(f"{base}/breakdown?by={by}&rank={rank}").json
    posted = client.post(
        "/v1/breakdown", json={"documents": DOCUMENTS, "by": by, "rank": rank}
    ).json
    assert indexed["groups"] == posted["groups"]


def test_phrases_for_each_value(client, base):
    groups = client.get(f"{base}/breakdown?by=desk&rank=frequent").json["groups"]
    assert [
        (g["value"], g["documents"], [(p["ngram"], p["term_freq"]) for p in g["phrases"]])
        for g in groups
    ] == [
        ("city", 3, [("ferry terminal", 2), ("flood wall", 2)]),
        ("sport", 2, [("rowing club", 2)]),
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"match": {"text": "rowing"}}, "cd"),
        ({"term": {"desk.keyword": {"value": "sport"}}}, "cd"),
        ({"range": {"date": {"gte": "2020-01-10", "lt": "2020-04-01"}}}, "bc"),
        ({"range": {"date": {"gte": "2020-01-10T00:00:00Z", "lte": None}}}, "bcd"),
        ({"range": {"date": {"gte": "2020", "lte": "now-1d"}}}, "abcd"),
        ({"multi_match": {"query": "ferry wall", "fields": ["t*^2"], "operator": "and"}}, "b"),
        ({"bool": {"must": {"match_all": {}}, "must_not": [{"exists": {"field": "date"}}]}}, "e"),
        ({"constant_score": {"filter": {"ids": {"values": ["a", "z"]}}}}, "a"),
        ({"terms": {"id": ["b", "e"], "boost": 2}}, "be"),
        ({"simple_query_string": {"query": "ferry -old", "default_operator": "and"}}, "bd"),
    ],
)
def test_a_uis_own_query(client, base, query, found):
    listed = client.post(f"{base}/documents", json={"query": query}).json["documents"]
    assert "".join(sorted(document["doc_id"] for document in listed)) == found
    summary = client.get(f"{base}/summary", query_string={"query": json.dumps(query)}).json
    assert summary["subset"]["documents"] == len(found)


@pytest.mark.parametrize(
    "bounds",
    [
        {"gte": "2020-03-05T12:00:00Z", "lte": "2020-03-05T19:00:00Z"},
        {"gte": "2020-03-05T00:00:00+01:00", "lte": "2020-03-05T22:00:00-05:00"},
        {"gte": 1583409600000, "lt": 1583452800000},
        {"gte": "2020-03-05", "lte": "2020-03-05", "time_zone": "-05:00"},
        {"gt": "04/03/2020", "lt": "04/03/2020||+2d", "format": "dd/MM/yyyy"},
    ],
)
def test_a_range_of_dates_takes_whole_days(client, name, bounds):
    days = [{"id": day, "text": "Rain.", "date": f"2020-03-0{day}T18:00:00"} for day in "456"]
    sumlens.index(name, documents=days)
    body = {"query": {"range": {"date": bounds}}}
    listed = client.post(f"/v1/collections/{name}/documents", json=body).json["documents"]
    assert [document["doc_id"] for document in listed] == ["5"]


def nested(depth):
    return {"bool": {"must": nested(depth - 1)}} if depth else {"match_all": {}}


@pytest.mark.parametrize(
    "query",
    [
        {"terms": {"desk": {"index": "other", "id": "1", "path": "secret"}}},
        {"more_like_this": {"like": [{"_index": "other", "_id": "1"}]}},
        {"percolate": {"field": "text", "index": "other", "id": "1"}},
        {"geo_shape": {"text": {"indexed_shape": {"index": "other", "id": "1"}}}},
        {"wrapper": {"query": "e30="}},
        {"bool": {"filter": [{"script": {"script": "true"}}]}},
        {"function_score": {"script_score": {"script": "1"}}},
        {"query_string": {"query": "/.*/"}},
        {"term": {"_index": "other"}},
        {"term": {"desk": {"value": {"script": "1"}}}},
        {"match": {"words": "wall"}},
        {"nested": {"path": "text", "query": {"match_all": {}}, "inner_hits": {}}},
        {"range": {"desk": {"gte": 9}}},
        {"range": {"date": {"gte": "soon"}}},
        {"match": {"text": {"query": "wall", "operator": "perhaps"}}},
        {"match_all": {}, "wrapper": {}},
        {"bool": {"should": [{"match_all": {}}] * 300}},
        nested(20),
        {},
    ],
)
def test_queries_that_are_refused(client, base, query):
    refusal = client.post(f"{base}/summary", json={"query": query})
    assert (refusal.status_code, refusal.mimetype) == (400, "application/problem+json")


def test_no_answer_outlives_a_change(cluster, client, name):
    address = f"/v1/collections/{name}/documents"
    tags = set()

    def text_after(change):
        change()
        fresh = client.get(address, headers={"If-None-Match": ", ".join(tags) or '"none"'})
        assert fresh.status_code == 200
        tags.add(fresh.headers["ETag"])
        assert (
            client.get(address, headers={"If-None-Match": fresh.headers["ETag"]}).status_code == 304
        )
        assert client.get(address).data == fresh.data
        return fresh.json["documents"][0]["highlights"][0]["text"]

    def write(text):
        return lambda: sumlens.index(name, documents=[{"id": "a", "text": text}])

    assert text_after(write("First.")) == "First."
    assert text_after(write("Second.")) == "Second."
    open_collection(cluster, name).delete()
    assert text_after(write("Reborn.")) == "Reborn."


def test_cors_is_for_configured_origins_only(cluster, client, base):
    def allowed(app_client, origin):
        asked = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return app_client.options(f"{base}/summary", headers=asked).headers.get(
            "Access-Control-Allow-Origin"
        )

    shared = create_app(cluster, origins=["https://ui.example/"]).test_client()
    assert allowed(shared, "https://ui.example") == "https://ui.example"
    assert allowed(shared, "https://ui.example.evil.example") is None
    assert allowed(client, "https://ui.example") is None
    with pytest.raises(InvalidInput, match="not an origin"):
        create_app(cluster, origins=["*"])
