"""Every method of every view, on text that gives it little or nothing to work with."""

import math
from typing import get_args

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumlens
from sumlens.text.association import Measure
from sumlens.views.digest.learning import Weights

STORY = (
    "Heavy rain hit Corpus Christi on the coast. The Red Cross opened emergency shelters there. "
    "Heavy rain closed the main bridge. Volunteers from the Red Cross reached Corpus Christi."
)
FINNISH = "Suomen hallitus päätti uudesta laista. Suomen hallitus kokoontuu Helsingissä huomenna."
CHINESE = "中国政府今天宣布了新的经济政策。中国政府表示，经济政策将促进经济发展。"
READABLE = {
    "one document": [STORY],
    "one sentence": ["Heavy rain and more heavy rain flooded the old harbor."],
    "capitals": [STORY.upper(), "HEAVY RAIN FLOODED THE OLD HARBOR OF CORPUS CHRISTI."],
    "identical": [STORY] * 30,
    "no tagger": [{"text": FINNISH, "language": "fi"}],
    "Chinese": [CHINESE, "专家认为，新的经济政策对中国政府非常重要。"],
}
BARREN = {
    "stopwords": ["The of and. It is what it is.", "And so it was."],
    "punctuation": ["... !!! ???", "-- ** --"],
}
ODD = {"nothing": [], "one word": ["Rain"], "one word again": ["ha ha ha ha ha"], "digits": ["1 2"]}
MODEL = {
    "kind": "sumlens-digest",
    "format": 1,
    "weights": dict.fromkeys(Weights.__struct_fields__, 1),
}
QUESTIONS = [
    *(("digest", {"method": m}) for m in ("coverage", "frequency", "cluster", "graph")),
    ("digest", {"method": "learned", "model": MODEL, "q": "rain"}),
    *(("keyphrases", {"method": m}) for m in ("salience", "textrank", "positionrank")),
    *(("collocations", {"measure": measure}) for measure in get_args(Measure)),
    ("collocations", {"min_count": 1, "threshold": -1, "apply": [STORY, "", "?"]}),
    *(("topics", {"count": n, "apply": [STORY, "", "?"]}) for n in (1, 100, "auto")),
]
RANGES = {"npmi": (-1, 1), "dice": (0, 1), "jaccard": (0, 1), "frequency": (0, 1)}
RANGES |= dict.fromkeys(["chi_squared", "likelihood_ratio"], (0, math.inf))


def numbers(value):
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from numbers(each)


def checked(view, documents, options):
    """The view's main list, once all its figures are found to be in range."""
    result = getattr(sumlens, view)(documents, **options)
    assert all(map(math.isfinite, numbers(msgspec.to_builtins(result))))
    if view == "digest":
        found = result.sentences
        assert result.words <= result.params.words
        assert len({each.sentence for each in found}) == len(found)
    elif view == "topics":
        found = result.topics
        assert [each.id for each in result.applied] == ["0", "1", "2"]
        assert not found or sum(topic.weight for topic in found) == pytest.approx(1, abs=1e-3)
        assert all(topic.label and 0 < word.weight <= 1 for topic in found for word in topic.words)
        for each in result.assignments + result.applied:
            assert sum(each.mixture) == pytest.approx(int(each.topic is not None), abs=0.01)
    else:
        found = result.phrases
        low, high = (0, 1)
        if view == "collocations":
            low, high = RANGES.get(result.params.measure, (-math.inf, math.inf))
        assert all(low <= each.score <= high and each.term_freq > 0 for each in found)
        assert len({each.phrase for each in found}) == len(found)
    assert found or result.notes or not result.subset.documents
    return found


@pytest.mark.parametrize("case", READABLE)
def test_little_text_still_gives_a_result(case):
    for view, options in QUESTIONS:
        assert checked(view, READABLE[case], options), (view, options)


@pytest.mark.parametrize("case", BARREN)
def test_text_without_content_has_no_phrases_or_topics(case):
    for view, options in QUESTIONS:
        assert not checked(view, BARREN[case], options) or view == "digest", (view, options)


@pytest.mark.parametrize("case", ODD)
def test_odd_text(case):
    for view, options in QUESTIONS:
        checked(view, ODD[case], options)


PIECES = (
    "rain Rain RAIN heavy Red Cross of the and said Monday 7 U.S. . . , ! “ 经济 政策 ß İ 😀 it's"
)
TEXTS = st.lists(st.sampled_from([*PIECES.split(), "\n\n"]) | st.text(max_size=3), max_size=40)


@settings(max_examples=150)
@given(st.lists(TEXTS.map(" ".join), max_size=5), st.integers(1, 3), st.sampled_from(QUESTIONS))
def test_any_text(texts, copies, question):
    view, options = question
    checked(view, [f"{text}." for text in texts] * copies, options)
