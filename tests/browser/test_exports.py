import csv

from playwright.sync_api import expect


def test_the_documents_are_exported_whole_from_any_page(page, visit, stories):
    visit(stories, view="documents", page=2)
    expect(page.locator("#view h3")).to_have_count(4)
    page.get_by_label("Export documents").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.suggested_filename == f"sumlens-{stories}-documents.csv"
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert len({row["Document"] for row in csv.DictReader(file)}) == 24
