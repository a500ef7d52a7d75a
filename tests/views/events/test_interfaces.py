"""Events of indexed and attached collections, through each interface."""

import csv
import io
import json
from contextlib import contextmanager
from uuid import uuid4

import msgspec
import pytest
from click.testing import CliRunner
from planted import STORIES, day, flat, story

import sumlens
from sumlens.cli import main
from sumlens.store.client.cluster import encode_lines

DAM, MAYOR = STORIES


def on_desk(desk, records):
    return [record | {"desk": desk} for record in records]


RECORDS = [
    *on_desk("home", flat(range(90), 8)),
    *on_desk("city", [*story(DAM, range(20, 24)), *story(MAYOR, range(22, 26))]),
    *on_desk("city", flat(range(90), 2, seed=1)),
    *on_desk("shop", flat(range(90), 2, seed=2) + flat(range(60, 63), 30, seed=3)),
    {"id": "undated", "text": "The Riverton Dam is old.", "desk": "city"},
]


@pytest.fixture(scope="module")
def names(cluster, new_name):
    names = {kind: new_name() for kind in ("one", "three", "attached")}
    sumlens.index(names["one"], documents=RECORDS)
    sumlens.index(names["three"], documents=RECORDS[::-1], shards=3)
    with attached(cluster, names["attached"], RECORDS, "--date-field=date"):
        yield {kind: f"/v1/collections/{name}" for kind, name in names.items()}


@contextmanager
def attached(cluster, name, records, *flags, **properties):
    index = f"theirs-{uuid4().hex[:8]}"
    settings = {"settings": {"number_of_shards": 2}, "mappings": {"properties": properties}}
    cluster.request("PUT", f"/{index}", settings)
    try:
        lines = [line for record in records for line in ({"index": {"_id": record["id"]}}, record)]
        assert not cluster.request("POST", f"/{index}/_bulk", encode_lines(lines))["errors"]
        cluster.refresh(index)
        run("attach", name, "--index", index, "--text-field=text", *flags)
        yield
        run("collections", "delete", "-y", name)
    finally:
        cluster.request("DELETE", f"/{index}")


def run(*arguments):
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


@pytest.fixture
def ask(client):
    def ask(path, **parameters):
        answer = client.post(path, json=parameters)
        assert answer.status_code == 200, answer.text
        return answer.json

    return ask


@pytest.mark.parametrize("kind", ["one", "attached"])
@pytest.mark.parametrize(
    ("subset", "sample_size", "count"),
    [
        ({}, None, 2),
        ({}, 900, 2),
        ({"filter": "desk:city"}, None, 2),
        ({"q": "flood OR flooded"}, None, 1),
        ({"from": day(21), "to": "2021-05"}, None, 2),
    ],
)
def test_each_count_is_what_its_click_finds(names, ask, kind, subset, sample_size, count):
    subset = subset | ({"filter": [subset["filter"]]} if "filter" in subset else {})
    answer = ask(f"{names[kind]}/events", **subset, sample_size=sample_size)
    assert len(answer["events"]) == count
    assert answer["subset"]["undated_excluded"] == ("q" not in subset)
    for event in answer["events"]:
        period = subset | {"from": event["from"], "to": event["to"]}
        assert event["from"] >= subset.get("from", "")

        def total(period=period, **narrower):
            return ask(f"{names[kind]}/documents", **period, **narrower, size=0)["total"]

        assert total() == event["documents"]
        assert total(ids=[event["sentence"]["doc_id"]]) == 1
        for phrase in event["phrases"]:
            assert total(phrase=[phrase["ngram"]]) == phrase["term_freq"]


@pytest.mark.parametrize("sample_size", [None, 300])
def test_shards_files_and_posted_documents_give_one_answer(names, ask, tmp_path, sample_size):
    (path := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    sampling = [f"--sample-size={sample_size}"] if sample_size else []
    answers = [
        ask(f"{names['one']}/events", sample_size=sample_size),
        ask(f"{names['three']}/events", sample_size=sample_size),
        ask("/v1/events", documents=RECORDS, sample_size=sample_size),
        json.loads(run("events", str(path), "--json", *sampling).stdout),
        msgspec.to_builtins(sumlens.events(RECORDS, sample_size=sample_size)),
    ]
    assert [event["phrases"][0]["display"] for event in answers[0]["events"]] == [DAM, MAYOR]
    assert all(answer["events"] == answers[0]["events"] for answer in answers)


def test_a_rise_in_volume_alone_is_an_event_only_against_the_collection(names, ask):
    (event,) = ask(f"{names['one']}/events", filter=["desk:shop"])["events"]
    assert (event["from"], event["to"]) == (day(60), day(62))
    # This search rises on those days too, but only as much as everything does.
    assert ask(f"{names['one']}/events", q="kettle")["events"] == []


def test_csv_has_a_row_for_each_event(names, client):
    text = client.get(f"{names['one']}/events?format=csv").text
    header, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
    assert header == ["From", "To", "Documents", "Phrases", "Sentence", "Document"]
    assert [(row[0], row[1], row[3].split(";")[0]) for row in rows] == [
        (day(20), day(23), f"{DAM} (16)"),
        (day(22), day(25), f"{MAYOR} (16)"),
    ]


def test_the_command_reports_undated_documents(names):
    printed = run("events", "-c", names["one"].rpartition("/")[2]).output
    assert "1 without a date left out" in printed


def test_a_search_without_hits_has_a_note(names, ask):
    answer = ask(f"{names['one']}/events", q="zebra")
    assert answer["notes"][0] == "There are no documents, so there are no events."


def test_a_page_counts_when_its_text_first_appeared(name, ask):
    def captured(record):
        """It is found again in each weekly crawl, and all pages in one on day 70."""
        again = [day(number) for number in range(0, 71, 7) if day(number) > record["date"]]
        times = [f"{each}T08:00:00Z" for each in (record["date"], *again)]
        return record | {"url": f"https://example.org/{record['id']}", "captures": times}

    pages = list(map(captured, flat(range(60), 4) + story(DAM, range(20, 24))))
    sumlens.index(name, documents=pages)
    path = f"/v1/collections/{name}"
    answer = ask(f"{path}/events")
    (event,) = answer["events"]
    assert (event["from"], event["to"], answer["subset"]["captures"]) == (day(20), day(23), "first")
    assert event["documents"] == sum(day(20) <= page["date"] <= day(23) for page in pages)
    assert ask("/v1/events", documents=pages)["events"] == [event]
    assert ask(f"{path}/events", sample_size=150)["events"][0]["documents"] == event["documents"]
    assert ask(f"{path}/events", **{"from": day(25)})["events"] == []

    period = {"from": event["from"], "to": event["to"], "captures": "first"}
    facets = ask(f"{path}/facets", **period, interval="day")
    assert facets["total"] == event["documents"]
    assert [each["count"] for each in facets["histogram"]["periods"]] == [
        sum(page["date"] == day(number) for page in pages) for number in range(20, 24)
    ]


def test_an_attached_index_whose_dates_cannot_be_read_has_a_note(cluster, name, ask):
    records = [{"id": r["id"], "text": r["text"], "meta": {"day": r["date"]}} for r in RECORDS[:40]]
    nested = {"type": "nested", "properties": {"day": {"type": "date"}}}
    with attached(cluster, name, records, "--date-field=meta.day", meta=nested):
        answer = ask(f"/v1/collections/{name}/events")
    assert answer["notes"] == ["No text could be read together with its date."]


def test_an_attached_index_without_dates_has_a_note(cluster, name, ask):
    with attached(cluster, name, [{"id": "a", "text": "Rain fell."}]):
        answer = ask(f"/v1/collections/{name}/events")
    assert answer["notes"] == ["No document has a date, so there are no events."]
    assert answer["subset"]["undated_excluded"] == 1
