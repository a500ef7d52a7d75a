import json

import pytest
from click.testing import CliRunner
from themes import articles, with_boilerplate

import sumlens
from sumlens.cli import main
from sumlens.errors import InvalidInput

METHODS = ["coverage", "frequency", "cluster", "graph"]
ARTICLES = articles()
REPORT = (
    "The old harbor served {0} fishing boats last winter. Local crews repaired broken {0} nets. "
    "In summary, the {0} project needs stronger public support. Cold weather slowed {0} road work."
)
CONCLUSION = "In summary, the {0} project needs stronger public support."


def sentences(*arguments, **options):
    return [each.sentence for each in sumlens.digest(*arguments, **options).sentences]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("words", [15, 100, 5000])
def test_whole_sentences_in_reading_order_within_the_budget(method, words):
    result = sumlens.digest(ARTICLES, method=method, words=words)
    by_id = {article["id"]: article for article in ARTICLES}
    for each in result.sentences:
        source = by_id[each.doc_id]
        assert each.sentence == source["text"].replace(". ", ".\n").splitlines()[each.sent_indx]
        assert each.date == source["date"]
    places = [(each.date, each.sent_indx) for each in result.sentences]
    assert places == sorted(places)
    assert 0 < result.words == sum(len(each.sentence.split()) for each in result.sentences) <= words


@pytest.mark.parametrize("method", METHODS)
def test_leans_toward_the_query(method):
    chosen = sentences(ARTICLES, method=method, words=40, q="referees -flood")
    assert chosen
    assert all("referee" in sentence for sentence in chosen)


@pytest.mark.parametrize("method", METHODS)
def test_ignores_boilerplate(method):
    text = " ".join(sentences(with_boilerplate(ARTICLES), method=method, words=300))
    assert "Bugle" not in text
    assert "Acme" not in text


def test_says_why_it_falls_short():
    assert sumlens.digest(ARTICLES, words=2).notes == [
        "No whole sentence fits in 2 words. Allow more with `words`."
    ]
    assert sumlens.digest(ARTICLES, q="zebra").notes == [
        "No sentence has a content word of `q`, so the digest does not lean toward it."
    ]


def test_undated_sentences_come_last():
    documents = [{"text": "Bakers sold warm bread."}, {"text": "Rain fell hard.", "date": "2020"}]
    assert sentences(documents) == ["Rain fell hard.", "Bakers sold warm bread."]


def train(folder, lines):
    (examples := folder / "examples.jsonl").write_text(lines)
    return CliRunner().invoke(main, ["train", "digest", str(examples), "-o", str(folder / "model")])


@pytest.mark.parametrize(
    "answer",
    [{"sentences": [CONCLUSION]}, {"summary": "Stronger public support for the project."}],
    ids=["picked", "written"],
)
def test_a_trained_model_chooses_as_its_examples_did(tmp_path, client, answer):
    line = json.dumps({"text": REPORT} | answer)
    lines = [line.replace("{0}", name) for name in ("northern", "coastal", "municipal")]
    assert train(tmp_path, "\n\n".join(lines)).exit_code == 0
    model = json.loads((tmp_path / "model").read_text())
    assert (model["kind"], model["format"]) == ("sumlens-digest", 1)

    text, expected = REPORT.format("island"), [CONCLUSION.format("island")]
    assert sentences([text], model=model, words=10) == expected
    posted = client.post("/v1/digest", json={"documents": [text], "model": model, "words": 10}).json
    assert [each["sentence"] for each in posted["sentences"]] == expected
    assert posted["params"]["method"] == "learned"
    (source := tmp_path / "report.txt").write_text(text)
    flags = ["--model", str(tmp_path / "model"), "--words", "10", "--json"]
    printed = json.loads(CliRunner().invoke(main, ["digest", str(source), *flags]).stdout)
    assert [each["sentence"] for each in printed["sentences"]] == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("", "do not show both"),
        ('{"text": " ", "summary": "?"}', "do not show both"),
        ('{"text": "Rain fell.", "summary": "Rain fell."}', "do not show both"),
        ('\n{"text": "Rain fell."}', "Line 2 lacks"),
        ("[1", "Line 1 cannot be read"),
    ],
)
def test_bad_examples_write_no_model(tmp_path, lines, message):
    result = train(tmp_path, lines)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    "options", [{"method": "learned"}, {"model": {"kind": "sumlens-digest", "format": 2}}]
)
def test_a_missing_or_unknown_model_is_refused(options):
    with pytest.raises(InvalidInput) as refusal:
        sumlens.digest(ARTICLES, **options)
    assert refusal.value.parameter == "model"
