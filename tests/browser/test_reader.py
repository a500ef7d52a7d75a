"""Every title and quote opens its document at that place."""

import random

import pytest
from locating import button, region
from planted import STORIES, flat, story
from playwright.sync_api import expect

import sumlens
from sumlens.store import catalog
from sumlens.store.collections.attached_index import Roles

DAM, _ = STORIES
LATE = "At last the zeppelin (a+b?) reached Corpus Christi."
MARKUP = "<img src=x onerror=alert(1)>"
ODD_ID = "a/b?c#d &é"


@pytest.fixture(scope="module")
def library(new_name):
    """A book whose paragraphs have letters of two UTF-16 units, and a note with no title."""
    chance, words = random.Random(1), "gull harbor tide rope sail mast 🌀 dock".split()
    paragraphs = [f"The {' '.join(chance.choices(words, k=30))} went by." for _ in range(600)]
    paragraphs[5] += " A zeppelin left Corpus Christi."
    paragraphs[500] += " " + LATE.replace(" reached", "  \t reached")
    book = {"id": ODD_ID, "title": "Log", "text": "\n\n".join(paragraphs), "by": {"name": MARKUP}}
    note = {"text": f"One zeppelin {MARKUP} landed.", "by": {"name": "Ada"}}
    sumlens.index(name := new_name(), documents=[book, note])
    return name


@pytest.fixture(scope="module")
def untitled(new_name):
    records = flat(range(60)) + story(DAM, range(20, 24))
    copies = [records[0] | {"id": f"copy-{number}"} for number in range(2)]
    sumlens.index(name := new_name(), documents=[r | {"title": None} for r in records + copies])
    return name


@pytest.fixture
def reader(page):
    return page.locator("#reader")


def spaced(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "state",
    [
        {},
        {"view": "documents"},
        {"view": "clusters"},
        {"view": "events"},
        {"view": "audit"},
        {"inspect": DAM},
    ],
    ids=str,
)
def test_a_quote_opens_its_document_there(page, visit, reader, untitled, state):
    visit(untitled, **state)
    quote = page.locator("#inspector .quote" if "inspect" in state else ".quote").first
    words = quote.text_content().strip("… ")
    quote.click(position={"x": 5, "y": 10})
    expect(reader.locator(".quoted")).to_have_text(words)
    expect(reader.locator(".quoted")).to_be_focused()


@pytest.mark.parametrize("view", ["documents", "topics", "audit"])
def test_first_words_name_and_open_a_document(page, visit, reader, untitled, view):
    visit(untitled, view=view)
    title = page.locator("a.title").first
    words = title.text_content()
    title.press("Enter")
    expect(reader.locator("h2")).to_have_text(words)
    assert spaced(reader.locator(".fulltext").text_content()).startswith(words)
    page.keyboard.press("Escape")
    expect(title).to_be_focused()


def test_a_long_text_opens_at_a_late_passage(page, visit, reader, library):
    visit(library, view="documents", q="zeppelin")
    expect(page.locator(".quote", has_text="One zeppelin")).not_to_contain_text("…")
    expect(page.locator(".entries li", has_text="One zeppelin")).to_contain_text("By.name: Ada")
    late = page.locator(".quote", has_text="At last")
    expect(late).to_contain_text("…")
    late.get_by_role("link").click()
    expect(reader.locator(".quoted")).to_contain_text(LATE)
    expect(reader.locator(".quoted mark")).to_have_text("zeppelin")
    expect(reader.locator(".quoted mark")).to_be_in_viewport()
    expect(button(reader, "Close")).to_be_in_viewport()
    expect(reader.locator("dl")).to_contain_text(MARKUP)
    blocks = reader.locator(".fulltext > div")
    assert reader.locator(".fulltext > .marked").count() < blocks.count() / 2
    assert "".join(blocks.all_text_contents()).count("went by.") == 600

    button(reader, "Previous match").click()
    expect(reader.get_by_role("status")).to_have_text("1 of 2: zeppelin")
    expect(reader.locator("mark[aria-current]")).to_be_in_viewport()


def test_matches_are_marked_as_they_scroll_into_view(visit, reader, library):
    visit(library, view="documents", q="gull", read=ODD_ID)
    last = reader.locator(".fulltext > div").last
    expect(last.locator("mark")).to_have_count(0)
    last.scroll_into_view_if_needed()
    expect(last.locator("mark")).to_have_text(["gull"] * last.text_content().count("gull"))


def test_a_documents_own_phrase_is_marked_and_followed(page, visit, reader, stories):
    visit(stories, read="story-0")
    button(region(reader, "Its phrases"), "Mark Corpus Christi, 1 occurrence").click()
    expect(reader.locator("mark[aria-current]")).to_have_text("Corpus Christi")
    button(reader, "Follow Corpus Christi").click()
    expect(reader).to_be_hidden()
    expect(page.locator(".scope strong")).to_have_text("16 documents")


def test_closing_the_reader_returns_to_the_phrase(page, visit, reader, stories):
    visit(stories, inspect="red cross")
    page.locator("#inspector a.title").first.click()
    expect(reader.locator("mark")).to_have_text("Red Cross")
    page.keyboard.press("Escape")
    expect(reader).to_be_hidden()
    expect(page.locator("#inspector")).to_be_visible()


def test_a_document_that_is_gone_is_explained(visit, reader, stories):
    visit(stories, read="gone")
    expect(reader.locator("article")).to_contain_text("has no document 'gone'")


@pytest.mark.parametrize(
    ("text", "ends", "found"),
    [
        ("🌀 One. One. Two.", ["One. Two."], "One. Two."),
        (
            "A soft\xadly\n \u200b lit (room)?",
            ["softly lit (room)?"],
            "soft\xadly\n \u200b lit (room)?",
        ),
        ("It began, went on and ended.", ["began", "ended"], "began, went on and ended"),
        ("It was edited.", ["It was here."], None),
    ],
)
def test_a_quote_is_found_by_its_words(page, service, text, ends, found):
    page.goto(f"{service}/healthz")
    script = "async (given) => (await import('/static/fulltext.js')).placeOf(...given)"
    place = page.evaluate(script, [text, ends])
    assert (place and text[slice(*place)]) == found


def test_an_attached_index_is_filtered_followed_and_read(page, visit, reader, cluster, name):
    index = f"{name}-theirs"
    properties = {"body": {"type": "text"}, "desk": {"type": "keyword"}, "n": {"type": "integer"}}
    cluster.request("PUT", f"/{index}", {"mappings": {"properties": properties}})
    try:
        for n in range(4):
            record = {"body": f"Day {n} came. The flood wall held.", "desk": "ab"[n % 2], "n": n}
            cluster.request("PUT", f"/{index}/_doc/{n}", record, refresh="true")
        attached = catalog.attach(cluster, name, Roles(index, "body"))
        visit(
            name, view="compare", filter="desk:a", range="n:1..", inspect="flood wall", side="other"
        )
        expect(page.locator(".scope strong")).to_have_text(["3 documents", "1 document"])
        expect(page.locator("#facets").get_by_label("N from")).to_have_value("1")
        page.locator("#inspector a.read").first.click()
        expect(reader.locator(".quoted")).to_have_text("The flood wall held.")
        expect(region(reader, "Its phrases")).to_contain_text("flood wall")
        attached.delete()
    finally:
        cluster.request("DELETE", f"/{index}")
