import codecs
import gzip
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumlens.indexer.readers import mail, mail_messages

TEXT = "The café terrace will close for repairs."
ENVELOPE = b"From ann@example.org Tue Mar  5 10:00:00 2024\n"


def message(text=TEXT, subject="Café repairs", **content):
    made = EmailMessage()
    made["From"], made["Subject"] = "Zoë Ward <Zoe@example.org>", subject
    made["Date"] = "Tue, 05 Mar 2024 10:00:00 +0100"
    made.set_content(text, **content)
    return made


def mailbox(*messages):
    return b"".join(ENVELOPE + bytes(each) + b"\n" for each in messages)


def texts(read, name, content):
    documents, report = read(name, content)
    assert report.failed == []
    return [document.text for document in documents]


SAVED = {
    "as it is": bytes,
    "CRLF": lambda content: content.replace(b"\n", b"\r\n"),
    "BOM": lambda content: codecs.BOM_UTF8 + content,
    "UTF-16": lambda content: content.decode().encode("utf-16"),
    "gzip": gzip.compress,
}


@pytest.mark.parametrize("save", SAVED)
@pytest.mark.parametrize("name", ["a.mbox", "A.EML", "Inbox", "2024-March.txt"])
def test_however_it_is_saved(read, name, save):
    for content, count in ((bytes(message()), 1), (mailbox(message(), message()), 2)):
        documents, _ = read(name, SAVED[save](content))
        assert [document.text for document in documents] == [TEXT] * count
        assert documents[0].details() == {
            "title": "Café repairs",
            "date": "2024-03-05T10:00:00+01:00",
            "sender": "zoe@example.org",
            "author": "Zoë Ward",
        }


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize(
    ("text", "charset"),
    [(TEXT, "latin-1"), (TEXT, "utf-8"), ("Привет, друзья", "koi8-r"), ("図書館", "iso-2022-jp")],
)
def test_encodings(read, text, charset, cte):
    assert texts(read, "a.eml", bytes(message(text, charset=charset, cte=cte))) == [text]


@pytest.mark.parametrize("charset", ["us-ascii", "x-unknown", "base64", "iso-8859-1"])
@pytest.mark.parametrize("actual", ["utf-8", "cp1252"])
def test_a_wrong_charset_and_raw_headers(read, charset, actual):
    content = f"Subject: {TEXT}\nContent-Type: text/plain; charset={charset}\n\n{TEXT}"
    (document,), _ = read("a.eml", content.encode(actual))
    assert (document.title, document.text) == (TEXT, TEXT)


@pytest.mark.parametrize("plain", [TEXT, "", "View online."])
def test_alternatives_count_once_and_attachments_not_at_all(read, plain):
    made = message(plain)
    made.add_alternative(f"<style>p {{}}</style><p>{TEXT}</p>", subtype="html")
    made.add_attachment("id,amount", filename="sums.csv", disposition="inline")
    made.add_attachment(b"%PDF-1.4", maintype="application", subtype="pdf")
    made.add_attachment(message("Another mail."))
    (document,), report = read("a.eml", bytes(made))
    assert (document.text, report.skipped) == (TEXT, {"mail attachment": 3})


def test_html_alone(read):
    made = message("<div>Fish &amp; chips</div><div>on <b>Friday</b></div>", subtype="html")
    assert texts(read, "a.eml", bytes(made)) == ["Fish & chips\n\non Friday"]


def test_flowed_text(read):
    content = "Content-Type: text/plain; format=flowed\n\n"
    content += "> The Space \n> Shuttle\nThe New \nYork line\n-- \nAnn"
    assert texts(read, "a.eml", content) == ["> The Space Shuttle\nThe New York line\n-- \nAnn"]


def test_a_body_may_say_from(read):
    body = b"Subject: a\n\nHello.\n\nFrom the minutes\nItem: roof\n>From here on.\n"
    assert (
        texts(read, "a.mbox", mailbox(body, body))
        == ["Hello.\n\nFrom the minutes\nItem: roof\nFrom here on."] * 2
    )


def test_a_list_archive_and_apple_mail(read):
    headers = b"From: ann at example.org (Ann Lee)\nMessage-ID: <1@example.org>\n\nHello."
    (document,), _ = read("a.txt", mailbox(headers))
    assert (document.id, document.date) == ("1@example.org", "2024-03-05T10:00:00")
    assert document.fields == {"sender": "ann@example.org", "author": "Ann Lee"}
    assert texts(read, "1.emlx", b"%d   \n%s<?xml?><plist/>" % (len(headers), headers)) == [
        "Hello."
    ]


@given(st.integers(1, 400))
def test_a_large_attachment_is_not_held_and_a_bad_message_costs_itself(read, monkeypatch, piece):
    monkeypatch.setattr(mail, "HEAD_BYTES", piece)
    for module in (mail, mail_messages):
        monkeypatch.setattr(module, "MOST_MESSAGE_BYTES", 2000)
    heavy = message()
    heavy.add_attachment(bytes(5000), maintype="image", subtype="png")
    documents, report = read("a.mbox", mailbox(heavy, message("Long.\n" * 900), message("Last.")))
    assert [document.text for document in documents] == [TEXT, "Last."]
    assert [failure.place for failure in report.failed] == ["message 2"]


def test_a_message_id_that_is_used_again_loses_no_text(read):
    content = mailbox(*(b"Message-ID: <a>\n\n" + text for text in (b"One.", b"One.", b"Two.")))
    assert [document.id for document in read("a.mbox", content)[0]] == ["a", "a", ""]


def test_parts_nested_without_end(read):
    content = mailbox(b"Content-Type: message/rfc822\n\n" * 5000, message())
    documents, report = read("a.mbox", content)
    assert (len(documents), len(report.failed)) == (1, 1)


@given(st.data())
def test_any_damage_is_reported_or_harmless(read, data):
    made = message()
    made.add_alternative(f"<p>{TEXT}</p>", subtype="html", cte="base64")
    made.add_attachment(b"x", maintype="image", subtype="png", filename="é.png")
    made.set_boundary("outer"), made.get_payload(0).set_boundary("inner")
    content = bytes(made)
    at = data.draw(st.integers(0, len(content)))
    damaged = content[:at] + data.draw(st.binary(max_size=4)) + content[at + 3 :]
    documents, _ = read("a.mbox", mailbox(message("First."), damaged, message("Last.")))
    assert (documents[0].text, documents[-1].text) == ("First.", "Last.")
