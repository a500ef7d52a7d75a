import numpy as np
import pytest
from themes import articles, with_boilerplate

import sumlens
from sumlens.text.pagerank import pagerank


def phrases(documents, **options):
    return [each.phrase for each in sumlens.keyphrases(documents, **options).phrases]


def test_plurals_merge_and_the_shown_spelling_is_counted():
    text = "Solar panels are cheap. We sell solar panels. She bought a solar panel."
    (only,) = sumlens.keyphrases([text]).phrases
    assert (only.phrase, only.score, only.term_freq) == ("solar panels", 1, 2)


def test_an_aside_is_trimmed_unless_the_noun_usually_has_it():
    text = "Higher education is costly. We study higher education with various statistical models."
    assert sorted(phrases([text])) == ["higher education", "statistical models"]


def test_a_name_keeps_its_of():
    assert phrases(["They sailed to the Gulf of Mexico."]) == ["gulf of mexico"]


def test_a_full_name_beats_its_shorthand():
    text = "Clarence Thomas spoke. Then Thomas left. We met Mr. Thomas. They thanked Thomas."
    assert phrases([text]) == ["clarence thomas", "thomas"]


def test_textrank_joins_the_top_third_of_the_words():
    text = (
        "We use linear systems. We like linear equations. We need linear constraints. "
        "They build large systems. They sell small systems."
    )
    assert phrases([text], method="textrank") == ["linear systems", "linear", "systems"]


def test_positionrank_prefers_early_words():
    one, other = "We saw red apples.", "We saw green pears."
    assert phrases([f"{one} {other}"], method="positionrank") == ["red apples", "green pears"]
    assert phrases([f"{other} {one}"], method="positionrank") == ["green pears", "red apples"]


def test_pagerank_solves_its_equation():
    ranks = pagerank(np.array([0, 1]), np.array([1, 2]), np.array([1.0, 3.0]), np.ones(3))
    walk = np.array([[0, 0.25, 0], [1, 0, 1], [0, 0.75, 0]])
    assert ranks == pytest.approx(np.linalg.solve(np.eye(3) - 0.85 * walk, [0.05] * 3), abs=2e-3)


@pytest.mark.parametrize("method", ["salience", "textrank", "positionrank"])
def test_ignores_boilerplate(method):
    found = phrases(with_boilerplate(articles()), method=method, top=1000)
    assert found
    assert not {"acme", "bugle", "caption"} & set(" ".join(found).split())
