"""What the reader typed, and where the keyboard is, outlast every redrawing."""

import pytest
from locating import button
from playwright.sync_api import expect

import sumlens


@pytest.fixture(scope="module")
def notes(new_name):
    """Enough documents and values that a list is longer than the window."""
    records = [
        {"id": f"note-{n}", "text": f"Hurricane Harvey passed pier {n}.", "pier": f"pier {n // 2}"}
        for n in range(90)
    ]
    sumlens.index(name := new_name(), documents=records)
    return name


def test_typing_outlasts_other_controls_and_late_answers(page, visit, settle, hold, stories):
    visit(stories, view="compare")
    typed = {"q": "flood", "from": "2017-09", "other_q": "astros", "other_to": "2017-1"}
    fields = {name: page.locator(f"input[name={name}]") for name in [*typed, "to"]}
    for name, text in typed.items():
        fields[name].fill(text)
    hold("filter=")
    page.get_by_role("checkbox", name="sport").first.check()
    fields["to"].press_sequentially("2011")
    page.keyboard.press("ArrowLeft")
    page.evaluate("release()")
    expect(page.locator("h1")).to_contain_text("8 documents")
    settle()
    page.keyboard.type("7-1")
    for name, text in (typed | {"to": "2017-11"}).items():
        expect(fields[name]).to_have_value(text)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("6 documents")
    page.go_back()
    expect(fields["from"]).to_have_value("")


def test_the_cross_in_the_search_box_clears_the_search(page, visit, stories):
    visit(stories, q="harvey")
    box = page.get_by_label("Search the collection")
    size = box.bounding_box()
    box.click(position={"x": size["width"] - 18, "y": size["height"] / 2})
    expect(page.locator("h1")).to_contain_text("24 documents")
    assert "q=" not in page.url


def test_an_impossible_date_is_refused_where_it_is_typed(page, visit, stories):
    visit(stories, to="2017-13-45")
    expect(page.locator("#chips")).to_contain_text("until 2017-13-45")
    expect(page.locator("#view")).to_contain_text("is not a date")
    field = page.get_by_label("To", exact=True)
    for text in ("2017-02-29", "2017-00", "August"):
        field.fill(text)
        field.press("Enter")
        assert field.evaluate("(field) => field.validationMessage").startswith("There is no such")
        assert page.url.endswith("to=2017-13-45")
    field.fill("2017-9-1")
    field.press("Enter")
    expect(page.locator("#chips")).to_contain_text("until 1 Sep 2017")


def test_a_star_inside_quotes_gets_a_search_that_works(page, visit, stories):
    visit(stories, q='"hurric* harvey"')
    button(page, "hurric* harvey (16 documents)").click()
    expect(page.locator("h1")).to_contain_text("16 documents")


def test_a_page_past_the_end_becomes_the_last(page, visit, stories):
    visit(stories, view="documents", page=9)
    expect(page.locator(".pager")).to_contain_text("Page 2 of 2")
    assert page.url.endswith("page=2")


def test_focus_stays_in_view_after_show_more_and_next(page, visit, settle, notes):
    visit(notes, view="documents")
    for name in ("Show more", "Next"):
        button(page, name).first.focus()
        page.keyboard.press("Enter")
        settle()
        expect(page.locator(":focus")).to_be_in_viewport()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 5")
    expect(page.locator("#view li").first).to_be_in_viewport()


def test_after_hiding_a_phrase_focus_is_on_the_next(page, visit, settle, stories):
    visit(stories)
    crosses = page.locator("button.hide")
    following = crosses.nth(2).get_attribute("aria-label")
    crosses.nth(1).press("Enter")
    settle()
    expect(button(page, following)).to_be_focused()


def test_the_search_goes_along_to_another_collection(page, visit, stories, notes):
    visit(stories, q="harvey", filter="desk:weather")
    picker = page.get_by_label("Collection", exact=True)
    # The cluster may hold other collections.
    picker.evaluate(
        "(picker, names) => picker.replaceChildren(...names.map((name) => new Option(name)))",
        [stories, notes],
    )
    picker.press("ArrowDown")
    expect(page.locator("h1")).to_contain_text("90 documents")
    expect(picker).to_be_focused()
    assert page.url.endswith(f"?q=harvey&collection={notes}")


def test_advice_on_few_documents_is_such_as_the_page_can_follow(page, visit, settle, stories):
    for state, timeline in [
        ({"ids": "story-1"}, "Documents by day"),
        ({"q": "zzz"}, "no documents"),
    ]:
        visit(stories, **state)
        expect(page.locator("#timeline")).to_contain_text(timeline)
        for label in ("Keyphrases", "Collocations", "Themes", "Topics", "Events", "Overview"):
            page.get_by_role("link", name=label, exact=True).click()
            settle()
            text = page.locator("main").inner_text()
            assert not any(sign in text for sign in ("`", "min_", "These documents have")), text
