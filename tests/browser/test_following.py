"""Any phrase can be opened, charted beside others, hidden and restored."""

import re

import pytest
from locating import button, region
from playwright.sync_api import expect

import sumlens

TEMPLATE = "sign up for our daily newsletter"


@pytest.fixture
def inspector(page):
    return page.locator("#inspector")


def type_in(scope, label, text):
    scope.get_by_label(label).fill(text)
    scope.get_by_label(label).press("Enter")


def test_typed_phrases_share_a_chart(page, visit, inspector, stories):
    visit(stories)
    type_in(page, "Type any phrase", ' "Red  Cross" ')
    expect(inspector.locator(".scope strong")).to_have_text("6 documents")
    for phrase in ("world series", "no such words"):
        type_in(inspector, "Add a phrase to the chart", phrase)
    expect(inspector.locator(".lined path")).to_have_count(3)
    button(inspector, "Remove no such words from the chart").click()
    august = "Aug 2017: Red Cross 2 of 6 (33%); World Series 2 of 6 (33%)"
    expect(button(inspector, august)).to_be_visible()
    button(inspector, "Follow World Series").click()
    expect(inspector.locator(".scope strong")).to_have_text("8 documents")
    expect(button(inspector, "Follow Red Cross")).to_be_visible()


def test_the_search_is_followed_among_all_documents(page, visit, inspector, stories):
    visit(stories, q="harvey", filter="site:a.example")
    button(page, "Follow the phrase").click()
    expect(button(inspector, "Sep 2017: 2 of 3 (67%)")).to_be_visible()
    button(inspector, "Share").click()
    expect(inspector.locator(".trend")).to_contain_text("Highest: 67%, Aug 2017")
    inspector.get_by_label("Only the search’s hits").check()
    expect(button(inspector, "Sep 2017: 2 of 2 (100%)")).to_be_visible()


def test_passages_show_the_phrase_and_a_column_lists_its_documents(page, visit, inspector, stories):
    visit(stories, q="harvey", inspect="red cross")
    expect(inspector.locator("mark")).to_have_text(["Red Cross"] * 4)
    button(inspector, "Aug 2017: 2 of 4 (50%)").click()
    expect(inspector).to_be_hidden()
    expect(page.locator("#view h3")).to_have_count(2)
    expect(page.locator("#chips bdi")).to_have_text(["harvey", "Aug 2017", "Red Cross"])


def test_a_spelling_that_was_glued_can_be_followed(page, visit, inspector, stories):
    visit(stories, inspect="federal emergency management agency")
    earlier = region(page, "How it was glued").get_by_role("button").first
    words = earlier.inner_text()
    earlier.click()
    expect(page.locator("#inspected")).to_have_text(words)
    expect(inspector.locator("mark").first).to_have_text(re.compile(f"^{words}$", re.IGNORECASE))


def test_a_phrase_that_sumlens_hid_is_followed_and_restored(page, visit, inspector, name):
    subjects = "harbor bridge market garden museum school".split()
    texts = [
        f"The {each} stands near Corpus Christi.\n\nSign up for our daily newsletter."
        for each in subjects
    ]
    sumlens.index(name, documents=[{"text": text} for text in texts])
    visit(name)
    page.locator(".suppressed summary").click()
    button(page, TEMPLATE).click()
    expect(inspector.locator(".scope strong")).to_have_text("6 documents")
    button(inspector, "Restore this phrase").click()
    bar = button(page, f"{TEMPLATE.capitalize()}, 6 documents")
    expect(bar).to_be_visible()
    button(page, f"Hide {TEMPLATE.capitalize()}").click()
    expect(bar).to_have_count(0)
    page.locator(".suppressed").get_by_role("button", name=f"Restore {TEMPLATE}").click()
    expect(bar).to_be_visible()


@pytest.mark.parametrize(
    ("other", "phrase", "counts"),
    [
        ({}, "World Series, 8 documents", [8, 0]),
        ({}, "Red Cross, 4 documents", [4, 2]),
        ({"other_filter": "site:a.example"}, "World Series, 4 documents", [4, 0]),
    ],
)
def test_a_compared_phrase_has_both_sides(page, visit, inspector, stories, other, phrase, counts):
    visit(stories, view="compare", filter="desk:weather", **other)
    button(page, phrase).click()
    expect(inspector.locator(".scope strong")).to_have_text([f"{n} documents" for n in counts])
    for title, count in zip(["Documents", "On the other side"], counts, strict=True):
        expect(region(inspector, title).locator("h4")).to_have_count(min(count, 5))


def double_click(page, target, between):
    """The second click comes once the page has answered the first."""
    target.hover(position={"x": 10, "y": 10})
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()


def test_a_double_click_is_one_action(page, visit, settle, inspector, stories):
    visit(stories)
    double_click(page, page.locator("button.hide").first, settle)
    assert page.url.count("hide=") == 1
    double_click(page, page.locator("button.bar").first, settle)
    expect(inspector).to_be_visible()


def test_selecting_text_leaves_the_inspector_open(page, visit, inspector, stories):
    page.set_viewport_size({"width": 1200, "height": 500})
    visit(stories, inspect="red cross")
    inspector.locator("mark").last.hover()
    page.mouse.down()
    page.mouse.move(50, 300)
    page.mouse.up()
    assert page.evaluate("String(getSelection())")
    expect(inspector).to_be_visible()
    assert inspector.evaluate("(dialog) => dialog.scrollTop") > 0
    expect(button(inspector, "Close")).to_be_in_viewport(ratio=1)
    page.mouse.click(50, 300)
    expect(inspector).to_be_hidden()
