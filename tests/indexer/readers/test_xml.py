import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumlens.indexer.readers import xml_files

ONE, TWO = "The café by the corn mill is shut.", "We hope that it opens in May."
RSS = f"""<rss version="2.0" xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel>
<title>News</title><description>All the news of the town</description>
<item><title>Mill&nbsp;news</title><link>http://town.example/1</link><guid>a1</guid>
<pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate><category>Food</category>
<description>A teaser</description><c:encoded><![CDATA[<p>{ONE}</p>]]></c:encoded></item>
<item><description>&lt;b&gt;{TWO}&lt;/b&gt;</description></item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>
<entry><id>a1</id><title>Mill news</title><link rel="edit" href="x"/><category term="Food"/>
<link href="http://town.example/1"/><published>2024-03-05T10:00:00Z</published>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>{ONE}</p></div></content></entry>
<entry><summary>{TWO}</summary></entry></feed>"""
SAVED = {
    "bare": str.encode,
    "CRLF and BOM": lambda xml: f"\n<?xml version='1.0'?>\n{xml}".replace("\n", "\r\n").encode(
        "utf-8-sig"
    ),
    "UTF-16": lambda xml: f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode("utf-16"),
    "Latin-1": lambda xml: f'<?xml version="1.0" encoding="ISO-8859-1"?>{xml}'.encode("latin-1"),
    "gzip": lambda xml: gzip.compress(xml.encode()),
}


def texts(read, content, **options):
    documents, report = read("a.xml", content, **options)
    assert report.failed == []
    return [document.text for document in documents]


@pytest.mark.parametrize("save", SAVED)
@pytest.mark.parametrize("name", ["A.XML", "feed"])
@pytest.mark.parametrize("feed", [RSS, ATOM], ids=["RSS", "Atom"])
def test_feeds(read, feed, name, save):
    (one, two), report = read(name, SAVED[save](feed))
    assert (one.id, one.text, two.text, report.notes) == ("a1", ONE, TWO, {})
    assert (one.title.split(), one.date) == (["Mill", "news"], "2024-03-05T10:00:00+00:00")
    assert (one.url, one.fields["category"]) == ("http://town.example/1", ["Food"])


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    ("around", "record"),
    [
        (
            "<reviews>{}</reviews>",
            '<review id="{0}"><date>2024-03-05</date><text>{1}</text></review>',
        ),
        ("<posts>{}</posts>", '<row Id="{0}" CreationDate="2024-03-05" Body="&lt;p&gt;{1}"/>'),
        ("<letters>{}</letters>", '<letter id="{0}"><date when="2024-03-05"/><p>{1}</p></letter>'),
        ("<answers>{}</answers>", '<answer id="{0}" date="2024-03-05">{1}</answer>'),
        (
            "<dump><about><description>Ours</description></about><table>{}</table></dump>",
            '<row><field name="id">{0}</field><field name="date">2024-03-05</field>'
            '<field name="body">{1}</field></row>',
        ),
        (
            "<OAI-PMH><ListRecords>{}</ListRecords></OAI-PMH>",
            "<record><metadata><dc><identifier>{0}</identifier><identifier>b</identifier>"
            "<date>2024-03-05</date><description>{1}</description></dc></metadata></record>",
        ),
    ],
)
def test_exports(read, around, record, count):
    documents, _ = read(
        "a.xml", around.format("".join(record.format(n, ONE) for n in range(count)))
    )
    assert [(d.id, d.date, d.text) for d in documents] == [
        (str(n), "2024-03-05", ONE) for n in range(count)
    ]


def test_the_posts_of_threads_and_records_of_several_names(read):
    post = f"<post><user>ann</user><body>{ONE}</body></post>"
    assert texts(read, f"<forum>{f'<thread>{post * 2}</thread>' * 2}</forum>") == [ONE] * 4
    assert texts(read, f"<all>{post * 2}<page><body>{TWO}</body></page></all>") == [ONE, ONE, TWO]


def test_comments_do_not_stand_in_for_their_post(read):
    comments = f"<comment><text>{TWO}</text></comment>" * 3
    content = f"<posts>{f'<post><body>{ONE}</body><all>{comments}</all></post>' * 2}</posts>"
    assert texts(read, content) == [ONE] * 2


def test_the_fields_of_a_catalogue_are_not_taken_for_records(read):
    fields = "".join(f"<data><sub>{text}</sub></data>" for text in ("Mills", ONE))
    content = f"<all>{f'<record>{fields}</record>' * 2}</all>"
    assert "--text-field" in read("a.xml", content)[1].failed[0].reason
    assert texts(read, content, text_field="data.sub") == [f"Mills\n\n{ONE}"] * 2


def test_a_text_with_an_unusual_name(read):
    case = f"<case><ward>North</ward><remarks>{ONE}</remarks></case>"
    documents, _ = read("a.xml", f"<cases>{case * 2}</cases>")
    assert [(d.text, d.fields) for d in documents] == [(ONE, {"ward": "North"})] * 2
    unclear = f"<cases>{case * 2}</cases>".replace("North", ONE)
    assert (
        "Name the one with the text with --text-field" in read("a.xml", unclear)[1].failed[0].reason
    )
    assert texts(read, unclear, text_field="remarks") == [ONE, ONE]


TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>Letter</title>
</titleStmt><correspAction><date when="1851-04-02">2 April</date></correspAction></teiHeader>
<text><body><div><head>April</head>
<p><persName>Ann</persName> <hi>saw</hi> the corn<note>Now gone.</note><lb/>mill
and <choice><sic>teh</sic><corr>the</corr></choice> <del>old</del>
ri-<lb break="no"/>ver.</p></div></body></text></TEI>"""


def test_tei_and_a_corpus_of_it(read):
    for content, count in ((TEI, 1), (f"<teiCorpus><teiHeader/>{TEI * 2}</teiCorpus>", 2)):
        documents, _ = read("a.xml", content)
        assert [(d.title, d.date, d.text) for d in documents] == count * [
            ("Letter", "1851-04-02", "April\n\nAnn saw the corn mill and the river.\n\nNow gone.")
        ]


@pytest.mark.parametrize(
    "content",
    [
        f"<book><chapter><para>{ONE}</para></chapter><chapter><para>{TWO}</para></chapter></book>",
        f"<story><to>Bo</to><title>Mill</title><body><p>{ONE}</p><p>{TWO}</p></body></story>",
        f"<article><front><issn>1</issn><abstract>{ONE}</abstract></front><body>{TWO}</body></article>",
        f'<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY one "{ONE}">]><a><p>&one;</p><p>{TWO}</p></a>',
    ],
)
def test_other_documents(read, content):
    assert texts(read, content) == [f"{ONE}\n\n{TWO}"]


@pytest.mark.parametrize(
    "content",
    [
        f"<urlset>{'<url><loc>http://town.example/</loc></url>' * 3}</urlset>",
        "<config><port>80</port><debug>true</debug></config>",
        f"<svg><text>{ONE}</text></svg>",
        '<alto><String CONTENT="corn"/><String CONTENT="mill"/></alto>',
    ],
)
def test_xml_without_prose_is_skipped(read, content):
    documents, report = read("a.xml", content)
    assert (documents, [reason[:3] for reason in report.skipped]) == ([], ["XML"])


def test_no_other_file_is_read_and_entities_are_bounded(read, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden words")
    (dtd := tmp_path / "a.dtd").write_text('<!ENTITY x "hidden words">')
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for doctype in (
        f'[<!ENTITY x SYSTEM "{secret.as_uri()}">]',
        f'SYSTEM "{dtd.as_uri()}"',
        f'[<!ENTITY % p SYSTEM "{dtd.as_uri()}">%p;]',
        f'[<!ENTITY e0 "ha">{laughs}<!ENTITY x "&e10;">]',
        f'[<!ENTITY e "{"ha " * 20_000}"><!ENTITY x "{"&e;" * 20_000}">]',
    ):
        documents, report = read("a.xml", f"<!DOCTYPE a {doctype}><a>{ONE} &x;</a>")
        assert (documents, report.failed[0].reason[:22]) == ([], "Its XML cannot be read")


def test_nesting_and_size_are_limited(read, monkeypatch):
    assert texts(read, "<a>" * 250 + ONE + "</a>" * 250) == [ONE]
    assert read("a.xml", "<a>" * 5000 + ONE + "</a>" * 5000)[1].failed
    monkeypatch.setattr(xml_files, "_MOST_HELD", 100_000)
    assert "Split it" in read("a.xml", f"<a>{f'<p>{ONE}</p>' * 9000}</a>")[1].failed[0].reason


@given(st.integers(20, 300), st.integers(20, 30))
def test_records_stream_and_a_cut_keeps_those_before_it(read, monkeypatch, piece, kept):
    for name, value in {"_PIECE": piece, "_SAMPLE": 600, "_MOST_HELD": 1200}.items():
        monkeypatch.setattr(xml_files, name, value)
    records = [
        f"<r><text>Caf&eacute; {n} &amp; R&D <![CDATA[a & b]]>&#33;</text></r>\n"
        for n in range(kept)
    ]
    expected = [f"Café {n} & R&D a & b!" for n in range(kept)]
    assert texts(read, f"<a><b>{''.join(records)}</b></a>") == expected
    documents, report = read("a.xml", f"<a><b>{''.join(records)}<r><text>Lo")
    assert ([document.text for document in documents], len(report.failed)) == (expected, 1)
