"""A summary of a search is about that search, and one of a filter shows what marks that part."""

import random

import pytest

import sumlens

NOISE = [
    "The White House declined to comment on the {}.",
    "Officials at the White House spoke about the {} again.",
    "A report on the {} reached the White House late.",
]
MATTERS = ["budget", "pension plan", "trade deal", "census", "postal vote", "farm bill", "merger"]
FLOODS = [
    "A flood broke the river levee at Dorning and drove hundreds of families from their homes.",
    "The flood covered farms around Dorning after heavy rain weakened an old river levee.",
    "Rescue boats reached Dorning on the second day of the flood, carrying food and medicine.",
    "Volunteers in rescue boats searched the streets as the flood rose above the river levee.",
    "Insurers expect the flood to cost millions, since rescue boats found whole streets ruined.",
    "Engineers blame the flood on a river levee that nobody had inspected for thirty years.",
]
ASIDE = "The minister got a flood of letters."


def _noise(rng):
    return " ".join(line.format(rng.choice(MATTERS)) for line in rng.sample(NOISE, 3))


def _records():
    rng = random.Random(4)
    about = [f"{lead} Nobody was hurt{'!' * n}\n\n{_noise(rng)}" for n, lead in enumerate(FLOODS)]
    passing = [f"{_noise(rng)} {_noise(rng)} {ASIDE}" for _ in range(2)]
    others = [f"Item {n} concerns the {rng.choice(MATTERS)}. {_noise(rng)}" for n in range(60)]
    kinds = {"about": about, "passing": passing, "other": others}
    return [
        {"id": f"{kind}-{n}", "text": text, "kind": kind}
        for kind, texts in kinds.items()
        for n, text in enumerate(texts)
    ]


RECORDS = _records()
SEARCHES = [{"q": "flood"}, {"phrase": ["flood"]}, {"query": {"match": {"text": "flood"}}}]


@pytest.fixture(scope="module")
def news(new_name):
    sumlens.index(name := new_name(), documents=RECORDS)
    return name


def shown(summary):
    return [(phrase.display, phrase.term_freq) for phrase in summary.top_sumgrams]


@pytest.mark.parametrize("search", SEARCHES)
def test_phrases_and_sentences_are_about_the_search(news, search):
    summary = sumlens.summarize(collection=news, **search)
    assert summary.params.rank == "relevant"
    assert set(shown(summary)[:3]) == {("river levee", 4), ("rescue boats", 3), ("Dorning", 3)}
    assert "flood" not in dict(shown(summary))
    assert {each.sentence for each in summary.ranked_sentences[:4]} <= set(FLOODS)


@pytest.mark.parametrize("search", SEARCHES)
def test_the_other_views_read_the_same_passages(news, search):
    digest = sumlens.digest(collection=news, words=40, **search)
    assert digest.sentences
    assert {each.sentence for each in digest.sentences} <= set(FLOODS)
    keyphrases = sumlens.keyphrases(collection=news, top=3, **search).phrases
    assert ("river levee", 4) in [(each.phrase, each.term_freq) for each in keyphrases]
    topics = sumlens.topics(collection=news, count=2, **search).topics
    assert "flood" not in {word.word for topic in topics for word in topic.words}


def test_q_focuses_posted_documents_and_leaves_none_out():
    summary = sumlens.summarize(RECORDS, q="flood")
    assert summary.subset.documents == len(RECORDS)
    assert shown(summary)[0] == ("river levee", 4)


def test_a_filter_shows_what_marks_its_part(news):
    assert shown(sumlens.summarize(collection=news, filter=["kind:about"]))[0] == ("river levee", 4)
    frequent = sumlens.summarize(collection=news, filter=["kind:about"], rank="frequent")
    assert shown(frequent)[0] == ("White House", 6)


def test_a_whole_collection_is_ranked_by_count(news):
    assert sumlens.summarize(collection=news).params.rank == "frequent"


@pytest.mark.parametrize(
    ("view", "phrases"),
    [
        (sumlens.keyphrases, lambda result: [each.phrase for each in result.phrases]),
        (sumlens.collocations, lambda result: [each.phrase for each in result.phrases]),
        (sumlens.topics, lambda result: [w.word for t in result.topics for w in t.words]),
    ],
)
@pytest.mark.parametrize("stopword", ["levee", "river levee"])
def test_every_view_takes_added_stopwords(view, phrases, stopword):
    assert "river levee" in phrases(view(FLOODS))
    assert "levee" not in " ".join(phrases(view(FLOODS, add_stopwords=[stopword])))
