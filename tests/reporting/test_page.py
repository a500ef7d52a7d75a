"""What a report says, and that users' text stays text in it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from planted import flat, story

import sumlens
from sumlens.model.selection import Selection
from sumlens.reporting.chart import Chart, Volume
from sumlens.reporting.origin import _LABELS
from sumlens.reporting.page import written_date, written_span
from sumlens.reporting.quotes import pieces

POSTS = flat(range(60)) + story("Riverton Dam", range(20, 23)) + story("Mayor Okafor", [40, 41])
MARKUP = "\"'><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7 * 7 }}"


def report(documents, **options):
    return html.fromstring(sumlens.report(documents, **options))


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]


def sections(page):
    return page.xpath("//section/@id")


def test_it_has_the_figures_of_the_views():
    page = report(POSTS)
    assert sections(page) == ["timeline", "events", "phrases", "clusters", "reproduce", "sources"]
    assert texts(page, "//h1") == [f"{len(POSTS)} documents"]
    assert texts(page, "//*[@id='events']//h3") == ["1 Riverton Dam", "2 Mayor Okafor"]
    assert "21 to 23 Mar 2021" in texts(page, "//*[@id='events']//article//p")
    phrases = sumlens.summarize(POSTS).top_sumgrams
    assert texts(page, "//*[@id='phrases']//h3") == [each.display for each in phrases]
    counts = [int(text.split()[0]) for text in texts(page, "//*[@id='phrases']//article//p")]
    assert counts == [each.term_freq for each in phrases]
    clusters = sumlens.clusters(POSTS).clusters
    assert texts(page, "//*[@id='clusters']//h3") == [each.label for each in clusters]
    days = texts(page, "//*[@id='timeline']//li")
    assert sum(int(day.rpartition(" ")[2]) for day in days) == len(POSTS)


def test_each_quote_is_in_the_document_that_it_cites():
    page, by_id = report(POSTS), {post["id"]: post["text"] for post in POSTS}
    figures = page.xpath("//figure")
    assert len(figures) > 20
    for figure in figures:
        source = page.get_element_by_id(figure.xpath(".//a/@href")[0][1:])
        assert texts(figure, "blockquote")[0] in by_id[texts(source, "span/bdi")[0]]


def test_a_phrase_is_quoted_from_whole_sentences_of_several_documents():
    whole = [
        "Engineers from the county told us that the flood wall would hold for another long winter.",
        "A crack in the flood wall let the river into forty homes on the east side of town.",
    ]
    documents = ["Our flood wall. But what a flood wall! It is a flood wall.", *whole]
    (article,) = report(documents).xpath("//*[@id='phrases']/article[div/h3='flood wall']")
    assert set(texts(article, ".//blockquote")) == set(whole)


def test_no_documents_one_document_and_no_dates():
    assert texts(report([]), "//h2") == ["No documents match", "To make this report again"]
    text = "The flood wall held. We saw the flood wall."
    one = report([{"text": text, "date": "2020-05-04"}])
    assert sections(one) == ["phrases", "reproduce", "sources"]
    assert "2 occurrences" in texts(one, "//p")
    assert "4 May 2020" in texts(one, "//dd")
    undated = report([post["text"] for post in POSTS])
    assert sections(undated) == ["phrases", "clusters", "reproduce", "sources"]
    assert "No document has a date" in undated.text_content()
    assert "No phrase is repeated" in report(["Rain.", "Snow."]).text_content()


@pytest.mark.parametrize("options", [{"title": MARKUP}, {"q": "flood <img src=x> </title>"}])
def test_text_stays_text(options):
    urls = "javascript:alert(1)", " data:text/html,x", f"https://ann:hush@a.example/{MARKUP}"
    documents = [
        {"id": f"{MARKUP}{n}", "title": MARKUP, "url": url, "text": f"Flood wall {n} {MARKUP} held"}
        for n, url in enumerate(urls)
    ] + [{"text": f"ارتفع منسوب نهر النيل في اليوم {n}."} for n in range(2)]
    page = report(documents, add_stopwords=[MARKUP], **options)
    assert not page.xpath("//script | //img | //link | //@src | //@onerror | //@style")
    assert all(link.startswith(("#", "https://a.example/")) for link in page.xpath("//@href"))
    assert MARKUP in texts(page, "//cite")
    assert "hush" not in html.tostring(page, encoding=str)
    assert set(page.xpath("//blockquote/@dir")) == {"auto"}
    (policy,) = page.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none'; style-src 'sha256-")


def test_every_way_to_choose_documents_is_told():
    assert set(Selection.__struct_encode_fields__) - _LABELS.keys() == {"captures"}


@pytest.mark.parametrize(
    ("first", "last", "written"),
    [
        ("2017-08-25", "2017-08-25", "25 Aug 2017"),
        ("2017-08-25", "2017-09-25", "25 Aug to 25 Sep 2017"),
        ("2017-08-01", "2017-09-30", "Aug to Sep 2017"),
        ("2017-08", "2018-08", "Aug 2017 to Aug 2018"),
        ("1914-01-01", "1920-12-31", "1914 to 1920"),
    ],
)
def test_spans(first, last, written):
    assert written_span(first, last) == written


def test_dates():
    dates = "2017-08-25T10:00:00Z", "2017-08", "last spring"
    assert list(map(written_date, dates)) == ["25 Aug 2017", "Aug 2017", "last spring"]


def test_years_without_documents_keep_their_room():
    chart = Chart(Volume("year", {"1900": 1, "1901": 2, "1999": 1}), [])
    assert [round(column.left) for column in chart.columns] == [0, 1, 99]
    assert list(chart.ticks) == ["1900", "1920", "1940", "1960", "1980"]
    assert len(Chart(Volume("year", {"0001": 1, "9999": 1}), []).ticks) == 4


@given(st.integers(0, 300), st.integers(0, 300), st.sampled_from(["ab ", "字"]))
def test_a_long_quote_is_cut_around_its_phrase(before, after, filler):
    start = len(filler) * before
    text = f"{filler * before}PHRASE{filler * after}"
    cut = pieces(text, [(start, start + 6)])
    assert [piece for piece, marked in cut if marked] == ["PHRASE"]
    shown = "".join(piece for piece, _ in cut[1:-1])
    assert shown in text
    assert len(shown) <= 450
    assert (bool(cut[0][0]), bool(cut[-1][0])) == (
        shown.index("PHRASE") < start,
        len(shown) - shown.index("PHRASE") < len(text) - start,
    )
