import csv
import gzip
import io
import json

import pytest
from click.testing import CliRunner
from warcs import by_record, page, response

import sumlens
from sumlens.cli import main

RECORDS = [
    {"id": "a", "text": '=1+1, she "said"\nof the flood', "stars": -2, "tags": ["x", "y"]},
    {"id": "b", "text": "The flood wall held.", "stars": 10, "date": "2020-05-01", "paid": True},
    {"id": "c", "text": "A dry day in Köln.", "stars": 9, "@by": {"name": "+Ann"}},
]


@pytest.fixture(scope="module")
def notes(new_name):
    sumlens.index(name := new_name(), documents=[each | {"language": "en"} for each in RECORDS])
    return name


def export(*arguments):
    return CliRunner().invoke(main, ["collections", "export", *map(str, arguments)])


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        ("", "abc"),
        ("-q flood", "ab"),
        ("-q wall --best 1", "b"),
        ("--range stars:9..", "bc"),
        ("--exclude tags:x --filter stars:9", "c"),
        ("--from 2020 --phrase wall", "b"),
        ("--ids c --ids a", "ac"),
        ("-q nothing", ""),
    ],
)
def test_a_subset_is_exported(notes, flags, ids):
    lines = export(notes, *flags.split()).stdout.splitlines()
    assert sorted(json.loads(line)["id"] for line in lines) == list(ids)


def test_csv_has_a_column_for_each_field_and_no_formula(notes, tmp_path):
    assert export(notes, "-o", tmp_path / "out.csv.gz").exit_code == 0
    written = gzip.decompress((tmp_path / "out.csv.gz").read_bytes())
    assert written == export(notes, "--csv").stdout_bytes
    header, *rows = csv.reader(io.StringIO(written.decode("utf-8-sig")))
    assert header == "id title date url language '@by.name paid stars tags text".split()
    assert sorted(rows) == [
        ["a", "", "", "", "en", "", "", "-2", "x; y", "'" + RECORDS[0]["text"]],
        ["b", "", "2020-05-01", "", "en", "", "True", "10", "", "The flood wall held."],
        ["c", "", "", "", "en", "'+Ann", "", "9", "", "A dry day in Köln."],
    ]


def test_a_refused_export_keeps_the_files(notes, tmp_path):
    (dsl := tmp_path / "query.json").write_text('{"match_all": {}}')
    assert "is an input" in export(notes, "--dsl", dsl, "-o", dsl).stderr
    assert "has no numbers" in export(notes, "--range", "tags:1..", "-o", dsl).stderr
    assert export(notes, "--csv", "-o", dsl).exit_code == 2
    assert dsl.read_text() == '{"match_all": {}}'


def test_a_subset_says_when_it_leaves_out_older_versions(name, tmp_path):
    crawl = [response("http://a.example/", f"{y}-01-01", page(f"dam {y}")) for y in (2010, 2020)]
    (tmp_path / "crawl.warc.gz").write_bytes(by_record(crawl))
    sumlens.index(name, tmp_path / "crawl.warc.gz")
    whole, subset = export(name), export(name, "-q", "dam")
    assert [len(each.stdout.splitlines()) for each in (whole, subset)] == [2, 1]
    assert (whole.stderr, "--captures all" in subset.stderr) == ("", True)
    assert "captures,superseded" in export(name, "--csv").stdout
