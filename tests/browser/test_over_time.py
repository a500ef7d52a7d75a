"""The timeline, topics and groups, on two centuries with a gap."""

import pytest
from locating import button
from playwright.sync_api import expect

import sumlens

YEARS = [*range(1800, 1850, 2), *range(1950, 2000, 2)]
OLD = "The canal barge carried timber and wheat past the lock. A mule towed the canal barge."
NEW = "The space rocket lifted a satellite into orbit. An astronaut steered the space rocket."


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@pytest.fixture(scope="module")
def annals(new_name):
    def record(year):
        words = (OLD if year < 1900 else NEW).split()
        turn = year % len(words)  # so that they are not copies
        text = " ".join(words[turn:] + words[:turn])
        return {"id": str(year), "text": f"{text} It was {year}.", "date": f"{year}-06-01"}

    sumlens.index(name := new_name(), documents=map(record, YEARS))
    return name


@pytest.fixture
def touch(page):
    """Makes the page a phone's, and gives a finger that passes through some points."""
    page.set_viewport_size({"width": 375, "height": 800})
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(first, *others):
        steps = [("Start", [first]), *(("Move", [point]) for point in others), ("End", [])]
        for kind, points in steps:
            session.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )

    return touch


def test_a_finger_drags_over_wide_columns_and_taps_one(page, visit, settle, touch, annals):
    visit(annals)
    columns = page.locator("#timeline .plot button")
    assert columns.first.bounding_box()["width"] > 10
    touch(*(middle(columns.nth(place)) for place in (1, 2, 3)))
    expect(page.locator("h1")).to_contain_text("15 documents")
    assert page.url.endswith("from=1810&to=1839")
    settle()
    touch(middle(button(page, "1820: 1 document")))
    page.wait_for_url("**from=1820&to=1820")


def test_a_drag_may_end_outside_the_timeline(page, visit, annals):
    visit(annals)
    start = middle(button(page, "1990: 1 document"))
    page.mouse.move(**start)
    page.mouse.down()
    page.mouse.move(page.viewport_size["width"] - 5, start["y"] + 150)
    page.mouse.up()
    expect(page.locator("h1")).to_contain_text("5 documents")
    assert page.url.endswith("from=1990&to=1998")


def test_topics_lie_on_a_true_axis_and_give_values_by_key_and_tap(page, visit, touch, annals):
    visit(annals, view="topics", topics=2)
    chart = page.locator(".shares")
    columns, readout = chart.get_by_role("button"), chart.locator("figcaption .hint")
    expect(columns).to_have_count(20)  # decades, the ten empty ones too
    expect(chart.locator(".scale span")).to_have_text(["100%", "50%", "0%"])
    expect(chart.locator(".key bdi")).to_have_text(page.locator(".topic h3").all_inner_texts())

    def shares():
        return [float(text.strip("<%")) for text in chart.locator(".key b").all_inner_texts()]

    columns.first.press("ArrowRight")
    expect(readout).to_have_text("1810 – 1819: 5 documents")
    early = shares()
    assert max(early) > 90
    touch(middle(columns.nth(16)))
    expect(readout).to_have_text("1960 – 1969: 5 documents")
    assert shares() == pytest.approx(early[::-1], abs=10)
    touch(middle(columns.nth(10)))
    expect(readout).to_have_text("1900 – 1909: 0 documents")


def test_any_number_of_topics_and_the_documents_of_one(page, visit, annals):
    visit(annals, view="topics", topics=1)
    expect(page.locator(".topic")).to_have_count(1)
    page.get_by_role("spinbutton", name="Number of topics").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".topic")).to_have_count(2)
    page.locator(".topic", has_text="orbit").get_by_role("button", name="Read 25").click()
    expect(page.locator("h1")).to_contain_text("25 documents")
    expect(page.locator("#chips")).to_contain_text("Topic")
    expect(page.locator("#view")).to_contain_text("orbit")
    expect(page.locator("#view")).not_to_contain_text("timber")


def test_groups_of_years_follow_each_other_and_have_pages(page, visit, annals):
    visit(annals, view="breakdown", by="year")
    titles = page.locator(".tile h3")
    expect(titles).to_have_text(list(map(str, YEARS[:6])))
    button(page, "Next").click()
    expect(titles).to_have_text(list(map(str, YEARS[6:12])))
    expect(page.locator(".pager")).to_contain_text("Page 2 of 9")
    export = page.locator("a[download$='.csv']").get_attribute("href")
    assert "page=2" in export
    page.get_by_label("Groups", exact=True).select_option("12")
    expect(titles).to_have_text(list(map(str, YEARS[:12])))


def test_closing_a_phrase_of_a_group_shows_the_groups_again(page, visit, settle, stories):
    visit(stories, view="breakdown", by="desk", rank="distinctive")
    before, phrase = page.url, button(page, "World Series, 8 documents")
    phrase.click()
    expect(page.locator(".scope")).to_contain_text("Desk: sport")
    button(page, "Close").click()
    settle()
    assert page.url == before
    expect(page.locator(".tile h3")).to_have_text(["weather", "sport"])
    phrase.click()
    button(page, "Add to the filter").click()
    expect(page.locator("#chips .kind")).to_have_text(["Desk", "Phrase"])
