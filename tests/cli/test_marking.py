import pytest
from click.testing import CliRunner
from crawls import crawl

import sumlens
from sumlens.cli import main
from sumlens.indexer.storage import marking
from sumlens.store.collections.collection import open_collection

MARKS = {"copy": 5, "junk": 4, "off_topic": 2, "drifted": 1}


def run(*arguments, code=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


@pytest.fixture
def crawled(name):
    sumlens.index(name, documents=crawl())
    return name


@pytest.fixture
def ask(client, crawled):
    def ask(route, **query):
        path = f"/v1/collections/{crawled}/{route}"
        return client.get(path, query_string={"captures": "all"} | query).json

    return ask


@pytest.fixture
def marks(ask):
    counts = lambda: {m: ask("documents", filter=f"audit:{m}")["total"] for m in MARKS}  # noqa: E731
    return lambda: {mark: count for mark, count in counts().items() if count}


def stored(cluster, name):
    """With what `_source` leaves out."""
    fields = ["token_count", "days", "page", "facets.site"]
    body = {"size": 100, "sort": ["id"], "docvalue_fields": fields, "_source": True}
    hits = open_collection(cluster, name).search(body | {"stored_fields": ["fingerprint"]})
    return [(hit["_source"], hit["fields"]) for hit in hits["hits"]["hits"]]


def test_marks_are_a_facet_and_undoing_them_restores_everything(cluster, crawled, ask, marks):
    before, phrases = stored(cluster, crawled), ask("summary", keep_junk="true")["top_sumgrams"]
    assert "marked: 8; changed: 8" in run("audit", "-c", crawled, "--mark", "--top", "1")
    assert marks() == MARKS
    assert [fields for _, fields in stored(cluster, crawled)] == [fields for _, fields in before]
    assert ask("documents", phrase="acme portal", filter="audit:junk")["total"] == 4
    assert ask("summary", keep_junk="true")["top_sumgrams"] == phrases
    assert "changed: 0" in run("audit", "-c", crawled, "--mark")
    assert "unmarked: 8" in run("audit", "-c", crawled, "--unmark")
    assert (marks(), stored(cluster, crawled)) == ({}, before)


def test_marked_documents_can_be_left_out_of_any_view(crawled, ask):
    run("audit", "-c", crawled, "--mark")
    assert ask("documents", exclude="audit:junk")["total"] == 25
    assert ask("summary", exclude=["audit:junk", "audit:copy"])["subset"]["documents"] == 23
    assert ask("audit", exclude="audit:junk")["totals"]["junk"] == 0


def test_the_facet_exists_even_if_nothing_was_found(name, client):
    sumlens.index(name, documents=["Rain fell."])
    run("audit", "-c", name, "--mark")
    assert client.get(f"/v1/collections/{name}/documents?exclude=audit:junk").json["total"] == 1


def test_marks_outlast_a_rebuild_and_indexing_again(crawled, marks):
    run("audit", "-c", crawled, "--mark")
    run("reindex", crawled)
    assert sumlens.index(crawled, documents=crawl()).unchanged == 29
    assert marks() == MARKS


def test_a_subset_changes_only_its_own_marks(crawled, marks):
    run("audit", "-c", crawled, "--mark")
    run("audit", "-c", crawled, "--unmark", "--filter", "site:dead.example")
    assert marks() == {"copy": 2, "off_topic": 2, "drifted": 1}
    run("audit", "-c", crawled, "--mark", "--filter", "site:mirror.example")
    assert marks() == {"off_topic": 2, "drifted": 1}


def test_a_write_or_a_removal_during_marking_is_not_undone(crawled, ask, monkeypatch):
    write_back, pending = marking.write_back, [True]

    def overtaken(*arguments):
        if pending and pending.pop():
            sumlens.index(crawled, documents=[{"id": "stray", "text": "A zeppelin landed."}])
            run("collections", "remove", crawled, "gone-0")
        return write_back(*arguments)

    monkeypatch.setattr(marking, "write_back", overtaken)
    run("audit", "-c", crawled, "--mark")
    assert (ask("documents")["total"], ask("documents", q="zeppelin")["total"]) == (28, 1)


def test_a_field_of_that_name_is_left_alone(name, client):
    sumlens.index(name, documents=[{"id": n, "text": "Fine.", "audit": "passed"} for n in "ab"])
    assert "field of their own" in run("audit", "-c", name, "--mark", code=1)
    run("audit", "-c", name, "--unmark")
    assert client.get(f"/v1/collections/{name}/documents?filter=audit:passed").json["total"] == 2


def test_marking_waits_for_no_rebuild(cluster, crawled):
    with open_collection(cluster, crawled).lock("rebuild"):
        assert "being rebuilt" in run("audit", "-c", crawled, "--mark", code=1)


def test_only_a_collection_can_be_marked():
    assert "-c COLLECTION" in run("audit", __file__, "--mark", code=2)
    assert "either --mark or --unmark" in run("audit", "-c", "a", "--mark", "--unmark", code=2)


def test_a_csv_export_leaves_out_marks_but_not_a_field_of_that_name(crawled, new_name, tmp_path):
    def columns(name):
        run("collections", "export", name, "-o", str(path := tmp_path / f"{name}.csv"))
        return path.read_text("utf-8").splitlines()[0].split(",")

    run("audit", "-c", crawled, "--mark")
    sumlens.index(own := new_name(), documents=[{"text": "The books balance.", "audit": "passed"}])
    assert "audit" not in columns(crawled)
    assert "audit" in columns(own)
