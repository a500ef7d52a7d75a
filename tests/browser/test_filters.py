"""Any value of a field can be found, ticked or excluded, on both sides of a comparison."""

import pytest
from locating import button, region
from playwright.sync_api import expect

import sumlens


@pytest.fixture(scope="module")
def atlas(new_name):
    """120 countries with two reports each, and one that is too rare to be listed."""
    countries = [f"Land {number:03}" for number in range(120)] * 2 + ["Zürich: Nord"]
    records = [
        {
            "text": f"The flood wall of town {number} held.",
            "country": country,
            "half": ["east", "west"][number % 2],
            "depth": number % 20,
            "serial": f"s{number}",
            "latitude": number / 7,
        }
        for number, country in enumerate(countries)
    ]
    sumlens.index(name := new_name(), documents=records)
    return name


def option(scope, name):
    return scope.get_by_role("checkbox", name=name, exact=True)


def test_useful_fields_come_first_and_unique_ones_not_at_all(page, visit, atlas):
    visit(atlas, view="documents")
    expect(page.locator("#facets legend")).to_have_text(["Half", "Depth", "Country"])
    expect(page.locator(".entries .fields").first).to_contain_text("Half: ")


@pytest.mark.parametrize("side", ["first", "second"])
def test_find_tick_exclude_and_range(page, visit, settle, atlas, side):
    if side == "first":
        visit(atlas, view="documents")
        scope, total = page.locator("#facets"), page.locator("h1")
    else:
        visit(atlas, view="compare", filter="half:east")
        scope, total = region(page, "Compare with"), page.locator(".second header")
        scope.get_by_text("Filters for the second side").click()

    scope.get_by_label("Find in Country").fill("ZÜR")
    option(scope, "Zürich: Nord 1").check()
    expect(total).to_contain_text("1 document")
    scope.get_by_label("Find in Country").fill("")
    expect(option(scope, "Land 000 2")).to_be_visible()
    expect(option(scope, "Zürich: Nord 1")).to_be_checked()

    button(scope, "Exclude Zürich: Nord").click()
    expect(total).to_contain_text("240 documents")
    settle()
    expect(option(scope, "Zürich: Nord 1")).not_to_be_checked()
    expect(button(scope, "Exclude Zürich: Nord")).to_have_attribute("aria-pressed", "true")

    scope.get_by_label("Depth from").fill("18")
    scope.get_by_label("Depth to").fill("3")
    page.keyboard.press("Enter")
    assert "range" not in page.url
    scope.get_by_label("Depth to").fill("")
    page.keyboard.press("Enter")
    expect(total).to_contain_text("24 documents")
    settle()
    page.get_by_role("button", name="Remove Depth: 18 or more").click()
    expect(scope.get_by_label("Depth from")).to_have_value("")


def test_a_ticked_value_keeps_its_count_and_its_place(page, visit, settle, atlas):
    visit(atlas, view="documents")
    value = option(page, "Land 003 2")
    value.scroll_into_view_if_needed()
    before = value.bounding_box()
    value.check()
    expect(option(page, "east 0")).to_be_visible()
    settle()
    expect(value).to_be_focused()
    assert value.bounding_box() == before


def test_more_values_and_a_text_that_none_has(page, visit, atlas):
    visit(atlas, view="documents")
    country = page.get_by_role("group", name="Country")
    button(country, "Show more").click()
    expect(country.get_by_role("checkbox")).to_have_count(100)
    country.get_by_label("Find in Country").fill("*")
    expect(country).to_contain_text("No value has this text.")
