"""What crawlers write besides one plain response in a gzipped WARC."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcs import SENTENCES, arc, by_record, http, page, record, rendered, response, segments

from sumlens.indexer.loading import load_sides
from sumlens.indexer.readers.zstd_frames import zstd
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources

URL, DAY = "http://quay.example/news", "2020-01-01"
DAMS = SENTENCES.format("dams")


def load(path, content=None):
    if content is not None:
        path.write_bytes(content)
    report = Report()
    return load_sides([read_sources([str(path)])], {}, report)[0].documents, report


def plain(number):
    return response(f"{URL}/{number}", DAY, b"Page %d." % number, media="text/plain")


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (members | {"datapackage.json": "{}"}).items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("name", ["all.wacz", "ALL.WACZ", "all.zip", "all"])
def test_wacz_inside_wacz(tmp_path, name):
    listing = {"pages/pages.jsonl": '{"text": "Not a document."}'}
    inner = [zipped({"archive/a.warc.gz": by_record([plain(n)])} | listing) for n in (0, 1)]
    documents, report = load(tmp_path / name, zipped({"a.wacz": inner[0], "b/c.WACZ": inner[1]}))
    assert ([d.text for d in documents], report.failed) == (["Page 0.", "Page 1."], [])


def test_wacz_nested_too_deep(tmp_path):
    content = zipped({"archive/a.warc": plain(0)})
    for _ in range(4):
        content = zipped({"a.wacz": content})
    documents, report = load(tmp_path / "a.wacz", content)
    assert (documents, report.failed[0].reason[:25]) == ([], "It is packed over 4 deep.")


def dictionary_frame(content):
    return b"\x5d\x2a\x4d\x18" + len(content).to_bytes(4, "little") + content


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstd_warc_with_its_dictionary(tmp_path, pack):
    records = list(map(plain, range(100)))
    dictionary = zstd.train_dict(records, 1000)
    frames = b"".join(zstd.compress(each, zstd_dict=dictionary) for each in records[:3])
    content = dictionary_frame(pack(dictionary.dict_content)) + frames
    documents, report = load(tmp_path / "a.warc.zst", content)
    assert ([d.text for d in documents], report.failed) == (["Page 0.", "Page 1.", "Page 2."], [])
    documents, report = load(tmp_path / "a.warc.zst", content[:-20])
    assert (len(documents), len(report.failed)) == (2, 1)


@pytest.mark.parametrize("name", ["a.ndjson.zst", "A.JSONL.ZST", "dump"])
def test_zstd_with_a_long_window_after_a_skippable_frame(tmp_path, name):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    frame = packer.compress(b'{"text": "One."}\n{"text": "Two."}\n') + packer.flush()
    documents, _ = load(tmp_path / name, b"\x50\x2a\x4d\x18\1\0\0\0x" + frame)
    assert [document.text for document in documents] == ["One.", "Two."]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zstd.compress(b" " * 20_000_000 + b"\n") * 9, "over 200 times its size"),
        (lambda: dictionary_frame(zstd.compress(bytes(40_000_000))), "dictionary is over"),
        (lambda: dictionary_frame(b"junk" * 9) + zstd.compress(b"a"), "dictionary is damaged"),
        (lambda: b"\x28\xb5\x2f\xfd" + b"\xff" * 50, "cannot be read to its end"),
    ],
)
def test_bad_zstd(tmp_path, make, cause):
    documents, report = load(tmp_path / "a.jsonl.zst", make())
    assert (documents, [cause in failure.reason for failure in report.failed]) == ([], [True])


def test_a_zstd_body(tmp_path):
    crawl = response(URL, DAY, zstd.compress(page("dams")), Content_Encoding="zstd")
    assert [document.text for document in load(tmp_path / "a.warc", crawl)[0]] == [DAMS]


@given(st.integers(10, 200), st.randoms())
def test_segments_in_any_files_and_order(tmp_path, size, random):
    parts = [*segments(URL, DAY, http(DAMS.encode(), media="text/plain"), size), plain(0)]
    random.shuffle(parts)
    (tmp_path / "a.warc").write_bytes(b"".join(parts[:2]))
    (tmp_path / "b.warc.gz").write_bytes(by_record(parts[2:]))
    documents, report = load(tmp_path)
    assert [document.text for document in documents] == ["Page 0.", DAMS]
    assert (report.skipped, report.failed) == ({"continuation record": len(parts) - 2}, [])


@pytest.mark.parametrize("lost", [1, 2])
@pytest.mark.parametrize(("media", "failures"), [("text/html", 1), ("video/mp4", 0)])
def test_a_missing_segment_fails_only_a_page(tmp_path, lost, media, failures):
    parts = list(segments(URL, DAY, http(page("dams"), media=media), 150))
    del parts[lost]
    documents, report = load(tmp_path / "a.warc", b"".join(parts))
    assert documents == []
    assert [f.reason[:15] for f in report.failed] == ["A later segment"] * failures


@pytest.mark.parametrize("version", [1, 2])
def test_arc_with_spaces_and_without_http_headers(tmp_path, version):
    entries = [
        (f"{URL}/annual report - 20000101 a.html", "19961104142103", http(page("dams"))),
        (URL, "199611041421", page("dams")),
    ]
    documents, report = load(tmp_path / "a.arc", arc(entries, version))
    assert [(d.url, d.date, d.text) for d in documents] == [
        (f"{URL}/annual%20report%20-%2020000101%20a.html", "1996-11-04T14:21:03Z", DAMS),
        (URL, "1996-11-04T14:21:00Z", DAMS),
    ]
    assert report.failed == []


def test_interim_responses(tmp_path):
    interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/2 103\r\nLink: </a.css>\r\n\r\n"
    blocks = [interim + http(page("dams")), interim + http(page("loss"), "404 Gone"), interim]
    crawl = b"".join(record("response", URL, DAY, block) for block in blocks)
    documents, report = load(tmp_path / "a.warc", crawl)
    assert [document.text for document in documents] == [DAMS]
    assert report.skipped == {"error page": 1, "partial or empty response": 1}


@pytest.mark.parametrize(
    ("written", "served", "date"),
    [
        ("2009-03-65T08:43:19-0800", "Tue, 13 Jan 2009 18:05:10 GMT", "2009-01-13T18:05:10Z"),
        ("2009-03-65T08:43:19-0800", "yesterday", None),
        ("20091399000000", "", None),
        ("1970-01-01T00:00:00Z", "", None),
        ("2009-01", "Tue, 13 Jan 2009 18:05:10 GMT", "2009-01-13T18:05:10Z"),
        ("2009-03", "Tue, 13 Jan 2009 18:05:10 GMT", "2009-03"),
        ("200903", "", "2009-03"),
        ("2009", "", "2009"),
    ],
)
@pytest.mark.parametrize("name", ["a.warc", "a.arc"])
def test_a_poor_date_costs_no_text(tmp_path, name, written, served, date):
    blocks = [http(text, media="text/plain", Date=served) for text in (b"One.", b"Two.")]
    crawl = b"".join(record("response", URL, DAY, block) for block in blocks)
    crawl = crawl.replace(f"{DAY}T12:00:00Z".encode(), written.encode())
    if name == "a.arc":
        crawl = arc([(URL, written, block) for block in blocks])
    documents, report = load(tmp_path / name, crawl)
    assert [(d.text, d.url, d.date) for d in documents] == [
        ("One.", URL, date),
        ("Two.", URL, date),
    ]
    assert (list(report.notes.values()), report.failed) == ([2], [])


SHELL = b"<html><body><p>Loading the page, please wait.</p><script>go('<p>')</script></body></html>"


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("records", "texts"),
    [
        ([response(URL, DAY, SHELL), rendered(URL, DAY, DAMS)], [DAMS]),
        ([rendered(URL, DAY, DAMS)], [DAMS]),
        ([rendered(URL, DAY, "Menu"), rendered(URL, DAY, DAMS, "urn:textFinal:")], [DAMS]),
        ([response(URL, DAY, page("dams")), rendered(URL, DAY, f"Home\n{DAMS}")], [DAMS]),
        ([response(URL, DAY, SHELL, status="404 Gone"), rendered(URL, DAY, DAMS)], []),
        ([response(URL, DAY, page("dams") + b"<script></script>")], [DAMS]),
    ],
)
def test_rendered_text_is_for_pages_that_scripts_build(tmp_path, order, records, texts):
    for number, each in enumerate(order(records)):
        (tmp_path / f"{number}.warc").write_bytes(each)
    documents, report = load(tmp_path)
    assert [(d.url, d.text) for d in documents] == [(URL, text) for text in texts]
    assert len(documents) + sum(report.skipped.values()) == len(records)
