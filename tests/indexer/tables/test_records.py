"""Records that a program gives."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import sumlens
from sumlens.errors import InvalidInput
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.report import EMPTIED
from sumlens.indexer.tables.records import read_records
from sumlens.model.document import Document


class Frame(list):
    """As a data frame does, it iterates over its columns' names."""

    columns = ("id", "text")


class Missing(SimpleNamespace):
    def __str__(self):
        return "<NA>"


def test_the_flags_for_reading_apply():
    record = {"text": "Other.", "clean": "It held.", "key": 7, "when": "05/08/2017"}
    options = ReadOptions(
        text_field="clean", id_field="key", date_field="when", date_order="day-first"
    )
    assert [read.document for read in read_records([record], options)] == [
        Document("7", "It held.", date="2017-08-05", fields={"text_2": "Other."})
    ]


def test_a_flag_that_names_no_field_is_a_failure(name):
    report = sumlens.index(name, documents=[{"text": "It held.", "key": 7}], id_field="kye")
    assert [each.reason for each in report.failed] == [
        "None has the field 'kye'. Correct id_field."
    ]


def test_the_values_of_a_data_frame():
    record = {"text": "a", "ok": np.True_, "n": np.float32("nan"), "tags": np.array(["x"])}
    (read,) = read_records([record | {"title": Missing()}])
    assert read.document == Document("", "a", fields={"ok": True, "n": None, "tags": ["x"]})


@pytest.mark.parametrize("documents", [None, Path("a"), Frame(Frame.columns), [{"text": b"a b"}]])
def test_what_is_not_documents_is_refused(documents):
    with pytest.raises(InvalidInput, match=r"a list of texts|Decode it"):
        sumlens.summarize(documents)


def test_a_list_of_sources_is_refused():
    with pytest.raises(InvalidInput, match="an argument of its own"):
        sumlens.index("any", ["a.csv", "b.csv"])


def test_an_emptied_record_is_told_to_keep_its_text(name):
    sumlens.index(name, documents=[{"id": "a", "text": "It held."}])
    report = sumlens.index(name, documents=[{"id": doc_id, "text": ""} for doc_id in "ab"])
    assert (report.skipped, report.notes) == ({"empty": 2}, {EMPTIED.remark: 1})


def test_a_password_in_a_url_is_dropped():
    (read,) = read_records([{"text": "Rain.", "url": "https://ann:secret@quay.example/a@b"}])
    assert read.document.url == "https://quay.example/a@b"


@pytest.mark.parametrize(
    ("written", "code"),
    [("eng", "en"), ("ger", "de"), ("pt-BR", "pt"), ("EN", "en"), ("en_US", "en"), ("n/a", None)],
)
def test_a_language_in_any_spelling(written, code):
    (read,) = read_records([{"text": "Rain.", "language": written}])
    assert read.document.language == code
