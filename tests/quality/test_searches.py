"""Floors for the summary of a search, over HTTP with default options."""

from statistics import mean


def test_summaries_are_about_their_searches(client, news, score, gold):
    terms, on_subject = [], []
    for case in gold("searches"):
        summary = client.get(f"/v1/collections/{news}/summary", query_string={"q": case["q"]}).json
        phrases = [phrase["display"] for phrase in summary["top_sumgrams"]]
        terms.append(score.headline_recall(phrases, case["terms"]))
        documents = [sentence["doc_id"] for sentence in summary["ranked_sentences"]]
        on_subject.append(score.on_subject(documents, case["about"]))
    assert mean(terms) >= 32
    assert mean(on_subject) >= 88


def test_gluing_buries_no_name(client, news):
    rows = client.get(f"/v1/collections/{news}/summary?top_sumgram_count=20").json["top_sumgrams"]
    assert {"Donald Trump", "New York", "New York Times"} <= {row["display"] for row in rows}
