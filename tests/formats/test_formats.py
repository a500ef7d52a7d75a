"""What a release stored must open in every later one. Each numbered folder is one format's record.

A folder holds the requests that made a collection of `sources()`, and the files of a home.
"""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner
from news import NEWS
from warcs import by_record, page, response, revisit
from xxhash import xxh3_64_hexdigest

import sumlens
from sumlens.analysis.languages.folders import LANGUAGES
from sumlens.analysis.lexicon import lexicon
from sumlens.analysis.tagging.tagger import PENN
from sumlens.cli import main
from sumlens.indexer.storage.analysing import index_records
from sumlens.mappings import FORMAT, collection_index
from sumlens.service.tokens import find_token, stored_tokens
from sumlens.store.collections.collection import open_collection
from sumlens.store.collections.hits import corpus_of, document_of

FOLDERS = sorted(Path(__file__).parent.glob("[0-9]*"))
CURRENT = Path(__file__).with_name(str(FORMAT))
SCRIPTS = [
    {"id": "de", "text": "Die Straße am 3. Mai ist wegen der Flut in Köln gesperrt."},
    {"id": "fr", "text": "L’Union européenne n'a pas répondu à la lettre du U.S.-led groupe."},
    {"id": "zh", "text": "北京大学的学生今天参观了故宫博物院。"},
]
SECRET = "the secret of this test"
QUAY = "http://quay.example/"
CRAWL = by_record(
    [response(QUAY, "2020-01-01", page("the wall")), response(QUAY, "2020-02-01", page("the pier"))]
)


def sources(folder):
    (folder / "crawl.warc.gz").write_bytes(CRAWL)
    return {"documents": NEWS + SCRIPTS}, folder / "crawl.warc.gz"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def records_in(folder, file="records.jsonl"):
    return list(map(json.loads, (folder / file).read_bytes().splitlines()))


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def stored(request, cluster, name):
    """The name of a collection as that format's release left it, migrated if it is older."""
    return restored(request.param, records_in(request.param), cluster, name)


def restored(folder, records, cluster, name, migrated=True):
    alias = f"sumlens-{name}"
    bodies = json.loads((folder / "indexes.json").read_bytes())
    collection = bodies["collection"] | {"aliases": {alias: {}}}
    cluster.request("PUT", f"/{alias}.{folder.name}.1", collection)
    cluster.request("PUT", f"/{alias}.ledger", bodies["ledger"])
    for record in records:
        index, key = (
            (f"{alias}.ledger", record["key"]) if "key" in record else (alias, record["id"])
        )
        cluster.request("PUT", f"/{index}/_doc/{key}", record, refresh="true")
    if folder != CURRENT and migrated:
        assert f"Run `sumlens reindex {name}`." in run("index", name, __file__).stderr
        assert run("reindex", name).exit_code == 0
    return name


def test_a_stored_collection_answers_as_a_new_one(stored, new_name, tmp_path):
    given, crawl = sources(tmp_path)
    sumlens.index(new := new_name(), crawl, **given)
    assert run("collections", "export", stored).stdout == run("collections", "export", new).stdout
    summary = sumlens.summarize(collection=stored, sample_size=4, min_df=1)
    assert (
        summary.top_sumgrams
        == sumlens.summarize(collection=new, sample_size=4, min_df=1).top_sumgrams
    )
    best = sumlens.summarize(collection=stored).top_sumgrams[0]
    assert (best.display, best.term_freq) == ("Corpus Christi", 3)


def test_a_stored_collection_has_ranges(cluster, name):
    records = [each for each in records_in(FOLDERS[0]) if "key" not in each][:3]
    for record, stars, text in zip(records, (9, 10, -1), ("A.", "A b.", "A b c."), strict=True):
        record |= {"fields": {"stars": stars}, "text": text}
    restored(FOLDERS[0], records, cluster, name)
    chosen = run("collections", "export", name, "--range", "stars:9..", "--range", "length:2..")
    assert json.loads(chosen.stdout)["stars"] == 10


def test_a_stored_collection_knows_its_documents_and_captures(stored, tmp_path):
    given, crawl = sources(tmp_path)
    report = sumlens.index(stored, crawl, **given)
    assert (report.indexed, report.replaced, report.unchanged) == (0, 0, 9)
    crawl.write_bytes(by_record([revisit(QUAY, "2020-03-01", page("the wall"))]))
    sumlens.index(stored, crawl)
    (newest,) = sumlens.summarize(collection=stored, q="ferries").ranked_docs
    assert newest.doc_details["captures"] == ["2020-01-01T12:00:00Z", "2020-03-01T12:00:00Z"]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_stored_tokens_attachments_and_models_open(folder, cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMLENS_HOME", str(shutil.copytree(folder / "home", tmp_path / "home")))
    token = find_token(SECRET, stored_tokens())
    assert (token.name, token.write, token.collections) == ("loader", True, ["news"])
    assert "There is no index 'their-articles'" in run("collections", "show", "theirs").stderr
    model = json.loads((folder / "digest-model.json").read_bytes())
    digest = sumlens.digest([NEWS[1]], model=model)
    assert [each.sentence for each in digest.sentences] == [NEWS[1]["text"]]


def test_rerunning_the_commands_of_format_1_adds_nothing(cluster, name, tmp_path):
    """`rows.jsonl` is what 0.1.0 stored of the files in `rows`, each in a run of its own."""
    folder = FOLDERS[0]
    restored(folder, records_in(folder, "rows.jsonl"), cluster, name)
    files = shutil.copytree(folder / "rows", tmp_path / "rows")
    for path in sorted(files.iterdir()) * 2:
        report = sumlens.index(name, path)
        assert (report.indexed, report.missing, report.failed) == (0, 0, [])
    report = sumlens.index(name, files / "seen.csv", date_field="seen_at")
    assert (report.indexed, report.missing) == (0, 0)
    (files / "july.csv").write_text("text\nKind staff\nWet floor\n")
    assert sumlens.index(name, files / "july.csv").indexed == 2
    (files / "may.csv").write_text("text\nKind staff\n")
    assert run("index", name, files / "may.csv", "--sync").stdout.endswith(", 1 removed.\n")


def test_an_older_format_can_be_exported_and_deleted(cluster, name):
    restored(FOLDERS[0], records_in(FOLDERS[0], "rows.jsonl"), cluster, name, migrated=False)
    assert len(run("collections", "export", name).stdout.splitlines()) == 12
    assert run("collections", "delete", name, "--yes").exit_code == 0
    assert cluster.request("GET", f"/sumlens-{name}.*/_alias") == {}


def test_an_older_format_is_listed_with_what_it_needs(cluster, client, name):
    restored(FOLDERS[0], records_in(FOLDERS[0], "rows.jsonl"), cluster, name, migrated=False)

    def listed():
        (info,) = (
            c for c in client.get("/v1/collections").json["collections"] if c["name"] == name
        )
        return info["documents"], info["format"], info.get("note")

    note = f"{name} has an older format. Run `sumlens reindex {name}`."
    assert listed() == (12, 1, note)
    printed = run("collections", "list")
    assert name in printed.stdout
    assert note in printed.stderr
    assert run("reindex", name).exit_code == 0
    assert listed() == (12, FORMAT, None)


def test_a_rebuilt_collection_has_tags_in_french(cluster, name):
    restored(FOLDERS[0], records_in(FOLDERS[0]), cluster, name)
    found = sumlens.summarize(collection=name, filter=["language:fr"], rank="frequent")
    assert "Union européenne" in [gram.display for gram in found.top_sumgrams]
    query = {"query": {"ids": {"values": ["fr"]}}, "docvalue_fields": ["tokens"]}
    corpus = corpus_of(cluster.request("POST", f"/sumlens-{name}/_search", query)["hits"]["hits"])
    assert [PENN[tag] for tag in corpus.tags[[0, 2]]] == ["DT", "JJ"]


def meaning(record):
    """Equal tokens can be encoded differently, and a fingerprint depends on what was given."""
    corpus = corpus_of([{"fields": {"tokens": [record["tokens"]]}}])
    tokens = corpus.text(0, len(corpus)), corpus.tags.tolist(), corpus.flags.tolist(), corpus.days
    return record | {"tokens": tokens, "fingerprint": None}


def lists_digest():
    lists = [PENN, *(sorted(lexicon(language).stopwords) for language in sorted(LANGUAGES))]
    return xxh3_64_hexdigest(msgspec.json.encode(lists))


def test_a_change_to_what_is_stored_raises_the_format():
    """If this fails, raise the format unless it is unreleased, and run `make format-record`."""
    records = [record for record in records_in(CURRENT) if "key" not in record]
    documents = [document_of({"_source": record}) for record in records]
    written = json.loads(msgspec.json.encode(list(index_records(documents))))
    assert list(map(meaning, written)) == list(map(meaning, records))
    recorded = json.loads((CURRENT / "indexes.json").read_bytes())["collection"]
    assert recorded["settings"]["analysis"] == collection_index()["settings"]["analysis"]
    assert recorded["mappings"] == collection_index()["mappings"]
    assert (CURRENT / "lists.txt").read_text() == lists_digest()


def test_an_older_format_is_refused_until_it_is_rebuilt(cluster, name):
    sumlens.index(name, documents=NEWS)
    expected = run("collections", "export", name).stdout, sumlens.summarize(collection=name)
    # OpenSearch's own update drops every field that is derived from the text.
    cluster.request("POST", f"/sumlens-{name}/_update_by_query", refresh="true")
    older = {"_meta": {"product": "sumlens", "format": FORMAT - 1}}
    cluster.request("PUT", f"/sumlens-{name}/_mapping", older)
    assert f"Run `sumlens reindex {name}`." in run("summarize", "-c", name).stderr
    assert run("reindex", name).exit_code == 0
    assert open_collection(cluster, name).format == FORMAT
    assert run("collections", "export", name).stdout == expected[0]
    assert sumlens.summarize(collection=name).top_sumgrams == expected[1].top_sumgrams
