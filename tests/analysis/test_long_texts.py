import random

import numpy as np
import pytest

import sumlens
from sumlens.analysis import long_texts, pipeline
from sumlens.analysis.matching import all_words
from sumlens.model.document import Document
from sumlens.text import evidence

SENTENCES = [
    "The Red Cross opened a shelter in Corpus Christi.",
    "Mr. Abbott thanked the National Guard on Friday.",
    "Theresa May said that US troops would stay.",
    "Heavy rain fell on the Gulf Coast, and flood waters kept rising.",
]


def story(seed, paragraphs=60):
    rng = random.Random(seed)
    return "\n\n".join(" ".join(rng.choices(SENTENCES, k=3)) for _ in range(paragraphs))


def analyzed(*texts):
    return pipeline.analyze_documents([Document(str(at), text) for at, text in enumerate(texts)])


def use_small_pieces(monkeypatch):
    monkeypatch.setattr(long_texts, "PIECE_CHARACTERS", 1000)
    monkeypatch.setattr(pipeline, "PIECE_CHARACTERS", 1000)
    monkeypatch.setattr(long_texts, "_SEARCHED_TOKENS", 150)


def test_a_text_with_paragraphs_is_the_same_in_pieces(monkeypatch):
    texts = "Hola a todos los que viven en la ciudad.", story(1), "", story(2), "The end."
    whole = analyzed(*texts)
    use_small_pieces(monkeypatch)
    cut = analyzed(*texts)
    assert (cut.doc_ids, cut.languages) == (whole.doc_ids, whole.languages)
    assert cut.text(0, len(cut)) == whole.text(0, len(whole))
    for name in ("doc_starts", "tags", "flags"):
        assert np.array_equal(getattr(cut, name), getattr(whole, name))


@pytest.mark.parametrize("text", ["ab " * 2000, "!" * 5000, story(3).replace("\n\n", " ")])
def test_pieces_are_bounded_and_lose_nothing(monkeypatch, text):
    use_small_pieces(monkeypatch)
    pieces = list(long_texts.cut_text(text))
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= 1000


def test_a_text_without_paragraphs_is_cut_between_sentences(monkeypatch):
    use_small_pieces(monkeypatch)
    corpus = analyzed(story(4).replace("\n\n", " "))
    assert set(map(corpus.sentence, range(len(corpus.sentence_docs)))) == set(SENTENCES)


def test_counts_in_pieces_are_exact(monkeypatch):
    use_small_pieces(monkeypatch)
    texts = story(5), SENTENCES[0], story(6)
    found = long_texts.find_in_pieces(
        analyzed(*texts), all_words, [("red", "cross"), ("gulf", "coast"), ("no", "such")]
    )
    assert found.holders.tolist() == [3, 2, 0]
    assert found.occurrences.tolist() == [
        " ".join(texts).count(phrase) for phrase in ("Red Cross", "Gulf Coast", "no such")
    ]


def test_a_text_that_overflows_a_sample_is_read_in_part_and_counted_whole(monkeypatch):
    monkeypatch.setattr(evidence, "MAX_SAMPLE_TOKENS", 5000)
    monkeypatch.setattr(evidence, "_ABRIDGED_TOKENS", 3000)
    text = story(7, paragraphs=400)
    summary = sumlens.summarize([text], raw=True)
    assert summary.subset.abridged
    assert "read in part" in summary.subset.described()
    counts = {gram.ngram: gram.term_freq for gram in summary.top_sumgrams}
    assert len(counts) > 1
    assert counts == {phrase: text.lower().count(phrase) for phrase in counts}
    assert "occurrences" in sumlens.collocations([text]).from_sample
