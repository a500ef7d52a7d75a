"""Whole phrases in the languages that have a tagger, and what the others get."""

import random

import pytest

import sumlens
from sumlens.analysis.tokenizer import words_of

COURT = [
    "Верховный суд отменил решение о выселении.",
    "Решение Верховного суда вступило в силу.",
    "Судья Верховного суда ушёл в отставку.",
    "Дело рассмотрят в Верховном суде осенью.",
]
TEXTS = {
    "fr": [
        "Le gouvernement français vient de fermer l'usine de Charles de Gaulle.",
        "Le gouvernement français vient de dire que le groupe souhaite profiter de la crise.",
        "Le groupe souhaite profiter des droits de l'homme.",
        "Charles de Gaulle défendait les droits de l'homme.",
    ],
    "es": [
        "La Organización Mundial de la Salud advirtió sobre el cambio climático.",
        "Según la Organización Mundial de la Salud, el cambio climático es, sin embargo, peor.",
        "Las tasas de interés preocupan, sin embargo, a El Salvador.",
        "Ayer subieron las tasas de interés en El Salvador.",
    ],
    "de": [
        "Die Europäische Union plant z. B. neue Regeln.",
        "In der Europäischen Union steigen z. B. die Preise.",
        "Der Haushalt der Europäischen Union wächst, sagte Ursula von der Leyen.",
        "Ursula von der Leyen lobt das Klimaschutzgesetz.",
        "Das Klimaschutzgesetz gilt nicht überall.",
    ],
    "ru": COURT,
    "ko": [
        "기후 변화는 농업에 큰 영향을 줄 수 있다.",
        "정부는 기후 변화를 막을 수 있는 정책을 발표했다.",
    ],
}
PHRASES = {
    "fr": {"gouvernement français", "Charles de Gaulle", "droits de l'homme"},
    "es": {
        "Organización Mundial de la Salud",
        "cambio climático",
        "tasas de interés",
        "El Salvador",
    },
    "de": {"Europäische Union", "Ursula von der Leyen", "Klimaschutzgesetz"},
    "ru": {"Верховный суд"},
    "ko": {"기후 변화"},
}
MIXED = [text for texts in TEXTS.values() for text in texts]


def shown(documents=None, **options):
    return {gram.display for gram in sumlens.summarize(documents, **options).top_sumgrams}


@pytest.mark.parametrize("language", TEXTS)
def test_a_summary_has_whole_phrases_and_nothing_else(language):
    assert shown(TEXTS[language]) == PHRASES[language]


@pytest.mark.parametrize("language", TEXTS)
def test_the_best_keyphrases_are_whole(language):
    phrases = sumlens.keyphrases(TEXTS[language], top=len(PHRASES[language]) + 1).phrases
    assert {phrase.display for phrase in phrases} >= PHRASES[language]


def test_a_mixed_collection_gives_each_language_its_phrases_with_exact_counts(name, client):
    sumlens.index(name, documents=MIXED)
    grams = sumlens.summarize(collection=name, top_sumgram_count=30).top_sumgrams
    assert {gram.display for gram in grams} == set().union(*PHRASES.values())
    assert shown(MIXED, top_sumgram_count=30) == {gram.display for gram in grams}
    for each in (each for gram in grams for each in (gram, *gram.variants)):
        found = client.get(f"/v1/collections/{name}/documents", query_string={"phrase": each.ngram})
        assert found.json["total"] == each.term_freq


def test_case_forms_are_variants_of_the_dictionary_form():
    (gram,) = sumlens.summarize(COURT).top_sumgrams
    assert (gram.ngram, gram.term_freq) == ("верховный суд", 1)
    variants = [(variant.ngram, variant.term_freq) for variant in gram.variants]
    assert variants == [("верховного суда", 2), ("верховном суде", 1)]
    assert gram.sumgram_history[-1].annotator == "inflection"


def test_case_forms_that_are_each_used_once_make_a_phrase():
    assert shown([COURT[0], COURT[1], COURT[3]]) == {"Верховный суд"}


def test_without_the_dictionary_form_the_commonest_is_shown():
    assert shown(COURT[1:]) == {"Верховного суда"}


def test_a_comparison_counts_the_form_that_it_shows():
    others = [f"Центральный банк повысил ставку в {year} году." for year in range(2000, 2012)]
    courts = [f"{text[:-1]} в {year} году." for year in range(2000, 2004) for text in COURT]
    phrases = sumlens.compare(courts, others).distinctive
    assert ("Верховный суд", 4, 0) in [(p.display, p.term_freq, p.other_freq) for p in phrases]


def test_a_phrase_that_ends_as_a_name_does_is_another_thing():
    judges = [f"Судья Верховного суда {what}." for what in ("ушёл", "заболел", "выступил")]
    assert shown([*judges, *COURT[:2], COURT[3], "Это дело Верховного суда."]) == {
        "Судья Верховного суда",
        "Верховный суд",
    }


def test_a_quotation_in_another_language_has_its_own_function_words():
    documents = [
        {"text": "El ministro habló ayer. We have been there for all of them.", "language": "es"},
        {"text": "La reina llegó tarde. They have been here for all of us.", "language": "es"},
    ]
    assert shown(documents) == set()


def test_a_function_word_in_a_search_is_no_term():
    documents = [
        "La réforme des retraites divise le pays. Le prix baisse. Il pleut des cordes.",
        "Les syndicats refusent la réforme des retraites.",
    ]
    with_it, without = (
        sumlens.summarize(documents, q=q).subset.passages
        for q in ("réforme des retraites", "réforme retraites")
    )
    assert with_it == without


def test_a_run_of_small_words_between_names_is_no_keyphrase():
    text = "La Organización Mundial de la de la Salud advirtió sobre la crisis."
    phrases = {phrase.display for phrase in sumlens.keyphrases([text]).phrases}
    assert phrases == {"Organización Mundial", "Salud", "crisis"}


def test_chinese_is_shown_without_spaces():
    (gram,) = sumlens.summarize(["这家店的客服很好。", "我找不到客服了。"]).top_sumgrams
    assert (gram.display, gram.ngram, gram.base_ngram) == ("客服",) * 3


@pytest.mark.parametrize("view", ["summarize", "keyphrases", "digest", "collocations", "clusters"])
def test_an_answer_says_that_a_language_has_no_word_list(view):
    texts = ["Hali ya hewa ni tatizo kubwa.", "Serikali inapambana na hali ya hewa."]
    result = getattr(sumlens, view)([{"text": text, "language": "sw"} for text in texts])
    assert result.subset.unlisted_languages == ["sw"]
    assert any("no word list for the language sw" in note for note in result.notes)
    assert not any("word list" in note for note in getattr(sumlens, view)(COURT).notes)


def test_sentences_are_ranked_by_every_case_form():
    sentences = sumlens.summarize(COURT[1:] + COURT[:1]).ranked_sentences
    marked = {each.sentence[start:end] for each in sentences for start, end in each.matches}
    assert "Верховного суда" in marked


@pytest.mark.parametrize("seed", range(12))
def test_any_mixture_gives_distinct_rows_with_exact_counts(seed):
    rng = random.Random(seed)
    pools = [" ".join(texts).split() for texts in TEXTS.values()]
    documents = []
    for _ in range(rng.choice([2, 30])):
        words = rng.choice(pools)
        starts = rng.choices(range(len(words)), k=rng.randint(1, 6))
        documents.append(" ".join(word for at in starts for word in words[at : at + 5]))
    options = {"base_ngram": rng.randint(1, 3), "q": rng.choice([None, "суд OR Union"])}
    options = {name: value for name, value in options.items() if value}
    grams = sumlens.summarize(documents, **options).top_sumgrams
    assert len({gram.ngram for gram in grams}) == len(grams)
    if "q" not in options:
        worded = [f" {' '.join(words_of(text))} " for text in documents]
        for each in (each for gram in grams for each in (gram, *gram.variants)):
            assert each.term_freq == sum(f" {' '.join(words_of(each.ngram))} " in w for w in worded)
    assert all(phrase.term_freq for phrase in sumlens.keyphrases(documents).phrases)
