import csv
import io
import random

import msgspec
import pytest
from click.testing import CliRunner
from crawls import NOT_FOUND, POKER, capture, crawl, story

import sumlens
from sumlens.analysis import pipeline
from sumlens.cli import main
from sumlens.views.audit.models import Drift, Duplicates, Totals

SOFT_404 = "Hups! Etsimääsi sisältöä ei valitettavasti löytynyt palvelustamme."


@pytest.fixture(scope="module")
def crawled(new_name):
    sumlens.index(name := new_name(), documents=crawl())
    return name


def stories(count):
    rng = random.Random(2)
    return [{"id": f"s{n}", "text": story(rng), "language": "en"} for n in range(count)]


def test_each_fault_of_a_crawl_is_found(crawled):
    found = sumlens.audit(collection=crawled)
    assert found.totals == Totals(documents=29, flagged=8, junk=4, copies=5, off_topic=2, drifted=1)
    assert found.duplicates == [
        Duplicates(4, ["gone-0", "gone-1", "gone-2", "gone-3"], True),
        Duplicates(2, ["story-0", "exact"], True),
        Duplicates(2, ["story-1", "near"], False),
    ]
    assert found.junk_reasons == {"not_found": 4}
    assert {far.doc_id for far in found.off_topic[:2]} == {"stray", "after"}
    assert [far.flagged for far in found.off_topic[:3]] == [True, True, False]
    assert found.drifted == [
        Drift("http://relief.example/", "2018-01-05T12:00:00Z", "after", "before", None)
    ]
    assert [(s.site, s.documents, s.flagged) for s in found.sites] == [
        ("dead.example", 4, 4),
        ("mirror.example", 2, 2),
        ("relief.example", 2, 1),
        ("news.example", 21, 1),
    ]
    assert [(p.period, p.documents, p.flagged) for p in found.periods] == [
        ("2017-08", 22, 1),
        ("2017-09", 2, 2),
        ("2018-01", 5, 5),
    ]
    assert found.previews["gone-0"].opening.startswith("Page not found The page")


def test_an_index_posted_documents_and_small_parts_agree(crawled, client, monkeypatch):
    indexed = client.get(f"/v1/collections/{crawled}/audit").json | {"took_ms": 0}
    assert client.post("/v1/audit", json={"documents": crawl()}).json | {"took_ms": 0} == indexed
    monkeypatch.setattr(pipeline, "BATCH_DOCUMENTS", 3)
    assert msgspec.to_builtins(sumlens.audit(crawl()[::-1])) | {"took_ms": 0} == indexed


def test_top_bounds_each_list_and_no_total(crawled, client):
    answer = client.get(f"/v1/collections/{crawled}/audit?top=1&format=csv").data
    rows = list(csv.reader(io.StringIO(answer.decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["Finding", "junk", "copies", "off_topic", "drifted"]
    assert rows[1][1:4] == ["not_found", "gone-0", "http://dead.example/0"]
    assert sumlens.audit(collection=crawled, top=1).totals.flagged == 8


def test_a_subset_is_audited_alone(crawled):
    assert sumlens.audit(collection=crawled, filter=["site:mirror.example"]).totals.flagged == 0
    nothing = sumlens.audit(collection=crawled, q="zeppelin")
    assert (nothing.totals.documents, nothing.off_topic, nothing.periods) == (0, [], [])


@pytest.mark.parametrize(
    ("url", "junk"),
    [
        ("http://a.example/page-{}", 5),
        ("http://a.example/show.php?id={}", 5),
        ("http://a.example/section-{}/story", 0),
        ("http://a.example/story?utm_source=feed{}", 0),
        ("http://site{}.example/story", 0),
    ],
)
def test_one_short_text_at_many_addresses_of_a_site_is_junk_in_any_language(url, junk):
    pages = [{"id": n, "text": SOFT_404, "url": url.format(n)} for n in range(5)]
    found = sumlens.audit(stories(10) + pages)
    assert [each.reason for each in found.junk] == ["repeated"] * junk


def test_short_reports_in_one_template_are_not_junk():
    template = story(random.Random(6), sentences=4)
    pages = [
        {"id": n, "text": f"{template} Magnitude {n}.", "url": f"http://a.example/quake-{n}"}
        for n in range(9)
    ]
    totals = sumlens.audit(stories(10) + pages).totals
    assert (totals.junk, totals.copies) == (0, 8)


def test_repeated_posts_are_copies_and_not_junk():
    posts = [
        {"id": n, "text": "Pray for Houston", "url": f"http://posts.example/{n}"} for n in range(9)
    ]
    totals = sumlens.audit(posts).totals
    assert (totals.junk, totals.copies, totals.off_topic) == (0, 8, 0)


def test_a_page_that_dies_and_returns_has_both_dates():
    rng, url = random.Random(3), "http://a.example/"
    first = story(rng)
    versions = [
        capture("early-error", "503 Service Unavailable", url, "2016-01-01"),
        capture("first", first, url, "2017-01-01"),
        capture("edited", f"{first} {story(rng, sentences=1)}", url, "2017-02-01", "2019-01-01"),
        capture("dead", NOT_FOUND, url, "2018-01-01"),
    ]
    found = sumlens.audit(stories(10) + versions)
    assert found.drifted == [
        Drift(url, "2018-01-01T12:00:00Z", "dead", "first", "2019-01-01T12:00:00Z")
    ]
    assert found.duplicates == [Duplicates(2, ["edited", "first"], False)]  # the current is kept


def test_a_chain_of_edits_is_one_group():
    rng = random.Random(4)
    lines = [story(rng, sentences=1) for _ in range(80)]
    versions = [" ".join(lines[first : first + 20]) for first in range(60)]
    assert [group.size for group in sumlens.audit(versions).duplicates] == [60]


def test_among_files_a_search_names_the_subject():
    rng = random.Random(5)
    documents = stories(10) + [{"id": f"p{n}", "text": story(rng, POKER)} for n in range(4)]
    assert sumlens.audit(documents).off_topic[0].doc_id[0] == "p"
    assert sumlens.audit(documents, q="poker").off_topic[0].doc_id[0] == "s"


def test_a_few_texts_have_no_subject_to_leave():
    found = sumlens.audit(["Rain fell.", "😀", "🌀"])
    assert (found.off_topic, found.duplicates) == ([], [])
    assert "Too few texts" in found.notes[0]


def test_an_attached_index_is_audited_too(cluster, name):
    index = f"theirs-{name}"
    cluster.request("PUT", f"/{index}")
    try:
        for record in crawl():
            body = {"body": record["text"], "link": record["url"]}
            cluster.request("PUT", f"/{index}/_doc/{record['id']}", body)
        cluster.refresh(index)
        flags = ["--index", index, "--text-field", "body", "--url-field", "link"]
        attached = CliRunner().invoke(main, ["attach", name, *flags])
        assert attached.exit_code == 0, attached.output
        found = sumlens.audit(collection=name)
        assert (found.totals.junk, found.totals.copies, found.totals.off_topic) == (4, 5, 2)
        assert found.sites[0].site == "dead.example"
        assert "only reads" in CliRunner().invoke(main, ["audit", "-c", name, "--mark"]).output
    finally:
        CliRunner().invoke(main, ["collections", "delete", "-y", name])
        cluster.request("DELETE", f"/{index}")
