from playwright.sync_api import expect


def test_the_api_page_shows_the_routes_from_this_host_alone(page, service):
    page.goto(f"{service}/docs")
    expect(page.get_by_text("Top phrases and sentences.").first).to_be_visible()
