"""A whole document, and what a list says of each."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumlens.analysis.invisible import visible
from sumlens.analysis.locating import located
from sumlens.analysis.pipeline import analyze_documents
from sumlens.model.document import Document
from sumlens.store.catalog import attach
from sumlens.store.collections.attached_index import Roles

STORM = " \n🌀 The Red  Cross came.\n\nIt was red. Cross words <b>flew</b> \ufdd0 in the floods.\n"
FILLER = "Nothing much was said on that day. " * 30
ODD_IDS = ["/a//b/", "https://a.example/x?y=1#z", "50% of é", "a/../b", "two\nlines"]
RECORDS = [
    {"id": "storm", "text": STORM, "title": "A storm", "desk": "news"},
    {"id": "tweet", "text": "so the ferry is late again lol"},
    {"id": "long", "text": f"Gulls woke first. {FILLER}Then a Walrus came. {FILLER}Owls slept."},
    {"id": "many", "text": "The pier and the quay. " * 3000},
    *({"id": doc_id, "text": f"Number {at}."} for at, doc_id in enumerate(ODD_IDS)),
]


@pytest.fixture
def read(client, collection):
    def get(doc_id, status=200, **parameters):
        path = f"/v1/collections/{collection.name}/documents/{quote(doc_id, safe='')}"
        answer = client.get(path, query_string=parameters)
        assert answer.status_code == status, answer.text
        return answer.json

    return get


def marks(document):
    return [document["text"][start:end] for start, end in document["matches"]]


def test_a_document_comes_as_it_was_given(read):
    document = read("storm")
    assert (document["text"], document["matches"]) == (STORM, [])
    assert {"title": "A storm", "desk": "news"}.items() <= document["doc_details"].items()
    assert document["doc_details"].keys() <= {"title", "desk", "language", "id"}


def test_any_id_can_be_read(read):
    assert [read(doc_id)["text"] for doc_id in ODD_IDS] == [f"Number {at}." for at in range(5)]
    assert read("absent", 404)["parameter"] == "doc_id"


@pytest.mark.parametrize(
    ("q", "marked"),
    [
        ("RED", ["Red", "red"]),
        ("flood* -came", ["floods"]),
        ('"red cross came"', ["Red  Cross came"]),
        ("walrus", []),
        ("flew walrus", ["flew"]),
    ],
)
def test_a_search_marks_and_never_hides(read, q, marked):
    assert marks(read("storm", q=q)) == marked


def test_a_phrase_is_marked_as_it_is_counted(read, collection):
    across_sentences = [] if collection.layout.own else ["red", "Cross"]
    assert marks(read("storm", phrase="red cross")) == ["Red  Cross", *across_sentences]
    assert marks(read("storm", phrase="cross came", q="cross"))[0] == "Cross came"


def test_every_match_of_a_long_text_is_marked(read):
    assert marks(read("many", q="quay", phrase="the pier")) == ["The pier", "quay"] * 3000


def test_a_quoted_sentence_can_be_found_in_the_text(ask, read):
    (context,) = ask("contexts", term="cross came")["contexts"]
    assert context["first_words"].startswith("🌀 The Red Cross came. It was red.")
    start, end = read("storm", sent_indx=context["sent_indx"])["sentence"]
    assert STORM[start:end] == "🌀 The Red  Cross came."
    assert read("storm", 400, sent_indx=99)["parameter"] == "sent_indx"


@given(st.text(" \n\t\xa0\u2003\x1c\u00ad\u200b\u200d\ufeff\u0301aB1.'-&🌀北京ก", max_size=30))
def test_each_token_is_located(text):
    corpus = analyze_documents([Document("id", text)])
    starts = corpus.doc_of.argsort(kind="stable")
    found = [text[start:end] for start, end in located(corpus, text, starts, starts + 1)]
    assert list(map(visible, found)) == [visible(corpus.forms[form]) for form in corpus.form_ids]


@pytest.mark.parametrize(
    ("subset", "cuts"),
    [
        ({"ids": ["tweet"]}, (False, False)),
        ({"q": "ferry"}, (False, False)),
        ({"q": "floods", "ids": ["storm"]}, (False, False)),
        ({"ids": ["long"]}, (False, True)),
        ({"q": "gulls"}, (False, True)),
        ({"q": "walrus"}, (True, True)),
        ({"q": "owls"}, (True, False)),
    ],
)
def test_a_passage_says_where_it_was_cut(ask, subset, cuts):
    ((passage,),) = (each["highlights"] for each in ask("documents", **subset)["documents"])
    if subset.get("q") == "floods":  # a highlighter may begin at the sentence
        cuts = not passage["text"].startswith("🌀"), False
    assert (passage.get("cut_start", False), passage.get("cut_end", False)) == cuts


def test_a_list_gives_first_words(ask):
    (listed,) = ask("documents", q="owls")["documents"]
    assert (
        listed["first_words"] == "Gulls woke first. Nothing much was said on that day. Nothing much"
    )


def test_an_attached_index_shows_only_its_roles_and_facets(cluster, client, name):
    secret = {"type": "keyword", "index": False, "doc_values": False}
    mapping = {"properties": {"secret": secret, "notes": {"type": "text"}}}
    record = {"body": ["A dry day.", " A wet day. ", "A wet night."], "secret": "x", "notes": "y"}
    indexes = [f"theirs-{name}-{n}" for n in (1, 2)]
    for index in indexes:
        cluster.request("PUT", f"/{index}", {"mappings": mapping})
        cluster.request("PUT", f"/{index}/_doc/1", record, refresh="true")
    theirs = attach(cluster, name, Roles(f"theirs-{name}-*", "body"))
    try:
        path = f"/v1/collections/{name}/documents"
        assert "Several documents" in client.get(f"{path}/1").json["detail"]
        document = client.get(f"{path}/{indexes[1]}/1?q=wet").json
        assert (document["doc_details"], document["matches"]) == ({}, [[15, 18], [28, 31]])
        assert marks(document) == ["wet", "wet"]
    finally:
        theirs.delete()
        cluster.request("DELETE", f"/{','.join(indexes)}")
