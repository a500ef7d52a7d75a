import csv
import json
import shlex

import pytest
from locating import button, region
from playwright.sync_api import expect

VIEWS = [
    "phrases",
    "documents",
    "events",
    "compare",
    "breakdown",
    "keyphrases",
    "collocations",
    "topics",
    "audit",
]


def search(page, words):
    page.get_by_label("Search the collection").fill(words)
    page.keyboard.press("Enter")


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("link", name=label).click()
    return started.value.path().read_text(encoding="utf-8-sig")


def test_search_facet_phrase_documents_compare_export_and_back(page, visit, settle, stories):
    visit(stories)
    total, dialog = page.locator("h1"), page.get_by_role("dialog")
    expect(total).to_contain_text("24 documents")
    search(page, "harvey")
    expect(total).to_contain_text("16 documents")
    page.get_by_role("checkbox", name="a.example 8").check()
    expect(total).to_contain_text("8 documents")
    expect(page.get_by_role("checkbox", name="b.example 8")).not_to_be_checked()
    expect(region(page, "Digest")).to_contain_text("Hurricane Harvey")

    button(page, "Red Cross, 4 documents").click()
    expect(dialog.locator(".scope strong")).to_have_text("4 documents")
    # Each sentence has an emoji before the phrase, which is two UTF-16 units.
    expect(region(dialog, "Documents").locator("mark")).to_have_text(["Red Cross"] * 4)
    expect(region(dialog, "Over time").get_by_role("toolbar")).to_be_visible()
    listed = region(dialog, "Documents")
    expect(listed.locator("h4")).to_have_count(4)
    links = listed.locator("li", has_text="Story 16").locator(".provenance a").all()
    assert {link.inner_text(): link.get_attribute("href") for link in links} == {
        "Source": "https://a.example/16",
        "Archived copy": "https://archive.example/web/20171021120000/https://a.example/16",
    }
    button(dialog, "Add to the filter").click()
    page.get_by_role("link", name="Documents").click()
    expect(page.locator("#view h3")).to_have_count(4)

    page.get_by_role("link", name="Compare").click()
    page.get_by_text("Filters for the second side").click()
    region(page, "Compare with").get_by_role("checkbox", name="sport").check()
    expect(button(page.locator(".second"), "World Series, 8 documents")).to_be_visible()
    settle()
    page.get_by_label("Export comparison").click()
    rows = list(csv.reader(download(page, "Download CSV: second side").splitlines()))
    assert ["World Series", "0", "8"] in [[row[0], row[1], row[3]] for row in rows]
    answer = json.loads(download(page, "Download JSON"))
    assert (answer["subset"]["documents"], answer["other_subset"]["documents"]) == (4, 8)

    page.go_back()
    expect(page.locator(".second")).to_contain_text("The rest of the collection")
    for _ in range(3):
        page.go_back()
    expect(dialog.get_by_role("heading", level=2)).to_have_text("Red Cross")
    page.go_back()
    expect(dialog).to_be_hidden()
    page.go_back()
    expect(total).to_contain_text("16 documents")
    page.go_back()
    expect(total).to_contain_text("24 documents")
    expect(page.get_by_label("Search the collection")).to_have_value("")


@pytest.mark.parametrize(
    "state",
    [
        {"phrase": "red cross", "from": "2017-09"},
        {"rank": "distinctive", "filter": "desk:sport"},
        {"view": "compare", "filter": "desk:weather", "other_filter": "site:b.example"},
        {"view": "breakdown", "by": "month", "from": "2017-08-10", "to": "2017-09-20"},
        {"view": "breakdown", "by": "tags", "filter": "tags:long"},
        {"view": "keyphrases", "q": "astros"},
    ],
    ids=lambda state: "-".join(state.values()),
)
def test_a_count_is_the_documents_found_on_click(page, visit, settle, stories, state):
    visit(stories, **state)
    for place in (0, -1):
        bar = page.locator("button.bar").nth(place)
        count = bar.locator(".count").inner_text()
        bar.click()
        settle()
        assert page.locator(".scope strong").first.inner_text().split()[0] == count
        page.go_back()
        settle()


def test_a_shared_link_opens_a_phrase_with_its_history(page, visit, stories):
    visit(stories, inspect="federal emergency management agency")
    expect(page.locator("#inspected")).to_have_text("Federal Emergency Management Agency")
    expect(region(page, "How it was glued").locator("li").first).to_contain_text("→")
    listed = region(page.get_by_role("dialog"), "Documents")
    button(listed, "Next").click()
    expect(listed.locator("h4")).to_have_count(3)


def test_hiding_and_restoring(page, visit, stories):
    visit(stories)
    phrase = button(page, "Corpus Christi, 16 documents")
    button(page, "Hide Corpus Christi").click()
    expect(phrase).to_have_count(0)
    button(page, "Restore Hidden: Corpus Christi").click()
    expect(phrase).to_be_visible()


def test_dragging_over_the_timeline(page, visit, stories):
    visit(stories)
    button(page, "Sep 2017: 6 documents").drag_to(button(page, "Oct 2017: 6 documents"))
    expect(page.locator("h1")).to_contain_text("12 documents")
    assert page.url.endswith("from=2017-09&to=2017-10")


def test_keyboard_alone(page, visit, settle, stories):
    visit(stories)
    press = page.keyboard.press

    def tab_to(target):
        for _ in range(60):
            press("Tab")
            if target.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(weather := page.get_by_role("checkbox", name="weather"))
    press("Space")
    settle()
    expect(weather).to_be_focused()
    tab_to(button(page, "Aug 2017: 4 documents"))
    for key in ("ArrowRight", "Shift+ArrowRight", "Enter"):
        press(key)
    expect(page.locator("h1")).to_contain_text("8 documents")
    settle()
    tab_to(phrase := button(page, "Hurricane Harvey, 8 documents"))
    press("Enter")
    expect(button(page, "Close")).to_be_focused()
    press("Escape")
    expect(phrase).to_be_focused()
    page.wait_for_url(lambda url: "inspect" not in url)


def test_a_slow_answer_never_overwrites_a_newer_one(page, visit, settle, hold, stories):
    visit(stories)
    hold("q=harvey")
    search(page, "harvey")
    expect(region(page, "Top phrases").locator("[aria-busy=true]")).to_be_visible()
    search(page, "astros")
    settle()
    assert all(page.evaluate("release()"))  # each held request had been aborted
    expect(page.locator("h1")).to_contain_text("8 documents")
    expect(page.locator("#view")).to_contain_text("World Series")
    expect(page.locator("#view")).not_to_contain_text("Harvey")


def test_the_summary_is_asked_for_alone(page, visit, settle, hold, stories):
    visit(stories)
    hold("filter=")
    page.get_by_role("checkbox", name="sport").check()
    assert page.evaluate("signals.length") == 1
    page.evaluate("release()")
    settle()
    assert page.evaluate("signals.length") == 4  # the digest, the facets and the ticked value


def test_the_curl_command_is_one_quoted_address(page, visit, client, service, stories):
    visit(stories, q=(words := "it's $HOME; `x` OR harvey"))
    page.get_by_label("Export top phrases").click()
    button(page, "Copy as curl").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    command = page.evaluate("navigator.clipboard.readText()")
    _, _, url = shlex.split(command)
    assert command == f"curl --globoff '{url}'"
    answer = client.get(url.removeprefix(service))
    assert (answer.status_code, answer.request.args["q"]) == (200, words)


@pytest.mark.parametrize("view", ["phrases", "documents", "keyphrases"])
def test_a_click_takes_a_suggested_search(page, visit, stories, view):
    visit(stories, q="huricane", view=view, filter="site:a.example")
    button(page, "hurricane (8 documents)").click()
    expect(page.locator("h1")).to_contain_text("8 documents")
    expect(page.get_by_label("Search the collection")).to_have_value("hurricane")


def test_empty_and_wrong_requests_are_explained(page, visit, stories):
    for state, text in [
        ({"q": "zeppelin"}, "No documents match"),
        ({"rank": "distinctive"}, "Choose part of the collection first"),
        ({"view": "compare"}, "Choose what to compare"),
        ({"from": "2018", "to": "2017"}, "Swap from and to."),
    ]:
        visit(stories, **state)
        expect(page.locator("#view")).to_contain_text(text)
    visit("absent")
    expect(page.get_by_text("There is no collection “absent”")).to_be_visible()


def test_one_click_tries_every_failed_request_again(page, visit, settle, stories):
    page.route("**/v1/collections/*/*", lambda route: route.abort())
    visit(stories)
    expect(page.get_by_role("alert")).to_contain_text(["Sumlens did not answer."] * 3)
    page.unroute("**/v1/collections/*/*")
    button(region(page, "Top phrases"), "Try again").click()
    expect(button(page, "Hurricane Harvey, 16 documents")).to_be_visible()
    expect(page.locator("h1")).to_contain_text("24 documents")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_every_view_fits_a_phone_and_every_export_works(page, visit, stories):
    page.set_viewport_size({"width": 340, "height": 700})
    for state in [*({"view": view} for view in VIEWS), {"inspect": "red cross"}]:
        visit(stories, filter="site:a.example", **state)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 340, state
        for link in page.locator("a[download]").all():
            assert page.request.get(url := link.get_attribute("href")).ok, url
