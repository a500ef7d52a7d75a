from playwright.sync_api import expect

PLACES = {
    "phrases": ["Overview", "Phrases"],
    "keyphrases": ["Overview", "Keyphrases"],
    "collocations": ["Overview", "Collocations"],
    "clusters": ["Themes", "Clusters"],
    "topics": ["Themes", "Topics"],
    "events": ["Events"],
    "compare": ["Compare", "Two selections"],
    "breakdown": ["Compare", "By group"],
    "documents": ["Documents", "List"],
    "audit": ["Documents", "Audit"],
}


def test_every_view_is_two_clicks_away_and_keeps_its_address(page, visit, stories):
    visit(stories, view="audit")
    tabs = page.get_by_role("navigation", name="Views")
    expect(tabs.locator("[aria-current]")).to_have_text(PLACES["audit"])
    expect(tabs.locator(".tabs a")).to_have_count(5)
    for view, labels in PLACES.items():
        for label in labels:
            tabs.get_by_role("link", name=label, exact=True).click()
        expect(tabs.locator("[aria-current]")).to_have_text(labels)
        assert page.url.endswith(stories if view == "phrases" else f"view={view}")
