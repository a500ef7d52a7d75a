"""Digests, keyphrases, collocations and topics keep the promises, through every interface."""

import csv
import io
import json

import msgspec
import pytest
from click.testing import CliRunner
from generated import generate
from themes import articles, with_boilerplate

import sumlens
from sumlens.cli import main
from sumlens.model.spreadsheet import to_csv
from sumlens.model.table import Table

RECORDS = with_boilerplate(articles()) + [each.record() for each in generate(60, seed=3)]
QUESTIONS = [
    *(("digest", {"method": m}) for m in ("coverage", "frequency", "cluster", "graph")),
    *(("keyphrases", {"method": m}) for m in ("salience", "textrank", "positionrank")),
    ("collocations", {"apply": "Puerto Rico is far from Corpus Christi."}),
    ("collocations", {"measure": "frequency"}),
    ("topics", {"count": "auto", "apply": "Heavy rain hit the coast."}),
]
SAMPLED = {
    "digest": ["sentences"],
    "keyphrases": ["score"],
    "collocations": ["score", "occurrences", "words", "min_count", "applied"],
    "topics": ["topics", "assignments", "timeline", "curve", "applied"],
}


@pytest.fixture(scope="module")
def layouts(new_name):
    one, three = new_name(), new_name()
    sumlens.index(one, documents=RECORDS)
    sumlens.index(three, documents=RECORDS[::-1], shards=3)
    return one, three


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("views") / "records.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    return str(path)


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("sample_size", [120, 50])
@pytest.mark.parametrize(("view", "options"), QUESTIONS)
def test_every_way_of_asking_gives_one_answer(client, layouts, source, view, options, sample_size):
    options = options | {"sample_size": sample_size}
    body = {name: [value] if name == "apply" else value for name, value in options.items()}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    answers = [
        client.get(f"/v1/collections/{layouts[0]}/{view}", query_string=options).json,
        json.loads(msgspec.json.encode(getattr(sumlens, view)(collection=layouts[1], **body))),
        client.post(f"/v1/{view}", json=body | {"documents": RECORDS[::-1]}).json,
        json.loads(run(view, source, "--json", *flags).stdout),
    ]
    first, *others = (answer | {"took_ms": 0} for answer in answers)
    assert others == [first] * 3
    assert first["from_sample"] == (SAMPLED[view] if sample_size < len(RECORDS) else [])


@pytest.mark.parametrize("sample_size", [120, 50])
@pytest.mark.parametrize("view", ["keyphrases", "collocations"])
def test_a_search_confirms_each_count(client, layouts, view, sample_size):
    path = f"/v1/collections/{layouts[1]}"
    phrases = client.get(f"{path}/{view}?sample_size={sample_size}").json["phrases"]
    assert phrases
    for each in phrases:
        found = client.get(f"{path}/documents", query_string={"phrase": each["phrase"]}).json
        assert found["total"] == each["term_freq"], each


@pytest.mark.parametrize("view", SAMPLED)
def test_an_empty_subset_is_an_empty_table(client, layouts, view):
    response = client.get(f"/v1/collections/{layouts[0]}/{view}?q=zebra&format=csv")
    assert (response.status_code, len(rows(response.data))) == (200, 1)


@pytest.mark.parametrize("view", SAMPLED)
def test_csv_is_the_same_over_http_and_from_the_command(client, layouts, view):
    response = client.get(f"/v1/collections/{layouts[0]}/{view}?format=csv")
    assert response.mimetype == "text/csv"
    assert len(rows(response.data)) > 2
    assert response.data == run(view, "-c", layouts[0], "--csv").stdout_bytes


def test_a_formula_in_a_document_stays_text(client):
    documents = [{"id": "@home", "text": "=SUM(A1) was typed."}]
    response = client.post("/v1/digest?format=csv", json={"documents": documents})
    assert rows(response.data)[1] == ["'=SUM(A1) was typed.", "", "'@home"]


def test_only_text_is_guarded():
    cells = ["+1", " -1", "a;=1", "a\n@b", "well-known", -0.5]
    assert rows(to_csv(Table("", cells, []))) == [
        ["'+1", "' -1", "a;'=1", "a\n'@b", "well-known", "-0.5"]
    ]
