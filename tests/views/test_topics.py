import pytest
from themes import articles, with_boilerplate

import sumlens

ARTICLES = articles()


@pytest.fixture(scope="module")
def model():
    return sumlens.topics(ARTICLES, count=3)


def topic_of(result, theme):
    (topic,) = {each.topic for each in result.assignments if each.doc_id.startswith(theme)}
    return topic


def words(result):
    return {each.word for topic in result.topics for each in topic.words}


def test_finds_the_themes_and_their_typical_documents(model):
    for theme, name in (("storm", "puerto rico"), ("money", "bank of england")):
        topic = model.topics[topic_of(model, theme)]
        assert name in [each.word for each in topic.words]
        assert [each.doc_id.split("-")[0] for each in topic.documents] == [theme] * 3


def test_names_stay_whole():
    extra = {"id": "extra", "text": "The Puerto Rico power grid failed in Puerto Rico."}
    found = words(sumlens.topics([*ARTICLES, extra], count=3, top=200))
    assert {"puerto rico", "real madrid", "power grid"} <= found
    assert not {"puerto", "rico", "madrid", "england"} & found


def test_a_long_list_is_not_one_name():
    names = " ".join(f"Zor{a}{b}" for a in "abcdefgh" for b in "klmnopqr")
    found = words(sumlens.topics([f"We met {names}. They like {names}."], count=1, top=200))
    assert max(len(term.split()) for term in found) <= 6


def test_ignores_boilerplate():
    found = words(sumlens.topics(with_boilerplate(ARTICLES), count=4, top=200))
    assert not {"acme", "bugle", "newsletter", "hide", "caption"} & set(" ".join(found).split())


def test_new_texts_get_mixtures_and_change_nothing(model):
    new = ["The referee gave Real Madrid a penalty.", "Zebras graze.", "They power grid. " * 200]
    result = sumlens.topics(ARTICLES, count=3, apply=new)
    assert [each.topic for each in result.applied[:2]] == [topic_of(model, "sport"), None]
    assert (result.topics, result.assignments) == (model.topics, model.assignments)


def test_auto_takes_the_elbow():
    result = sumlens.topics(ARTICLES, count="auto")
    assert len(result.topics) == 3
    assert [point.count for point in result.curve] == [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20]


def test_a_topic_lists_the_documents_that_it_leads(model):
    for theme in ("storm", "money", "sport"):
        expected = {each["id"] for each in ARTICLES if each["id"].startswith(theme)}
        assert set(model.topics[topic_of(model, theme)].doc_ids) == expected


def test_timeline_follows_the_themes(model):
    leaders = {(p.period[:4], p.shares.index(max(p.shares))) for p in model.timeline}
    years = {"2017": "storm", "2018": "money", "2019": "sport"}
    assert leaders == {(year, topic_of(model, theme)) for year, theme in years.items()}
    assert sum(period.documents for period in model.timeline) == len(ARTICLES)


def test_one_long_document_is_split_into_passages():
    text = " ".join(each["text"] for each in sorted(ARTICLES, key=lambda each: each["theme"]))
    result = sumlens.topics([text], count=3)
    assert result.assignments[0].mixture == pytest.approx([1 / 3] * 3, abs=0.05)


def test_more_topics_than_the_text_supports():
    result = sumlens.topics(["Rain flooded the harbor.", "Bakers sold bread."], count=50)
    assert result.notes == ["The text supports only 2 of 50 topics."]


def test_assignments_are_bounded():
    assert len(sumlens.topics(ARTICLES, count=3, assignments_count=7).assignments) == 7
