import pytest

import sumlens
from sumlens.mappings import FORMAT
from sumlens.store.collections.collection import ensure_collection


@pytest.fixture(scope="module")
def collection(cluster, new_name):
    return ensure_collection(cluster, new_name())


def analyze(collection, analyzer, text):
    body = {"analyzer": analyzer, "text": text}
    tokens = collection.cluster.request("POST", f"/{collection.index}/_analyze", body)["tokens"]
    return {token["position"]: token["token"] for token in tokens}


def test_search_text_ignores_case_accents_and_clitics(collection):
    tokens = analyze(collection, "sumlens_text", "São Paulo's H1N1, L'Union of.Москва")
    assert list(tokens.values()) == ["sao", "paulo", "h1n1", "union", "of", "москва"]


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("Cafe\u0301", "café"),
        ("Việt", "vie\u0323\u0302t"),
        ("ΟΔΟΣ", "οδός"),
        ("Ёлка", "елк*"),
        ("Мои\u0306", "мой"),
        ("مَدْرَسَة", "مدرسة"),
        ("soft\u00adware", "software"),
        ("AT&amp;T", "AT&T"),
        ("System.Console", "system.console"),
        ("node.js", "Node.Js"),
        ("OVER.Then", "then"),
    ],
)
def test_a_search_finds_and_marks_every_spelling(client, name, written, asked):
    sumlens.index(name, documents=[f"It was {written} now", f"Update:{written} now", "Other"])
    found = client.get(f"/v1/collections/{name}/documents", query_string={"q": f"{asked} now"}).json
    snippets = [document["highlights"][0] for document in found["documents"]]
    assert [each["text"][slice(*each["matches"][-1])] for each in snippets] == ["now", "now"]


def test_words_are_kept_whole_with_a_gap_between_sentences(collection):
    tokens = analyze(collection, "sumlens_words", "u.s.-led | são ¶ 's")
    assert tokens == {0: "u.s.-led", 1: "|", 2: "são", 4: "'s"}


def test_shingles_are_kept_whole(collection):
    tokens = analyze(collection, "sumlens_shingles", "gulf~mexico são+paulo")
    assert tokens == {0: "gulf~mexico", 1: "são+paulo"}


def test_a_collection_is_an_alias_over_a_versioned_index(collection):
    assert collection.index == f"sumlens-{collection.name}.{FORMAT}.1"
