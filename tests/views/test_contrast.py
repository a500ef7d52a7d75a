"""Distinctive phrases and comparisons, through each interface."""

import json

import pytest
from click.testing import CliRunner

import sumlens
from sumlens.cli import main

VERBS = "praised feared studied ignored debated funded blamed defended".split()
PEOPLE = "Voters Critics Experts Students Farmers Nurses Pilots Judges".split()


def desk(name, own, other):
    """Eight documents: all have `own`, one has `other`, four the city council."""
    return [
        {
            "id": f"{name}{n}",
            "desk": name,
            "text": f"{people} {verb} the {own} near {name}{n}."
            + f" The city council {verb} it as {people.lower()} watched." * (n < 4)
            + f" Few mentioned the {other}." * (n == 0)
            + f"\n\nSubscribe to the {name} bulletin.",
        }
        for n, (people, verb) in enumerate(zip(PEOPLE, VERBS, strict=True))
    ]


COAST, FARM = (
    desk("coast", "storm surge", "wheat harvest"),
    desk("farm", "wheat harvest", "storm surge"),
)
COMPARED = {
    "distinctive": [("storm surge", 8, 1)],
    "other_distinctive": [("wheat harvest", 1, 8)],
    "shared": [("city council", 4, 4)],
}


def lists(answer):
    return {k: [(p["ngram"], p["term_freq"], p["other_freq"]) for p in answer[k]] for k in COMPARED}


@pytest.fixture(scope="module")
def desks(new_name):
    sumlens.index(name := new_name(), documents=COAST + FARM)
    return name


@pytest.mark.parametrize("sample_size", [6, 100])
def test_distinctive_phrases_have_both_exact_counts_and_no_template(desks, sample_size):
    summary = sumlens.summarize(
        collection=desks, filter=["desk:coast"], rank="distinctive", sample_size=sample_size
    )
    (gram,) = summary.top_sumgrams
    assert (gram.ngram, gram.term_freq, gram.rest_freq) == ("storm surge", 8, 1)
    assert gram.score == pytest.approx(15.9, abs=0.01)
    assert summary.subset.sampled == min(sample_size, 8)


@pytest.mark.parametrize("sample_size", [6, 100])
@pytest.mark.parametrize("other", [{}, {"other_filter": "desk:farm"}])
def test_compare_over_http(desks, client, sample_size, other):
    query = {"filter": "desk:coast", "sample_size": sample_size} | other
    assert (
        lists(client.get(f"/v1/collections/{desks}/compare", query_string=query).json) == COMPARED
    )


def test_compare_in_python():
    comparison = sumlens.compare(COAST, FARM)
    for kind, expected in COMPARED.items():
        assert [(p.ngram, p.term_freq, p.other_freq) for p in getattr(comparison, kind)] == expected


def test_the_command_compares_sources_and_subsets(desks, tmp_path):
    sources = [tmp_path / "coast.jsonl", tmp_path / "farm.jsonl"]
    for path, records in zip(sources, (COAST, FARM), strict=True):
        path.write_text("\n".join(map(json.dumps, records)))
    for arguments in (map(str, sources), ["-c", desks, "--filter", "desk:coast"]):
        result = CliRunner().invoke(main, ["compare", *arguments, "--json"])
        assert lists(json.loads(result.stdout)) == COMPARED


def test_an_empty_side_is_no_error(desks):
    comparison = sumlens.compare(collection=desks, q="zebra")
    assert (comparison.distinctive, comparison.shared) == ([], [])


def test_distinctive_needs_a_rest_and_the_tidy_method(desks):
    with pytest.raises(sumlens.SumlensError, match="collection"):
        sumlens.summarize(COAST, rank="distinctive")
    with pytest.raises(sumlens.SumlensError, match="ranks by count alone"):
        sumlens.summarize(collection=desks, rank="distinctive", raw=True)
