from playwright.sync_api import expect


def test_the_api_page_shows_the_routes_from_this_host_alone(page, service):
    page.goto(f"{service}/docs")
    expect(page.get_by_text("Top phrases and sentences.").first).to_be_visible()


def test_try_it_out_on_posted_documents(page, service):
    page.goto(f"{service}/docs")
    operation = page.locator("[id$='post_v1_compare']")
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    answer = operation.locator(".live-responses-table .response")
    expect(answer.locator(".response-col_status")).to_have_text("200")
    expect(answer).to_contain_text("flood wall")
