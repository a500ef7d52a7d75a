import gzip
import io
import random
import sys
import zipfile

import pytest

import sumlens
from sumlens.errors import InvalidInput
from sumlens.indexer.extraction.plain import decode
from sumlens.indexer.items import Raw, Read
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.sources.walking import read_sources
from sumlens.indexer.streams.source import HEAD_BYTES
from sumlens.sumgram_api import expand_stopwords

FRENCH = "Le marché couvert a été fermé après la fête."
POLISH = "Rząd ogłosił nowe środki. Świadkowie są ważni dla sądu."
RUSSIAN = "Совет принял новый бюджет города."
FILLER = [b"plain " * 20_000 + b"end"] * (HEAD_BYTES // 120_000 + 1)


def zipped(content):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", content)
    return out.getvalue()


def table(texts):
    return b"text\n" + b"\n".join(texts)


def objects(texts):
    return [b'{"text": "%s"}' % text for text in texts]


FORMATS = {
    "a.csv": table,
    "a.jsonl": lambda texts: b"\n".join(objects(texts)),
    "a.json": lambda texts: b'{"items": [\n%s]}' % b",\n".join(objects(texts)),
    "a.csv.gz": lambda texts: gzip.compress(table(texts), 1),
    "a.zip": lambda texts: zipped(table(texts)),
    "a.txt": b"\n".join,
}


def last_lines(documents, count):
    return [line for each in documents for line in each.text.splitlines()][-count:]


def taken(encoding):
    return {f"file with text read as {encoding} (--encoding names another)": 1}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("filler", [[], FILLER], ids=["early", "late"])
@pytest.mark.parametrize(
    ("written", "texts", "notes"),
    [
        ([FRENCH.encode()], [FRENCH], {}),
        ([POLISH.encode("iso8859-2")], [POLISH], taken("ISO-8859-2")),
        ([b"It\x92s late.", FRENCH.encode()], ["It’s late.", FRENCH], taken("Windows-1252")),
        (
            [FRENCH.encode() + b" It\x92s cut: \xf0\x9f"],
            [FRENCH + " It’s cut: \ufffd"],
            {"file with stray bytes, read as Windows-1252 or marked \ufffd": 1},
        ),
        (
            [*[RUSSIAN.encode("cp1251")] * 3, "Café.".encode()],
            [RUSSIAN, "Café."],
            taken("Windows-1251"),
        ),
    ],
    ids=["utf-8", "legacy", "stray line", "stray bytes", "joined"],
)
def test_wherever_the_bytes_come(read, name, filler, written, texts, notes):
    documents, report = read(name, FORMATS[name](filler + written))
    assert (last_lines(documents, len(texts)), report.notes, report.failed) == (texts, notes, [])


def test_an_early_stray_byte_decides_nothing(read):
    content = table([b"It\x92s late.", *FILLER, FRENCH.encode()])
    assert last_lines(read("a.csv", content)[0], 1) == [FRENCH]


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("gb18030", ["政府宣布了新的措施和计划。", "学习", "女", "图书馆下个月延长开放时间。"]),
        ("cp1252", ["Das macht „Spaß“", "Die Größe der Straße"]),
        ("koi8-r", [RUSSIAN]),
        ("mac-roman", [FRENCH]),
        ("cp932", ["市立図書館は来月から開館時間を延長します。"]),
        ("iso-2022-jp", ["市立図書館は来月から開館時間を延長します。"]),
    ],
)
def test_other_encodings_even_where_a_line_passes_for_utf8(read, encoding, texts):
    documents, report = read("a.csv", "\n".join(["text", *texts]).encode(encoding))
    assert ([each.text for each in documents], len(report.notes)) == (texts, 1)


@pytest.mark.parametrize("seed", range(3))
def test_no_character_is_cut_between_blocks(read, seed):
    text = "".join(random.Random(seed).choices("é語😀", k=HEAD_BYTES // 2))
    for encoding in ("utf-8", "utf-16"):
        documents, report = read("a.json", f'["{text}"]'.encode(encoding))
        assert (documents[0].text == text, report.notes) == (True, {})


@pytest.mark.parametrize("name", FORMATS)
def test_the_flag_names_what_is_not_utf8(read, name):
    documents, report = read(name, FORMATS[name]([FRENCH.encode("cp850")]), encoding="cp850")
    assert (documents[0].text, report.notes) == (FRENCH, taken("cp850"))
    assert read(name, FORMATS[name]([FRENCH.encode()]), encoding="cp850")[0][0].text == FRENCH


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_the_flag_applies_to_documents(tmp_path, name):
    (tmp_path / name).write_bytes(f"<p>{FRENCH}</p>".encode("cp850"))
    note, raw = read_sources([str(tmp_path)], ReadOptions(encoding="cp850"))
    assert ({note.remark: 1}, decode(raw)) == (taken("cp850"), f"<p>{FRENCH}</p>")


def test_the_flag_applies_to_stopword_files(tmp_path):
    (path := tmp_path / "words.txt").write_bytes("été".encode("cp850"))
    assert expand_stopwords([str(path)], "cp850") == ["été"]


@pytest.mark.parametrize("encoding", ["klingon", "base64", "idna", "\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InvalidInput, match="There is no encoding"):
        sumlens.index("any", encoding=encoding)


@pytest.mark.parametrize(
    "content",
    [
        b"\n".join([*FILLER, FRENCH.encode()]),
        b"\n".join([*FILLER, FRENCH.encode("cp1252")]),
        f'{{"text": "{FRENCH}"}}\n'.encode("utf-16"),
    ],
    ids=["utf-8", "legacy", "utf-16"],
)
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    reads = [item for item in read_sources(["-"]) if isinstance(item, Read)]
    assert reads[-1].document.text == FRENCH


@pytest.mark.parametrize("stray", [b"", b"<!-- \x92 -->"])
def test_a_page_in_utf8_is_read_so_whatever_it_claims(stray):
    page = f'<html><meta charset="latin1"><p>{FRENCH}</p>'.encode() + stray
    assert FRENCH in decode(Raw("html", page, "iso-8859-1", {}, "", ""))
