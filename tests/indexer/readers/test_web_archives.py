import bz2
import gzip
import json
import lzma
import random
import zipfile

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcs import SENTENCES, by_record, digest, http, page, record, response, revisit

from sumlens.indexer.items import Capture, Failure
from sumlens.indexer.loading import load_sides
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources

URL = "http://quay.example/news"


def load(path, content=None):
    if content is not None:
        path.write_bytes(content)
    report = Report()
    return load_sides([read_sources([str(path)])], {}, report)[0].documents, report


def plain(number):
    noise = random.Random(number).randbytes(40).hex()
    return response(
        f"{URL}/{number}", "2020-01-01", f"Page {number}. {noise}".encode(), media="text/plain"
    )


def scan(path, content):
    """The numbers of the pages that are read, and the failures."""
    path.write_bytes(content)
    items = list(read_sources([str(path)]))
    captures = [item for item in items if isinstance(item, Capture)]
    for capture in captures:
        assert capture.content.content in plain(int(capture.url.rpartition("/")[2]))
    numbers = [int(capture.url.rpartition("/")[2]) for capture in captures]
    return numbers, [item for item in items if isinstance(item, Failure)]


@pytest.mark.parametrize(
    "pack", [b"".join, by_record, lambda records: gzip.compress(b"".join(records))]
)
def test_plain_and_gzipped_by_record_or_whole(tmp_path, pack):
    assert scan(tmp_path / "crawl", pack([plain(0), plain(1)])) == ([0, 1], [])


def test_a_capture_is_dated_by_the_crawl(tmp_path):
    body = page("the weir").replace(b"<head>", b'<head><meta name="date" content="2019-03-04">')
    (document,), _ = load(tmp_path / "a.warc", response(URL, "2020-05-06", body))
    assert document.text == SENTENCES.format("the weir")
    assert document.details() == {
        "title": "About the weir",
        "url": URL,
        "site": "quay.example",
        "date": "2020-05-06T12:00:00Z",
        "captures": ["2020-05-06T12:00:00Z"],
        "published": "2019-03-04",
    }


def chunked(body):
    return b"%x\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (7, body[:7], len(body) - 7, body[7:])


TEXT = "Привет из Москвы, друзья."


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (chunked(TEXT.encode()), {"Transfer_Encoding": "Chunked"}),
        (TEXT.encode(), {"Transfer_Encoding": "chunked", "Content_Encoding": "gzip"}),
        (
            chunked(gzip.compress(TEXT.encode())),
            {"Transfer_Encoding": "chunked", "Content_Encoding": "GZIP"},
        ),
        (gzip.compress(TEXT.encode()), {}),
        (brotli.compress(TEXT.encode()), {"Content_Encoding": "br"}),
        (TEXT.encode("koi8-r"), {"media": 'text/plain; charset="KOI8-R"'}),
    ],
)
def test_bodies(tmp_path, body, headers):
    content = response(URL, "2020-01-01", body, **{"media": "text/plain"} | headers)
    documents, _ = load(tmp_path / "a.warc", content)
    assert [document.text for document in documents] == [TEXT]


def test_what_is_not_a_page_is_counted(tmp_path):
    records = [
        record("warcinfo", "", "2020-01-01", b"software: none"),
        record("request", URL, "2020-01-01", b"GET / HTTP/1.1\r\n\r\n"),
        response(URL, "2020-01-01", page("a move"), status="301 Moved"),
        response(URL, "2020-01-01", page("a loss"), status="404 Not Found"),
        response(f"{URL}.png", "2020-01-01", b"\x89PNG", media="image/png"),
        record("revisit", f"{URL}.png", "2020-02-01", b"", WARC_Payload_Digest=digest(b"\x89PNG")),
        response("http://quay.example/robots.txt", "2020-01-01", b"Allow: /", media="text/plain"),
        record(
            "resource", "metadata://crawler/log", "2020-01-01", b"ok", Content_Type="text/plain"
        ),
        record("resource", f"{URL}/a", "2020-01-01", page("boats"), Content_Type="text/html"),
        record("conversion", f"{URL}/b", "2020-01-01", b"Only text.", Content_Type="text/plain"),
    ]
    documents, report = load(tmp_path / "a.warc", b"".join(records))
    assert [document.text for document in documents] == [SENTENCES.format("boats"), "Only text."]
    assert report.skipped == {
        "warcinfo record": 1,
        "request record": 1,
        "redirect": 1,
        "error page": 1,
        "media or other file without text": 2,
        "robots.txt": 1,
        "record that is not from the web": 1,
    }


def test_arc_and_a_later_revisit_of_it(tmp_path):
    version = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n"
    block = http(page("the lock"))
    (tmp_path / "a.arc").write_bytes(
        b"filedesc://a.arc 0.0.0.0 20010203040506 text/plain %d\n%s\n" % (len(version), version)
        + b"%s 127.0.0.1 20010203040506 text/html %d\n%s\n" % (URL.encode(), len(block), block)
    )
    (tmp_path / "b.warc").write_bytes(revisit(URL, "2020-01-01", page("the lock")))
    (document,), report = load(tmp_path)
    assert document.captures == ["2001-02-03T04:05:06Z", "2020-01-01T12:00:00Z"]
    assert report.failed == []


def test_wacz(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.wacz", "w") as package:
        package.writestr("archive/data.warc.gz", by_record([plain(0)]))
        package.writestr("pages/pages.jsonl", '{"text": "Not a document."}')
    documents, report = load(tmp_path / "a.wacz")
    assert [document.url for document in documents] == [f"{URL}/0"]
    assert report.skipped == {"index or manifest of a WACZ": 1}


def test_damage_names_its_place_and_reading_goes_on(tmp_path):
    numbers, (failure,) = scan(tmp_path / "a.warc", plain(0) + b"stray\nlines\n" + plain(1))
    assert numbers == [0, 1]
    assert failure.place == f"record 2, byte {len(plain(0))}"


@given(st.data())
def test_a_flipped_byte_costs_one_record(tmp_path, data):
    members = [by_record([plain(number)]) for number in range(4)]
    hit = data.draw(st.integers(0, 3))
    damaged = bytearray(members[hit])
    damaged[data.draw(st.integers(10, len(damaged) - 1))] ^= 0x55
    members[hit] = damaged
    numbers, failures = scan(tmp_path / "a.warc.gz", b"".join(members))
    assert numbers == [number for number in range(4) if number != hit]
    assert failures


@given(st.sampled_from([b"".join, by_record]), st.data())
def test_a_cut_file_keeps_its_whole_records(tmp_path, pack, data):
    whole, last = pack([plain(0), plain(1)]), pack([plain(2)])
    content = whole + last[: data.draw(st.integers(1, len(last) - 20))]
    numbers, failures = scan(tmp_path / "a.warc", content)
    assert (numbers, len(failures)) == ([0, 1], 1)


def test_a_body_that_is_a_bomb_costs_only_itself(tmp_path):
    bomb = response(URL, "2020-01-01", gzip.compress(b" " * 60_000_000, 1), Content_Encoding="gzip")
    numbers, (failure,) = scan(tmp_path / "a.warc", bomb + plain(1))
    assert (numbers, failure.reason) == ([1], "Its body unpacks to over 50,000,000 bytes.")


def test_every_record_of_the_public_samples_is_accounted_for(shared_data):
    for line in (shared_data / "web-archives-records.jsonl").read_text().splitlines():
        sample = json.loads(line)
        documents, report = load(shared_data / "web-archives" / sample["file"])
        records = sum(count for kind, count in sample["counts"].items() if "html" not in kind)
        report.skipped.pop("index or manifest of a WACZ", None)
        # A revisit that copies a page to another URL is counted as indexed, and is a document.
        assert len(documents) + report.unchanged + sum(report.skipped.values()) == records, sample
        assert report.failed == []
        for document in documents:
            assert not any(sign in document.text for sign in ("HTTP/1.", "\x1f", "�", "Ã", "â€"))


@pytest.mark.parametrize(
    "pack", [lzma.compress, lambda whole: bz2.compress(whole[:1000]) + bz2.compress(whole[1000:])]
)
def test_a_cut_in_another_compression_ends_the_file(tmp_path, pack):
    content = pack(b"".join(map(plain, range(20))))
    numbers, (failure,) = scan(tmp_path / "a.warc", content[: len(content) * 2 // 3])
    assert numbers == list(range(len(numbers))) != []
    assert failure.place.startswith(f"record {len(numbers) + 1}, byte ")


def test_a_body_that_cannot_be_unpacked_is_not_taken_for_text(tmp_path):
    packed = response(URL, "2020-01-01", b"\x1f\x9d\x90<\x01\x02", Content_Encoding="compress")
    _, failures = scan(tmp_path / "a.warc", packed)
    assert [failure.reason for failure in failures] == [
        "Its body is in the compress encoding, which cannot be unpacked here."
    ]


@pytest.mark.parametrize(
    ("warc", "block"),
    [
        ({"WARC_Truncated": "time"}, http(page("dams")[:300])),
        ({}, http(page("dams")[:300], Content_Length=5000)),
        ({}, http(chunked(page("dams"))[:300], Transfer_Encoding="chunked")),
        ({}, http(gzip.compress(page("dams"), mtime=0)[:-40], Content_Encoding="gzip")),
    ],
    ids=["marked", "short", "chunked", "gzip"],
)
def test_a_download_that_broke_off_supersedes_nothing(tmp_path, warc, block):
    stub = record("response", URL, "2020-02-01", block, **warc)
    whole = response(URL, "2020-01-01", page("dams"), Content_Length=len(page("dams")) + 3)
    (document,), report = load(tmp_path / "a.warc", whole + stub)
    assert (document.text, document.superseded) == (SENTENCES.format("dams"), False)
    assert report.skipped == {"capture whose download broke off": 1}


def test_a_page_cut_at_a_size_limit_is_kept_and_noted(tmp_path):
    block = http(b"The river rose and", media="text/plain", Content_Length=5000)
    cut = record("response", URL, "2020-02-01", block, WARC_Truncated="length")
    (document,), report = load(tmp_path / "a.warc", cut)
    assert document.text == "The river rose and"
    assert report.notes == {"capture that its crawler cut at a size limit": 1}


def test_a_password_in_a_captured_url_is_dropped(tmp_path):
    crawl = response(URL.replace("//", "//ann:secret@"), "2020-01-01", page("dams"))
    (document,), _ = load(tmp_path / "a.warc", crawl)
    assert document.url == URL
