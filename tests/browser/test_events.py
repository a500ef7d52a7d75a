"""The events of a subset, as a story and as marks on the timeline."""

import pytest
from planted import STORIES, day, flat, story
from playwright.sync_api import expect

import sumlens

DAM, MAYOR = STORIES
MARKUP = "<img src=x onerror=alert(1)>"
LABEL = f"{DAM}, 21 Mar 2021 – 24 Mar 2021, 16 documents"


@pytest.fixture(scope="module")
def crawl(new_name):
    """Every page is captured again on day 41, in the midst of the second story."""
    hostile = [
        r | {"text": r["text"].replace(".", f" {MARKUP}.", 1)} for r in story(MAYOR, range(40, 44))
    ]
    pages = [
        record
        | {"url": f"https://example.org/{record['id']}"}
        | {
            "captures": [
                f"{each}T08:00:00Z"
                for each in sorted({record["date"], max(record["date"], day(41))})
            ]
        }
        for record in flat(range(60)) + story(DAM, range(20, 24)) + hostile
    ]
    sumlens.index(name := new_name(), documents=[*pages, {"id": "undated", "text": "A kettle."}])
    return name


def test_the_story_is_in_order_and_its_marks_lie_under_their_days(page, visit, settle, crawl):
    visit(crawl, view="events")
    expect(page.locator(".story h3")).to_have_text([DAM, MAYOR])
    expect(page.locator(".story .passage").last).to_contain_text(MARKUP)
    expect(page.get_by_text("Left out: 1 document without a date.")).to_be_visible()
    marks, days = page.locator(".marks button"), page.locator("#timeline .plot button")
    expect(marks).to_have_text(["1", "2"])
    mark, first, last = (each.bounding_box() for each in (marks.first, days.nth(20), days.nth(23)))
    assert mark["x"] == pytest.approx(first["x"], abs=1)
    assert mark["x"] + mark["width"] == pytest.approx(last["x"] + last["width"], abs=1)
    marks.first.focus()
    expect(page.locator("#timeline header .hint")).to_have_text(LABEL)
    page.get_by_role("link", name="Documents", exact=True).click()
    settle()
    expect(marks).to_have_count(0)


@pytest.mark.parametrize("scope", [".marks", ".story"])
def test_a_click_narrows_to_the_event(page, visit, settle, crawl, scope):
    visit(crawl, view="events")
    page.locator(scope).get_by_role("button", name=LABEL).click()
    settle()
    expect(page.locator("#total")).to_contain_text("16 documents")
    expect(page.get_by_role("button", name=f"Remove Phrase: {DAM}")).to_be_visible()
    page.go_back()
    expect(page.locator(".marks button")).to_have_count(2)


def test_the_count_of_a_period_leaves_out_recrawled_pages_as_its_click_does(
    page, visit, settle, crawl
):
    visit(crawl, view="events")
    period = page.locator(".story .provenance button").last
    count = period.inner_text()
    assert int(count.split()[0]) < 60
    period.click()
    settle()
    expect(page.locator("#total")).to_contain_text(count)


def test_without_events_it_says_why(page, visit, crawl):
    visit(crawl, view="events", to=day(15))
    expect(page.locator("#view .notice")).to_contain_text("Nothing rose")
    expect(page.locator(".marks")).to_be_hidden()
