import csv
import io
import json
import random
import re
from uuid import uuid4

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from themes import THEMES, articles, with_boilerplate

import sumlens
from sumlens.analysis.lexicon import lexicon
from sumlens.cli import main
from sumlens.views.clusters import reading

JAGUARS = {
    "car": [
        ("Jaguar sports cars", "The new sports car has a supercharged engine."),
        ("Used Jaguar dealer", "A dealer with every sports car and a warranty on the engine."),
        ("Jaguar XK", "We drove the sports car on a track and liked its engine."),
        ("Jaguar engine parts", "Spare parts for the engine, from a dealer near you."),
    ],
    "cat": [
        ("The jaguar, a big cat", "It hunts prey in the rainforest of Brazil."),
        ("Saving the jaguar", "This big cat is losing its rainforest and its prey."),
        ("Jaguar cubs", "A big cat teaches her cubs to stalk prey."),
    ],
    "other": [("Fender Jaguar", "Strings and pickups for an electric guitar.")],
}
RESULTS = [
    {"id": f"{sense}-{number}", "title": title, "text": text}
    for sense, results in JAGUARS.items()
    for number, (title, text) in enumerate(results)
]
STORY = "The harbour master closed the ferry terminal after a storm tore the flood wall away again."


def members(result):
    return {cluster.label: sorted(cluster.doc_ids) for cluster in result.clusters}


def themes_of(result):
    return sorted(sorted({i.split("-")[0] for i in c.doc_ids}) for c in result.clusters)


def comparable(result):
    return msgspec.to_builtins(result.clusters), result.other_doc_ids


def test_results_are_grouped_by_sense_and_labelled():
    result = sumlens.clusters(RESULTS, q="jaguar")
    assert members(result) == {
        "sports car": ["car-0", "car-1", "car-2", "car-3"],
        "big cat": ["cat-0", "cat-1", "cat-2"],
    }
    assert (result.other_doc_ids, result.grouped, result.notes) == (["other-0"], 8, [])
    cars = result.clusters[0]
    assert (cars.documents, cars.with_label, cars.phrases[0]) == (4, 3, "engine")
    assert "sports car" in cars.sentence
    assert cars.sentence == next(r["text"] for r in RESULTS if r["id"] == cars.sentence_doc_id)


@pytest.mark.parametrize(
    "options", [{"q": '"sports car" OR jaguar'}, {"q": "jaguar", "add_stopwords": ["sports car"]}]
)
def test_neither_the_search_nor_a_hidden_phrase_is_a_label(options):
    assert list(members(sumlens.clusters(RESULTS, **options))) == ["engine", "big cat"]


@pytest.mark.parametrize("count", [None, 3])
def test_articles_fall_into_their_themes_whatever_their_templates(count):
    result = sumlens.clusters(with_boilerplate(articles()), count=count)
    assert themes_of(result) == [["money"], ["sport"], ["storm"]]
    assert result.other_doc_ids == []
    shown = " ".join(f"{c.label} {c.phrases} {c.sentence}" for c in result.clusters)
    assert not re.search("Bugle|Acme|caption", shown)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_count_is_met(count):
    assert len(sumlens.clusters(articles(), count=count).clusters) == count


def test_a_count_that_cannot_be_met_is_noted():
    result = sumlens.clusters(RESULTS, q="jaguar", count=7)
    assert result.notes[0] == f"The documents form only {len(result.clusters)} of the 7 clusters."


def test_no_documents_and_one():
    assert comparable(sumlens.clusters([])) == ([], [])
    one = sumlens.clusters([{"id": "0", "text": STORY}])
    assert (comparable(one), one.notes) == (([], ["0"]), ["One document cannot be grouped."])


@pytest.mark.parametrize("text", [STORY, "The ferry terminal is shut."])
@pytest.mark.parametrize("copies", [2, 40])
def test_documents_that_are_all_alike_are_one_cluster(text, copies):
    result = sumlens.clusters([{"id": f"d{n}", "text": text} for n in range(copies)])
    assert [(c.documents, c.sentence) for c in result.clusters] == [(copies, text)]
    assert result.notes == ["The documents are all alike, so they form one cluster."]


def test_documents_with_nothing_in_common_are_left_alone():
    result = sumlens.clusters(["Red apples ripen.", "A violin played.", "!!!", "of the"])
    assert (result.clusters, len(result.other_doc_ids)) == ([], 4)
    assert result.notes == ["No phrase sets a group of these documents apart from the others."]


def test_each_language_has_its_own_clusters_and_no_stopword_as_a_label():
    texts = {
        "en": "The power grid failed in the {} when the storm came.",
        "es": "El banco central y la inflación preocupan a los vecinos de {}.",
        "de": "Der Hauptbahnhof ist seit dem Streik in {} nicht mehr geöffnet.",
        "zh": "{}的地铁今天停止运行了。",
    }
    documents = [
        {"id": f"{code}-{n}", "text": text.format(f"{code}x{n}"), "language": code}
        for code, text in texts.items()
        for n in range(4)
    ]
    result = sumlens.clusters(documents)
    assert themes_of(result) == [["de"], ["en"], ["es"], ["zh"]]
    for cluster in result.clusters:
        stopwords = lexicon(cluster.doc_ids[0][:2]).stopwords
        words = cluster.label.lower().split()
        assert stopwords.isdisjoint([words[0], words[-1]])


def test_long_documents_are_grouped_by_what_they_say_of_the_search():
    remarks = "The bridge lost a steel cable.", "The bridge tournament needs playing cards."
    documents = []
    for number in range(12):
        paragraphs = [record["text"] for record in articles(40, seed=number)]
        paragraphs[30] = f"{remarks[number % 2][:-1]} in town{number}. " * 3
        documents.append({"id": f"{number % 2}-{number}", "text": "\n\n".join(paragraphs)})
    assert themes_of(sumlens.clusters(documents, q="bridge")) == [["0"], ["1"]]


def test_more_documents_than_are_linked_or_held_at_once(monkeypatch):
    monkeypatch.setattr(reading, "MAX_SAMPLE_TOKENS", 1000)
    result = sumlens.clusters(articles(1500))
    assert themes_of(result) == [["money"], ["sport"], ["storm"]]
    assert [cluster.documents for cluster in result.clusters] == [500] * 3


NOUNS = [noun for nouns, _ in THEMES.values() for noun in nouns.split("|")[:4]]
TEXTS = st.lists(st.sampled_from([*NOUNS, "the", "fell", ".", ",", "水", "\n\n"]), max_size=12)
RECORDS = st.lists(st.tuples(TEXTS.map(" ".join), TEXTS.map(" ".join)), max_size=25)


@settings(max_examples=150)
@given(RECORDS, st.sampled_from([None, None, 1, 3]), st.sampled_from(["", "flood"]), st.randoms())
def test_any_answer_is_a_partition_with_true_labels_in_any_order(pairs, count, q, rng):
    records = {
        f"d{n}": {"id": f"d{n}", "title": title, "text": f"{text} ."}
        for n, (title, text) in enumerate(pairs)
    }
    result = sumlens.clusters(records.values(), q=q, count=count)
    listed = [i for cluster in result.clusters for i in cluster.doc_ids] + result.other_doc_ids
    assert (sorted(listed), result.grouped) == (sorted(records), len(records))
    sizes = [len(cluster.doc_ids) for cluster in result.clusters]
    assert sizes == sorted(sizes, reverse=True)
    assert len(members(result)) == len(sizes) <= (count or len(sizes))
    for cluster in result.clusters:
        texts = ("{title} | {text}".format(**records[i]) for i in cluster.doc_ids)
        holders = sum(cluster.label.lower() in " ".join(text.lower().split()) for text in texts)
        assert holders >= cluster.with_label > (0 if count else cluster.documents / 2)
        assert cluster.label.lower() != q
        assert cluster.sentence_doc_id in cluster.doc_ids
    shuffled = rng.sample(list(records.values()), len(records))
    assert comparable(sumlens.clusters(shuffled, q=q, count=count)) == comparable(result)


@pytest.fixture(scope="module")
def jaguars(new_name):
    sumlens.index(name := new_name(), documents=RESULTS, shards=2)
    return name


@pytest.fixture(scope="module")
def many(new_name):
    sumlens.index(name := new_name(), documents=articles(1200))
    return f"/v1/collections/{name}"


def test_every_interface_gives_the_same_clusters(client, jaguars, tmp_path):
    expected = msgspec.to_builtins(sumlens.clusters(RESULTS, q="jaguar").clusters)
    path = tmp_path / "results.jsonl"
    path.write_text("\n".join(map(json.dumps, random.Random(0).sample(RESULTS, 8))))
    command = ["clusters", "-q", "jaguar", "--json"]
    answers = [
        client.get(f"/v1/collections/{jaguars}/clusters?q=jaguar").json,
        client.post("/v1/clusters", json={"documents": RESULTS, "q": "jaguar"}).json,
        json.loads(CliRunner().invoke(main, [*command, str(path)]).stdout),
        json.loads(CliRunner().invoke(main, [*command, "-c", jaguars]).stdout),
    ]
    assert [answer["clusters"] for answer in answers] == [expected] * 4


def test_csv_lists_clusters_or_members(client, jaguars):
    def rows(text):
        return [row[:2] for row in csv.reader(io.StringIO(text.lstrip("\ufeff")))]

    address = f"/v1/collections/{jaguars}/clusters?q=jaguar&format=csv"
    assert rows(client.get(address).text) == [
        ["Label", "Documents"],
        ["sports car", "4"],
        ["big cat", "3"],
        ["(other)", "1"],
    ]
    command = ["clusters", "-c", jaguars, "-q", "jaguar"]
    listed = rows(CliRunner().invoke(main, [*command, "--csv", "--table", "2"]).stdout)
    assert listed == rows(client.get(f"{address}&table=2").text)
    assert (len(listed), listed[-1]) == (9, ["(other)", "other-0"])
    assert "other-0" not in CliRunner().invoke(main, command).stdout


def test_an_attached_index_is_grouped_with_its_titles(cluster, client):
    index = f"theirs-{uuid4().hex[:8]}"
    cluster.request("PUT", f"/{index}", {"settings": {"number_of_replicas": 0}})
    try:
        for result in RESULTS:
            cluster.request("PUT", f"/{index}/_doc/{result['id']}", result, refresh="true")
        flags = ["--index", index, "--text-field", "text", "--title-field", "title"]
        assert CliRunner().invoke(main, ["attach", index, *flags]).exit_code == 0
        answer = client.get(f"/v1/collections/{index}/clusters?q=jaguar").json
        assert answer["clusters"] == comparable(sumlens.clusters(RESULTS, q="jaguar"))[0]
    finally:
        CliRunner().invoke(main, ["collections", "delete", "-y", index])
        cluster.request("DELETE", f"/{index}")


def test_how_many_are_grouped(client, many):
    usual = client.get(f"{many}/clusters").json
    assert (usual["grouped"], usual["subset"]["documents"]) == (300, 1200)
    assert usual["notes"] == ["Grouped 300 of the 1,200 documents: a sample."]
    assert client.get(f"{many}/clusters?q=flood OR loan&best=450").json["grouped"] == 450


@pytest.mark.parametrize("q", ["", "flood OR loan"])
def test_the_same_documents_are_grouped_when_read_in_parts(many, monkeypatch, q):
    def answer():
        return comparable(sumlens.clusters(collection=many.split("/")[-1], q=q))

    at_once = answer()
    monkeypatch.setattr(reading, "MAX_SAMPLE_TOKENS", 1000)
    assert answer() == at_once


def test_a_large_cluster_opens_exactly_and_is_grouped_again(client, many):
    (whole,) = client.get(f"{many}/clusters?sample_size=1200&count=1").json["clusters"]
    ids = whole["doc_ids"]
    assert client.post(f"{many}/documents", json={"ids": ids}).json["total"] == len(ids) > 1024
    again = client.post(f"{many}/clusters", json={"ids": ids}).json
    parts = [cluster["doc_ids"] for cluster in again["clusters"]]
    assert len(parts) == 3
    assert sorted(i for part in [*parts, again["other_doc_ids"]] for i in part) == sorted(ids)


def test_a_title_alone_will_do(client, tmp_path):
    results = [
        {"id": "a", "title": "A sports car with a large engine"},
        {"id": "b", "title": "Every sports car has a warranty", "text": ""},
        {"id": "c", "title": "This big cat hunts at dusk", "text": None},
        {"id": "d", "title": "Cubs", "text": "A big cat teaches her young."},
    ]
    (path := tmp_path / "results.jsonl").write_text(
        "\n".join(json.dumps({"text": ""} | each) for each in results)
    )
    for answer in (
        client.post("/v1/clusters", json={"documents": results}).json,
        msgspec.to_builtins(sumlens.clusters(results)),
        json.loads(CliRunner().invoke(main, ["clusters", str(path), "--json"]).stdout),
    ):
        found = {cluster["label"]: sorted(cluster["doc_ids"]) for cluster in answer["clusters"]}
        assert found == {"sports car": ["a", "b"], "big cat": ["c", "d"]}


def test_a_label_may_end_in_a_word_of_time():
    texts = ["We like the story time.", "Keep the story time.", "Fix the wifi.", "No wifi here."]
    assert {cluster.label for cluster in sumlens.clusters(texts).clusters} == {"story time", "wifi"}


def test_no_documents_are_explained():
    assert sumlens.clusters([""]).notes == ["There are no documents, so there are no clusters."]
