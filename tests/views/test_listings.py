"""Documents, contexts, facets and trends on every interface, and lists exported whole."""

import csv
import io
import json

import msgspec
import pytest
from click.testing import CliRunner

import sumlens
from sumlens.cli import main
from sumlens.runner import list_by_name
from sumlens.service.middleware import admission
from sumlens.store import catalog
from sumlens.store.collections.attached_index import Roles
from sumlens.store.collections.collection import MAX_HITS
from sumlens.store.subsets import browsing
from sumlens.views import LISTINGS

RECORDS = [
    {
        "id": f"{n:02}",
        "text": f"The flood wall held {n} times. "
        + "=A flood wall is due. " * (n % 3)
        + "See the rowing club." * (n % 3 == 1 or n == 0),
        "date": str(2000 + n % 5) if n % 2 else None,
        "desk": ["north", "south"][: 1 + n % 2],
        "by": {"age": n},
    }
    for n in range(25)
]
ASKED = {
    "documents": {"q": "due"},
    "contexts": {"term": "flood wall"},
    "facets": {},
    "fields": {},
    "trends": {"term": ["flood wall"]},
}


@pytest.fixture(scope="module")
def notes(new_name):
    sumlens.index(name := new_name(), documents=RECORDS, shards=2)
    return name


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(browsing, "_EXPORT_SIZE", 4)


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def get(client, collection, route, **query):
    return client.get(f"/v1/collections/{collection}/{route}", query_string=query)


@pytest.mark.parametrize("listing", LISTINGS)
def test_every_interface_gives_one_answer(client, notes, listing, small_pages):
    asked = ASKED[listing]
    flags = [f"--term={'flood wall'}"] * ("term" in asked) + ["-q", "due"] * ("q" in asked)
    answer = get(client, notes, listing, **asked).json
    assert json.loads(run(listing, "-c", notes, *flags, "--json").stdout) == answer
    paged = {"page": 1} if "page" in answer else {}
    function = getattr(sumlens, listing)
    assert json.loads(msgspec.json.encode(function(notes, **asked, **paged))) == answer
    assert f"{answer['total']} documents." in run(listing, "-c", notes, *flags).stdout

    export = get(client, notes, listing, **asked, format="csv")
    assert export.headers["Content-Disposition"].endswith(f'"sumlens-{notes}-{listing}.csv"')
    assert run(listing, "-c", notes, *flags, "--csv").stdout_bytes == export.data
    frame, exported = function(notes, **asked).to_pandas(), rows(export.data)
    assert (len(frame), list(frame)) == (len(exported), list(exported[0]))


@pytest.mark.parametrize("asked", [{}, {"q": "due"}, {"q": "due", "best": 9}, {"from": "2002"}])
def test_a_whole_list_is_its_pages_in_order(client, notes, asked, small_pages):
    whole = get(client, notes, "documents", **asked, format="csv").data
    assert whole == get(client, notes, "documents", **asked, format="csv", size=100).data
    assert len(rows(whole)) == get(client, notes, "documents", **asked).json["total"] > 4
    assert (
        rows(get(client, notes, "documents", format="csv", size=3, **asked).data) == rows(whole)[:3]
    )


def test_a_row_has_the_fields(client, notes):
    assert rows(get(client, notes, "contexts", term="is due", ids="01", format="csv").data) == [
        {
            "Document": "01",
            "Sentence": "'=A flood wall is due.",
            "Title": "",
            "Date": "2001",
            "URL": "",
            "by.age": "1",
            "desk": "north; south",
            "language": "en",
        }
    ]


def test_all_sentences_are_listed_unless_fewer_are_asked_for(notes, small_pages):
    assert len(sumlens.contexts(notes, term="flood wall").contexts) == 49
    assert len(sumlens.contexts(notes, term="flood wall", per_document=1).contexts) == 25


@pytest.mark.parametrize("route", ["documents", "contexts"])
def test_an_empty_list_has_its_header(client, notes, route):
    answer = get(client, notes, route, **ASKED[route] | {"q": "zebra"}, format="csv")
    assert (answer.data.count(b"\n"), rows(answer.data)) == (1, [])


def test_a_list_is_saved_whole_and_another_table_can_be_chosen(notes, tmp_path):
    run("documents", "-c", notes, "-o", file := tmp_path / "all.csv")
    assert len(rows(file.read_bytes())) == 25
    dates = rows(run("facets", "-c", notes, "--csv", "--table=2", "--interval=year").stdout_bytes)
    assert dates[0] == {"Period": "2000", "Documents": "2"}


def test_a_failed_export_is_an_error_and_not_a_short_file(client, notes, monkeypatch):
    assert get(client, notes, "contexts", format="csv").json["parameter"] == "term"
    monkeypatch.setattr(admission, "REQUEST_SECONDS", 0)
    assert "run it as a command" in get(client, notes, "documents", format="csv").json["fix"]


def test_a_write_during_an_export_does_not_change_it(name, small_pages):
    sumlens.index(name, documents=RECORDS)
    parts = list_by_name(LISTINGS["documents"].load(), name, {})
    first = next(parts)
    sumlens.index(name, documents=[{"id": "99", "text": "A late note."}])
    ids = [each.doc_id for part in (first, *parts) for each in part.documents]
    assert sorted(ids) == [record["id"] for record in RECORDS]


def test_an_attached_index_is_listed_past_the_window_in_parts(cluster, name):
    count, index = MAX_HITS + 50, f"theirs-{name}"
    cluster.request("PUT", f"/{index}", {"settings": {"number_of_replicas": 0}})
    try:
        lines = b'{"index": {}}\n{"body": "The flood wall held."}\n' * count
        cluster.request("POST", f"/{index}/_bulk", lines, refresh="true")
        attached = catalog.attach(cluster, name, Roles(index, "body"))
        parts = list(list_by_name(LISTINGS["documents"].load(), name, {"q": "wall"}))
        sentences = sumlens.contexts(name, term="flood wall", q="held", best=600).contexts
        attached.delete()
    finally:
        cluster.request("DELETE", f"/{index}")
    assert len({each.doc_id for part in parts for each in part.documents}) == count
    assert max(len(part.documents) for part in parts) == 500
    assert parts[-1].documents[-1].highlights[0].matches == [(10, 14)]
    assert len(sentences) == 600


def test_exports_name_the_figures_on_screen(client, notes):
    asked, some = {"filter": "desk:south"}, [f"{n:02}" for n in range(1, 25, 3)]
    answer = get(client, notes, "summary", ids=some, rank="distinctive")
    export = get(client, notes, "summary", ids=some, rank="distinctive", format="csv")
    shares = [phrase["rest_rate"] for phrase in answer.json["top_sumgrams"]]
    assert [float(row["Rate in the rest"]) for row in rows(export.data)] == shares != []
    shared = get(client, notes, "compare", **asked, format="csv", table=3)
    assert shared.headers["Content-Disposition"].endswith('-compare-shared.csv"')
    assert list(rows(shared.data)[0])[1:5] == ["First", "First rate", "Second", "Second rate"]


def test_contexts_of_the_rest(client, notes):
    asked = {"term": "rowing club", "filter": "desk:south", "size": 25}
    inside, rest = (get(client, notes, "contexts", **asked, rest=r).json for r in ("false", "true"))
    assert sorted(each["doc_id"] for each in inside["contexts"]) == ["01", "07", "13", "19"]
    assert sorted(each["doc_id"] for each in rest["contexts"]) == ["00", "04", "10", "16", "22"]
