import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from sumlens.indexer.loading import load_sides
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources


def load(path, content, labels=None):
    path.write_bytes(content)
    report = Report()
    return load_sides([read_sources([str(path)])], labels or {}, report)[0].documents, report


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_archives_inside_archives(tmp_path, compress):
    inner = zipped({"a.txt": "In the zip.", "__MACOSX/._a.txt": "junk"})
    outer = tarred({"../b.jsonl": b'{"text": "In the tar."}', "./inner.zip": inner})
    documents, report = load(tmp_path / "all.tar.gz", compress(outer))
    assert [document.text for document in documents] == ["In the tar.", "In the zip."]
    assert documents[1].id.endswith("/all.tar.gz!inner.zip!a.txt")
    assert report.skipped == {"hidden file or folder": 1}
    assert [path.name for path in tmp_path.iterdir()] == ["all.tar.gz"]


def test_too_deep(tmp_path):
    content = b"Deep."
    for _ in range(5):
        content = gzip.compress(content)
    documents, report = load(tmp_path / "a.gz", content)
    assert (documents, report.failed[0].reason[:26]) == ([], "It is packed over 4 deep. ")


def test_a_bomb_ends_its_file_once(tmp_path):
    members = {f"{number}.jsonl": b" " * 30_000_000 for number in range(20)}
    content = gzip.compress(zipped({"first.txt": "Kept.", **members}))
    documents, report = load(tmp_path / "bomb.zip.gz", content)
    assert [document.text for document in documents] == ["Kept."]
    assert [failure.reason[:38] for failure in report.failed] == [
        "It unpacks to over 200 times its size."
    ]


@pytest.mark.parametrize("kept", [512 * 2, 512 * 2 + 100, 512 * 3 + 3])
def test_a_cut_tar_keeps_its_whole_members(tmp_path, kept):
    content = tarred({"a.txt": b"Kept.", "b.txt": b"Lost in the cut."})[:kept]
    documents, report = load(tmp_path / "a.tar", content)
    assert [document.text for document in documents] == ["Kept."]
    assert report.failed


def test_equal_rows_without_ids_each_count_and_labels_tell_runs_apart(tmp_path):
    content = zipped(dict.fromkeys(("a.jsonl", "b.jsonl"), '{"text": "Great."}'))
    plain, _ = load(tmp_path / "a.zip", content)
    labelled, _ = load(tmp_path / "a.zip", content, {"shop": ["north"]})
    assert len({document.id for document in plain + labelled}) == 4
    assert labelled[0].fields == {"shop": "north"}


def test_members_with_one_name_are_each_a_document(tmp_path):
    content = tarred({"a.txt": b"First.", "./a.txt": b"Second."})
    documents, report = load(tmp_path / "a.tar", content)
    assert {d.id.partition("!")[2]: d.text for d in documents} == {
        "a.txt": "First.",
        "a.txt//2": "Second.",
    }
    assert report == Report()


def test_a_path_too_long_for_an_id(tmp_path):
    members = {f"{'é/' * 150}{n}/{'ü/' * 150}a.txt": f"Text {n}." for n in (1, 2)}
    documents, report = load(tmp_path / "a.zip", zipped(members))
    assert [document.text for document in documents] == ["Text 1.", "Text 2."]
    assert all(d.id.endswith("/a.txt") and len(d.id.encode()) <= 512 for d in documents)
    assert report == Report()


def test_a_tar_header_is_not_read_whatever_its_size(tmp_path):
    content = tarred({"a.txt": b"Kept.", "n" * 2_000_000: b"Lost."})
    documents, report = load(tmp_path / "a.tar", content)
    assert [document.text for document in documents] == ["Kept."]
    assert [f.reason for f in report.failed] == [
        "It has a header of over 1,048,576 bytes. Check it."
    ]


@pytest.mark.parametrize("name", ["a.zip", "a.wacz"])
def test_a_zip_cut_anywhere_is_refused(tmp_path, name):
    content = zipped({"a.txt": "First.", "b.txt": "Second."})
    for kept in range(4, len(content)):
        documents, report = load(tmp_path / name, content[:kept])
        assert documents == []
        assert [f.reason[:34] for f in report.failed] == ["Its list of members cannot be read"]


def test_any_damaged_byte_of_a_zip_is_reported_or_harmless(tmp_path):
    content = zipped({"a.txt": "Kept."})
    for at in range(len(content)):
        for byte in (b"\0", b"\xff"):
            documents, report = load(tmp_path / "a.zip", content[:at] + byte + content[at + 1 :])
            assert [d.text for d in documents] == ["Kept."] or report.failed or report.skipped
