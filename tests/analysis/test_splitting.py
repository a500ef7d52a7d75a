"""A user's own patterns for tokens and sentences."""

import pytest

import sumlens
from sumlens.analysis import patterns

TEXTS = ["They sell red apples and 12 pears.", "We ate 12 pears with red apples."]
UNGLUED = {"raw": True, "no_mvg_window_glue_split_ngrams": True, "min_df": 2}


def test_only_matches_of_the_token_pattern_make_ngrams():
    def ngrams(**options):
        return [g.ngram for g in sumlens.summarize(TEXTS, **UNGLUED, **options).top_sumgrams]

    assert ngrams() == ["12 pears", "red apples"]
    assert ngrams(token_pattern="[a-zA-Z]+") == ["red apples"]


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({}, "Dr. Lee has red apples; we do not."),
        ({"sentence_pattern": ";"}, "Dr. Lee has red apples;"),
        ({"sentence_tokenizer": "regex"}, "Lee has red apples; we do not."),
        (
            {"sentence_tokenizer": "ssplit", "sentence_pattern": ";"},
            "Dr. Lee has red apples; we do not.",
        ),
    ],
)
def test_sentence_rules(options, sentence):
    texts = ["Dr. Lee has red apples; we do not.", "Buy red apples."]
    (gram,) = sumlens.summarize(texts, **options).top_sumgrams
    assert {parent.sentence for parent in gram.parent_sentences} == {sentence, texts[1]}


@pytest.mark.parametrize("option", ["token_pattern", "sentence_pattern"])
@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(", "missing"), ("(a{999}){999}", "too large"), ("(a|aa)+$", "too long")],
)
def test_a_bad_pattern_is_refused(option, pattern, cause, monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)
    with pytest.raises(sumlens.SumlensError, match=f"{option} cannot be used.*{cause}"):
        sumlens.summarize(["a" * 50 + "b"], **{option: pattern})


@pytest.mark.parametrize("option", ["token_pattern", "sentence_pattern", "sentence_tokenizer"])
def test_a_collection_refuses_them(option):
    with pytest.raises(sumlens.SumlensError, match=f"{option} cannot apply here"):
        sumlens.summarize(collection="any", **{option: "regex"})
