import pytest

from sumlens.analysis import language_detection as detection
from sumlens.analysis.corpus import Flag
from sumlens.analysis.language_detection import detect_language, language_code
from sumlens.analysis.pipeline import analyze_documents
from sumlens.model.document import Document

SPELLINGS = {
    "en": ["en", "eng", "EN", "en_US", "en-gb", "en_US.UTF-8", " en ", "en-UK"],
    "de": ["ger", "deu", "de-CH-1996"],
    "pt": ["pt-BR", "por"],
    "no": ["nb", "nn", "nob", "nor", "nb_NO"],
    "zh": ["zh-Hant", "zh_CN", "chi", "cmn"],
    "he": ["iw", "heb"],
    "id": ["in", "ind"],
    "tl": ["tl", "fil"],
    "ceb": ["ceb"],
    None: ["", "und", "n/a", "NA", "nan", "xx", "zxx", "mul", "qme", "x-own", "Python", "é" * 99],
}


@pytest.mark.parametrize(("code", "values"), SPELLINGS.items())
def test_every_spelling_of_a_language_has_one_code(code, values):
    assert {value: language_code(value) for value in values} == dict.fromkeys(values, code)


@pytest.mark.parametrize("given", ["ger", "de-AT", "und", "zxx"])
def test_a_language_in_any_spelling_keeps_its_stopwords(given):
    text = "Die Mauer an dem Fluss ist nicht mehr sicher"
    corpus = analyze_documents([Document("1", text, language=given)])
    assert corpus.languages == ["de"]
    content = corpus.form_ids[~corpus.has(Flag.STOP)]
    assert [corpus.forms[form] for form in content] == ["Mauer", "Fluss", "sicher"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Detienen a presunto ladrón en Puebla", "es"),
        ("LE CONSEIL VOTE LE NOUVEAU BUDGET", "fr"),
        ("Neue Brücke wird eröffnet", "de"),
        ("Новый мост открыт", "ru"),
        ("시청은 새 도서관을 열었다", "ko"),
        ("Toledo", "und"),
        ("😀 42", "und"),
    ],
)
def test_a_few_words_are_enough(text, language):
    assert detect_language(text) in (language, language.replace("und", "en"))


def test_a_quotation_in_the_middle_does_not_decide():
    own = "El ayuntamiento cerró el puente después de la crecida del río. " * 12
    quoted = "We have never seen the water rise so fast in this town. " * 6
    assert detect_language(own + quoted + own) == "es"


def test_plain_english_needs_no_model_and_its_neighbours_do_not_pass_for_it(monkeypatch):
    english = (
        "The river rose in the night, and by morning it was over the road that we had taken to "
        "the farm. There was no way for us to get back, so we stayed with them until it fell."
    )
    dutch = (
        "De rivier is in de nacht gestegen, en was in de ochtend over de weg die we naar de "
        "boerderij hadden genomen. Er was geen weg terug, dus we bleven tot het water was gezakt."
    )
    assert detection.detect_language(dutch) == "nl"
    assert not detection._is_plainly_english(f"{english} {english} {dutch} {dutch}")
    monkeypatch.setattr(detection, "_model", None)
    assert detection.detect_language(english) == "en"
