import itertools
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from news import NEWS

import sumlens
from sumlens.cli import main
from sumlens.errors import Conflict
from sumlens.indexer.reindex import reindex
from sumlens.indexer.storage.analysing import write_documents
from sumlens.indexer.storage.removing import remove_document
from sumlens.mappings import FORMAT
from sumlens.model.document import Document
from sumlens.store.collections import writing
from sumlens.store.collections.collection import open_collection
from sumlens.store.collections.rebuilding import Rebuild


def run(*arguments):
    result = CliRunner().invoke(main, list(arguments))
    assert result.exit_code == 0, result.output
    return result.stdout


def verdict(name):
    checks = json.loads(CliRunner().invoke(main, ["doctor", "--json"]).stdout)["checks"]
    return next(each["verdict"] for each in checks if each["check"] == f"collection {name}")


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
    assert (list(collection.generations()), collection.replay) == (
        [f"sumlens-{name}.{FORMAT}.2"],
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
    killed = Rebuild(open_collection(cluster, name), None, None)
    assert verdict(name) == "warning"
    killed.hold_writes()
    assert verdict(name) == "failed"
    monkeypatch.setattr(writing, "RETRY_PAUSES", ())
    with pytest.raises(sumlens.SumlensError, match="if it was killed, repeat it"):
        sumlens.index(name, documents=["One more."])
    assert sumlens.summarize(collection=name).subset.documents == len(NEWS)
    run("reindex", name)
    assert sumlens.index(name, documents=["One more."]).indexed == 1
    assert verdict(name) == "ok"


def test_a_terminated_rebuild_leaves_nothing_behind(name, monkeypatch):
    sumlens.index(name, documents=NEWS)
    monkeypatch.setattr(Rebuild, "swap", lambda self: signal.raise_signal(signal.SIGTERM))
    assert CliRunner().invoke(main, ["reindex", name]).exit_code == 1
    assert verdict(name) == "ok"


def after_the_swap(monkeypatch, cluster, name, meanwhile):
    delete_old = Rebuild.delete_old
    monkeypatch.setattr(Rebuild, "delete_old", lambda self: (meanwhile(), delete_old(self)))
    reindex(open_collection(cluster, name))


def test_a_rebuild_keeps_its_lock_past_the_swap(cluster, name, monkeypatch):
    def again():
        with pytest.raises(Conflict, match="being rebuilt already"):
            reindex(open_collection(cluster, name))

    sumlens.index(name, documents=NEWS)
    after_the_swap(monkeypatch, cluster, name, again)


def test_a_rebuild_never_deletes_the_index_of_a_later_one(cluster, name, monkeypatch):
    def on_another_machine():
        later = Rebuild(open_collection(cluster, name), None, None)
        later.hold_writes()
        write_documents(later.draft, list(later.changes()))
        later.drop_deleted()
        later.swap()

    sumlens.index(name, documents=NEWS)
    after_the_swap(monkeypatch, cluster, name, on_another_machine)
    assert sumlens.summarize(collection=name).subset.documents == len(NEWS)


def test_a_rebuild_never_deletes_a_new_collection_of_its_name(cluster, name, monkeypatch):
    def begin_anew():
        open_collection(cluster, name).delete()
        sumlens.index(name, documents=["The first of many."])

    sumlens.index(name, documents=NEWS)
    after_the_swap(monkeypatch, cluster, name, begin_anew)
    assert sumlens.summarize(collection=name).subset.documents == 1


def test_a_replay_address_set_during_a_rebuild_stays(cluster, name):
    sumlens.index(name, documents=[])
    rebuild = Rebuild(open_collection(cluster, name), None, None)
    run("collections", "replay", name, "https://replay.example/x")
    rebuild.hold_writes()
    rebuild.swap()
    assert open_collection(cluster, name).replay == "https://replay.example/x"


def test_no_swap_once_writes_have_been_let_go(cluster, name):
    sumlens.index(name, documents=NEWS)
    rebuild = Rebuild(open_collection(cluster, name), None, None)
    rebuild.hold_writes()
    cluster.request("PUT", f"/sumlens-{name}/_settings", {"index.blocks.write": None})
    with pytest.raises(Conflict, match="taken over"):
        rebuild.swap()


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
    cluster.request("PUT", mapping, {"_meta": {"product": "sumlens", "format": FORMAT}})
    assert sumlens.summarize(collection=name).subset.documents == len(NEWS)


def test_a_rebuild_never_swaps_in_the_draft_of_another(cluster, name):
    sumlens.index(name, documents=NEWS)
    first = Rebuild(open_collection(cluster, name), None, None)
    Rebuild(open_collection(cluster, name), None, None)  # as if on another machine
    first.hold_writes()
    with pytest.raises(Conflict, match="taken over"), first.undone_on_failure():
        first.swap()
    assert verdict(name) == "warning"  # writes go on, and the other's draft is still there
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


@pytest.mark.parametrize("stray", [[], [Document("stray", "In place of the lost one.")]])
def test_a_copy_that_lacks_a_document_is_never_swapped_in(cluster, name, stray):
    sumlens.index(name, documents=NEWS)
    rebuild = Rebuild(open_collection(cluster, name), None, None)
    rebuild.hold_writes()
    write_documents(rebuild.draft, [*list(rebuild.changes())[1:], *stray])
    with pytest.raises(sumlens.SumlensError, match="same documents"), rebuild.undone_on_failure():
        rebuild.swap()
    assert sumlens.index(name, documents=NEWS).unchanged == len(NEWS)


def test_all_are_rebuilt_though_one_cannot_be(cluster, new_name, monkeypatch):
    first, busy, last = names = [new_name() for _ in range(3)]
    for name in names:
        sumlens.index(name, documents=NEWS)
    # The cluster may hold collections that are not this test's.
    monkeypatch.setattr("sumlens.cli.reindex.collection_names", lambda cluster: names)
    with open_collection(cluster, busy).lock("rebuild"):
        result = CliRunner().invoke(main, ["reindex", "--all"])
    assert result.exit_code == 1
    assert f"Rebuilt {first}.\nCould not rebuild {busy}." in result.stderr
    assert f"Rebuilt {last}.\nError: Not rebuilt: {busy}." in result.stderr
    assert [open_collection(cluster, name).index[-2:] for name in names] == [".2", ".1", ".2"]


@pytest.mark.parametrize("arguments", [[], ["no-such-collection", "--all"]])
def test_it_takes_either_one_collection_or_all(arguments):
    result = CliRunner().invoke(main, ["reindex", *arguments])
    assert (result.exit_code, "either COLLECTION or --all" in result.stderr) == (2, True)
