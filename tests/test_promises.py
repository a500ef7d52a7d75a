"""Counts are exact, answers repeat, and there is one pipeline: against a real OpenSearch."""

import json
import random

import pytest
from click.testing import CliRunner
from generated import base_counts, generate, phrase_counts

import sumlens
from sumlens.cli import main
from sumlens.store.collections.collection import open_collection

DOCUMENTS = generate(400, seed=1)
OPTIONS = [
    {},
    {"base_ngram": 1},
    {"base_ngram": 3},
    {"base_ngram": 4},
    {"base_ngram": 5, "min_df": 1},
    {"base_ngram": 6, "min_df": 1},
    {"add_stopwords": ["rain", "christi"]},
    {"no_default_stopwords": True},
    {"exhaustive": True},
    {"exhaustive": True, "base_ngram": 3},
    {"exhaustive": True, "add_stopwords": ["rain"]},
]
CASES = [
    pytest.param(seed, options, id=",".join(f"{k}={v}" for k, v in options.items()) or "default")
    for seed, options in enumerate(raw | each for raw in ({}, {"raw": True}) for each in OPTIONS)
]


@pytest.fixture(scope="module")
def layouts(cluster, new_name):
    """The same documents in one merged shard, and in three shards of many segments."""
    records = [document.record() for document in DOCUMENTS]
    merged, scattered = new_name(), new_name()
    sumlens.index(merged, documents=records)
    open_collection(cluster, merged).merge()
    random.Random(2).shuffle(records)
    # Replaced documents leave deleted copies in their segments.
    stale = [record | {"text": "Corpus Christi stale copy."} for record in records[::9]]
    for part in (stale, records[:250], records[250:390], records[390:]):
        sumlens.index(scattered, documents=part, shards=3)
    return merged, scattered


def choose(seed):
    """A random subset, and the parameters that select it."""
    rng = random.Random(seed)
    if seed % 2:
        groups = rng.sample(range(4), 2)
        return [d for d in DOCUMENTS if d.group in groups], {"filter": {"group": groups}}
    chosen = rng.sample(DOCUMENTS, rng.randint(60, 300))
    return chosen, {"ids": [document.id for document in chosen]}


def post(client, path, body):
    response = client.post(f"/v1/{path}", json=body)
    assert response.status_code == 200, response.json
    return untimed(response.json)


def untimed(answer):
    return {key: value for key, value in answer.items() if key != "took_ms"}


def check_counts(client, name, chosen, selection, options, summary):
    grams = summary["top_sumgrams"]
    assert grams
    shown = {gram["ngram"]: gram["term_freq"] for gram in grams}
    counts = phrase_counts(chosen)
    assert shown == {ngram: counts[ngram.casefold().replace(",", " ,")] for ngram in shown}
    search = f"collections/{name}/documents"
    assert shown == {
        ngram: post(client, search, selection | {"phrase": ngram, "size": 0})["total"]
        for ngram in shown
    }
    assert [g["term_rate"] for g in grams] == [g["term_freq"] / len(chosen) for g in grams]
    bases = base_counts(
        chosen,
        options.get("base_ngram", 2),
        options.get("add_stopwords", ()),
        not options.get("no_default_stopwords"),
    )
    exact = {g["base_ngram"]: g["base_term_freq"] for g in grams if g["base_term_freq"] is not None}
    # One word has no stopwords between to ignore.
    assert exact == {base: (bases if " " in base else counts)[base] for base in exact}
    if summary["subset"]["sampled"] == len(chosen) or options.keys() <= {"raw", "exhaustive"}:
        assert None not in [gram["base_term_freq"] for gram in grams]


@pytest.mark.parametrize("sample_size", [25, 400], ids=["sampled", "whole"])
@pytest.mark.parametrize(("seed", "options"), CASES)
def test_counts_are_exact_and_repeat_on_any_layout(client, layouts, seed, options, sample_size):
    chosen, selection = choose(seed)
    body = selection | options | {"sample_size": sample_size}
    merged, scattered = (post(client, f"collections/{name}/summary", body) for name in layouts)
    assert merged == scattered
    assert merged["subset"]["documents"] == len(chosen)
    if not options.get("exhaustive"):
        assert merged["subset"]["sampled"] == min(sample_size, len(chosen))
    check_counts(client, layouts[seed // 2 % 2], chosen, selection, options, merged)


@pytest.mark.parametrize(("seed", "options"), CASES[::3])
def test_a_large_subset_is_counted_alike(client, layouts, seed, options, monkeypatch):
    body = choose(seed)[1] | options | {"sample_size": 25}
    path = f"collections/{layouts[1]}/summary"
    expected = post(client, path, body)
    monkeypatch.setattr("sumlens.store.subsets.searched._MANY_DOCUMENTS", 1)
    assert post(client, path, body) == expected


def test_a_pair_is_found_where_one_of_its_words_is_a_stopword(client, name):
    texts = {"en": "Health care costs rose.", "ro": "Un health care nou.", "de": "Health. Care."}
    sumlens.index(name, documents=[{"id": c, "text": t, "language": c} for c, t in texts.items()])
    found = post(client, f"collections/{name}/documents", {"phrase": "health care"})
    assert [document["doc_id"] for document in found["documents"]] == ["en", "ro"]


@pytest.mark.parametrize(("seed", "options"), CASES)
def test_indexed_equals_posted(client, layouts, seed, options):
    chosen, selection = choose(seed + 101)
    options = options | {"include_postings": True, "top_sumgram_count": 5, "rank": "frequent"}
    indexed = post(client, f"collections/{layouts[seed % 2]}/summary", selection | options)
    records = [document.record() for document in chosen]
    assert indexed == post(client, "summary", {"documents": records} | options)


def test_relevant_phrases_of_a_collection_equal_those_of_its_documents(client, layouts):
    options = {"rank": "relevant"}
    posted = post(client, "summary", {"documents": [d.record() for d in DOCUMENTS]} | options)
    assert post(client, f"collections/{layouts[1]}/summary", options) == posted


@pytest.mark.parametrize("q", ["rain", "merkel OR christi", '"corpus christi" -bank'])
def test_a_search_repeats_for_any_shards_and_its_counts_can_be_clicked(client, layouts, name, q):
    # Relevance counts deleted copies until they are merged away, so this layout has none.
    sumlens.index(name, documents=[d.record() for d in reversed(DOCUMENTS)], shards=3)
    body = {"q": q, "sample_size": 25}
    merged, scattered = (post(client, f"collections/{c}/summary", body) for c in (layouts[0], name))
    assert merged["top_sumgrams"]
    for gram in merged["top_sumgrams"]:
        for spelling in (gram, *gram["variants"]):
            click = {"q": q, "phrase": spelling["ngram"], "size": 0}
            found = post(client, f"collections/{layouts[1]}/documents", click)
            assert found["total"] == spelling["term_freq"]
    assert merged == scattered


@pytest.mark.parametrize("rank", ["frequent", "relevant", "distinctive"])
@pytest.mark.parametrize("seed", range(3))
def test_a_longer_list_only_adds(client, layouts, rank, seed):
    def top(count):
        body = choose(seed)[1] | {"rank": rank, "sample_size": 25, "top_sumgram_count": count}
        return post(client, f"collections/{layouts[0]}/summary", body)["top_sumgrams"]

    short, long = top(8), top(100)
    assert short
    measure = "term_freq" if rank == "frequent" else "score"
    above_ties = [gram for gram in long if gram[measure] > short[-1][measure]]
    assert above_ties == short[: len(above_ties)]
    assert all(gram in long for gram in short)


@pytest.mark.parametrize("raw", [False, True])
def test_indexed_equals_files(client, layouts, tmp_path, raw):
    path = tmp_path / "all.jsonl"
    path.write_text("".join(json.dumps(document.record()) + "\n" for document in DOCUMENTS))
    printed = CliRunner().invoke(main, ["summarize", str(path), "--json", *["--raw"] * raw]).stdout
    indexed = post(client, f"collections/{layouts[1]}/summary", {"raw": raw})
    assert untimed(json.loads(printed)) == indexed


def test_exhaustive_finds_the_true_top_bigrams_from_a_tiny_sample(client, layouts):
    unglued = {"no_pos_glue_split_ngrams": True, "no_mvg_window_glue_split_ngrams": True}
    body = unglued | {"raw": True, "exhaustive": True, "sample_size": 2}
    grams = post(client, f"collections/{layouts[1]}/summary", body)["top_sumgrams"]
    best = sorted(base_counts(DOCUMENTS, 2).items(), key=lambda item: (-item[1], item[0]))
    assert [(gram["base_ngram"], gram["base_term_freq"]) for gram in grams] == best[:10]


def test_a_subset_above_the_default_sample_size(client, name):
    documents = generate(1500, seed=3, sentences=44)
    records = [document.record() for document in documents]
    assert sumlens.index(name, documents=records, shards=3).indexed == 1500
    summary = post(client, f"collections/{name}/summary", {})
    assert summary["subset"]["sampled"] < summary["subset"]["documents"] == 1500
    check_counts(client, name, documents, {}, {}, summary)
    assert summary == post(client, "summary", {"documents": records})


AWKWARD = [
    "The U.S.-led force met Mr. O'Neil's aide on St. John's Road at 5 p.m. today",
    "AT&T paid $4.5 billion (12%) for Procter & Gamble",
    "İstanbul Straße ΟΔΟΣ ﬁnal cafe\u0301 co\u00adoperation",
    "L’Union européenne et l'État d'Israël",
    "Belediye başkanı İ. Melih Gökçek",
    "東京都の天気予報は晴れです",
    "ประเทศไทยมีประชากรมาก",
    "#MeToo @nasa_jpl C++ a|b x¶y one~two 😀 emoji party",
]


@pytest.mark.parametrize("raw", [False, True])
def test_awkward_phrases_find_their_documents(client, name, raw):
    records = [
        {"id": f"{kind}-{copy}", "text": f"{filler} {text} {filler}.", "kind": kind}
        for kind, text in enumerate(AWKWARD)
        for copy, filler in enumerate(["Alpha", "Beta", "Gamma", "Delta"])
    ]
    sumlens.index(name, documents=records)
    body = {"raw": raw, "top_sumgram_count": 40, "min_df": 2, "sample_size": 31}
    grams = post(client, f"collections/{name}/summary", body)["top_sumgrams"]
    assert grams
    for spelling in ("ngram", "display"):
        search = f"collections/{name}/documents"
        found = {g[spelling]: post(client, search, {"phrase": g[spelling]})["total"] for g in grams}
        assert found == {gram[spelling]: gram["term_freq"] for gram in grams}


def test_a_large_input_that_is_tagged_late_gives_the_same(monkeypatch):
    texts = [
        {"id": d.id, "text": f"{d.sentences[0]}. Theresa May will go.", "language": "en"}
        for d in DOCUMENTS
    ]

    def grams():
        return sumlens.summarize(texts, sample_size=30, raw=True).top_sumgrams

    expected = grams()
    assert ("theresa may", 400) in [(g.base_ngram, g.base_term_freq) for g in expected]
    monkeypatch.setattr("sumlens.store.subsets.memory._TAGGED_AT_ONCE", 0)
    assert grams() == expected
