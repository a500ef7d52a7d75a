"""Input that is within the limits but far from usual gets the right answer in bounded work."""

import random
import tracemalloc
from collections import Counter
from itertools import pairwise

import pytest
from themes import articles

import sumlens
from sumlens import limits
from sumlens.analysis.matching import all_words
from sumlens.analysis.pipeline import analyze_documents
from sumlens.errors import TooLarge
from sumlens.model.document import Document
from sumlens.model.subset import Extent
from sumlens.store.subsets.indexed import IndexedSubset
from sumlens.views.summary import carriers

FILLER = " ".join(f"w{n}" for n in range(4000))


def marked(sentence, matches):
    return [sentence[start:end] for start, end in matches]


@pytest.mark.parametrize("filler", [FILLER, "x" * 20_000])
def test_an_enormous_sentence_is_cut_around_the_phrase(client, name, filler):
    sumlens.index(name, documents=[f"{filler} the flood wall, then {filler}"])
    (context,) = client.get(f"/v1/collections/{name}/contexts?term=flood+wall").json["contexts"]
    assert len(context["sentence"]) <= 5000
    assert "the flood wall, then" in context["sentence"]
    assert marked(context["sentence"], context["matches"]) == ["flood wall"]


def test_examples_from_an_enormous_sentence_are_cut():
    texts = [f"{FILLER.replace('w', letter)}, the flood wall, and more" for letter in "ab"]
    (gram,) = sumlens.summarize(texts, raw=True, min_df=2).top_sumgrams
    assert [marked(p.sentence, p.matches) for p in gram.parent_sentences] == [[gram.ngram]] * 2
    assert max(len(p.sentence) for p in gram.parent_sentences) < 600


def test_phrases_of_common_words_are_found_in_little_memory():
    words = random.Random(0).choices([f"w{n}" for n in range(40)], k=130_000)  # in one piece
    counts = Counter(pairwise(words))
    stream = all_words(analyze_documents([Document("a", " ".join(words))]))
    tracemalloc.start()
    found = stream.find(list(counts)).counts().tolist()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == list(counts.values())
    assert peak < 80e6


def test_thousands_of_phrases_that_share_a_word_are_merged():
    texts = [" ".join(f"{verb} the w{n}x wall." for n in range(3000)) for verb in ("See", "Fix")]
    shown = sumlens.summarize(texts, top_sumgram_count=500).top_sumgrams
    assert len({phrase.ngram for phrase in shown}) == 500


def test_sentences_are_sought_within_a_budget_of_tokens(name, monkeypatch):
    short = articles(30)
    books = [{"id": f"book-{n}", "text": " ".join(r["text"] for r in short)} for n in range(5)]
    sumlens.index(name, documents=short + books)
    fetched, fetch = [], IndexedSubset.fetch
    monkeypatch.setattr(carriers, "_SOURCE_TOKENS", 4000)  # one book, and not two
    monkeypatch.setattr(IndexedSubset, "fetch", lambda s, ids: fetched.extend(ids) or fetch(s, ids))
    summary = sumlens.summarize(collection=name, sample_size=20)
    assert [doc.doc_id for doc in summary.ranked_docs[:5]] == [book["id"] for book in books]
    assert [doc_id for doc_id in fetched if doc_id.startswith("book")] == ["book-0"]


@pytest.mark.parametrize("view", ["summarize", "breakdown"])
def test_the_time_limit_holds_in_memory_and_in_threads(view):
    with limits.limited(-1), pytest.raises(TooLarge, match="takes longer"):
        getattr(sumlens, view)(articles(6))


@pytest.mark.parametrize(
    ("asked", "parameter"),
    [
        ({"include_postings": True, "no_parent_sentences": True}, "postings_count"),
        ({"parent_sentences_count": 1000}, "parent_sentences_count"),
    ],
)
def test_only_the_service_refuses_too_many_entries(client, monkeypatch, asked, parameter):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 20)
    refusal = client.post("/v1/summary", json={"documents": articles(30)} | asked)
    assert (refusal.status_code, refusal.json["parameter"]) == (413, parameter)
    assert len(sumlens.summarize(articles(30), **asked).top_sumgrams) == 5


def test_among_phrases_of_every_book_exhaustive_keeps_the_most_used(name):
    common = " ".join(f"They saw the u{n} v{n}." for n in range(600))
    uses = " ".join(f"A Red Cross van left w{n} at noon." for n in range(20))
    sumlens.index(name, documents=[{"id": n, "text": f"{common} {uses}"} for n in range(3)])
    summary = sumlens.summarize(
        collection=name, sample_size=2, exhaustive=True, top_sumgram_count=1
    )
    assert [(g.ngram, g.term_freq) for g in summary.top_sumgrams] == [("red cross van", 3)]


@pytest.mark.parametrize(("books", "sampled"), [(4, 4), (8, 4), (1000, 4)])
def test_a_sample_of_books_stays_within_its_tokens(books, sampled):
    assert Extent(books, books * 290_000).sample_size() == sampled
    assert Extent(books, books * 2_000_000).sample_size() == 1


def test_the_longest_list_of_long_phrases_ranks_documents(name):
    text = " ".join(f"They saw a{n}x b{n}x c{n}x." for n in range(500))
    sumlens.index(name, documents=[{"id": n, "text": text} for n in "ab"])
    summary = sumlens.summarize(collection=name, top_sumgram_count=500, base_ngram=3, raw=True)
    assert len(summary.top_sumgrams) == 500
    assert [doc.score for doc in summary.ranked_docs] == [500 * 501 // 2] * 2
