"""What every result gets from its view's tables."""

import pickle
import re
import subprocess
import sys

import lxml.html
import pytest
from themes import articles

import sumlens
from sumlens.model.notebook import to_html
from sumlens.model.spreadsheet import file_name
from sumlens.model.table import Table
from sumlens.model.view import Options, Result, SubsetInfo, View
from sumlens.views import VIEWS

RECORDS = [each | {"date": str(2000 + n % 3)} for n, each in enumerate(articles(24))]
MARKUP = '<img src=x onerror="alert(1)">'


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_shows_itself(view):
    sides = [RECORDS[:12], RECORDS[12:]] if VIEWS[view].load().compares else [RECORDS]
    result = pickle.loads(pickle.dumps(getattr(sumlens, view)(*sides)))
    assert re.fullmatch(r"<\w+: \d+ documents.{5,200}>", repr(result))
    assert result.scope()[0] in lxml.html.fromstring(result._repr_html_()).text_content()
    for number, table in enumerate(result.tables(), 1):
        frame = result.to_pandas(number)
        assert frame.shape == (len(table.rows), len(set(table.columns)))


def test_a_summary_as_a_line_and_as_a_frame():
    summary = sumlens.summarize(["The flood wall held.", "A flood wall is due."])
    assert repr(summary) == "<Summary: 2 documents. 1 row: 'flood wall'>"
    assert summary.to_pandas().to_dict("records") == [
        {"Rank": 1, "Phrase": "flood wall", "Documents": 2, "Rate": 1.0}
    ]
    with pytest.raises(sumlens.SumlensError, match="1 for Top phrases; 2 for Top sentences"):
        summary.to_pandas(0)


def test_text_stays_text_in_html():
    page = lxml.html.fromstring(to_html([Table(MARKUP, [MARKUP], [[MARKUP]])], [MARKUP]))
    assert page.text_content() == MARKUP * 4
    assert not page.findall(".//img")
    assert "tex2jax_ignore" in page.classes  # "$5 or $6" is no formula


def test_a_long_table_is_displayed_in_part():
    page = lxml.html.fromstring(to_html([Table("", ["n"], [[n] for n in range(2000)])], []))
    assert len(page.findall(".//td")) == 30
    assert "30 of 2,000 rows" in page.text_content()


def test_pandas_is_needed_only_for_frames():
    code = (
        "import sys, sumlens\n"
        "result = sumlens.summarize(['The flood wall held.'] * 2)\n"
        "repr(result), result._repr_html_(), sumlens.documents\n"
        "assert 'pandas' not in sys.modules\n"
        "sys.modules['pandas'] = None\n"
        "result.to_pandas()"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.stderr.endswith("Install it with: pip install 'sumlens[pandas]'\n")


@pytest.mark.parametrize(
    ("collection", "route", "title", "expected"),
    [
        ("sotu", "compare", "Typical of the first (1,200)", "sotu-compare-typical-of-the-first"),
        ("", "digest", "Digest", "digest"),
        ("a_b-1", "summary", '"\r\nX: ../é;\\', "a_b-1-summary-x"),
        ('"\n/', "summary", "y" * 500, "summary-" + "y" * 60),
    ],
)
def test_a_file_name_is_plain(collection, route, title, expected):
    assert file_name(collection, route, title) == f"sumlens-{expected}.csv"


def test_a_view_without_params_is_told_what_to_declare():
    class LengthOptions(Options):
        pass

    class Length(Result):
        pass

    with pytest.raises(TypeError, match="Length must declare `params: LengthOptions`"):
        View(LengthOptions, Length, print, print)
    with pytest.raises(TypeError, match="params"):
        Length(subset=SubsetInfo(0, 0, "documents"))
