import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from news import NEWS

import sumlens
from sumlens.cli import main
from sumlens.errors import Conflict
from sumlens.indexer.reindexing import reindex
from sumlens.store.collection import open_collection
from sumlens.store.rebuilding import Rebuild
from sumlens.store.removing import remove_document


def run(*arguments):
    result = CliRunner().invoke(main, list(arguments))
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_rebuilt_collection_is_equal(cluster, name):
    sumlens.index(name, documents=NEWS)
    run("collections", "replay", name, "https://replay.example/x")
    before = run("collections", "export", name), sumlens.summarize(collection=name).top_sumgrams
    run("reindex", name, "--shards", "2")
    assert (
        run("collections", "export", name),
        sumlens.summarize(collection=name).top_sumgrams,
    ) == before
    collection = open_collection(cluster, name)
    assert (collection.generations(), collection.replay) == (
        [f"sumlens-{name}.1.2"],
        "https://replay.example/x",
    )
    assert sumlens.index(name, documents=NEWS).unchanged == len(NEWS)


def test_no_write_is_lost_and_every_read_is_answered(cluster, client, name):
    expected = {str(n): f"Old text {n}." for n in range(300)}
    sumlens.index(
        name, documents=[{"id": i, "text": text} for i, text in expected.items()], shards=3
    )
    with ThreadPoolExecutor(1) as pool:
        rebuilding = pool.submit(reindex, open_collection(cluster, name))
        for n in itertools.takewhile(lambda _: not rebuilding.done(), range(100)):
            changes = {str(n): f"New text {n}.", f"added-{n}": "Added."}
            assert (
                sumlens.index(
                    name, documents=[{"id": i, "text": t} for i, t in changes.items()]
                ).failed
                == []
            )
            remove_document(open_collection(cluster, name), str(299 - n))
            expected |= changes
            del expected[str(299 - n)]
            assert client.get(f"/v1/collections/{name}/documents").json["total"] == len(expected)
        rebuilding.result()
    rows = map(json.loads, run("collections", "export", name).splitlines())
    assert {row["id"]: row["text"] for row in rows} == expected


def test_a_second_run_undoes_an_interrupted_one(cluster, name, monkeypatch):
    sumlens.index(name, documents=NEWS)
    with monkeypatch.context() as patch:  # as if killed while writes were held
        patch.setattr(Rebuild, "swap", lambda self: 1 / 0)
        patch.setattr(Rebuild, "_allow_writes", lambda self: None)
        with pytest.raises(ZeroDivisionError):
            reindex(open_collection(cluster, name))
    assert sumlens.summarize(collection=name).subset.documents == len(NEWS)
    run("reindex", name)
    assert sumlens.index(name, documents=["One more."]).indexed == 1
    assert len(open_collection(cluster, name).generations()) == 1


def test_a_newer_format_is_refused_untouched(cluster, name):
    sumlens.index(name, documents=NEWS)
    mapping = f"/sumlens-{name}/_mapping"
    cluster.request("PUT", mapping, {"_meta": {"product": "sumlens", "format": 99}})
    for command in (
        ["reindex", name],
        ["collections", "delete", "-y", name],
        ["summarize", "-c", name],
    ):
        assert "has format 99" in CliRunner().invoke(main, command).stderr
    assert "failed" in CliRunner().invoke(main, ["doctor"]).stdout
    cluster.request("PUT", mapping, {"_meta": {"product": "sumlens", "format": 1}})
    assert sumlens.summarize(collection=name).subset.documents == len(NEWS)


def test_a_rebuild_never_swaps_in_the_draft_of_another(cluster, name):
    sumlens.index(name, documents=NEWS)
    first = Rebuild(open_collection(cluster, name), None, None)
    Rebuild(open_collection(cluster, name), None, None)  # as if on another machine
    with pytest.raises(Conflict, match="taken over"):
        first.swap()
    assert sumlens.summarize(collection=name).subset.documents == len(NEWS)


def test_a_collection_opened_before_a_swap_keeps_its_later_writes(cluster, name, monkeypatch):
    sumlens.index(name, documents=NEWS)
    stale = open_collection(cluster, name)
    with monkeypatch.context() as patch:  # as if killed just after the swap
        patch.setattr(Rebuild, "delete_old", lambda self: None)
        reindex(open_collection(cluster, name))
    sumlens.index(name, documents=["One more."])
    reindex(stale)
    assert sumlens.summarize(collection=name).subset.documents == len(NEWS) + 1
