from pathlib import Path

import pytest
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[2] / "examples" / "panel.html"


@pytest.fixture
def panel(page, service, other_site, stories):
    """The example's panel, on another origin than the service."""
    origin, folder = other_site
    html = EXAMPLE.read_text().replace("http://127.0.0.1:8080", service)
    (folder / "panel.html").write_text(html.replace('"sotu"', f'"{stories}"'))
    page.goto(f"{origin}/panel.html")
    expect(page.get_by_role("button", name="Hurricane Harvey 16")).to_be_visible()
    return page.locator("sumlens-phrases")


def test_the_example_searches_and_hears_a_click(page, panel):
    page.get_by_label("Search").fill("astros")
    page.keyboard.press("Enter")
    expect(panel).not_to_contain_text("Harvey")
    panel.get_by_role("button", name="World Series").press("Enter")
    expect(page.locator("output")).to_have_text("World Series: 8")


@pytest.mark.parametrize(
    ("change", "method", "phrase"),
    [
        ("panel.ids = ['story-0', 'story-1', 'story-3']", "POST", "Hurricane Harvey 3"),
        ("panel.query = {term: {site: 'a.example'}}", "POST", "Hurricane Harvey 8"),
        ("panel.setAttribute('filter', 'site:b.example')", "GET", "Hurricane Harvey 8"),
        ("panel.q = 'astros'", "GET", "World Series 8"),
        ("panel.phrase = ['red cross', 'harvey']", "GET", "Corpus Christi 4"),
        ("""panel.setAttribute('phrase', '["red cross", "harvey"]')""", "GET", "Corpus Christi 4"),
        (
            "panel.setAttribute('filter', JSON.stringify(Array(700).fill('site:b.example')))",
            "POST",
            "Hurricane Harvey 8",
        ),
    ],
)
def test_choosing_a_subset(page, panel, change, method, phrase):
    with page.expect_request("**/summary*") as sent:
        panel.evaluate(f"(panel) => {{ {change} }}")
    assert sent.value.method == method
    expect(panel.get_by_role("button", name=phrase)).to_be_visible()


def test_an_empty_page_of_results_is_not_the_whole_collection(panel):
    panel.evaluate("(panel) => { panel.ids = [] }")
    expect(panel.get_by_role("status")).to_have_text("No documents match.")


def test_an_error_is_shown_as_text(panel):
    panel.evaluate("(panel) => panel.setAttribute('from', '<img src=x>')")
    expect(panel.get_by_role("status")).to_contain_text("'<img src=x>' is not a date.")
    expect(panel.locator("img, button")).to_have_count(0)


def test_a_slow_answer_is_dropped(page, panel, hold, settle):
    hold("q=harvey")
    panel.evaluate("(panel) => panel.setAttribute('q', 'harvey')")
    panel.evaluate("(panel) => panel.setAttribute('q', 'astros')")
    settle()
    assert page.evaluate("release()") == [True]
    expect(panel).not_to_contain_text("Harvey")
