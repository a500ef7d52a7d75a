import io
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import docx
import psutil
import pytest

from sumlens.indexer.extraction.extractor import Extractor
from sumlens.indexer.extraction.kinds import extract
from sumlens.indexer.items import Failure, Raw, Skipped
from sumlens.indexer.loading import load_sides
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources

DATA = Path(__file__).resolve().parents[4] / "shared" / "data"
FIRST = "The café by the river flooded on Monday, and its owner moved the tables upstairs. " * 3
SECOND = "Engineers said that the old dam would hold until the rain had passed the valley. " * 3
TEXT = f"{FIRST.strip()}\n\n{SECOND.strip()}"
SLOW = "<html><body>" + "<div><p>Some <b>words</b> here.</p></div>" * 300_000


def page(head="", more=""):
    return (
        f"<html><head>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<article><p>{FIRST}</p><p>{SECOND}</p>{more}</article>"
        "<div id='comments'><p>A reader writes that this is the best story ever.</p></div>"
        "<footer>Copyright 2019 The Gazette</footer></body></html>"
    )


def raw(kind, content, charset=None, **known):
    content = content.encode() if isinstance(content, str) else content
    return Raw(kind, content, charset, known, "file", "here")


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def pdf(*pages, trailer=""):
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def printed(*lines):
    return "BT /F 12 Tf 14 TL 50 750 Td " + " ".join(f"({line})'" for line in lines) + " ET"


def word_file():
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = "Floods", "Ana Ruiz"
    document.add_paragraph("The river ").add_run("rose.").bold = True
    document.add_paragraph("").add_run("Not for readers.").font.hidden = True
    document.styles["Quote"].font.hidden = document.styles["Strong"].font.hidden = True
    document.add_paragraph("Nor this.", "Quote")
    document.add_paragraph("").add_run("Nor that.", "Strong")
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    document.save(file := io.BytesIO())
    return file.getvalue()


def book(dates="<dc:date>2020-03-04T00:00:00Z</dc:date>", **more):
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
            "b/p.opf": '<package xmlns:dc="dc"><dc:title>Floods</dc:title>'
            f"<dc:creator>Ana Ruiz</dc:creator>{dates}"
            '<item id="2" href="2.xhtml" media-type="application/xhtml+xml"/>'
            '<item id="1" href="a%20b.xhtml" media-type="application/xhtml+xml"/>'
            '<itemref idref="1"/><itemref idref="2"/></package>',
            "b/2.xhtml": "<html><head><title/></head><body><p>It fell.</p></body></html>",
            "b/a b.xhtml": '<?xml version="1.0"?><html><body><h1>Café</h1><p>It rose.</p></html>',
        }
        | more
    )


def workers_of(parent):
    return [child for child in parent.children() if "serve()" in " ".join(child.cmdline())]


@pytest.fixture(scope="module")
def outcome():
    with Extractor() as extractor:
        yield lambda *parts, **known: extractor.submit(raw(*parts, **known)).result()


def test_a_page_gives_its_text_and_metadata(outcome):
    html = page(
        '<title>Floods</title><meta name="author" content="Ana Ruiz">'
        '<meta property="article:published_time" content="2020-03-04T10:00:00Z">'
        '<link rel="canonical" href="https://example.org/floods">'
    )
    record = {"text": TEXT, "title": "Floods", "author": "Ana Ruiz", "date": "2020-03-04"}
    assert outcome("html", html) == record | {"url": "https://example.org/floods"}
    assert outcome("html", html, id="a", url="https://example.org/other") == record


def test_no_comments_no_copyright_year_and_no_memory_of_pages(outcome):
    assert [outcome("html", page()) for _ in range(5)] == [{"text": TEXT}] * 5


def test_lists_and_tables_have_no_markup(outcome):
    more = "<ul><li>One <b>boat</b></li><li>Two</li></ul><table><tr><th>Town<th>Rain<tr><td>Ur<td>9"
    assert outcome("html", page(more=more + "</table>")) == {
        "text": TEXT + "\n\nOne boat\n\nTwo\n\nTown Rain\n\nUr 9"
    }


@pytest.mark.parametrize(
    ("encoding", "header", "meta"),
    [
        ("utf-16", "latin1", "latin1"),
        ("utf-8-sig", None, "latin1"),
        ("cp1252", "iso-8859-1", "utf-8"),
        ("mac-roman", None, "macintosh"),
        ("utf-8", "nonsense", ""),
        ("cp1252", None, ""),
    ],
)
def test_charsets(outcome, encoding, header, meta):
    html = page(f'<meta charset="{meta}">').encode(encoding)
    assert outcome("html", html, header) == {"text": TEXT}


@pytest.mark.parametrize(
    ("kind", "content", "expected"),
    [
        ("html", "", Skipped("no text")),
        ("html", "<html><body><script>go()</script></body></html>", Skipped("no text")),
        ("html", "<p>A fragment.</p>", {"text": "A fragment."}),
        ("html", bytes(range(256)) * 9, Skipped("not text")),
        ("text", bytes(range(256)) * 9, Skipped("not text")),
        ("text", " \n", Skipped("no text")),
        ("text", "Café <b>", {"text": "Café <b>"}),
        ("pdf", pdf(""), Skipped("no text")),
    ],
)
def test_odd_content(outcome, kind, content, expected):
    assert outcome(kind, content) == expected


def test_markdown(outcome):
    source = "---\nauthor: [Ana, Bo]\ndate: 2020-03-04\n---\n# Floods\nA *wet*\n[day](x).\n\n"
    assert outcome("markdown", source + "```\ncode()\n```\n|a|b|\n|-|-|\n|1|2|") == {
        "text": "Floods\n\nA wet day.\n\na b\n\n1 2",
        "title": "Floods",
        "author": "Ana; Bo",
        "date": "2020-03-04",
    }


@pytest.mark.parametrize("tag", ["<script>", "<title>", "<textarea rows=2>", "<pre>"])
def test_markdown_that_mentions_a_tag(outcome, tag):
    prose = f"Use {tag} with care.\n\nIt matters."
    assert outcome("markdown", f"{prose} <style>p {{}}</style>") == {"text": prose}


@pytest.mark.parametrize(
    "matter",
    ["---\nTitle: Floods\nDate: 2020-03-04\n---", "+++\ntitle = 'Floods'\ndate = 2020-03-04\n+++"],
)
def test_front_matter(outcome, matter):
    found = outcome("markdown", f"{matter}\nRain.".replace("\n", "\r\n"))
    assert found == {"text": "Rain.", "title": "Floods", "date": "2020-03-04"}


@pytest.mark.parametrize(
    ("dates", "published"),
    [
        ('<dc:date event="modification">2023</dc:date><dc:date>2020</dc:date>', "2020"),
        ("<dc:date>0101-01-01T00:00:00+00:00</dc:date>", None),
        ("<dc:date>March 15, 2020</dc:date>", "March 15, 2020"),
    ],
)
def test_a_books_date(outcome, dates, published):
    assert outcome("epub", book(dates)).get("date") == published


def test_pdf_lines_are_joined_and_running_heads_dropped(outcome):
    pages = [
        printed("Report", f"The {river} rose over its", "old banks and flood-", "ed us", "all.", at)
        for at, river in enumerate(["Nile", "Po"] * 2)
    ]
    two = "\n\n".join(
        f"The {x} rose over its old banks and flooded us all." for x in ("Nile", "Po")
    )
    assert outcome("pdf", pdf(*pages)) == {"text": f"{two}\n\n{two}"}


@pytest.mark.parametrize(
    ("left", "right", "elsewhere", "whole"),
    [
        ("Anglo", "Saxon", "", "Anglo-Saxon"),
        ("Mc", "Adam", "", "McAdam"),
        ("short", "term", "", "short-term"),
        ("state-of-the", "art", "", "state-of-the-art"),
        ("12", "month", "", "12-month"),
        ("infor", "mation", "", "information"),
        ("frame", "work", "", "framework"),
        ("co", "operative", "co-operative", "co-operative"),
        ("flood", "wall", "floodwall", "floodwall"),
    ],
)
def test_only_a_compound_keeps_the_hyphen_at_a_line_end(outcome, left, right, elsewhere, whole):
    first = printed(f"They have drawn up the {left}-", f"{right} plan for the town.")
    text = outcome("pdf", pdf(first, printed(f"It is the {elsewhere} plan.")))["text"]
    assert text.startswith(f"They have drawn up the {whole} plan for the town.")


@pytest.mark.parametrize(
    "nested",
    [
        "<div>Tide tables<div>Ferry times</div></div>",
        "<div>Tide tables<div><b>Ferry</b> times</div></div>",
        "<div><div>Tide tables</div>Ferry times</div>",
        "<div>Tide tables<section>Ferry times</section></div>",
        "<blockquote>Tide tables<div>Ferry times</div></blockquote>",
        "<ul><li>Tide tables<div>Ferry times</div></li></ul>",
        "<table><tr><td><div>Tide tables</div><div>Ferry times</div></td></tr></table>",
    ],
)
def test_blocks_part_their_words(outcome, nested):
    html = f"<article>{nested}<p>{FIRST}</p><p>{SECOND[:82]}</p></article>"
    assert "tablesFerry" not in outcome("html", html)["text"]


def test_an_aside_is_the_story_only_if_the_page_has_no_other(outcome):
    notice = "<div><p>" + "We keep cookies to count visits, and you agree by reading on. " * 5
    story = f"<p>{FIRST}</p><p>{SECOND}</p>"
    assert outcome("html", f"<aside class='sidebar'>{story}</aside>{notice}")["text"] == TEXT
    about = "<aside><p>" + "Our paper has served the county for ninety years. " * 20 + "</aside>"
    assert outcome("html", f"{about}<article>{story}</article>")["text"] == TEXT
    assert outcome("html", f"{about}<div><h1>Flood</h1>{story}</div>")["text"].endswith(TEXT)


def test_ruby_readings_are_left_out(outcome):
    html = "<p><ruby>天気<rp>(</rp><rt>てんき</rt><rp>)</rp></ruby>は晴れです。</p>"
    assert outcome("html", html, "utf-8")["text"] == "天気は晴れです。"


def test_scanned_pages_beside_a_cover_are_noted(tmp_path):
    scan = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
    (path := tmp_path / "a.pdf").write_bytes(pdf(printed("Digitised in 2020"), scan, scan))
    (side,) = load_sides([read_sources([str(path)])], {}, report := Report())
    (document,) = side.documents
    assert (document.text, document.fields) == ("Digitised in 2020", {})
    assert report.notes == {"PDF with pages that are only images; OCR would read them": 1}


def test_docx_and_epub(outcome):
    about = {"title": "Floods", "author": "Ana Ruiz"}
    assert outcome("docx", word_file()) == about | {"text": "The river rose.\n\nIn a cell"}
    assert outcome("epub", book()) == about | {
        "text": "Café\n\nIt rose.\n\nIt fell.",
        "date": "2020-03-04",
    }


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="b/2.xhtml"/></e>'}
REFUSED = {
    "It is an encrypted PDF.": ("pdf", pdf(printed("Secret"), trailer=LOCK)),
    "It is a scanned PDF": ("pdf", pdf("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")),
    "It cannot be read as PDF": ("pdf", "%PDF-1.4 and no more"),
    "It cannot be read as DOCX": ("docx", "no zip"),
    "It is encrypted, or an old Word file.": ("docx", b"\xd0\xcf\x11\xe0"),
    "It is an encrypted EPUB.": ("epub", book(**DRM)),
    "It unpacks to over 200 times": ("docx", zipped({"word/document.xml": b" " * 20_000_000})),
    "It unpacks to over 200": ("epub", book(filler=b" " * 20_000_000)),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals_give_the_cause(outcome, reason):
    assert str(outcome(*REFUSED[reason])).startswith(f"file, here: {reason}")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "docx", None)
    assert extract(raw("docx", b"PK")).reason == (
        "Reading DOCX needs the documents extra. Run: pip install 'sumlens[documents]'"
    )


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"seconds": 1, "memory": 10**10}, "Reading it takes over 3 s."),
        ({"memory": 120_000_000}, "Reading it takes over 120 MB of memory."),
    ],
)
def test_limits(limits, cause):
    with Extractor(**limits) as extractor:
        assert extractor.submit(raw("html", SLOW)).result() == Failure(
            "file", "here", f"{cause} Split it, or save it as text."
        )
        assert extractor.submit(raw("markdown", "Next.")).result() == {"text": "Next."}


def test_a_crash_costs_only_its_own_document():
    others = workers_of(psutil.Process())
    with Extractor(memory=10**10) as extractor:
        assert extractor.submit(raw("text", "Plain.")).result() == {"text": "Plain."}
        assert workers_of(psutil.Process()) == others
        doomed = extractor.submit(raw("html", SLOW))
        while not (started := set(workers_of(psutil.Process())) - set(others)):
            time.sleep(0.01)
        rest = [extractor.submit(raw("html", page())) for _ in range(4)]
        started.pop().kill()
    assert doomed.result().reason == "Its reader crashed. Split it, or save it as text."
    assert [future.result() for future in rest] == [{"text": TEXT}] * 4
    assert workers_of(psutil.Process()) == others


def test_workers_need_no_main_guard_and_end_with_their_parent(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from sumlens.indexer.extraction.extractor import Extractor, Raw\n"
        "with Extractor() as extractor:\n"
        "    raw = Raw('html', b'<p>Hello.</p>', None, {}, '', '')\n"
        "    print(extractor.submit(raw).result(), flush=True)\n"
        "    extractor.submit(raw._replace(content=raw.content * 500_000)).result()\n"
    )
    with psutil.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"{'text': 'Hello.'}\n"
        (worker,) = workers_of(parent)
        os.kill(parent.pid, signal.SIGKILL)
    _, alive = psutil.wait_procs([worker], timeout=2)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_files_are_known_by_suffix_or_by_their_start(tmp_path):
    files = {"a.HTM": b"x", "b.md": b"x", "c": b"<!-- saved -->\n<!DOCTYPE html>", "d": pdf("")}
    for name, content in (files | {"e": word_file(), "f": book(), "g.docx": b"x"}).items():
        (tmp_path / name).write_bytes(content)
    items = read_sources([str(tmp_path / "b.md"), str(tmp_path), f"{tmp_path}/./a.HTM"])
    assert [f"{item.known['id'][9:]} {item.kind}" for item in items] == [
        *("a.HTM html", "b.md markdown", "c html", "d pdf", "e docx", "f epub", "g.docx docx")
    ]


def test_a_huge_file_is_refused(tmp_path):
    with (path := tmp_path / "a.pdf").open("wb") as file:
        file.truncate(50_000_001)
    assert list(read_sources([str(path)])) == [
        Failure(str(path), "", "It is over 50 MB. Split it.")
    ]


@pytest.mark.skipif(not DATA.exists(), reason="needs the shared data")
def test_real_pages(outcome):
    """trafilatura's defaults include 203 snippets and exclude 192."""
    included = excluded = 0
    for gold in map(json.loads, (DATA / "gold" / "html.jsonl").read_bytes().splitlines()):
        content = (DATA / "html" / gold["file"]).read_bytes()
        text = outcome("html", content)["text"]
        if not gold["valid_utf8"]:
            charset = gold["declared_charset"] or "cp1252"
            codec = {"iso-8859-1": "cp1252", "gb2312": "gb18030"}.get(charset, charset)
            assert text == outcome("html", content.decode(codec, "replace"), "utf-8")["text"]
            assert [mark for mark in ("\ufffd", "Ã", "â€") if mark in text] == [], gold["file"]
        text = " ".join(text.split())
        included += sum(" ".join(each.split()) in text for each in gold["must_include"])
        excluded += sum(" ".join(each.split()) not in text for each in gold["must_exclude"])
    assert included >= 203
    assert excluded >= 192
