"""What a subset tells of its search, its best hits and its background."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import sumlens
from sumlens.model.document import Document
from sumlens.model.selection import Selection
from sumlens.model.subset import GroupPage, sample_key
from sumlens.store.catalog import open_any, subset_of
from sumlens.store.subsets.memory import MemorySubset

FILLER = "The council met and talked about the budget. "
RECORDS = [
    {"id": "dense", "text": "The flood wall fell. A flood wall is dear. No flood wall helps."},
    {"id": "titled", "title": "Flood wall", "text": "The flood wall stands. " + FILLER * 3},
    {"id": "passing", "title": "Flood", "text": FILLER * 9 + "A flood wall by the Große Straße."},
    *({"id": f"tie{n}", "text": FILLER * 5 + "The ferry sank."} for n in range(9)),
]
RECORDS = [record | {"desk": "ab"[n % 2]} for n, record in enumerate(RECORDS)]
MATCH = {"match": {"text": "the flood wall"}}


def in_memory(q=""):
    documents = [
        Document(r["id"], r["text"], title=r.get("title"), fields={"desk": r["desk"]})
        for r in RECORDS
    ]
    return MemorySubset(documents, q=q)


@pytest.fixture
def choose(collection):
    return lambda **given: subset_of(collection, Selection(**given))


def written(subset):
    return [" ".join(term.words) + "*" * term.prefix for term in subset.search_terms]


@pytest.mark.parametrize(
    ("given", "terms"),
    [
        ({}, []),
        ({"q": 'the "Flood Wall" OR ferr* -budget -(a OR tax)'}, ["flood wall", "ferr*"]),
        ({"q": "the who"}, ["the", "who"]),
        ({"q": "the WHO on ebola"}, ["who", "ebola"]),
        ({"q": "-flood"}, []),
        ({"q": "flood", "phrase": ["the budget", "flood"]}, ["flood", "the budget"]),
        ({"query": MATCH}, ["flood", "wall"]),
        ({"query": {"bool": {"must_not": MATCH, "filter": {"term": {"desk.keyword": "a"}}}}}, []),
        ({"query": {"match_phrase_prefix": {"title": {"query": "flood wa"}}}}, ["flood wa*"]),
        ({"query": {"multi_match": {"query": "a wall", "type": "phrase"}}}, ["a wall"]),
        (
            {"query": {"simple_query_string": {"query": '"a b"~2 +fer* | wall~1 -(x y) -z ('}}},
            ["a b", "fer*", "wall"],
        ),
    ],
)
def test_search_terms(choose, given, terms):
    assert written(choose(**given)) == terms
    if given.keys() == {"q"}:
        assert written(in_memory(given["q"])) == terms


@pytest.mark.parametrize(
    "given",
    [
        {"q": "flood wall"},
        {"phrase": "flood wall"},
        {"query": {"bool": {"filter": [{"match_phrase": {"text": "flood wall"}}]}}},
        {"query": {"constant_score": {"filter": {"match_phrase": {"text": "flood wall"}}}}},
    ],
)
def test_best_hits_are_by_relevance_in_one_request(choose, given, requests):
    subset = choose(**given)
    assert subset.extent.documents == 3
    requests.clear()
    corpus, titled = subset.best_hits(5)
    assert len(requests) == 1
    assert corpus.doc_ids[2:] == ["passing"]
    assert titled.tolist() == [doc_id == "titled" for doc_id in corpus.doc_ids]


def test_best_hits_are_the_same_for_any_shard_count(collections):
    one, three = (
        subset_of(collections[kind], Selection(q="ferry OR flood OR budget")).best_hits(12)
        for kind in ("one", "three")
    )
    assert one.corpus.doc_ids == three.corpus.doc_ids
    ties = [doc_id for doc_id in one.corpus.doc_ids if doc_id.startswith("tie")]
    assert ties == sorted(ties, key=sample_key)


def test_in_memory_the_densest_come_first_and_then_the_sample():
    subset = in_memory("flood wall")
    corpus, titled = subset.best_hits(5)
    rest = sorted((f"tie{n}" for n in range(9)), key=sample_key)
    assert corpus.doc_ids == ["dense", "titled", "passing", *rest[:2]]
    assert titled.tolist() == [False, True, False, False, False]
    assert subset.extent.documents == 12
    assert subset.is_whole
    assert in_memory().best_hits(4).corpus.doc_ids == subset.sample(4).doc_ids
    assert MemorySubset([], q="flood").best_hits(4).corpus.doc_ids == []
    assert in_memory("ferry").best_hits(2).titled.tolist() == [False, False]


def test_the_background_is_the_collection(choose):
    subset = choose(q="flood")
    subset.best_hits(3)
    background = subset.background()
    assert background.extent.documents == len(background.sample().doc_ids) == 12
    phrases = [("ferry",), ("flood", "wall"), ("grosse", "strasse"), ("ferry",), ("none",)]
    assert background.count(phrases) == [9, 3, 1, 9, 0]
    assert not subset.is_whole
    assert choose(q="the").is_whole
    assert choose(q="absent").best_hits(3).corpus.doc_ids == []


def test_no_request_tells_that_nothing_was_selected(choose, requests):
    subset = choose()
    requests.clear()
    assert subset.is_whole
    assert requests == []


def test_a_group_is_set_against_the_subset_that_was_divided(choose):
    for subset, documents in ((choose(q="flood"), 3), (in_memory("flood"), 12)):
        part = subset.groups("desk", GroupPage(2)).shown[0].subset
        assert part.background().extent.documents == documents
        assert written(part) == ["flood"]
        assert part.best_hits(2).corpus.doc_ids == ["dense", "passing"]
        assert not part.is_whole


def test_a_background_is_kept_while_the_collection_is_unchanged(cluster, name, requests):
    def background():
        collection = open_any(cluster, name)
        collection.known_state = collection.state()
        return subset_of(collection, Selection(q="flood")).background()

    sumlens.index(name, documents=RECORDS)
    with ThreadPoolExecutor(4) as pool:
        samples = list(pool.map(lambda _: background().sample(), range(4)))
    assert background().count([("ferry",)]) == [9]
    again = background()
    requests.clear()
    assert all(sample is again.sample() for sample in samples)
    assert (again.count([("ferry",)]), again.extent.documents, requests) == ([9], 12, [])
    sumlens.index(name, documents=[{"id": "new", "text": "A ferry."}])
    assert background().count([("ferry",)]) == [10]
    assert len(background().sample().doc_ids) == 13


def test_q_filters_no_posted_document(client):
    answer = client.post("/v1/summary", json={"documents": RECORDS, "q": "flood"})
    assert answer.json["subset"]["documents"] == 12
