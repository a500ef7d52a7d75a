"""Which document a row or a file is, from one run to the next."""

import gzip
import io
import json
import shutil
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import sumlens
from sumlens.cli import main
from sumlens.connection import connect
from sumlens.indexer import pipeline as indexing
from sumlens.indexer.identity import inputs, naming, registry
from sumlens.indexer.loading import load_sides
from sumlens.indexer.options import DEFAULTS
from sumlens.indexer.readers.formats import read_source
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources
from sumlens.indexer.streams.origin import Origin, SourceName
from sumlens.indexer.streams.source import Expansion, Source
from sumlens.indexer.support import seen
from sumlens.store.collections.collection import ensure_collection

MAY = ["Kind staff", "Kind staff", "Cold soup"]
JUNE = ["Kind staff", "Kind staff", "Kind staff", "Loud music"]


@pytest.fixture
def small_limits(monkeypatch):
    """A few rows go past every limit: the head, a page of the registry, and memory."""
    for module in (inputs, naming):
        monkeypatch.setattr(module, "HEAD_ROWS", 3)
    monkeypatch.setattr(registry, "_PAGE_ENTRIES", 2)
    monkeypatch.setattr(seen, "_IN_MEMORY", 3)


@pytest.fixture(params=["under the limits", "over the limits"])
def any_size(request):
    if request.param.startswith("over"):
        request.getfixturevalue("small_limits")


def table(path, rows, header="text"):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([header, *rows]) + "\n")
    return path


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def index(name, *arguments, **options):
    return json.loads(run("index", name, *arguments, "--json", **options).stdout)


def stored(name):
    records = map(json.loads, run("collections", "export", name).stdout.splitlines())
    return {record["id"]: record["text"] for record in records}


def texts(name):
    return sorted(stored(name).values())


def loaded(*paths):
    (side,) = load_sides([read_sources(list(map(str, paths)))], {}, Report())
    return {document.id: document.text for document in side.documents}


def test_files_that_share_rows_each_count_as_they_do_without_an_index(name, tmp_path, any_size):
    may, june = table(tmp_path / "a" / "x.csv", MAY), table(tmp_path / "b" / "x.csv", JUNE)
    assert [index(name, path)["indexed"] for path in (june, may)] == [4, 3]
    assert texts(name) == sorted(MAY + JUNE)
    assert stored(name) == loaded(may, june)
    assert index(name, tmp_path)["unchanged"] == 7


def test_files_that_differ_only_after_their_first_rows_each_count(name, tmp_path, small_limits):
    one, two = (table(tmp_path / f"{end}.csv", [*JUNE, end]) for end in ("One", "Two"))
    assert [index(name, path)["indexed"] for path in (one, two)] == [5, 5]
    assert [index(name, p.rename(p.with_suffix(".tsv")))["indexed"] for p in (one, two)] == [0, 0]


def test_an_edited_file_is_known_when_moved_packed_or_piped(name, tmp_path, any_size):
    index(name, table(tmp_path / "a.csv", MAY))
    assert index(name, table(tmp_path / "a.csv", ["Late bus", *MAY]))["indexed"] == 1
    moved = (tmp_path / "a.csv").rename(tmp_path / "b.csv")
    (packed := tmp_path / "c.csv.gz").write_bytes(gzip.compress(moved.read_bytes()))
    assert [index(name, path)["unchanged"] for path in (moved, packed)] == [4, 4]
    piped = index(name, "-", "--text-field", "text", input=moved.read_bytes())
    assert (piped["unchanged"], len(stored(name))) == (4, 4)


def test_sync_removes_what_a_file_no_longer_has_and_nothing_else(name, tmp_path, any_size):
    may, june = table(tmp_path / "may.csv", MAY), table(tmp_path / "june.csv", JUNE)
    index(name, may, june)
    june = june.rename(tmp_path / "summer.csv")
    index(name, june)
    table(june, ["Kind staff", "Soft music"])
    told = run("index", name, june).stderr
    assert f"{june} no longer has 3 of its earlier documents. To remove them" in told
    assert index(name, june)["missing"] == 3
    assert index(name, june, "--sync")["removed"] == 3
    assert texts(name) == sorted([*MAY, "Kind staff", "Soft music"])
    assert index(name, june)["missing"] == 0
    assert run("index", name, table(june, []), "--sync").exit_code == 0
    assert texts(name) == sorted(MAY)


def test_sync_keeps_what_a_copy_still_holds(name, tmp_path):
    copy = shutil.copy(may := table(tmp_path / "may.csv", MAY), tmp_path / "copy.csv")
    assert index(name, may, copy)["indexed"] == 3
    assert index(name, table(may, MAY[:2]), "--sync")["removed"] == 0
    assert index(name, table(copy, MAY[:2]), "--sync")["removed"] == 1


def test_sync_keeps_a_document_that_was_posted_since(name, tmp_path):
    index(name, path := table(tmp_path / "a.csv", ["1,One", "2,Two", "3,Three"], "id,text"))
    sumlens.index(name, documents=[{"id": 2, "text": "Posted"}])
    index(name, table(path, ["1,One"], "id,text"), "--sync")
    assert texts(name) == ["One", "Posted"]


@pytest.mark.parametrize("fault", ["cut", "broken line", "not text"])
def test_sync_removes_nothing_after_a_failed_read(name, tmp_path, fault):
    lines = "".join(json.dumps({"text": f"Row {n}"}) + "\n" for n in range(50)).encode()
    (path := tmp_path / "rows").write_bytes(gzip.compress(lines))
    index(name, path)
    damaged = {
        "cut": gzip.compress(lines)[:-40],
        "broken line": lines.replace(b'7"}', b"7"),
        "not text": b"\x89PNG\r\n\x1a\n" + bytes(200),
    }
    path.write_bytes(damaged[fault])
    assert run("index", name, path, "--sync").exit_code == 1
    assert len(stored(name)) == 50


def test_another_column_or_label_is_not_a_change_of_the_file(name, tmp_path):
    path = table(tmp_path / "a.csv", ["Good,Bad"], "likes,dislikes")
    for flags in (["likes"], ["dislikes"], ["likes", "--set", "wave=2"]):
        index(name, path, "--sync", "--text-field", *flags)
    assert texts(name) == ["Bad", "Good", "Good"]


def test_clashing_ids_lose_nothing_in_any_order(name, tmp_path, any_size):
    east = table(tmp_path / "east.csv", ["1,East one", "2,East two", "3,Shared"], "id,text")
    west = table(tmp_path / "west.csv", ["1,West one", "2,West two", "3,Shared"], "id,text")
    assert index(name, west, east)["indexed"] == 5
    assert (first := stored(name)) == loaded(east, west)
    for paths in ([east, west], [west], [east]):
        assert index(name, *paths)["unchanged"] == 3 * len(paths)
    west = west.rename(tmp_path / "a.csv")
    assert index(name, west, east)["unchanged"] == 6
    assert stored(name) == first
    index(name, table(west, ["1,Edited"], "id,text"), "--sync")
    assert texts(name) == ["East one", "East two", "Edited", "Shared"]


@pytest.mark.parametrize("suffix", ["txt", "md"])
def test_a_moved_document_adds_nothing_and_leaves_its_place_free(name, tmp_path, suffix):
    (inbox := tmp_path / "inbox").mkdir()
    for stem in "ab":
        (inbox / f"{stem}.{suffix}").write_text("Equal notes.")
    assert index(name, inbox)["indexed"] == 2
    assert index(name, shutil.copytree(inbox, tmp_path / "copy"))["unchanged"] == 2
    done = inbox.rename(tmp_path / "done")
    assert index(name, done)["unchanged"] == 2
    (done / f"b.{suffix}").write_text("Edited.")
    inbox.mkdir()
    (inbox / f"a.{suffix}").write_text("New.")
    for _ in range(2):
        index(name, inbox, done, "--sync")
        assert texts(name) == ["Edited.", "Equal notes.", "New."]


def test_equal_pages_at_two_addresses_each_count(name):
    collection = ensure_collection(connect(), name)
    for url in ("https://one.example/a.txt", "https://two.example/a.txt"):
        named = SourceName(url).at(Origin(url, url, ""))
        source = Source(io.BytesIO(b"Equal."), b"Equal.", named, url, ".txt", Expansion(), DEFAULTS)
        assert indexing.index_items(collection, read_source(source)).indexed == 1


def test_requests_each_count_unless_repeated_or_grown(name):
    sent = [MAY, JUNE, MAY, ["A", "B", "C"], ["A", "B", "C", "D"]]
    assert [sumlens.index(name, documents=each).indexed for each in sent] == [3, 4, 0, 3, 1]


def test_an_interrupted_run_is_finished_by_the_next(name, tmp_path, small_limits, monkeypatch):
    rows = [f"Row {n % 7}" for n in range(20)]
    path = table(tmp_path / "a.csv", rows)

    collection = ensure_collection(connect(), name)

    def interrupted(reads, report):
        yield [next(reads) for _ in range(8)]
        yield [next(reads)]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(indexing, "_distinct_batches", interrupted)
        patch.setattr("sumlens.indexer.extraction.batches._BATCH_ITEMS", 2)
        with pytest.raises(KeyboardInterrupt):
            indexing.index_items(collection, read_sources([str(path)]), in_workers=False)
    report = index(name, table(path, rows[1:]), "--sync")
    assert report["unchanged"] > 0
    assert texts(name) == sorted(rows[1:])


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(["Yes", "No"]), max_size=6), max_size=4))
def test_each_distinct_file_counts_once(tmp_path_factory, small_limits, files):
    folder = tmp_path_factory.mktemp("files")
    paths = [table(folder / f"{n}.csv", rows) for n, rows in enumerate(files)]
    tables = {tuple(rows) for rows in files if len(rows) > 1}
    singles = [rows for rows in files if len(rows) == 1]  # each is a document, as a text file is
    expected = Counter(row for rows in [*tables, *singles] for row in rows)
    assert Counter(loaded(*paths).values()) == expected
    assert loaded(*paths) == loaded(*reversed(paths))


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n" + bytes(200)])
def test_a_run_that_reads_nothing_fails_and_says_why(name, tmp_path, content):
    if content is not None:
        (tmp_path / "a.txt").write_bytes(content)
    cause = "there is no file or record" if content is None else "not text" if content else "empty"
    for command in (["index", name], ["summarize"], ["keyphrases", "--json"]):
        result = run(*command, tmp_path)
        assert result.exit_code == 1
        assert f"No document could be read ({cause})." in result.stderr
