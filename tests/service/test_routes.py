import pytest
from news import NEWS

import sumlens


def ids(answer):
    return "".join(document["doc_id"] for document in answer["documents"])


def test_health(client):
    assert client.get("/healthz").json == {"status": "alive"}
    assert client.get("/readyz").json == {"status": "ready"}


def test_collections(client, news):
    info = client.get(news).json
    assert info in client.get("/v1/collections").json["collections"]
    del info["format"]
    assert info == {
        "name": news.rpartition("/")[2],
        "documents": 4,
        "fields": ["desk", "language", "site", "tags", "url"],
        "first_date": "2017-08-25",
        "last_date": "2018-01-01",
    }


def test_summary_by_get_post_and_posted_documents(client, news):
    answers = [
        client.get(f"{news}/summary?top_sumgram_count=2").json,
        client.post(f"{news}/summary", json={"top_sumgram_count": 2}).json,
        client.post("/v1/summary?top_sumgram_count=2", json={"documents": NEWS}).json,
    ]
    for answer in answers:
        assert answer["subset"] == {"documents": 4, "sampled": 4, "counted": "documents"}
        assert [(gram["display"], gram["term_freq"]) for gram in answer["top_sumgrams"]] == [
            ("Corpus Christi", 3),
            ("Red Cross", 2),
        ]
        assert answer["ranked_docs"][0] == {
            "score": 3,
            "doc_id": "a",
            "doc_details": {key: NEWS[0][key] for key in NEWS[0].keys() - {"id", "text"}}
            | {"language": "en", "site": "example.org"},
        }


def test_an_empty_subset_has_empty_lists(client, news):
    answer = client.get(f"{news}/summary?q=zebra").json
    lists = "top_sumgrams", "ranked_sentences", "ranked_docs", "suppressed"
    assert [answer[key] for key in lists] == [[], [], [], []]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("q=rain", "ac"),
        ("q=RAIN corpus", "a"),
        ('q="heavy rain"', "a"),
        ("q=“heavy rain”", "a"),
        ("q=corpus -rain", "bd"),
        ("q=corpus NOT rain", "bd"),
        ("q=corpus - rain", "a"),
        ("q=corpus -! rain", "a"),
        ("q=-rain", "bd"),
        ("q=flag OR volunteers", "bd"),
        ("q=corpus AND (flag OR shelters)", "ad"),
        ("q=Volunt*", "b"),
        ("q=sao paulo", "c"),
        ("q=landfall", "a"),
        ("q=", "abcd"),
        ("filter=desk:weather", "ac"),
        ("filter=desk:weather&filter=desk:local", "abc"),
        ("filter=desk:weather&filter=tags:texas", "a"),
        ("filter=site:example.org", "a"),
        ("filter=url:https://www.example.org/a", "a"),
        ("filter=desk:sport", ""),
        ("from=2017-09", "bc"),
        ("to=2017", "ab"),
        ("from=2017-08-25&to=2017-08-25", "a"),
        ("phrase=red cross", "ab"),
        ("phrase=the RED cross&phrase=heavy rain", "a"),
        ("phrase=Christi, and", "b"),
        ("phrase=christi and", ""),
        ("ids=a&ids=d&ids=z", "ad"),
        ("q=corpus&filter=tags:texas&from=2017&phrase=red cross&ids=b&ids=c", "b"),
    ],
)
def test_every_route_selects_the_same_subset(client, news, parameters, expected):
    def get(route):
        return client.get(f"{news}/{route}?{parameters}").json

    listed = get("documents")
    assert "".join(sorted(ids(listed))) == expected
    totals = listed["total"], get("facets")["total"], get("summary")["subset"]["documents"]
    assert totals == (len(expected),) * 3


@pytest.mark.parametrize(
    ("body", "expected"),
    [({"filter": {"desk": ["local", "travel"], "tags": "texas"}}, "b"), ({"ids": []}, "")],
)
def test_a_subset_in_json(client, news, body, expected):
    assert ids(client.post(f"{news}/documents", json=body).json) == expected


def test_a_date_filter_reports_undated_documents(client, news):
    assert client.get(f"{news}/summary?from=2017").json["subset"]["undated_excluded"] == 1
    assert client.get(f"{news}/documents?from=2017&q=rain").json["undated_excluded"] == 0
    assert client.get(f"{news}/facets?to=2020").json["undated_excluded"] == 1


def test_pages_run_from_newest_to_undated(client, news):
    pages = [ids(client.get(f"{news}/documents?size=3&page={page}").json) for page in (1, 2, 3)]
    assert pages == ["cba", "d", ""]


@pytest.mark.parametrize(
    ("parameters", "marked"),
    [
        ("ids=c&q=rain", ["rain"]),
        ("ids=c&q=sao hea* -flag", ["São", "heavy"]),
        ("ids=a&phrase=red cross", ["Red Cross"]),
        ("ids=a", []),
    ],
)
def test_highlights_are_plain_text_with_code_point_offsets(client, news, parameters, marked):
    (document,) = client.get(f"{news}/documents?{parameters}").json["documents"]
    (snippet,) = document["highlights"]
    assert [snippet["text"][start:end] for start, end in snippet["matches"]] == marked
    assert snippet["text"] in next(n["text"] for n in NEWS if n["id"] == document["doc_id"])


def test_facets(client, news):
    asked = {"field": ["desk", "tags"], "size": 2, "interval": "year"}
    assert client.post(f"{news}/facets", json=asked).json == {
        "total": 4,
        "histogram": {
            "interval": "year",
            "periods": [{"period": "2017", "count": 2}, {"period": "2018", "count": 1}],
        },
        "facets": {
            "desk": [{"value": "weather", "count": 2}, {"value": "local", "count": 1}],
            "tags": [{"value": "texas", "count": 2}, {"value": "storm", "count": 1}],
        },
    }


def test_facets_are_exact_when_no_shard_ranks_the_commonest_value_high(client, name):
    # Each document's own values come first in its shard, by name, and crowd out "zebra".
    records = [
        {"id": doc, "text": "x", "tag": [f"{doc}-{n}" for n in range(2500)]} for doc in range(12)
    ]
    records += [{"id": doc, "text": "x", "tag": "zebra"} for doc in ("p", "r", "s")]
    sumlens.index(name, documents=records, shards=3)
    facets = client.get(f"/v1/collections/{name}/facets?field=tag&size=2").json["facets"]
    assert facets == {"tag": [{"value": "zebra", "count": 3}, {"value": "0-0", "count": 1}]}
