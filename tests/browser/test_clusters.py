import re
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect
from themes import articles

import sumlens

EXAMPLE = Path(__file__).parents[2] / "examples" / "search.html"


@pytest.fixture(scope="module")
def themed(new_name):
    """The ids of one theme are far longer than a server allows an address to be."""
    records = [record | {"id": f"{record['id']} &#'é{'x' * 200}"} for record in articles(330)]
    sumlens.index(name := new_name(), documents=records)
    return name


def test_a_click_narrows_to_the_cluster_and_groups_it_again(page, visit, settle, themed):
    visit(themed, view="clusters", grouped=1000)
    tiles = page.locator(".cluster h3 button")
    expect(tiles.locator(".count")).to_have_text(["110"] * 3)
    label = tiles.first.locator(".name").inner_text()
    with page.expect_response("**/clusters") as again:
        tiles.first.click()
    assert again.value.json()["subset"]["documents"] == again.value.json()["grouped"] == 110
    assert len(page.url.partition("#")[0]) < 200 < 20_000 < len(page.url)

    page.reload()
    settle()
    assert sum(map(int, tiles.locator(".count").all_inner_texts())) == 110
    page.get_by_label("Export clusters").click()
    command = shlex.split(page.get_by_label("curl command").input_value())
    assert (command[2], command[3].count('xxx"')) == ("--json", 110)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download members as CSV").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 111

    with page.expect_response("**/summary?*") as summary:
        page.get_by_role("link", name="Overview", exact=True).click()
    assert summary.value.json()["subset"]["documents"] == 110
    page.go_back()
    page.get_by_role("button", name=f"Remove Cluster: {label}").click()
    expect(tiles.locator(".count")).to_have_count(3)
    assert "ids=" not in page.url
    assert "cluster=" not in page.url


def test_reading_a_clusters_documents(page, visit, stories):
    visit(stories, view="clusters", clusters=3)
    size = int(page.locator(".cluster .count").first.inner_text())
    page.get_by_role("button", name="Read the documents").first.click()
    expect(page.locator("#view .entries > li")).to_have_count(size)


def test_nothing_to_group_is_explained(page, visit, stories):
    visit(stories, view="clusters", ids="story-1")
    expect(page.locator("#view")).to_contain_text("One document cannot be grouped.")


@pytest.fixture
def panel(page, service, other_site, stories):
    origin, folder = other_site
    html = EXAMPLE.read_text("utf-8").replace("http://127.0.0.1:8080", service)
    (folder / "search.html").write_text(html.replace("sotu", stories), "utf-8")
    page.goto(f"{origin}/search.html")
    expect(page.locator("output")).to_have_text("Results: 0")
    return page.locator("sumlens-phrases")


def test_the_example_opens_a_cluster_and_goes_back(page, panel):
    page.get_by_label("Search").fill("")
    page.keyboard.press("Enter")
    panel.get_by_role("button", name=re.compile(r"\D 8$")).click()
    expect(page.locator("output")).to_contain_text("Results: 8 ›")
    expect(page.locator("#results li")).to_have_count(8)
    expect(page.locator("#results")).not_to_contain_text("Harvey")
    page.get_by_role("button", name="Back").click()
    expect(page.locator("output")).to_have_text("Results: 24")


def test_the_panel_groups_the_results_of_another_engine(panel):
    panel.evaluate("(panel, documents) => { panel.documents = documents }", articles(30))
    expect(panel.locator("[part=count]")).to_have_text(["10"] * 3)


def test_an_unknown_mode_is_explained(panel):
    panel.evaluate("(panel) => panel.setAttribute('mode', 'toString')")
    expect(panel.get_by_role("status")).to_have_text("Set mode to phrases or clusters.")
