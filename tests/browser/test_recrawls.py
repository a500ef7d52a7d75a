"""A page that was captured several times, over HTTP and in the explorer."""

import pytest
from playwright.sync_api import expect
from warcs import by_record, page, response

import sumlens
from sumlens.store.collections.collection import open_collection

CAPTURES = [
    ("steady", "2010-01-05", "the lighthouse"),
    ("steady", "2014-06-07", "the lighthouse"),
    ("steady", "2020-03-09", "the lighthouse"),
    ("changed", "2014-02-01", "the walrus"),
    ("changed", "2020-02-01", "the pier"),
    ("once", "2014-09-01", "the market"),
]


@pytest.fixture(scope="module")
def crawl(cluster, new_name, other_site, tmp_path_factory):
    """Its replay service is a folder with a file for each capture."""
    origin, folder = other_site
    records = []
    for name, day, subject in CAPTURES:
        records.append(response(f"http://a.example/{name}.html", day, page(subject)))
        copy = folder / f"{day.replace('-', '')}120000/http:/a.example/{name}.html"
        copy.parent.mkdir(parents=True)
        copy.write_text(f"<p>{name} on {day}</p>")
    (warc := tmp_path_factory.mktemp("crawl") / "crawl.warc.gz").write_bytes(by_record(records))
    sumlens.index(name := new_name(), warc)
    open_collection(cluster, name).set_replay(origin)
    return name


def replayed(page, link):
    with page.expect_popup() as opened:
        link.click()
    text = opened.value.locator("p").inner_text()
    opened.value.close()
    return text


def test_every_route_gives_the_capture_of_the_period(client, crawl):
    def get(route, **more):
        subset = {"q": "lighthouse", "from": "2014", "to": "2014"} | more
        return client.get(f"/v1/collections/{crawl}/{route}", query_string=subset).json

    (listed,) = get("documents")["documents"]
    details = listed["doc_details"]
    assert details["date"] == details["shown_capture"] == "2014-06-07T12:00:00Z"
    assert details["replay_url"].endswith("/20140607120000/http://a.example/steady.html")
    assert [each["date"][:4] for each in details["other_captures"]] == ["2010", "2020"]
    assert get(f"documents/{listed['doc_id']}")["doc_details"] == details
    assert get("contexts", term="lighthouse")["contexts"][0]["doc_details"] == details
    assert get("summary")["ranked_docs"][0]["doc_details"] == details
    undated = get("documents", **{"from": "", "to": ""})["documents"][0]["doc_details"]
    assert (undated["date"][:4], undated["shown_capture"][:4]) == ("2010", "2020")


@pytest.mark.parametrize(
    ("period", "shown", "day"),
    [
        ({"from": "2014", "to": "2014"}, "7 Jun 2014", "2014-06-07"),
        ({}, "9 Mar 2020", "2020-03-09"),
    ],
)
def test_the_date_and_the_link_are_of_one_capture(page, visit, crawl, period, shown, day):
    visit(crawl, view="documents", **period)
    entry = page.locator(".entries li", has_text="About the lighthouse")
    expect(entry.locator(".provenance").first).to_contain_text(shown)
    assert replayed(page, entry.get_by_role("link", name="Archived copy")) == f"steady on {day}"
    entry.get_by_text("2 other captures").click()
    assert replayed(page, entry.get_by_role("link", name="5 Jan 2010")) == "steady on 2010-01-05"


def test_the_page_says_what_each_figure_counts(page, visit, crawl):
    visit(crawl, view="documents")
    expect(page.locator("h1")).to_have_text(f"3 documents in {crawl}; 1 older version left out")
    timeline = page.locator("#timeline")
    expect(timeline).to_contain_text("also count the 1 older version")
    expect(timeline).to_contain_text("A page counts in each year in which it was captured.")
    timeline.get_by_role("button", name="2010: 1 document").focus()
    page.keyboard.press("Shift+End")
    expect(timeline).to_contain_text("2010 – 2020: at most 6 documents")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"4 documents in {crawl}")
    timeline.get_by_role("button", name="2014: 3 documents").click()
    expect(page.locator("h1")).to_contain_text("3 documents")
    expect(timeline).not_to_contain_text("older version")


@pytest.mark.parametrize("view", ["phrases", "documents", "breakdown"])
def test_a_word_of_an_old_version_leads_to_it(page, visit, crawl, view):
    visit(crawl, view=view, q="walrus", by="site")
    page.get_by_role("button", name="Count 1 older version too").first.click()
    expect(page.locator("h1")).to_contain_text("1 document of 4")


def test_python_and_the_commands_are_told_of_older_versions(crawl):
    for subset in ({"q": "walrus"}, {"phrase": "the walrus"}):
        summary = sumlens.summarize(collection=crawl, **subset)
        assert [(each.documents, each.captures) for each in summary.suggestions] == [(1, "all")]
        assert "Only older versions" in summary.notes[-1]


def test_exclude_and_range_are_chips(page, visit, name):
    records = [{"text": f"note {n} is short", "stars": n, "odd": n % 2 == 1} for n in range(12)]
    sumlens.index(name, documents=records)
    visit(name, view="documents", range="stars:9..", exclude="odd:true")
    expect(page.locator("h1")).to_contain_text("1 document of 12")
    expect(page.locator(".entries h3")).to_have_text("note 10 is short")
    expect(page.locator(".entries .passage")).to_have_text("note 10 is short")
    page.get_by_role("button", name="Remove Odd: not true").click()
    expect(page.locator("h1")).to_contain_text("3 documents")
    page.get_by_role("button", name="Remove Stars: 9 or more").click()
    expect(page.locator("h1")).to_contain_text("12 documents")
