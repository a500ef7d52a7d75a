import pytest
from playwright.sync_api import expect

from sumlens.service.tokens import create_token


@pytest.fixture
def token(service, stories, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMLENS_HOME", str(tmp_path))
    return create_token("guest", False, [stories])


def test_the_explorer_asks_for_a_token_and_keeps_it_out_of_addresses(page, visit, stories, token):
    visit(stories)
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    card = page.get_by_role("region", name="Top phrases")
    expect(card).to_contain_text("Hurricane Harvey")
    card.get_by_label("Export top phrases").click()
    with page.expect_download() as download:
        card.get_by_role("link", name="Download CSV").first.click()
    assert "Hurricane Harvey,16" in download.value.path().read_text()
    assert download.value.suggested_filename == f"sumlens-{stories}-summary-top-phrases.csv"
    assert token not in page.url + card.get_by_label("curl command").input_value()


def test_a_token_for_another_collection_can_be_replaced(page, visit, stories, token):
    visit(stories)
    page.get_by_label("Token").fill(create_token("stranger", False, ["other"]))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(f"opens no collection “{stories}”")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    card = page.get_by_role("region", name="Top phrases")
    expect(card).to_contain_text("Hurricane Harvey")

    page.route("**/*format=csv*", lambda route: route.abort(), times=1)
    card.get_by_label("Export top phrases").click()
    link = card.get_by_role("link", name="Download CSV").first
    link.click()
    expect(card).to_contain_text("The download failed")
    with page.expect_download():
        link.click()
    expect(card).not_to_contain_text("The download failed")


def test_the_panel_sends_its_token(page, service, other_site, stories, token):
    origin, folder = other_site
    (folder / "token.html").write_text(
        '<link rel="icon" href="data:,">'
        f'<script src="{service}/static/sumlens-phrases.js"></script>'
        f'<sumlens-phrases collection="{stories}"></sumlens-phrases>'
    )
    page.goto(f"{origin}/token.html")
    panel = page.locator("sumlens-phrases")
    expect(panel.get_by_role("status")).to_contain_text("This needs a token.")
    panel.evaluate("(panel, token) => panel.setAttribute('token', token)", token)
    expect(panel.get_by_role("button", name="Hurricane Harvey 16")).to_be_visible()
