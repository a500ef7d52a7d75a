from uuid import uuid4

import pytest
from playwright.sync_api import expect

from sumlens.service.tokens import create_token


@pytest.fixture
def open_report(page, other_site):
    """The saved file, opened where only its own policy guards it."""

    def open_report():
        with page.expect_download() as download:
            page.get_by_role("button", name="Download report").click()
        origin, folder = other_site
        # Under one address, the browser would show its copy of a report of the same second.
        path = f"{uuid4().hex}/{download.value.suggested_filename}"
        download.value.save_as(folder / path)
        page.goto(f"{origin}/{path}")
        return page.content()

    return open_report


def test_the_report_is_of_what_the_page_shows(page, visit, stories, open_report):
    visit(stories, filter="desk:weather", hide="corpus christi")
    open_report()
    assert page.url.endswith(f"/sumlens-{stories}-report.html")
    expect(page.locator("dl")).to_contain_text("16 of 24")
    expect(page.locator("#phrases h3").first).to_have_text("Hurricane Harvey")
    expect(page.locator("#phrases h3", has_text="Corpus Christi")).to_have_count(0)
    expect(page.locator("mark").first).to_have_css("font-weight", "600")  # the policy allows it
    expect(page.locator("#sources a").nth(1)).to_contain_text("https://archive.example/web/2017")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_failure_is_told_and_can_be_tried_again(page, visit, stories, open_report):
    visit(stories)
    page.route("**/report", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Download report").click()
    expect(page.locator(".report")).to_contain_text("The report failed.")
    assert "Hurricane Harvey" in open_report()


# Last, since a service that has seen a token stays closed.
def test_with_a_token_that_the_file_does_not_hold(
    page, visit, stories, open_report, tmp_path, monkeypatch
):
    monkeypatch.setenv("SUMLENS_HOME", str(tmp_path))
    token = create_token("guest", False, [stories])
    visit(stories, q="harvey")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    assert token not in open_report()
    expect(page.locator("pre")).to_have_text(
        f"sumlens report -c {stories} --query harvey -o report.html"
    )
