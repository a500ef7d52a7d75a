import pytest

import sumlens
from sumlens.analysis.language_detection import detect_language

TEXTS = {
    "fr": [
        "Emmanuel Macron refuse de retirer la réforme des retraites.",
        "La réforme des retraites divise le pays, mais Emmanuel Macron refuse tout recul.",
    ],
    "de": [
        "Die Europäische Union plant neue Regeln für erneuerbare Energien.",
        "Weil erneuerbare Energien teuer sind, zögert Berlin. Die Europäische Union plant weiter.",
    ],
    "es": [
        "El banco central subió las tasas, según las redes sociales.",
        "Las redes sociales ardieron cuando el banco central subió sus previsiones.",
    ],
    "ru": [
        "Центральный банк повысил ставку, хотя цены на нефть стабильны.",
        "Цены на нефть выросли во вторник. Центральный банк повысил прогноз.",
    ],
    "ar": [
        "قالت الأمم المتحدة إن أسعار النفط ارتفعت في المنطقة.",
        "تراجعت أسعار النفط بعد تقرير من الأمم المتحدة.",
    ],
    "zh": ["人工智能正在改变医疗行业。", "学者认为，医疗行业需要人工智能。"],
    "ja": ["日本政府は経済対策を発表した。", "経済対策について日本政府が説明した。"],
    "th": [
        "นักท่องเที่ยวต่างชาติเดินทางมามากขึ้น",
        "มาตรการนี้จะช่วยนักท่องเที่ยวต่างชาติ",
    ],
}
PHRASES = {
    "fr": ["Emmanuel Macron", "réforme des retraites"],
    "de": ["erneuerbare Energien", "Europäische Union"],
    "es": ["banco central", "redes sociales"],
    "ru": ["Центральный банк", "цены на нефть"],
    "ar": ["أسعار النفط", "الأمم المتحدة"],
    "zh": ["人工智能", "医疗行业"],
    "ja": ["日本政府", "経済対策"],
    "th": ["นักท่องเที่ยวต่างชาติ"],
}
MIXED = [text for texts in TEXTS.values() for text in texts]


@pytest.mark.parametrize("language", TEXTS)
def test_each_language_is_detected_and_gives_phrases_without_verbs(language):
    assert set(map(detect_language, TEXTS[language])) == {language}
    grams = sumlens.summarize(TEXTS[language]).top_sumgrams
    assert sorted(gram.display for gram in grams) == sorted(PHRASES[language])


@pytest.mark.parametrize("text", ["", "12345", "\x00\ufffe"])
def test_text_without_words_has_no_language(text):
    assert detect_language(text) == "und"


def test_short_english_is_not_taken_for_a_rare_language():
    assert detect_language("We saw President Donald Trump.") in ("en", "und")


def test_a_mixed_collection_finds_each_phrase_as_often_as_it_counts_it(name, client):
    sumlens.index(name, documents=MIXED)
    grams = sumlens.summarize(collection=name, top_sumgram_count=30).top_sumgrams
    assert {g.display for g in grams} == {p for phrases in PHRASES.values() for p in phrases}
    for gram in grams:
        found = client.get(f"/v1/collections/{name}/documents", query_string={"phrase": gram.ngram})
        assert found.json["total"] == gram.term_freq == 2
    french = sumlens.summarize(collection=name, filter=["language:fr"]).top_sumgrams
    assert sorted(gram.display for gram in french) == PHRASES["fr"]
