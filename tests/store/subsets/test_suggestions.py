"""A search with no hits suggests others."""

import pytest
from click.testing import CliRunner

import sumlens
from sumlens.cli import main
from sumlens.model.view import Suggestion

TEXTS = (
    ["Hurricane Harvey flooded the harbour."] * 3
    + ["Prince Harry opened the library."] * 5
    + ["Harry wrote of a hurricane."]
)
RECORDS = [{"id": str(n), "text": text, "desk": "ab"[n % 2]} for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    ("given", "suggested"),
    [
        ({"q": "huricane"}, {"hurricane": 4}),
        ({"q": "huricane harvy"}, {"hurricane harvey": 3, "hurricane harry": 1}),
        ({"q": '"prinse harry" -flooded'}, {'"prince harry" -flooded': 5}),
        ({"q": '"harbour flooded"'}, {"harbour flooded": 3}),
        ({"q": '"hurric* harvey"'}, {"hurric* harvey": 3}),
        ({"q": '"prince harry" "libr*"'}, {'"prince harry" libr*': 5}),
        ({"q": "library harbour"}, {"library": 5, "harbour": 3}),
        ({"q": "huricane zeppelin"}, {"hurricane": 4}),
        ({"q": "huricane", "filter": ["desk:b"]}, {"hurricane": 1}),
        ({"q": "huricane", "best": 2}, {"hurricane": 2}),
        ({"q": "the zeppelin"}, {}),
        ({"q": "hurricane", "filter": ["desk:c"]}, {}),
        ({"q": "hurricane"}, {}),
    ],
)
def test_each_suggestion_finds_its_count(ask, given, suggested):
    for route in ("documents", "summary"):
        found = ask(route, **given).get("suggestions", [])
        assert [(each["q"], each["documents"]) for each in found] == list(suggested.items())
    for q, documents in suggested.items():
        assert ask("documents", **given | {"q": q})["total"] == documents


def test_python_and_the_command_line_suggest_too(collections):
    name = collections["one"].layout.collection
    result = sumlens.summarize(collection=name, q="huricane")
    assert result.suggestions == [Suggestion("hurricane", 4)]
    printed = CliRunner().invoke(main, ["summarize", "-c", name, "-q", "huricane"])
    assert "The search has no hits. Try: hurricane (4 documents)." in printed.stderr
