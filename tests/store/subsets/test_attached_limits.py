"""Other people's indexes as they come: with equal ids, low limits, long texts and vectors."""

import json
from uuid import uuid4

import pytest
from click.testing import CliRunner

from sumlens.cli import main
from sumlens.store.client.cluster import encode_lines

SUBJECTS = {"a": "ferry terminal", "b": "flood wall"}


def run(*arguments):
    result = CliRunner().invoke(main, list(arguments))
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def theirs(cluster):
    """Makes an index, and gives the pattern of all that it made."""
    prefix = f"theirs-{uuid4().hex[:8]}"

    def make(suffix, rows, properties=(), **settings):
        mappings = {"properties": {"body": {"type": "text"}, **dict(properties)}}
        cluster.request("PUT", f"/{prefix}-{suffix}", {"mappings": mappings, "settings": settings})
        lines = [line for key, row in rows.items() for line in ({"index": {"_id": key}}, row)]
        path = f"/{prefix}-{suffix}/_bulk"
        assert not cluster.request("POST", path, encode_lines(lines), refresh="true")["errors"]
        return f"{prefix}-*"

    yield make
    cluster.request("DELETE", "/" + ",".join(cluster.request("GET", f"/{prefix}-*/_alias")))


@pytest.fixture
def attach(client):
    name = f"attached-{uuid4().hex[:8]}"

    def ask(route):
        answer = client.get(f"/v1/collections/{name}/{route}")
        assert answer.status_code == 200, answer.text
        return answer.json

    def make(index):
        run("attach", name, "--index", index, "--text-field", "body")
        return ask

    yield make
    run("collections", "delete", "--yes", name)


def copy(name, index):
    report = json.loads(run("index", name, "--from-index", index, "--text-field", "body", "--json"))
    rows = map(json.loads, run("collections", "export", name).splitlines())
    return report, {row["id"]: row for row in rows}


def stories(suffix, ids=range(5)):
    body = f"People met at the {SUBJECTS[suffix]} on day {{}}."
    return {str(n): {"body": body.format(n), "title": f"{suffix}{n}"} for n in ids}


def test_equal_ids_in_two_indexes_stay_apart(theirs, attach):
    theirs("a", stories("a"))
    pattern = theirs("b", stories("b", range(6)))
    ask, second = attach(pattern), pattern.replace("*", "b")
    ids = {d["doc_details"]["title"]: d["doc_id"] for d in ask("documents?size=20")["documents"]}
    assert (len(set(ids.values())), ids["b0"], ids["b5"]) == (11, f"{second}/0", "5")
    assert (ask("documents?ids=0")["total"], ask(f"documents?ids={second}/0")["total"]) == (2, 1)
    contexts = ask("contexts?term=people met&size=20")["contexts"]
    assert len(contexts) == 11
    for context in contexts:
        suffix, n = title = context["doc_details"]["title"]
        assert context["sentence"] == stories(suffix, [n])[n]["body"]
        assert context["doc_id"] == ids[title]
    titles = {doc_id: title for title, doc_id in ids.items()}
    sentences = ask("summary")["ranked_sentences"]
    assert sentences
    assert all(SUBJECTS[titles[each["doc_id"]][0]] in each["sentence"] for each in sentences)
    streamed = ask("summary?exhaustive=true&sample_size=3&raw=true")["top_sumgrams"]
    assert {gram["term_freq"] for gram in streamed if "flood wall" in gram["ngram"]} == {6}


def test_a_copy_keeps_all_with_equal_ids_and_is_repeatable(theirs, name):
    copy(name, theirs("a", stories("a")))
    pattern = theirs("b", stories("b"))
    report, rows = copy(name, pattern)
    assert (report["indexed"], report["unchanged"], len(rows)) == (5, 5, 10)
    assert (rows["0"]["title"], rows[pattern.replace("*", "b/0")]["title"]) == ("a0", "b0")
    assert copy(name, pattern)[0]["unchanged"] == 10


def test_equal_ids_routed_to_two_shards_stay_apart(theirs, attach, cluster, name):
    index = theirs("a", stories("a", [9]), number_of_shards=4).replace("*", "a")
    for n in range(8):
        row = {"body": f"People met {n} times.", "title": str(n)}
        cluster.request("PUT", f"/{index}/_doc/1", row, routing=f"r/{n}", refresh="true")
    held = cluster.request("GET", f"/{index}/_count")["count"]
    contexts = attach(index)("contexts?term=people met")["contexts"]
    assert len({each["sentence"] for each in contexts}) == len(copy(name, index)[1]) == held > 2


def test_a_low_result_window_changes_no_answer(theirs, attach, cluster, name):
    theirs("a", stories("a", range(60)), number_of_shards=2)
    pattern = theirs("b", stories("b", range(60, 120)))
    routes = [
        "summary",
        "summary?exhaustive=true&sample_size=50",
        "documents?q=people&size=25&page=3",
        "contexts?term=people met&size=50",
    ]

    def answers():
        ask = attach(pattern)
        parts = "top_sumgrams", "ranked_sentences", "documents", "contexts"
        return [list(map(ask(route).get, parts)) for route in routes]

    before = answers()
    for suffix, window in (("a", 20), ("b", 7)):
        index = pattern.replace("*", suffix)
        cluster.request("PUT", f"/{index}/_settings", {"max_result_window": window})
    assert answers() == before
    assert len(copy(name, pattern)[1]) == 120


@pytest.mark.parametrize("settings", [{}, {"highlight.max_analyzed_offset": 1000}])
def test_a_text_too_long_to_highlight_whole(theirs, attach, settings):
    filler = "Nothing happened on that day. " * 20_000
    rows = {"long": {"body": f"{filler}The flood wall broke. {filler}"}} | stories("b", [1])
    ask = attach(theirs("a", rows, **settings))
    listed = ask("documents?q=flood")["documents"]
    marks = [h["text"][slice(*m)] for d in listed for h in d["highlights"] for m in h["matches"]]
    assert (len(listed), marks) == (2, [] if settings else ["flood", "flood"])
    assert len(ask("documents")["documents"]) == 2
    assert len(ask("contexts?term=flood wall")["contexts"]) == 2


def test_a_copy_makes_no_facet_of_a_vector_or_a_blob(theirs, name, client):
    row = {"body": "A pier.", "scan": "AAEC", "spot": "54.3,10.1", "desk": "City", "price": 2.5}
    row |= {"embedding": [n / 7 for n in range(1, 33)], "upload": "QUJD" * 100, "years": [1, 2]}
    properties = {"scan": {"type": "binary"}, "spot": {"type": "geo_point"}}
    report, _ = copy(name, theirs("a", {"1": row}, properties))
    fields = client.get(f"/v1/collections/{name}").json["fields"]
    assert fields == ["desk", "language", "price", "years"]
    assert sorted(n.split()[1] for n in report["notes"]) == ["embedding", "scan", "spot", "upload"]
