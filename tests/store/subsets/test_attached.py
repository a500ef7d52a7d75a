import json
from uuid import uuid4

import pytest
from click.testing import CliRunner

from sumlens.cli import main
from sumlens.store.client.cluster import Cluster

MAPPING = {
    "body": {"type": "text", "fields": {"english": {"type": "text", "analyzer": "english"}}},
    "headline": {"type": "text"},
    "desk": {"type": "text", "fields": {"keyword": {"type": "keyword"}}},
    "public": {"type": "boolean"},
    "stars": {"type": "integer"},
    "published": {"type": "date", "format": "dd/MM/yyyy||strict_date_time_no_millis"},
    "thread": {
        "properties": {
            "replies": {
                "type": "nested",
                "properties": {"said": {"type": "text"}, "by": {"type": "keyword"}},
            }
        }
    },
}
BODIES = [
    ["Work on the flood wall has begun.", "The ferry terminal is shut."],
    "Nobody trusts the flood wall near the Große Straße.",
    "After the flood, wall paint sold out in the Große Straße.",
    "People queued at the ferry terminal beside the flood wall.",
    "A private note reveals the secret plan, and names the flood wall.",
    "Another private note denies any secret plan.",
]


def source(number, body):
    replies = [
        {"said": f"The harbour master is {mood}.", "by": "ann"} for mood in ("right", "late")
    ]
    return {
        "body": body,
        "headline": f"Story {number}",
        "desk": "City" if number % 2 else "Sport",
        "public": number < 4,
        "stars": number,
        "published": f"0{number + 1}/02/2020" if number else "2020-01-31T23:30:00Z",
        "thread": {"replies": replies if number < 3 else []},
    }


@pytest.fixture(scope="module")
def theirs(cluster):
    index = f"theirs-{uuid4().hex[:8]}"
    aliases = {f"{index}-public": {"filter": {"term": {"public": True}}}}
    settings = {"number_of_shards": 2, "number_of_replicas": 0}
    cluster.request(
        "PUT",
        f"/{index}",
        {"mappings": {"properties": MAPPING}, "aliases": aliases, "settings": settings},
    )
    for number, body in enumerate(BODIES):
        cluster.request("PUT", f"/{index}/_doc/{number}", source(number, body), refresh="true")
    yield index
    cluster.request("DELETE", f"/{index}")


def run(*arguments):
    return CliRunner().invoke(main, list(arguments))


@pytest.fixture
def attach(theirs, monkeypatch):
    """Attaches the index, and lets nothing but reads reach the cluster from then on."""
    send, name = Cluster.request, f"attached-{uuid4().hex[:8]}"

    def read_only(self, method, path, *arguments, **options):
        assert method == "GET" or "/_search" in path or path.endswith("/_msearch"), (method, path)
        return send(self, method, path, *arguments, **options)

    def make(field="body", suffix=""):
        monkeypatch.setattr(Cluster, "request", read_only)
        result = run("attach", name, "--index", theirs + suffix, "--text-field", field)
        assert result.exit_code == 0, result.output
        return f"/v1/collections/{name}"

    yield make
    assert run("collections", "delete", "-y", name).exit_code == 0


def phrases(client, base, query=""):
    return {g["ngram"]: g for g in client.get(f"{base}/summary?{query}").json["top_sumgrams"]}


@pytest.mark.parametrize("suffix", ["", "-public"])
def test_a_large_index_is_counted_by_searches_with_the_same_result(
    client, attach, monkeypatch, suffix
):
    base = attach(suffix=suffix)
    by_aggregation = phrases(client, base), phrases(client, base, "q=wall")
    monkeypatch.setattr("sumlens.store.subsets.searched._MANY_DOCUMENTS", 1)
    assert all(by_aggregation)
    assert (phrases(client, base), phrases(client, base, "q=wall")) == by_aggregation


@pytest.mark.parametrize("field", ["body", "body.english"])
def test_a_count_is_the_hits_of_the_query_that_it_carries(client, cluster, theirs, attach, field):
    base = attach(field)
    found = phrases(client, base)
    # Their analyzer ignores the comma in "flood, wall".
    counts = {
        "flood wall": 5,
        "ferry terminal": 2,
        "große straße": 2,
        "private note": 2,
        "secret plan": 2,
    }
    assert {ngram: gram["term_freq"] for ngram, gram in found.items()} == counts
    for ngram, gram in found.items():
        hits = cluster.search(theirs, {"query": gram["query"], "track_total_hits": True})["hits"]
        assert hits["total"]["value"] == gram["term_freq"]
        assert client.get(f"{base}/documents?phrase={ngram}").json["total"] == gram["term_freq"]


@pytest.mark.parametrize(
    ("q", "total"),
    [
        ("work on the wall", 1),
        ("the ferry", 2),
        ("the OR ferry", 2),
        ("wall -the", 5),
        ("wall -(the ferry)", 3),
        ("on the", 0),
    ],
)
def test_a_search_skips_the_stopwords_of_their_analyzer(client, attach, q, total):
    assert client.get(f"{attach('body.english')}/documents?q={q}").json["total"] == total


def test_contexts_show_what_their_analyzer_matches(client, attach):
    found = client.get(f"{attach('body.english')}/contexts?term=flooded walls").json
    marked = [each["sentence"][slice(*each["matches"][0])] for each in found["contexts"]]
    assert (found["total"], sorted(marked)) == (5, ["flood wall"] * 4 + ["flood, wall"])


def test_one_document_has_phrases(client, attach):
    assert {"flood wall", "ferry terminal"} <= phrases(client, attach(), "ids=3").keys()


def test_their_fields_are_the_facets_and_dates(client, attach):
    base = attach()
    assert client.get(base).json["fields"] == ["desk", "public", "thread.replies.by"]
    facets = client.get(f"{base}/facets?interval=month").json
    assert facets["facets"]["thread.replies.by"] == [{"value": "ann", "count": 3}]
    assert facets["facets"]["public"] == [
        {"value": "true", "count": 4},
        {"value": "false", "count": 2},
    ]
    assert [period["count"] for period in facets["histogram"]["periods"]] == [1, 5]
    (listed,) = client.get(f"{base}/documents?to=2020-01-31&filter=desk:Sport&q=ferry").json[
        "documents"
    ]
    assert listed["doc_details"]["title"] == "Story 0"
    assert listed["doc_details"]["date"] == "2020-01-31T23:30:00Z"
    assert listed["highlights"] == [
        {"text": "The ferry terminal is shut.", "matches": [[4, 9]], "cut_start": True}
    ]
    ranged = client.post(f"{base}/documents", json={"query": {"range": {"stars": {"gte": 4}}}})
    assert ranged.json["total"] == 2


def test_a_filtered_alias_hides_what_it_filters(client, attach):
    base = attach(suffix="-public")
    for query in (
        "",
        "exhaustive=true&sample_size=2",
        "rank=distinctive&filter=desk:Sport",
        "ids=4&ids=5",
    ):
        assert b"secret" not in client.get(f"{base}/summary?{query}").data
    assert phrases(client, base)["flood wall"]["term_freq"] == 4
    statuses = [client.get(f"{base}/documents/{n}").status_code for n in range(6)]
    assert statuses == [200] * 4 + [404] * 2


def test_nested_text(client, attach):
    base = attach("thread.replies.said")
    assert {ngram: g["term_freq"] for ngram, g in phrases(client, base).items()} == {
        "harbour master": 3
    }
    listed = client.get(f"{base}/documents?q=late&filter=thread.replies.by:ann").json
    assert listed["total"] == 3
    assert listed["documents"][0]["highlights"] == [
        {"text": "The harbour master is late.", "matches": [[22, 26]], "cut_start": True}
    ]


@pytest.mark.parametrize(
    "route",
    [
        "digest",
        "keyphrases",
        "collocations",
        "topics?count=2",
        "breakdown?by=desk&rank=distinctive",
        "compare?filter=desk:City",
        "trends?term=flood wall",
        "contexts?term=flood wall",
    ],
)
def test_every_view_works(client, attach, route):
    answer = client.get(f"{attach()}/{route}")
    assert answer.status_code == 200
    assert b"flood wall" in answer.data.lower()


def test_nothing_writes_to_it(attach, tmp_path):
    name = attach().rpartition("/")[2]
    (tmp_path / "a.txt").write_text("More.")
    for command in (["index", name, str(tmp_path)], ["collections", "merge", name]):
        assert "only reads" in run(*command).stderr


@pytest.mark.parametrize(
    ("index", "field", "message"),
    [
        ("no-such-index", "body", "There is no index"),
        ("_all", "body", "is not an index name"),
        ("a/_doc/1", "body", "is not an index name"),
        (None, "stars", "Choose from: body, body.english, desk, headline, thread.replies.said."),
    ],
)
def test_what_cannot_be_attached(theirs, index, field, message):
    assert message in run("attach", "x", "--index", index or theirs, "--text-field", field).stderr


def test_copying_an_index(theirs, name):
    assert (
        run("index", name, "--from-index", f"{theirs}-public", "--text-field", "body").exit_code
        == 0
    )
    rows = {
        row["id"]: row
        for row in map(json.loads, run("collections", "export", name).stdout.splitlines())
    }
    assert sorted(rows) == ["0", "1", "2", "3"]
    assert rows["3"] == {
        "id": "3",
        "text": BODIES[3],
        "title": "Story 3",
        "date": "2020-02-04",
        "language": "en",
        "desk": "City",
        "public": True,
        "stars": 3,
    }


@pytest.fixture
def odd(cluster):
    index = f"odd-{uuid4().hex}"
    properties = {
        "body": {"type": "text"},
        "title": {"type": "text", "index": False},
        "id": {"type": "long"},
        "shelf": {"type": "keyword", "doc_values": False},
        "labels": {"type": "flat_object"},
        "desk": {"properties": {"name": {"type": "keyword"}, "motto": {"type": "text"}}},
        "raw": {"type": "object", "enabled": False},
    }
    cluster.request("PUT", f"/{index}", {"mappings": {"properties": properties}})
    row = {"body": BODIES[3], "title": "Queues", "id": 7, "shelf": "B"}
    row |= {"labels": {"pier": "3"}, "desk": {"name": "City", "motto": "On"}, "raw": {"a": 1}}
    cluster.request("PUT", f"/{index}/_doc/a", row, refresh="true")
    yield index
    cluster.request("DELETE", f"/{index}")


def test_a_title_that_is_not_indexed_is_shown_but_not_searched(client, odd, name):
    run("attach", name, "--index", odd, "--text-field", "body")
    answer = client.get(f"/v1/collections/{name}/documents?q=ferry")
    run("collections", "delete", "--yes", name)
    assert answer.json["total"] == 1
    assert "Queues" in answer.text


def test_a_copy_keeps_their_id_field_and_keywords_without_doc_values(odd, name):
    run("index", name, "--from-index", odd, "--text-field", "body")
    row = json.loads(run("collections", "export", name).stdout)
    assert (row["id"], row["id_2"], row["shelf"], row["title"]) == ("a", 7, "B", "Queues")


def test_a_copy_keeps_flat_objects_and_names_what_it_leaves(odd, name):
    report = json.loads(
        run("index", name, "--from-index", odd, "--text-field", "body", "--json").stdout
    )
    row = json.loads(run("collections", "export", name).stdout)
    assert (row["labels"], row["desk.name"]) == ({"pier": "3"}, "City")
    assert [remark.split()[1] for remark in report["notes"]] == ["desk.motto", "raw"]
