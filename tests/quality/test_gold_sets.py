"""Floors on the gold sets, half a point under the figures in docs/benchmarks.md."""

import gzip
import json
from statistics import mean

import pytest
from sklearn.metrics import normalized_mutual_info_score

import sumlens


def sumgrams(documents, top):
    return [p.display for p in sumlens.summarize(documents, top_sumgram_count=top).top_sumgrams]


def keyphrases(documents, top):
    return [p.display for p in sumlens.keyphrases(documents, top=top).phrases]


def ranked_sentences(documents):
    return sumlens.summarize(documents).ranked_sentences


def digest(documents):
    return sumlens.digest(documents).sentences


@pytest.mark.parametrize(
    ("phrases", "name", "top", "floor"),
    [
        (sumgrams, "collection-phrases", 20, 20.9),
        (keyphrases, "collection-phrases", 20, 29.9),
        (keyphrases, "abstract-phrases", 10, 38.9),
        (keyphrases, "french-phrases", 10, 46.1),
    ],
)
def test_phrases_agree_with_people(score, gold, phrases, name, top, floor):
    def f1(case):
        found = phrases(case["documents"], top)
        return score.phrase_f1(found, case["keyphrases"], top, case.get("language", "english"))

    assert mean(map(f1, gold(name))) >= floor


@pytest.mark.parametrize(
    ("sentences", "floors"), [(ranked_sentences, (36.3, 8.2)), (digest, (37.3, 8.9))]
)
def test_sentences_agree_with_people(score, gold, sentences, floors):
    pairs = [
        (" ".join(each.sentence for each in sentences(case["documents"])), case["summaries"])
        for case in gold("collection-summaries")
    ]
    for size, floor in enumerate(floors, 1):
        assert mean(score.rouge_recall(*pair, size) for pair in pairs) >= floor


def test_topics_agree_with_the_sections_of_a_news_site(shared_data):
    with gzip.open(shared_data / "bbc.jsonl.gz") as lines:
        articles = list(map(json.loads, lines))
    topics = {each.doc_id: each.topic for each in sumlens.topics(articles, count=5).assignments}
    found = [topics[article["id"]] for article in articles]
    assert normalized_mutual_info_score([a["category"] for a in articles], found) >= 0.85


def test_clusters_agree_with_the_subtopics_of_searches(score, gold):
    def ari(case):
        found = sumlens.clusters(case["documents"], q=case["q"]).clusters
        assert all(2 * cluster.with_label > cluster.documents for cluster in found)
        return score.cluster_ari([cluster.doc_ids for cluster in found], case["labels"])

    assert mean(map(ari, gold("result-clusters"))) >= 63.3
