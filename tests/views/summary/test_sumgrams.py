"""Each rule of the method, on texts small enough to count by eye."""

import pytest

import sumlens

NO_POS = {"no_pos_glue_split_ngrams": True}
NO_WINDOW = {"no_mvg_window_glue_split_ngrams": True}
UNGLUED = NO_POS | NO_WINDOW | {"raw": True}

AGENCY = [
    "Yesterday the Federal Emergency Management Agency sent water.",
    "Crews thanked the Federal Emergency Management Agency warmly.",
    "Nobody called the Federal Emergency Management Agency again.",
    "Good emergency management saves lives.",
]
FRUIT = [
    {"id": "a", "text": "We had red apples, green pears, and then ripe plums."},
    {"id": "b", "text": "They have green pears, but not red apples for us."},
    {"id": "c", "text": "Are ripe plums here, or red apples too? Those red apples were."},
    {"id": "d", "text": "She has some green pears there, with red apples, without sour limes."},
    {"id": "e", "text": "Nothing."},
]


def counts(documents, **options):
    return [(g.ngram, g.term_freq) for g in sumlens.summarize(documents, **options).top_sumgrams]


def top(documents, **options):
    return sumlens.summarize(documents, **options).top_sumgrams[0]


def history(gram):
    return [(s.prev_ngram, s.annotator, s.cur_ngram, s.cur_freq) for s in gram.sumgram_history]


def test_each_document_votes_once():
    assert counts(FRUIT) == [("red apples", 4), ("green pears", 3), ("ripe plums", 2)]
    assert top(FRUIT).term_rate == 0.8


def test_one_document_counts_occurrences():
    summary = sumlens.summarize(["Red apples, green pears. Red apples, red apples."], **UNGLUED)
    assert summary.subset.counted == "occurrences"
    assert [(g.ngram, g.term_freq, g.term_rate) for g in summary.top_sumgrams] == [
        ("red apples", 3, 0.75),
        ("green pears", 1, 0.25),
    ]


def test_ngrams_cross_neither_sentences_nor_punctuation():
    assert counts(["Rain fell. Rivers rose, boats sank."] * 2, **UNGLUED) == [
        ("boats sank", 2),
        ("rain fell", 2),
        ("rivers rose", 2),
    ]


def test_the_commonest_spelling_is_shown_with_its_own_count():
    texts = ["Inches of rain.", "Some inches of rain.", "More inches of rain.", "Inches in rain."]
    gram = top(texts, **UNGLUED)
    assert (gram.ngram, gram.display, gram.term_freq) == ("inches of rain", "inches of rain", 3)
    assert (gram.base_ngram, gram.base_term_freq) == ("inches rain", 4)


@pytest.mark.parametrize(
    ("min_df", "kept"), [(None, 4), (1, 4), (2, 3), (3, 2), (0.6, 2), (0.61, 1), (1.0, 0), (9, 0)]
)
def test_min_df_is_a_count_or_a_share(min_df, kept):
    everything = [("red apples", 4), ("green pears", 3), ("ripe plums", 2), ("sour limes", 1)]
    assert counts(FRUIT, min_df=min_df, **UNGLUED) == everything[:kept]


@pytest.mark.parametrize("raw", [False, True])
def test_shift_skips_pages(raw):
    pages = [counts(FRUIT, raw=raw, top_sumgram_count=1, shift=shift) for shift in (0, 1, 2, 9)]
    assert pages == [[("red apples", 4)], [("green pears", 3)], [("ripe plums", 2)], []]


def test_added_stopwords_and_stop_phrases():
    assert counts(FRUIT, add_stopwords=["RED"]) == [("green pears", 3), ("ripe plums", 2)]
    summary = sumlens.summarize(FRUIT, add_stopwords=["green pears"])
    assert [gram.ngram for gram in summary.top_sumgrams] == ["red apples", "ripe plums"]
    assert [(s.ngram, s.reason) for s in summary.suppressed] == [("green pears", "stopword")]


def test_an_elided_article_with_a_capital_is_no_acronym():
    texts = ["L'Union a voté pour la paix et le budget.", "L’Union a dit que la loi est en place."]
    assert sumlens.summarize(texts).top_sumgrams == []


def test_no_default_stopwords():
    texts = ["Top of the hill.", "End of the road."]
    assert counts(texts, no_default_stopwords=True, min_df=2, **UNGLUED) == [("of the", 2)]


@pytest.mark.parametrize(
    "phrase",
    ["Bill Clinton", "interest rates", "Theresa May", "US troops", "WHO officials", "São Paulo"],
)
def test_phrases_that_look_like_stopwords_survive(phrase):
    texts = [f"They asked about {phrase} again.", f"We wrote that {phrase} mattered."]
    assert top(texts).display == phrase


def test_gluing_by_part_of_speech():
    gram = top(AGENCY, raw=True, **NO_WINDOW)
    assert history(gram) == [
        ("emergency management", "pos", "federal emergency management agency", 3)
    ]
    assert gram.sumgram_history[0].cur_pos_sequence == ["NNP"] * 4
    assert (gram.term_freq, gram.base_term_freq) == (3, 4)


def test_a_name_below_the_coefficient_is_not_glued():
    strict = {"pos_glue_split_ngrams_coeff": 0.8, "rm_subset_top_ngrams_coeff": 1.0}
    assert top(AGENCY, raw=True, **strict, **NO_WINDOW).ngram == "emergency management"


def test_prepositions_join_a_name_but_do_not_end_it():
    texts = ["They met the Bank of England Governor in town.", "Ask Bank of England Governor in."]
    assert top(texts, raw=True, **NO_WINDOW).ngram == "bank of england governor"


def test_a_tag_pattern_adds_candidates():
    texts = ["They sell fresh green pears.", "We bought fresh green pears."]
    gram = top(texts, raw=True, collocations_pattern="JJ JJ NNS?", **NO_WINDOW)
    assert history(gram) == [("fresh green", "pos", "fresh green pears", 2)]


def test_gluing_by_window_prefers_both_sides_and_takes_stopwords():
    texts = ["Boats left the storm surge zone.", "Avoid the storm surge zone.", "A storm surge."]
    assert history(top(texts, raw=True, min_df=3, **NO_POS)) == [
        ("storm surge", "mvg_window", "the storm surge zone", 2)
    ]


def test_an_extension_needs_its_rate():
    options = {"raw": True, "top_sumgram_count": 1, "rm_subset_top_ngrams_coeff": 1.0} | NO_POS
    assert top(AGENCY, mvg_window_min_proper_noun_rate=0.8, **options).ngram == (
        "emergency management"
    )


def test_a_repeated_sentence_is_no_evidence_for_a_window():
    assert top(["Big brown bears roam."] * 3, raw=True, **NO_POS).ngram == "bears roam"


@pytest.mark.parametrize(
    ("max_ngram", "expected"),
    [(2, "aa bb"), (4, "xx aa bb cc"), (6, "ww xx aa bb cc dd"), (7, "ww xx aa bb cc dd")],
)
def test_max_ngram_bounds_each_side(max_ngram, expected):
    texts = [f"{edge} vv ww xx aa bb cc dd ee {edge}" for edge in ("one", "two", "three")]
    gram = top(texts, raw=True, max_ngram=max_ngram, top_sumgram_count=1, **NO_POS)
    assert gram.ngram == expected


def test_contained_phrases_merge_into_one():
    assert counts(AGENCY) == [("federal emergency management agency", 3)]


def test_a_longer_phrase_replaces_its_part_only_at_the_coefficient():
    texts = [f"{verb} Texas Gulf Coast." for verb in ("We saw", "They left")] + ["Gulf Coast."] * 2
    options = {"raw": True, "min_df": 2, "pos_glue_split_ngrams_coeff": 1.0} | NO_WINDOW
    assert history(top(texts, **options)) == [("gulf coast", "subset", "texas gulf coast", 2)]
    assert counts(texts, rm_subset_top_ngrams_coeff=0.6, **options) == [("gulf coast", 4)]


def test_gluing_does_not_bury_a_theme():
    texts = [
        "Rain hit the Texas Gulf Coast overnight.",
        "Many towns on our Texas Gulf Coast were empty.",
        "She drove along a flooded Texas Gulf Coast to work.",
        "Refineries near the Gulf Coast have closed.",
        "He has never seen the Gulf Coast in winter.",
        "Birds return to the Gulf Coast each spring.",
        "Prices rose across the Gulf Coast after that.",
        "Nobody expected the Gulf Coast would recover.",
    ]
    assert counts(texts)[0] == ("gulf coast", 8)


def test_documents_rank_by_the_places_of_their_phrases():
    ranked = sumlens.summarize(FRUIT).ranked_docs
    assert [(d.doc_id, d.score) for d in ranked] == [("a", 6), ("b", 5), ("d", 5), ("c", 4)]


def test_sentences_rank_by_overlap_and_count_once():
    texts = [
        "Red apples, green pears. We like them.",
        "Red apples, green pears.",
        "Buy red apples, or green beans. Red apples, green pears, " + "then, " * 100 + "stop.",
    ]
    ranked = sumlens.summarize(texts, min_df=3, **UNGLUED).ranked_sentences
    assert [(s.sentence, s.avg_overlap) for s in ranked[:2]] == [
        ("Red apples, green pears.", 1.0),
        ("Buy red apples, or green beans.", 0.75),
    ]
    assert not [s for s in ranked if s.sentence.endswith("stop.")]


def test_parent_sentences_and_postings():
    plums = sumlens.summarize(FRUIT, include_postings=True).top_sumgrams[2]
    assert sorted((p.doc_id, p.sent_indx, p.sentence) for p in plums.parent_sentences) == [
        ("a", 0, "We had red apples, green pears, and then ripe plums."),
        ("c", 0, "Are ripe plums here, or red apples too?"),
    ]
    assert [posting.doc_id for posting in plums.postings] == ["a", "c"]


def test_parts_can_be_turned_off():
    off = {"no_rank_docs": True, "no_rank_sentences": True, "no_parent_sentences": True}
    summary = sumlens.summarize(FRUIT, **off)
    assert summary.ranked_docs == summary.ranked_sentences == []
    assert [gram.parent_sentences for gram in summary.top_sumgrams] == [[], [], []]


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("texts", [[], [" "], ["\u200b"], ["..."], ["the of", "and"], ["word"]])
def test_nothing_to_count(texts, raw):
    assert counts(texts, raw=raw) == []
