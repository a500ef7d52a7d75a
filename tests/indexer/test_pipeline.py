import gzip
import json
import os

import msgspec
import pytest
from click.testing import CliRunner

import sumlens
from sumlens.analysis import pipeline
from sumlens.cli import main
from sumlens.errors import InvalidInput
from sumlens.indexer import pipeline as indexing
from sumlens.indexer.report import Report
from sumlens.indexer.tables.records import read_records
from sumlens.store.client.cluster import Cluster, Refused
from sumlens.store.collections import writing


def exported(name):
    lines = CliRunner().invoke(main, ["collections", "export", name]).stdout_bytes.splitlines()
    return {record.pop("id"): record for record in map(json.loads, lines)}


def texts(name):
    return sorted(record["text"] for record in exported(name).values())


def tally(report):
    return report.indexed, report.replaced, report.unchanged, report.failed_count


def test_folders_gzip_and_json_lines(name, tmp_path):
    (tmp_path / "deep" / "er").mkdir(parents=True)
    (tmp_path / "a.txt").write_text("Top file.")
    (tmp_path / "deep" / "a.txt").write_text("Same name.")
    (tmp_path / "deep" / "er" / "b.txt.gz").write_bytes(gzip.compress(b"Packed file."))
    (tmp_path / "c.jsonl").write_text('\ufeff{"text": "Line one."}\r\n\n{"Text": "Line two."}')
    (tmp_path / "d.JSONL.GZ").write_bytes(gzip.compress(b'{"text": "Packed line."}\n'))
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".hidden").write_text("Hidden.")
    (tmp_path / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(200))
    (tmp_path / "scraped.txt").write_text("%PDF-1.5 1 0 obj <</Type/Catalog>> endobj")
    (tmp_path / "loop").symlink_to(tmp_path)
    report = sumlens.index(name, tmp_path)
    assert tally(report) == (6, 0, 0, 0)
    assert report.skipped == {
        "empty": 1,
        "hidden file or folder": 1,
        "link or special file": 1,
        "not text": 2,
    }
    expected = "Line one.|Line two.|Packed file.|Packed line.|Same name.|Top file."
    assert texts(name) == expected.split("|")
    assert tally(sumlens.index(name, tmp_path)) == (0, 0, 6, 0)


def test_encodings(name, tmp_path):
    text = "Le président a déclaré que la réunion était très réussie, à São Paulo."
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        (tmp_path / f"{encoding}.txt").write_bytes(text.encode(encoding))
    sumlens.index(name, tmp_path)
    assert texts(name) == [text] * 4


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_russian_as_windows_saves_it(name, tmp_path, case):
    text = case("Внимание, наводнение в городе. Срочно покиньте дома.")
    (tmp_path / "a.txt").write_bytes(text.encode("cp1251"))
    sumlens.index(name, tmp_path)
    assert texts(name) == [text]


def test_a_changed_file_replaces_its_document_from_any_folder(name, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Before.")
    sumlens.index(name, tmp_path)
    (tmp_path / "a.txt").write_text("After.")
    monkeypatch.chdir(tmp_path)
    assert tally(sumlens.index(name, "a.txt")) == (0, 1, 0, 0)
    assert texts(name) == ["After."]


def test_equal_records_without_ids_each_count_and_are_found_again(name):
    assert tally(sumlens.index(name, documents=["Same.", "Same."])) == (2, 0, 0, 0)
    assert tally(sumlens.index(name, documents=["Same.", "Same."])) == (0, 0, 2, 0)


def test_broken_lines_cost_only_themselves(name, tmp_path):
    lines = [b'{"text": "First."}', b'{"text": ', b"[1]", b'{"size": "x"}', b'{"text": [1]}']
    lines += [b"[" * 100_000, b'{"text": "Last."}']
    (tmp_path / "a.jsonl").write_bytes(b"\n".join(lines))
    report = sumlens.index(name, tmp_path)
    assert [(failure.place, failure.reason[:22]) for failure in report.failed] == [
        ("line 2", "It is not JSON (Expect"),
        ("line 3", "It is not an object. W"),
        ("line 4", 'It has no "text" field'),
        ("line 5", "Its text is not text. "),
        ("line 6", "It is not JSON (maximu"),
    ]
    assert texts(name) == ["First.", "Last."]


def test_a_cut_archive_keeps_its_whole_lines(name, tmp_path):
    (tmp_path / "cut.jsonl.gz").write_bytes(
        gzip.compress(b'{"text": "Kept."}\n{"text": "Lost in the cut')[:-4]
    )
    (tmp_path / "false.txt.gz").write_text("Unpacked by a browser.")
    assert tally(sumlens.index(name, tmp_path)) == (2, 0, 0, 1)


def test_odd_values(name):
    records = [
        {"id": "surrogate", "text": "a\ud800b", "k\ud800": "v\udfff"},
        {"id": "numbers", "text": "x", "nan": float("nan"), "inf": float("inf"), "big": 2**70},
        {"id": 10**30, "text": "x", "long": "é" * 40_000},
        {"id": "a/b ?#%", "text": "x", "date": "soon", "url": "http://[broken"},
    ]
    report = sumlens.index(name, documents=[record | {"language": "en"} for record in records])
    assert (tally(report), report.notes) == ((4, 0, 0, 0), {"date not understood": 1})
    plain = {"text": "x", "language": "en"}
    assert exported(name) == {
        "surrogate": plain | {"text": "a?b", "k?": "v?"},
        "numbers": plain | {"nan": None, "inf": None, "big": "1180591620717411303424"},
        str(10**30): plain | {"long": "é" * 40_000},
        "a/b ?#%": plain | {"date_as_written": "soon", "url": "http://[broken"},
    }


def test_any_field_is_a_facet(client, name):
    names = ["a", "a.b", ".", "_id", "*", "two words", "dc:creator", "%2E", "größe", 'q"[x]#,']
    records = [
        {"text": "x"} | dict.fromkeys(names, "v"),
        {"text": "y", "a": {"b": "v", "c": [{"d": 1.0}, {"d": True}]}},
    ]
    assert tally(sumlens.index(name, documents=records)) == (2, 0, 0, 0)
    expected = dict.fromkeys((f"{field}:v" for field in names), 1)
    expected |= {"a.b:v": 2, "a.c.d:1": 1, "a.c.d:true": 1}
    path = f"/v1/collections/{name}/documents"
    totals = {f: client.get(path, query_string={"filter": f}).json["total"] for f in expected}
    assert totals == expected


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"id": "é" * 257}, "Its id is over 512 bytes. Use a shorter one."),
        ({f"f{n}": n for n in range(201)}, "It has over 200 fields. Leave some out."),
        ({"in": [{f"f{n}": n} for n in range(201)]}, "It has over 200 fields. Leave some out."),
        ({"in": json.loads("[" * 20 + "]" * 20)}, "It is nested over 10 deep. Flatten it."),
    ],
)
def test_a_record_over_a_limit_fails_alone(name, fields, reason):
    report = sumlens.index(name, documents=[{"text": "Bad."} | fields, "Good."])
    assert (report.indexed, [failure.reason for failure in report.failed]) == (1, [reason])


def test_a_collection_with_too_many_fields_says_what_to_do(name):
    wide = [{"text": "x"} | {f"f{doc}-{n}": n for n in range(190)} for doc in range(6)]
    report = sumlens.index(name, documents=[*wide, "Good."])
    assert tally(report) == (6, 0, 0, 1)
    assert report.failed[0].reason == (
        "Its fields would give the collection more than OpenSearch allows. Leave some out."
    )


def test_file_names_that_are_not_unicode(name, tmp_path):
    try:
        for stem in (b"caf\xe9", b"caf\xe8"):
            (tmp_path / os.fsdecode(stem + b".txt")).write_text("Text.")
    except OSError:
        pytest.skip("this file system takes only Unicode names")
    (tmp_path / os.fsdecode(b"\xff.jsonl")).write_text('broken\n{"\\ud800": 1}')
    report = sumlens.index(name, tmp_path)
    assert tally(report) == (2, 0, 0, 2)
    assert json.loads(msgspec.json.encode(report))["failed"][0]["source"].endswith("\\xff.jsonl")


def test_many_batches_through_the_workers_keep_the_last_of_an_id(name, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_DOCUMENTS", 10)
    records = [{"id": n % 70, "text": f"Version {n}."} for n in range(100)]
    records.append({"id": 29, "text": "Version 99, again."})
    report = sumlens.index(name, documents=records)
    assert tally(report) == (70, 31, 0, 0)
    assert report.notes == {"id used by an earlier document of this run": 31}
    assert texts(name) == sorted(["Version 99, again.", *(f"Version {n}." for n in range(30, 99))])


def test_a_run_of_many_batches_ends_with_a_flush(cluster, name, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_DOCUMENTS", 2)
    sumlens.index(name, documents=["One.", "Two.", "Three."])
    stats = cluster.request("GET", f"/sumlens-{name}/_stats/flush,indexing")["_all"]["primaries"]
    assert (stats["indexing"]["index_total"], stats["flush"]["total"]) == (3, 1)


@pytest.mark.parametrize("documents", ["one text", {"text": "one record"}])
def test_one_document_is_not_taken_for_a_list(name, documents):
    with pytest.raises(InvalidInput, match="Pass a list"):
        sumlens.index(name, documents=documents)
    with pytest.raises(InvalidInput, match="Pass a list"):
        sumlens.summarize(documents)


def test_large_fields_count_towards_the_size_of_a_batch():
    rows = ({"id": n, "text": "Hi.", "raw": str(n) * 1_000_000} for n in range(4))
    assert list(map(len, indexing._distinct_batches(read_records(rows), Report()))) == [2, 2]


def test_a_row_with_the_id_of_a_file_extracted_before_is_kept_beside_it(name, tmp_path):
    (tmp_path / "a.md").write_text("From the file.")
    sumlens.index(name, tmp_path / "a.md")
    (doc_id,) = exported(name)
    (tmp_path / "row.jsonl").write_text(json.dumps({"id": doc_id, "text": "From the row."}))
    sumlens.index(name, tmp_path / "row.jsonl", tmp_path / "a.md")
    assert texts(name) == ["From the file.", "From the row."]


def test_a_document_too_large_for_the_cluster_fails_alone(name, monkeypatch):
    request = Cluster.request

    def limited(self, method, path, body=None, *seconds, **params):
        if isinstance(body, bytes) and len(body) > 5000:
            refusal = Refused("Too large.", "")
            refusal.http_status = 413
            raise refusal
        return request(self, method, path, body, **params)

    monkeypatch.setattr(Cluster, "request", limited)
    monkeypatch.setattr(writing, "_BULK_BYTES", 5000)
    report = sumlens.index(name, documents=["Before.", "Long. " * 2000, "After."])
    assert texts(name) == ["After.", "Before."]
    assert [(f.place, f.reason) for f in report.failed] == [
        ("#1", "It is larger than OpenSearch accepts. Split it.")
    ]


def test_the_export_of_nothing_replaces_an_older_file(name, tmp_path):
    sumlens.index(name, documents=[])
    (output := tmp_path / "out.jsonl").write_text("older")
    CliRunner().invoke(main, ["collections", "export", name, "-o", str(output)])
    assert output.read_text() == ""
