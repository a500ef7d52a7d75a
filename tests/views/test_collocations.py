import re

import pytest
from gensim.models.phrases import Phrases
from nltk.metrics import BigramAssocMeasures
from themes import articles, with_boilerplate

import sumlens

ARTICLES = articles()
# One document, so that no sentence can be taken for a template.
TEXT = " ".join(article["text"] for article in ARTICLES)
RUNS = [run.split() for run in re.split("[.,]", TEXT.lower())]
BANK = "The Bank of England met. We trust the Bank of England. Prices rose at the Bank of England."


def scores(documents, **options):
    return {each.phrase: each.score for each in sumlens.collocations(documents, **options).phrases}


def test_npmi_equals_gensims():
    ours = scores([TEXT], min_count=2, threshold=-1, max_ngram=2, connectors=["of"], top=1000)
    peer = Phrases(
        RUNS, 2, -1, scoring="npmi", delimiter=" ", connector_words=frozenset(["of"])
    ).export_phrases()
    stopwords = set("the with near after before despite without beside against".split())
    theirs = {phrase: score for phrase, score in peer.items() if not stopwords & {*phrase.split()}}
    assert {"bank of england", "puerto rico"} < theirs.keys()
    assert {phrase: ours[phrase] for phrase in theirs} == pytest.approx(theirs, abs=1e-9)
    assert ours == pytest.approx({phrase: peer[phrase] for phrase in ours}, abs=1e-9)


@pytest.mark.parametrize(
    ("measure", "name"),
    [(name, name) for name in ("pmi", "likelihood_ratio", "dice", "jaccard")]
    + [("t", "student_t"), ("chi_squared", "chi_sq"), ("frequency", "raw_freq")],
)
def test_other_measures_equal_nltks(measure, name):
    text = "Red wine flows. Red wine stains. Red cars rust. Red ink dries. Old wine sells."
    expected = getattr(BigramAssocMeasures, name)(2, (4, 3), 15)
    assert scores([text], measure=measure) == {"red wine": pytest.approx(expected)}


def test_options_narrow_the_list():
    assert list(scores([BANK])) == ["bank of england"]
    assert not scores([BANK], connectors=[])
    assert not scores([BANK], min_count=4)
    assert not scores([BANK], threshold=1.01)
    assert not scores([BANK], pattern="JJ NNS?")
    assert list(scores([BANK], pattern="NNP IN NNP")) == ["bank of england"]


def test_pieces_of_a_name_are_not_listed_by_default():
    assert list(scores(["We saw New York City. They left New York City."])) == ["new york city"]


def test_one_writers_habit_is_not_listed_by_default():
    habit = "He drank yerba mate. She sold yerba mate. They grow yerba mate. I like yerba mate."
    texts = [article["text"] for article in ARTICLES[:20]] + [habit]
    assert "yerba mate" in scores(texts, min_count=2, top=1000)
    assert "yerba mate" not in scores(texts, top=1000)


def test_trigrams_and_ties():
    text = "We saw New York City. They left New York City."
    assert list(scores([text], min_count=2)) == ["new york", "new york city", "york city"]
    assert list(scores([text], min_count=2, max_ngram=2)) == ["new york", "york city"]
    applied = sumlens.collocations([text], apply=["New York City is in New York."]).applied
    assert applied[0].text == "New_York_City is in New_York."


def test_applies_phrases_without_learning_from_the_new_text():
    new = [{"id": "n", "text": "Ask the Bank of England. Zebra herds, zebra herds!"}, ""]
    result = sumlens.collocations([BANK], apply=new)
    assert [(each.id, each.text, each.phrases) for each in result.applied] == [
        ("n", "Ask the Bank_of_England. Zebra herds, zebra herds!", ["bank of england"]),
        ("1", "", []),
    ]
    assert result.phrases == sumlens.collocations([BANK]).phrases


def test_boilerplate_is_reported_and_neither_shown_nor_applied():
    result = sumlens.collocations(with_boilerplate(ARTICLES), apply=["Acme Pictures, Puerto Rico"])
    shown = " ".join(each.phrase for each in result.phrases)
    assert not {"acme", "bugle", "caption"} & set(shown.split())
    assert {"acme pictures", "hide caption"} <= set(result.suppressed)
    assert result.applied[0].phrases == ["puerto rico"]
