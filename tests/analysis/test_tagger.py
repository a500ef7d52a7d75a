import gzip
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from sumlens.analysis.tagging import features as tagger_features
from sumlens.analysis.tagging.tagger import CASES, COARSE, PENN, tag

GOLD = Path(__file__).parents[3] / "shared" / "data" / "gold" / "tags.conllu.gz"

EXAMPLES = [
    (
        "The Federal Emergency Management Agency 's budget rose 76% .",
        "DET PROPN PROPN PROPN PROPN PART NOUN VERB NUM PUNCT",
    ),
    ("They don't sell high-resolution cameras .", "PRON AUX VERB ADJ NOUN PUNCT"),
    ("We will book a room and read a book .", "PRON AUX VERB DET NOUN CCONJ VERB DET NOUN PUNCT"),
    ("Zorvath Quillen glorped the snarfles .", "PROPN PROPN VERB DET NOUN PUNCT"),
    ("Texas Voters Approve a New Tax on Guns", "PROPN NOUN VERB DET ADJ NOUN ADP NOUN"),
    ("OBAMA VISITED A SMALL FACTORY IN OHIO", "PROPN VERB DET ADJ NOUN ADP PROPN"),
    ("i met sarah in new york yesterday", "PRON VERB PROPN ADP PROPN PROPN NOUN"),
    ("Ask @jenny or see https://example.org/a", "VERB PROPN CCONJ VERB X"),
]
OTHER_LANGUAGES = [
    ("fr", "L' usine du groupe fermera ses portes .", "DET NOUN ADP NOUN VERB DET NOUN PUNCT"),
    (
        "es",
        "El banco central del país subió los tipos .",
        "DET NOUN ADJ ADP NOUN VERB DET NOUN PUNCT",
    ),
    ("de", "Sie geht zum neuen Bahnhof .", "PRON VERB ADP ADJ NOUN PUNCT"),
    ("ru", "Новый директор завода подписал договор .", "ADJ NOUN NOUN VERB NOUN PUNCT"),
]
ODD_FORMS = [
    "",
    " ",
    "\0",
    "\ud800",
    "İ",
    "ß",
    "😍",
    "近平",
    "Путин",
    "x" * 5000,
    "-",
    "a-",
    "s",
    "ing",
]


def tag_sentences(sentences, unused=(), wanted=None, language="en"):
    forms = list(dict.fromkeys([*unused, *(word for words in sentences for word in words)]))
    ids = {form: place for place, form in enumerate(forms)}
    form_ids = np.array([ids[word] for words in sentences for word in words], np.int32)
    starts = np.array([place == 0 for words in sentences for place in range(len(words))], bool)
    return tag(forms, form_ids, starts, wanted, language).tolist()


def random_sentences(rng, count):
    words = ODD_FORMS + [word for text, _ in EXAMPLES for word in text.split()]
    casings = rng.choices([str, str.lower, str.upper, str.title], k=count)
    return [list(map(recase, rng.choices(words, k=rng.randint(1, 30)))) for recase in casings]


@pytest.mark.parametrize(("text", "expected"), EXAMPLES)
def test_coarse_tags(text, expected):
    assert " ".join(COARSE[tag_id] for tag_id in tag_sentences([text.split()])) == expected


@pytest.mark.parametrize(("language", "text", "expected"), OTHER_LANGUAGES)
def test_other_languages(language, text, expected):
    tags = tag_sentences([text.split()], language=language)
    assert " ".join(COARSE[tag_id] for tag_id in tags) == expected
    sentences = random_sentences(random.Random(1), 40)
    alone = [each for words in sentences for each in tag_sentences([words], language=language)]
    assert tag_sentences(sentences, language=language) == alone


def test_cases():
    tags = tag_sentences(["Директор завода живёт в старом доме".split()], language="ru")
    assert [CASES[tag_id] for tag_id in tags] == ["", "Gen", "", "", "Obl", "Obl"]


def test_penn_tags():
    tags = tag_sentences(["She has written two longer books in Paris .".split()])
    assert " ".join(PENN[tag_id] for tag_id in tags) == "PRP VBZ VBN CD JJR NNS IN NNP ."


def test_tag_ids_name_distinct_classes():
    classes = list(zip(PENN, COARSE, CASES, strict=True))
    assert classes[0] == ("", "", "")
    assert len(set(classes)) == len(classes) <= 128


def test_empty_input():
    tags = tag(["unused"], np.zeros(0, np.int32), np.zeros(0, bool))
    assert (tags.dtype, tags.shape) == (np.uint8, (0,))


def test_arrays_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="one item for each token"):
        tag(["a"], np.zeros(2, np.int32), np.ones(1, bool))


def test_first_token_starts_a_sentence_even_if_unmarked():
    words = ["Prices", "fell"]
    unmarked = tag(words, np.arange(2, dtype=np.int32), np.zeros(2, bool))
    assert unmarked.tolist() == tag_sentences([words])


@pytest.mark.parametrize("block_tokens", [16, 100, tagger_features.BLOCK_TOKENS])
def test_a_sentence_is_tagged_the_same_in_any_batch(monkeypatch, block_tokens):
    monkeypatch.setattr(tagger_features, "BLOCK_TOKENS", block_tokens)
    sentences = random_sentences(random.Random(block_tokens), 300)
    alone = [tag_id for words in sentences for tag_id in tag_sentences([words])]
    assert tag_sentences(sentences, unused=["Never", *ODD_FORMS]) == alone
    assert 0 < min(alone) <= max(alone) < len(PENN)


def test_threads_agree():
    batches = [random_sentences(random.Random(seed), 200) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tag_sentences, batches)) == list(map(tag_sentences, batches))


def test_import_loads_no_weights():
    script = "import numpy; numpy.load = None; import sumlens.analysis.tagging.tagger"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.skipif(not GOLD.exists(), reason="needs the shared data folder")
def test_accuracy_on_web_english():
    paragraphs = gzip.decompress(GOLD.read_bytes()).decode().strip().split("\n\n")
    rows = [re.findall(r"^\d+\t(.*?)\t.*?\t(.*?)\t", text, re.MULTILINE) for text in paragraphs]
    gold = np.array([coarse for sentence in rows for _, coarse in sentence])
    found = np.array(COARSE)[tag_sentences([[word for word, _ in sentence] for sentence in rows])]
    names, found_names = gold == "PROPN", found == "PROPN"
    assert np.mean(found == gold) > 0.915
    assert 2 * np.sum(names & found_names) / (names.sum() + found_names.sum()) > 0.82


@pytest.mark.parametrize("share", [0, 0.02, 0.9])
def test_a_wanted_token_is_tagged_as_among_all(share):
    sentences = random_sentences(random.Random(5), 200)
    tags = np.array(tag_sentences(sentences))
    wanted = np.random.default_rng(5).random(len(tags)) < share
    assert (
        np.array(tag_sentences(sentences, wanted=wanted))[wanted].tolist() == tags[wanted].tolist()
    )
