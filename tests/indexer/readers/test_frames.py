"""A data frame gives what that table gives as a CSV file."""

import json

import msgspec
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from themes import articles

import sumlens
from sumlens.cli import main
from sumlens.indexer.items import Read
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.readers.frames import read_frame
from sumlens.indexer.sources.walking import read_sources
from sumlens.views import VIEWS


def documents(items):
    return [item.document for item in items if isinstance(item, Read)]


def read(frame, **options):
    return documents(read_frame(frame, ReadOptions(**options)))


@pytest.fixture(scope="module")
def frame():
    texts = [record["text"] for record in articles(24)]
    return pd.DataFrame(
        {
            "story": [*texts, np.nan],
            "sent": [pd.NaT, *pd.date_range("2020-01-01", periods=24, freq="45D")],
            "desk": pd.Categorical(["north", "south", None, "north", "south"] * 5),
            "stars": [1, 2, np.nan, 4, 5] * 5,
        }
    )


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_of_a_frame_is_that_of_its_csv_file(view, frame, tmp_path):
    sides = [frame[:12], frame[12:]] if VIEWS[view].load().compares else [frame]
    files = [str(tmp_path / f"{at}.csv") for at in range(len(sides))]
    for side, file in zip(sides, files, strict=True):
        side.to_csv(file, index=False)
    flags = ["--text-field=story", "--date-field=sent", "--json"]
    saved = json.loads(CliRunner().invoke(main, [view, *files, *flags]).stdout)
    result = getattr(sumlens, view)(*sides, text_field="story", date_field="sent")
    assert json.loads(msgspec.json.encode(result)) | {"took_ms": 0} == saved | {"took_ms": 0}
    assert result.subset.documents == 24 // len(sides)


def test_each_type_of_cell():
    frame = pd.DataFrame(
        {
            "id": pd.array([7, 2**62 + 1], "Int64"),
            "text": ["Rain\r\nfell.", 'A "dry", day.'],
            "date": pd.to_datetime(["2020-03-01 10:30", None], utc=True),
            "stars": [4.0, np.nan],
            "share": np.array([0.1, 2.5], np.float32),
            "ok": pd.array([True, None], "boolean"),
            "desk": pd.Categorical([None, "north"]),
            "tags": [["a", "b"], []],
        }
    )
    first, second = read(frame)
    assert (first.id, first.text, first.date[:16]) == ("7", "Rain\nfell.", "2020-03-01T10:30")
    assert first.fields == {"stars": 4, "share": 0.1, "ok": True, "tags": ["a", "b"]}
    assert (second.id, second.text, second.date) == (str(2**62 + 1), 'A "dry", day.', None)
    assert second.fields == {"share": 2.5, "desk": "north"}


CELLS = st.one_of(st.none(), st.text('ab ,;"\n\t=1é'), st.floats(), st.integers(), st.dates())


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=5))
@settings(max_examples=40)
def test_any_cells_are_read_as_in_a_file(tmp_path_factory, rows):
    frame = pd.DataFrame(rows, columns=["text", "title", "extra"])
    frame.to_csv(file := tmp_path_factory.mktemp("frame") / "a.csv", index=False)
    assert read(frame) == documents(read_sources([str(file)]))


def test_a_series_holds_texts_whatever_its_name():
    series = pd.Series(["The flood wall held.", None, "A flood wall is due."], name="date")
    summary = sumlens.summarize(series)
    assert (summary.top_sumgrams[0].ngram, summary.subset.documents) == ("flood wall", 2)


def test_only_a_named_index_is_a_column():
    frame = pd.DataFrame({"id": ["a"], "text": ["Rain fell."]}, index=[5])
    for each in (frame, frame.set_index("id"), frame.set_index("id", drop=False)):
        assert [(document.id, document.fields) for document in read(each)] == [("a", {})]
    assert read(frame.set_index("id").text)[0].id == "a"


def test_odd_column_names():
    frame = pd.DataFrame([["Rain fell.", 1, 2]], columns=[0, "n", "n"])
    assert len(read(frame, text_field="0")[0].fields) == 2
    frame.columns = pd.MultiIndex.from_tuples([("text", ""), ("n", "min"), ("n", "max")])
    assert read(frame)[0].fields == {"n min": 1, "n max": 2}


def test_a_missing_column_is_named_with_the_keyword_that_mends_it(frame, name):
    with pytest.raises(sumlens.SumlensError, match=r"no column 'body'.*Correct text_field"):
        sumlens.index(name, frame, text_field="body")
    with pytest.raises(sumlens.SumlensError, match="no collection named"):
        sumlens.documents(name)


def test_records_take_the_field_keywords_and_a_collection_does_not():
    records = [{"story": "The flood wall held."}, {"story": "A flood wall is due."}]
    assert sumlens.summarize(records, text_field="story").top_sumgrams[0].ngram == "flood wall"
    with pytest.raises(sumlens.SumlensError, match="text_field cannot apply"):
        sumlens.summarize(collection="any", text_field="story")


def test_a_frame_is_indexed_once_and_its_values_choose_a_subset(frame, name):
    fields = {"text_field": "story", "date_field": "sent"}
    assert sumlens.index(name, frame, **fields).indexed == 24
    assert sumlens.index(name, documents=frame, **fields).unchanged == 24
    chosen = frame[(frame.stars == 4) & (frame.sent >= frame.sent[8])]
    listed = sumlens.documents(name, filter={"stars": np.int64(4)}, from_=frame.sent[8]).to_pandas()
    assert list(pd.to_datetime(listed.Date)) == list(chosen.sent[::-1])
    assert sumlens.documents(name, ids=listed.Document[:2], size=np.int64(1)).total == 2


def test_rows_without_a_text_are_counted_and_shared_ids_are_refused():
    frame = pd.DataFrame({"id": [1, 1, 2], "text": ["Rain fell.", "Snow fell.", None]})
    with pytest.raises(sumlens.SumlensError, match="Document #1 repeats the id '1'"):
        sumlens.summarize(frame)
    subset = sumlens.summarize(frame, id_field="-").subset
    assert (subset.documents, subset.left_out) == (2, 1)
