"""Junk supplies nothing to a view, and is still counted."""

import random

import msgspec
import pytest
from crawls import NOT_FOUND, crawl, story

import sumlens

LANDFALL = " The Red Cross opened a shelter near the home page office."


@pytest.fixture(scope="module")
def crawled(new_name):
    records = crawl()
    for record in records[2:5]:
        record["text"] += LANDFALL
    records += [{"id": f"dead-{n}", "text": f"{NOT_FOUND}\n\nError {n}"} for n in range(12)]
    sumlens.index(name := new_name(), documents=records)
    return name


def said(result):
    return msgspec.json.encode(result).decode().lower()


@pytest.mark.parametrize(
    ("view", "options"),
    [
        ("summarize", {}),
        ("summarize", {"sample_size": 30}),
        ("summarize", {"sample_size": 10, "exhaustive": True}),
        ("summarize", {"q": "page"}),
        ("keyphrases", {}),
        ("collocations", {}),
        ("digest", {}),
        ("clusters", {}),
        ("topics", {"count": 2}),
    ],
)
def test_junk_supplies_nothing(crawled, view, options):
    result = getattr(sumlens, view)(collection=crawled, **options)
    assert "acme" not in said(result)
    assert "requested" not in said(result)


@pytest.mark.parametrize("options", [{"raw": True}, {"keep_junk": True}, {"q": "acme"}])
def test_junk_is_read_on_request_or_where_there_is_nothing_else(crawled, options):
    assert "acme" in said(sumlens.summarize(collection=crawled, **options))


@pytest.mark.parametrize(("view", "key"), [("summary", "top_sumgrams"), ("keyphrases", "phrases")])
def test_counts_include_junk(name, client, view, key):
    texts = [f"{who} redesigned the home page." for who in ("Ann", "Bob", "Cy")] + [NOT_FOUND]
    sumlens.index(name, documents=texts)
    phrases = client.get(f"/v1/collections/{name}/{view}").json[key]
    assert [p["term_freq"] for p in phrases if p["display"].endswith("home page")] == [4]


def test_a_summary_warns_of_much_junk(crawled):
    assert sumlens.summarize(collection=crawled).notes == [
        "Many documents are junk or copies (junk 16, copies 1, of 40 read). An audit lists them."
    ]
    assert sumlens.summarize(collection=crawled, filter=["site:news.example"]).notes == []
    assert sumlens.summarize(collection=crawled, raw=True).notes == []


def test_junk_is_listed_outside_the_clusters(crawled):
    found = sumlens.clusters(collection=crawled)
    assert found.grouped == 40
    assert {"gone-0", "dead-0"} <= set(found.other_doc_ids)
    assert "acme" in said(sumlens.clusters(collection=crawled, filter=["site:dead.example"]))


def test_a_site_that_dies_is_no_event():
    rng = random.Random(1)
    records = [{"text": story(rng), "date": f"2017-{1 + n % 12:02}-10"} for n in range(120)]
    records += [
        {"text": f"{NOT_FOUND}\n\nError {n}", "date": "2017-06-10", "id": n} for n in range(30)
    ]
    assert "acme" not in said(sumlens.events(records))


def test_the_documents_with_most_phrases_may_all_be_junk(name):
    texts = [f"Shop {n} redesigned the home page in week {n}." for n in range(40)]
    records = [{"id": f"z{n}", "text": text} for n, text in enumerate(texts)]
    records += [{"id": f"a{n}", "text": NOT_FOUND} for n in range(20)]
    sumlens.index(name, documents=records)
    summary = sumlens.summarize(
        collection=name, sample_size=30, add_stopwords=["shop", "week", "redesigned"]
    )
    assert [gram.term_freq for gram in summary.top_sumgrams if "home page" in gram.ngram]
    assert "acme" not in said(summary.ranked_sentences)


def test_documents_that_share_only_the_passage_of_a_search_are_no_copies():
    quoted = "The mayor said that the harbor bridge would stay shut until all its bolts were new."
    texts = [f"{record['text']} " * 3 + quoted for record in crawl()[2:8]]
    assert sumlens.summarize(texts, q="bolts").notes == []
    assert (
        "copies 6, of 12"
        in sumlens.summarize(
            [{"id": n, "text": t} for n, t in enumerate(texts * 2)], q="bolts"
        ).notes[0]
    )


def test_a_search_that_no_posted_text_has_is_noted():
    texts = ["The flood wall held.", "A new flood wall is due."]
    assert sumlens.summarize(texts, q="wall").notes == []
    assert sumlens.summarize(texts, q="zebra").notes == [
        "No text that was read has the words of the search, so whole documents were used."
    ]


def test_a_name_that_passages_have_only_in_capitals_is_spelled_as_in_prose():
    texts = [
        "HURRICANE HARVEY left us without fuel. Ann wept. Bo ran. Cy hid. I saw Hurricane Harvey.",
        "We sold fuel during HURRICANE HARVEY. It rained. Dee sang. Eli fled Hurricane Harvey too.",
        "Fay found fuel after HURRICANE HARVEY. Gus ate. Hal slept. Few forget Hurricane Harvey.",
        "Ida has no fuel. Jo left. Kim stayed. Lou waits. All blame Hurricane Harvey.",
    ]
    assert sumlens.summarize(texts, q="fuel").top_sumgrams[0].display == "Hurricane Harvey"


@pytest.mark.parametrize("view", ["summarize", "digest"])
def test_a_search_for_what_only_a_recurring_sentence_says_shows_it(view):
    others = [record["text"].partition(". ")[0] + "." for record in crawl()[2:12]]
    reviews = [
        f"The battery life is superb and lasts for {n} days. {other}"
        for n, other in enumerate(others, 2)
    ]
    found = getattr(sumlens, view)(reviews, q="battery")
    sentences = found.sentences if view == "digest" else found.ranked_sentences[:1]
    assert any("battery life" in each.sentence for each in sentences)
