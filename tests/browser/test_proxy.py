"""The pages behind a proxy that serves them under a path prefix, and nothing outside it."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def service(service, behind_proxy):
    with behind_proxy(service, "/tools/lens") as url:
        yield url


def test_the_explorer_stays_under_the_prefix(page, visit, service, stories):
    visit(stories)
    page.get_by_label("Search the collection").fill("harvey")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("16 documents")
    page.get_by_label("Export top phrases").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").first.click()
    assert "Corpus Christi,16" in download.value.path().read_text()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Corpus Christi, 16 documents").click()
    expect(page.locator(".scope strong")).to_have_text("16 documents")
    links = page.evaluate("[...document.querySelectorAll('a:not([target])')].map((a) => a.href)")
    assert [link for link in links if not link.startswith(f"{service}/")] == []


def test_the_api_page_sends_its_requests_under_the_prefix(page, service):
    page.goto(f"{service}/docs")
    route = page.locator(".opblock-get", has=page.locator("[data-path='/v1/collections']"))
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/v1/collections") as answer:
        route.get_by_role("button", name="Execute").click()
    assert (answer.value.url, answer.value.status) == (f"{service}/v1/collections", 200)
