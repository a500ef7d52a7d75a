import itertools
import json
import random
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner
from warcs import by_record, http, page, record, response, revisit

import sumlens
from sumlens.cli import main
from sumlens.indexer.extraction.extractor import Extractor

FRONT, ABOUT = "http://quay.example/", "http://quay.example/about"
CRAWLS = {
    "january": [
        response(FRONT, "2020-01-10", page("flood walls")),
        response(ABOUT, "2020-01-10", page("our paper")),
    ],
    "february": [
        response("https://www.quay.example", "2020-02-10", page("ferry fares")),
        revisit(ABOUT, "2020-02-10", page("our paper")),
    ],
    "march": [response(ABOUT, "2020-03-10", page("our paper", chrome="a new advert"))],
}
EXPECTED = {
    "About flood walls": (["2020-01-10"], True),
    "About ferry fares": (["2020-02-10"], False),
    "About our paper": (["2020-01-10", "2020-02-10", "2020-03-10"], False),
}


@pytest.fixture
def crawls(tmp_path):
    for month, records in CRAWLS.items():
        (tmp_path / f"{month}.warc.gz").write_bytes(by_record(records))
    return {month: tmp_path / f"{month}.warc.gz" for month in CRAWLS}


def export(name):
    result = CliRunner().invoke(main, ["collections", "export", name])
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def versions(name):
    return {
        row["title"]: ([time[:10] for time in row["captures"]], row.get("superseded", False))
        for row in export(name)
    }


@pytest.mark.parametrize(
    "order", [("january", "february", "march"), ("march", "february", "january")]
)
def test_any_order_in_one_run_or_many(new_name, crawls, order):
    together, apart = new_name(), new_name()
    report = sumlens.index(together, *(crawls[month] for month in order))
    assert (report.indexed, report.replaced, report.unchanged, report.skipped) == (3, 0, 2, {})
    for month in order:
        sumlens.index(apart, crawls[month])
    assert versions(together) == versions(apart) == EXPECTED


def test_a_revisit_waits_for_its_original(name, crawls):
    report = sumlens.index(name, crawls["february"])
    reason = "revisit whose original is missing (a collection keeps it until that comes)"
    assert (report.skipped, report.skipped_in) == ({reason: 1}, {reason: [ABOUT]})
    sumlens.index(name, crawls["january"])
    assert versions(name)["About our paper"] == (["2020-01-10", "2020-02-10"], False)


def test_revisits_by_reference_and_of_another_url(name, crawls, tmp_path):
    refers = {"WARC_Refers_To_Target_URI": FRONT, "WARC_Refers_To_Date": "2020-01-10T12:00:00Z"}
    (tmp_path / "later.warc").write_bytes(
        record("revisit", FRONT, "2020-06-01", http(status="304 Not Modified"), **refers)
        + revisit("http://mirror.example/about", "2020-06-01", page("our paper"))
    )
    sumlens.index(name, crawls["january"], crawls["february"], tmp_path / "later.warc")
    assert sorted(
        (r["title"], r["site"], len(r["captures"]), "superseded" in r) for r in export(name)
    ) == [
        ("About ferry fares", "quay.example", 1, True),
        ("About flood walls", "quay.example", 2, False),
        ("About our paper", "mirror.example", 1, False),
        ("About our paper", "quay.example", 2, False),
    ]


@pytest.mark.parametrize(
    ("query", "documents", "captures"),
    [
        ("", 2, "newest"),
        ("captures=all", 3, "all"),
        ("from=2020", 3, "all"),
        ("from=2020-01&to=2020-01", 2, "all"),
        ("from=2020-02&to=2020-02", 2, "all"),
        ("from=2020-03", 1, "all"),
        ("to=2020-01&captures=newest", 1, "newest"),
    ],
)
def test_which_versions_count(client, crawled, query, documents, captures):
    subset = client.get(f"/v1/collections/{crawled}/summary?{query}").json["subset"]
    assert (subset["documents"], subset["captures"]) == (documents, captures)
    assert client.get(f"/v1/collections/{crawled}/documents?{query}").json["total"] == documents


@pytest.fixture(scope="module")
def crawled(new_name, tmp_path_factory):
    path = tmp_path_factory.mktemp("crawl") / "all.warc.gz"
    path.write_bytes(by_record(itertools.chain(*CRAWLS.values())))
    sumlens.index(name := new_name(), path)
    return name


def test_files_count_versions_as_a_collection_does(crawls, tmp_path):
    def documents(*flags):
        result = CliRunner().invoke(main, ["summarize", str(tmp_path), "--json", *flags])
        return json.loads(result.stdout)["subset"]["documents"]

    assert (documents(), documents("--captures", "all")) == (2, 3)


@pytest.mark.parametrize("months", [("january", "february"), ("february", "january")])
def test_a_revisit_finds_its_original_in_the_crawl_compared_with(crawls, months):
    result = CliRunner().invoke(main, ["compare", *(str(crawls[m]) for m in months), "--json"])
    compared = json.loads(result.stdout)
    sizes = [compared[side]["documents"] for side in ("subset", "other_subset")]
    assert (sizes, "Skipped" in result.stderr) == ([2, 2], False)


@pytest.mark.parametrize(
    ("flags", "label", "total", "months"),
    [([], "all", 3, [2, 2, 1]), (["--captures", "newest"], "newest", 2, [1, 2, 1])],
)
def test_periods_count_every_version(crawls, crawled, flags, label, total, months):
    for source in (["-c", crawled], map(str, crawls.values())):
        command = ["breakdown", *source, "--by", "month", "--json", *flags]
        found = json.loads(CliRunner().invoke(main, command).stdout)
        assert (found["subset"]["captures"], found["total"]) == (label, total)
        assert [group["documents"] for group in found["groups"]] == months


def test_rows_that_share_a_url_each_count(client, name):
    rows = [{"text": text, "url": ABOUT, "date": "2020"} for text in ("Good.", "Bad.")]
    sumlens.index(name, documents=rows)
    subset = client.get(f"/v1/collections/{name}/summary").json["subset"]
    assert subset == {"documents": 2, "sampled": 2, "counted": "documents"}


def test_replay_links(client, crawled):
    CliRunner().invoke(main, ["collections", "replay", crawled, "https://replay.example/quay/"])
    (found,) = client.get(f"/v1/collections/{crawled}/documents?q=paper").json["documents"]
    assert (
        found["doc_details"]["replay_url"] == f"https://replay.example/quay/20200310120000/{ABOUT}"
    )
    refused = CliRunner().invoke(main, ["collections", "replay", crawled, "javascript:alert(1)"])
    assert refused.exit_code == 2


def test_a_page_has_the_labels_of_each_crawl(name, crawls):
    sumlens.index(name, crawls["january"], set=["crawl=first"])
    sumlens.index(name, crawls["february"], set=["crawl=second"])
    assert {row["title"]: row["crawl"] for row in export(name)} == {
        "About flood walls": "first",
        "About ferry fares": "second",
        "About our paper": ["first", "second"],
    }


def test_an_export_reads_back_equal(name, crawled, tmp_path):
    (tmp_path / "export.jsonl").write_text("\n".join(map(json.dumps, export(crawled))))
    sumlens.index(name, tmp_path / "export.jsonl")
    assert export(name) == export(crawled)


def test_nothing_is_extracted_twice(name, crawls, tmp_path, monkeypatch):
    (tmp_path / "saved.html").write_bytes(page("the old mill"))
    (tmp_path / "blank.html").write_bytes(b"<html></html>")
    first = sumlens.index(name, tmp_path)
    monkeypatch.setattr(Extractor, "submit", None)
    again = sumlens.index(name, tmp_path)
    assert (again.indexed, again.replaced, again.unchanged) == (0, 0, 6)
    assert again.skipped == first.skipped == {"no text": 1}


def test_a_killed_run_resumes_to_the_same_collection(new_name, tmp_path):
    rng = random.Random(7)
    for month in range(1, 5):
        records = []
        for number in range(120):
            body = f"Page {number}, version {rng.randrange(3)}. ".encode() * 500
            url, date = f"{FRONT}{number}", f"2020-0{month}-01"
            made = revisit(url, date, body) if rng.random() < 0.3 else None
            records.append(made or response(url, date, body, media="text/plain"))
        (tmp_path / f"{month}.warc.gz").write_bytes(by_record(records))
    undisturbed, disturbed = new_name(), new_name()
    command = [sys.executable, "-m", "sumlens", "index"]
    started = time.monotonic()
    subprocess.run([*command, undisturbed, tmp_path], check=True, capture_output=True)
    whole_run = time.monotonic() - started
    for share in (0.3, 0.55, 0.5):
        with psutil.Popen([*command, disturbed, tmp_path], stderr=subprocess.DEVNULL) as indexer:
            time.sleep(whole_run * rng.uniform(share - 0.1, share + 0.1))
            indexer.kill()
    subprocess.run([*command, disturbed, tmp_path], check=True, capture_output=True)
    assert export(disturbed) == export(undisturbed)


@pytest.mark.parametrize("other", [{}, {"url": ABOUT, "captures": ["2022-01-01T00:00:00Z"]}])
def test_replacing_a_pages_newest_version_brings_back_the_one_before(name, other):
    def version(doc_id, year):
        return {"id": doc_id, "text": doc_id, "url": FRONT, "captures": [f"{year}-01-01T00:00:00Z"]}

    sumlens.index(name, documents=[version("old", 2020), version("new", 2021)])
    sumlens.index(name, documents=[{"id": "new", "text": "Corrected."} | other])
    assert {row["id"]: (row.get("superseded"), row.get("captures")) for row in export(name)} == {
        "old": (None, ["2020-01-01T00:00:00Z"]),
        "new": (None, other.get("captures")),
    }
