"""Structured text is read or skipped, and prose is always read."""

import json
import zipfile

import pytest
from click.testing import CliRunner

from sumlens.cli import main

PROSE = [
    "From: The director\nTo: All staff\nDate: 5 March\nSubject: Parking\n\nThe car park is shut.",
    "From 9:30 on Monday\nNote: the car park is shut.",
    "From Russia\nSubject: a journey by train",
    "WEBVTT is a format for subtitles.\nA cue starts with 00:01.000 --> 00:02.000 and ends.",
    "10:30 --> 11:00 coffee in the hall\n11:00 --> 12:00 talks",
    "<Laughter> We never meant to stay so long. <Applause>",
    "<aside>He waits.</aside> Come in. <aside>She sits.</aside>",
    "<p> is the tag for a paragraph.",
    "[Chorus]\nRow the boat;\nRow it home;\n[Verse]\nThe tide is out,\nThe night is long.",
    "ann: are you coming to the market today\nbo: yes I will be there by noon\n" * 4,
    '["Hello", she said.]',
    "Well,well\nsaid the cat, and left.\nIt rained.",
    "Q: Why?\nA: Because.\n" * 5,
    "1\nThe first chapter begins here.\n\n2\nThe second follows.",
    "田中: 今日は図書館に行きます。\nann: 私も一緒に行きたいです。\n" * 4,
    "{Draft} The council met (again);\nit rose at 9;\nand nothing was decided.",
]


@pytest.mark.parametrize("name", ["a.txt", "notes", "a.log", "a.text", "a.doc"])
@pytest.mark.parametrize("prose", PROSE)
def test_prose_that_looks_structured(read, name, prose):
    assert [document.text for document in read(name, prose)[0]] == [prose]


@pytest.mark.parametrize("name", ["a.xml", "a.srt", "a.eml", "a.mbox", "a.yaml", "appendix.c"])
def test_prose_under_the_name_of_a_format(read, name):
    prose = "Minutes: the council met.\nIt rose at nine."
    assert [document.text for document in read(name, prose)[0]] == [prose]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n", "contacts or calendar"),
        ("refs", "% mine\n@article{lee20,\n  title = {Mills}\n}", "BibTeX"),
        ("a.ris", "TY  - JOUR\nTI  - Mills\nER  - \n", "RIS"),
        ("a.tex", "\\documentclass{article}\nThe mill is shut.", "LaTeX"),
        ("a.ass", "[Script Info]\nTitle: Mills\n", "other kind of subtitles"),
        ("a.cdxj", 'example,town)/ 20200101000000 {"url": "a"}', "CDX"),
        ("a.js", 'var posts = [{"text": "The mill is shut."}];', "JSON inside a script"),
        ("a.YAML", "- title: Mills\n  text: The mill by the river is shut for now.\n", "code"),
        ("a.dat", "name,remarks\nAnn,good\nBo,bad\n", "table"),
        ("a.css", "p {\n  color: red;\n}\n", "code"),
        ("a.sql", "INSERT INTO posts VALUES (1, 'The mill is shut.');", "code"),
        ("settings", "[server]\nport = 80\nhost = a\n[log]\nlevel = 2\n", "code"),
        ("a.log", '10.0.0.1 - - [05/Mar/2024:10:00:00] "GET / HTTP/1.1" 200 5\n' * 5, "code"),
    ],
)
def test_other_structured_files_are_skipped(read, name, content, reason):
    documents, report = read(name, content)
    assert (documents, [each[: len(reason)] for each in report.skipped]) == ([], [reason])


def test_a_list_of_strings_without_an_extension(read):
    assert [document.text for document in read("a", '["One.", "Two."]')[0]] == ["One.", "Two."]


def test_indexing_again_and_syncing(name, tmp_path):
    def index(subjects, path="a.zip"):
        mails = (f"From a 10:00\nFrom: a@example.org\n\nMail on {s}.\n\n" for s in subjects)
        items = "".join(f"<item><title>News of {s}.</title></item>" for s in subjects)
        with zipfile.ZipFile(tmp_path / path, "w") as archive:
            archive.writestr("Inbox", "".join(mails))
            archive.writestr("feed.xml", f"<rss><channel>{items}</channel></rss>")
            archive.writestr("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\nOn {subjects[-1]}.")
        result = CliRunner().invoke(main, ["index", name, str(tmp_path / path), "--sync", "--json"])
        report = json.loads(result.stdout)
        return [report[count] for count in ("indexed", "replaced", "unchanged", "removed")]

    assert index(["mills", "dams"]) == [5, 0, 0, 0]
    assert index(["mills", "dams"]) == [0, 0, 5, 0]
    assert index(["mills", "dams"], "copy.zip") == [0, 0, 5, 0]
    (tmp_path / "copy.zip").unlink()
    assert index(["mills", "weirs"])[:3] == [2, 1, 2]
    assert index(["mills", "weirs", "locks"])[:3] == [2, 1, 4]
    assert index(["mills", "locks"]) == [0, 0, 5, 2]
