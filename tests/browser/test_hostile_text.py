import pytest
from playwright.sync_api import expect

import sumlens

MARKUP = """"'><img src=x onerror=alert(1)><script>alert(2)</script>"""
ADDRESSES = ["javascript:alert(3)", " JavaScript:alert(4)//https://", "data:text/html,<b>", "//x"]


@pytest.fixture(scope="module")
def hostile(new_name):
    documents = [
        {
            "id": f"{MARKUP}{number}",
            "title": MARKUP,
            "text": f"The {word} near Corpus Christi wrote {MARKUP} to the {word} office today.",
            "url": ADDRESSES[number % 4],
            "replay_url": ADDRESSES[number % 4],
            "date": f"201{number}-01-01",
            "kind": [MARKUP, "javascript:alert(5)"][number % 2],
        }
        for number, word in enumerate("mayor mayor judge judge pilot pilot nurse nurse".split())
    ]
    sumlens.index(name := new_name(), documents=documents)
    return name


@pytest.mark.parametrize(
    "state",
    [
        {"inspect": "corpus christi"},
        {"view": "documents", "q": "onerror"},
        {"view": "compare", "filter": f"kind:{MARKUP}", "other_filter": "kind:javascript:alert(5)"},
        {"view": "breakdown", "by": "kind"},
        {"view": "clusters", "cluster": MARKUP, "ids": [f"{MARKUP}{n}" for n in range(8)]},
        {"view": "keyphrases"},
        {"view": "collocations"},
        {"view": "topics", "topics": 2},
        {"q": MARKUP, "hide": MARKUP, "inspect": MARKUP, "from": MARKUP, "filter": MARKUP},
        {"collection": MARKUP},
    ],
    ids=lambda state: state.get("view") or next(iter(state)),
)
def test_markup_and_addresses_stay_inert(page, visit, service, hostile, state):
    visit(**{"collection": hostile} | state)
    expect(page.locator("body")).to_contain_text(MARKUP)
    expect(page.locator("body :is(script, img:not(.brand img))")).to_have_count(0)
    links = page.locator("a").evaluate_all("(links) => links.map((link) => link.href)")
    assert [link for link in links if not link.startswith(f"{service}/")] == []


def test_a_facet_value_with_markup_still_filters(page, visit, hostile):
    visit(hostile)
    page.get_by_role("checkbox", name=MARKUP).check()
    expect(page.locator("h1")).to_contain_text("4 documents")
    expect(page.locator("#chips bdi")).to_have_text(MARKUP)


def test_the_policy_allows_nothing_inline_or_from_elsewhere(client):
    for path, kind in {"/": "text/html", "/static/main.js": "text/javascript"}.items():
        with client.get(path) as response:
            assert response.mimetype == kind
            policy = response.headers["Content-Security-Policy"]
        sources = {word for directive in policy.split(";") for word in directive.split()[1:]}
        assert policy.startswith("default-src 'none'")
        assert sources == {"'none'", "'self'", "'script'"}
    assert client.get("/static/../pages.py").status_code == 404
