from urllib.parse import parse_qs, urlsplit

import pytest
from crawls import NOT_FOUND, crawl
from playwright.sync_api import expect

import sumlens

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def crawled(new_name):
    marked_up = {"id": "gone", "title": MARKUP, "text": NOT_FOUND, "date": "2017-01-01"}
    sumlens.index(name := new_name(), documents=[*crawl(), marked_up])
    return name


def test_the_findings_lead_to_their_pages(page, visit, crawled):
    visit(crawled)
    page.get_by_role("link", name="Documents", exact=True).click()
    page.get_by_role("link", name="Audit").click()
    expect(page.locator("#view")).to_contain_text("Flagged: 9 of 30 documents")
    junk = page.get_by_role("region", name="Junk")
    expect(junk).to_contain_text("Not found: 5.")
    expect(junk.get_by_role("listitem").first).to_contain_text(MARKUP)
    expect(junk.get_by_role("listitem").first).to_contain_text("The page you requested")
    drifted = page.get_by_role("region", name="Drifted")
    expect(drifted).to_contain_text("Left on 5 Jan 2018")
    drifted.get_by_role("button", name="Read both versions").click()
    expect(page.locator("#view h3")).to_have_count(2)
    assert sorted(parse_qs(urlsplit(page.url).fragment)["ids"]) == ["after", "before"]


def test_the_worst_site_comes_first_and_narrows_the_audit(page, visit, crawled):
    visit(crawled, view="audit")
    worst = page.get_by_role("region", name="By site").locator("tbody tr").first
    expect(worst.locator("th, td")).to_have_text(["dead.example", "4", "4", "4", "0", "0"])
    worst.get_by_role("button").click()
    expect(page.locator("#view")).to_contain_text("Flagged: 4 of 4 documents")
