"""`best` limits a subset to its most relevant hits."""

import json

import pytest
from click.testing import CliRunner

import sumlens
from sumlens.cli import main
from sumlens.errors import InvalidInput
from sumlens.model.subset import sample_key
from sumlens.views import VIEWS

DENSE = "The flood wall fell in the flood. Mayor Ann Reed saw the flood near gate {}."
PASSING = "In room {} the city council read the ferry timetable. A flood was feared. Rain fell."
DRY = "The harbour master sold a ferry ticket at desk {}."
RECORDS = [
    {"id": f"{kind}{n}", "text": text.format(n), "desk": "ab"[n % 2], "date": f"202{n % 3}-01-05"}
    for kind, text, count in (("dense", DENSE, 6), ("passing", PASSING, 20), ("dry", DRY, 10))
    for n in range(count)
]
TIED = sorted((f"passing{n}" for n in range(20)), key=sample_key)
BEST_TEN = {*(f"dense{n}" for n in range(6)), *TIED[:4]}
TEN = {"q": "flood", "best": 10}
SEARCHES = [{"q": "flood"}, {"phrase": ["flood"]}, {"query": {"match": {"text": "flood"}}}]


def counts(summary):
    return {row["ngram"].lower(): row["term_freq"] for row in summary["top_sumgrams"]}


@pytest.mark.parametrize("search", SEARCHES)
def test_ties_break_alike_in_any_index(ask, search):
    found = ask("documents", best=10, size=50, **search)
    assert found["total"] == 10
    assert {each["doc_id"] for each in found["documents"]} == BEST_TEN
    assert found["documents"][0]["doc_id"].startswith("dense")


@pytest.mark.parametrize("search", SEARCHES)
def test_a_click_finds_the_shown_count(ask, search):
    shown = counts(ask("summary", best=10, rank="frequent", **search))
    assert (shown["flood wall"], shown["city council"]) == (6, 4)
    for phrase, count in shown.items():
        clicked = search | {"phrase": [*search.get("phrase", []), phrase]}
        assert ask("documents", best=10, **clicked)["total"] == count


@pytest.mark.parametrize("route", [view.route for view in VIEWS.values()])
def test_every_view_takes_it(ask, route):
    needed = {"by": "desk"} if route == "breakdown" else {}
    assert ask(route, **TEN, **needed)["subset"]["documents"] == 10


def test_browsing_stays_within_the_best(ask):
    facets = ask("facets", **TEN)
    assert sum(value["count"] for value in facets["facets"]["desk"]) == 10
    assert sum(period["count"] for period in facets["histogram"]["periods"]) == 10
    assert ask("contexts", term="ferry timetable", **TEN)["total"] == 4
    for asked in ({"term": ["ferry timetable"]}, {"phrase": ["ferry timetable"]}):
        trends = ask("trends", **asked, **TEN)
        assert (trends["total"], sum(trends["trends"][0]["counts"])) == (10, 4)


def test_filters_and_dates_choose_before_it(ask):
    found = ask("documents", q="flood", best=5, filter=["desk:a"], to="2021")
    assert [each["doc_details"]["desk"] for each in found["documents"]] == ["a"] * 5


def test_more_than_there_are_leaves_all_hits(ask):
    assert ask("documents", q="flood", best=10_000)["total"] == 26
    assert ask("summary", q="zzzz", best=5)["subset"]["documents"] == 0


@pytest.mark.parametrize("given", [{}, {"q": "-flood"}, {"filter": ["desk:a"]}])
def test_it_needs_words_to_look_for(ask, given):
    assert "`best` needs a search" in ask("summary", 400, best=3, **given)["detail"]


def test_documents_in_memory_give_the_same_hits(client, tmp_path):
    asked = {"rank": "frequent"} | TEN
    posted = client.post("/v1/summary", json={"documents": RECORDS} | asked).json
    assert posted["subset"]["documents"] == 10
    assert counts(posted)["city council"] == 4
    assert {each["doc_id"] for each in posted["ranked_docs"]} == BEST_TEN
    (path := tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    flags = ["-q", "flood", "--best", "10", "--rank", "frequent", "--json"]
    printed = CliRunner().invoke(main, ["summarize", str(path), *flags])
    assert counts(json.loads(printed.stdout)) == counts(posted)


def test_in_memory_only_hits_are_kept():
    titled = {"title": "Flood", "text": "Water rose."}
    assert sumlens.summarize([*RECORDS, titled], q="flood -wall", best=99).subset.documents == 21
    assert sumlens.summarize(RECORDS, q="zzzz", best=9).subset.documents == 0
    with pytest.raises(InvalidInput, match="needs a search"):
        sumlens.summarize(RECORDS, best=3)


def test_each_side_of_a_comparison_has_its_best(ask):
    compared = ask("compare", **TEN, other_q="ticket", other_best=3)
    assert (compared["subset"]["documents"], compared["other_subset"]["documents"]) == (10, 3)
    assert ask("compare", **TEN)["other_subset"]["documents"] == 26
    assert sumlens.compare(RECORDS, RECORDS[:2], **TEN).other_subset.documents == 2
