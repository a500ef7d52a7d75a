"""The floors of an audit."""

import gzip
import json
import random
from collections import defaultdict

import pytest
from crawls import near_copies, pair_scores, story
from sklearn.metrics import roc_auc_score

import sumlens


@pytest.fixture(scope="module")
def harvey(shared_data):
    paths = sorted((shared_data / "harvey-447").iterdir())
    texts = {path.name: path.read_text("utf-8", "replace") for path in paths}
    texts = {name: text for name, text in texts.items() if text.strip() and text[:4] != "%PDF"}
    return texts, sumlens.audit([{"id": i, "text": text} for i, text in texts.items()], top=1000)


def test_near_copies_are_told_from_pages_of_one_template():
    rng = random.Random(0)
    footer = story(rng, sentences=4)
    originals = [f"{story(rng, sentences=rng.randint(4, 30))}\n\n{footer}" for _ in range(300)]
    families = [[text, *near_copies(text, rng)] for text in originals[:150]]
    families += [[text] for text in originals[150:]]
    documents = [
        {"id": f"{family}-{n}", "text": text, "language": "en"}
        for family, texts in enumerate(families)
        for n, text in enumerate(texts)
    ]
    groups = [group.doc_ids for group in sumlens.audit(documents, top=1000).duplicates]
    precision, recall = pair_scores(groups, lambda i: i.split("-")[0], map(len, families))
    assert precision >= 0.98
    assert recall >= 0.9


def test_every_exact_group_of_the_harvey_pages_is_found(harvey):
    texts, found = harvey
    same = defaultdict(set)
    for doc_id, text in texts.items():
        same[text].add(doc_id)
    exact = [group for group in same.values() if len(group) > 1]
    assert exact
    assert [g for g in exact if not any(g <= set(d.doc_ids) for d in found.duplicates)] == []


def test_the_pages_that_never_say_harvey_rank_first(harvey):
    texts, found = harvey
    scores = {far.doc_id: far.score for far in found.off_topic}
    scores |= {junk.doc_id: 1 for junk in found.junk}
    strays = ["harvey" not in text.lower() for text in texts.values()]
    assert roc_auc_score(strays, [scores[doc_id] for doc_id in texts]) >= 0.85


def test_the_junk_of_the_harvey_pages_is_found_and_has_no_story(harvey):
    texts, found = harvey
    assert len(found.junk) >= 25
    assert (
        sum("harvey" in texts[junk.doc_id].lower() for junk in found.junk) <= len(found.junk) / 20
    )


def test_no_article_is_junk_nor_its_first_sentence(shared_data):
    with gzip.open(shared_data / "bbc.jsonl.gz") as lines:
        articles = [json.loads(line)["text"] for line in lines]
    assert sumlens.audit(articles + [text.split(". ")[0] for text in articles]).junk == []
