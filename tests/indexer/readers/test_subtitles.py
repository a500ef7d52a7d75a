import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st


def srt(*cues, gap=0):
    return "".join(
        f"{n + 1}\n00:{n:02}:00,000 --> 00:{n + (not gap):02}:{(60 - gap) % 60:02},000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def vtt(*cues):
    timed = (
        f"cue-{n}\n{n:02}:00.000 --> {n + 1:02}:00.000 line:0\n{c}\n\n" for n, c in enumerate(cues)
    )
    return "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n" + "NOTE a remark\nof two lines\n\n".join(
        timed
    )


def text(read, content, name="a.srt"):
    (document,), _ = read(name, content)
    return document.text


SAVED = {
    "as it is": str.encode,
    "CRLF and BOM": lambda content: content.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda content: content.encode("utf-16"),
    "Windows-1252": lambda content: content.encode("cp1252"),
    "gzip": lambda content: gzip.compress(content.encode()),
}


@pytest.mark.parametrize("save", SAVED)
@pytest.mark.parametrize("name", ["a.srt", "A.VTT", "talk", "talk.txt"])
@pytest.mark.parametrize("write", [srt, vtt])
def test_sentences_are_rejoined_without_markup(read, write, name, save):
    content = write(
        "{\\an8}<i>Voilà, the café’s heat</i>", "[door slams]", "pump &amp; a\nstove in", "1984"
    )
    assert text(read, SAVED[save](content), name) == "Voilà, the café’s heat pump & a stove in 1984"


@given(st.integers(1, 5), st.integers(2, 3), st.sampled_from([srt, vtt]))
def test_rolling_captions_count_once(read, width, rows, write):
    words = [f"w{n}" for n in range(20)]
    lines = [" ".join(words[at : at + width]) for at in range(0, len(words), width)]
    cues = ["\n".join(lines[max(end - rows, 0) : end]) for end in range(1, len(lines) + 1)]
    assert text(read, write(*cues)) == " ".join(words)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (srt("we", "we look", "we look at it"), "we look at it"),
        (srt("Run.", "Run.", gap=1), "Run. Run."),
        (srt("I know that", "that is so."), "I know that that is so."),
        (
            srt("- Is it far?\n- No, it is...", "...quite near."),
            "Is it far?\n\nNo, it is quite near.",
        ),
        (srt("It ends.", "It begins.", gap=9), "It ends.\n\nIt begins."),
        (srt("市立図書", "館です。"), "市立図書館です。"),
        (srt("Warning: 2 < 3 and 5 > 4."), "Warning: 2 < 3 and 5 > 4."),
        (srt("The heat", "pump.").replace("\n\n", "\n"), "The heat pump."),
        (srt("The heat", "pump.").replace("\n", "\r\r\n"), "The heat pump."),
        ("0:00:00.000,0:00:01.000\nThe heat\n\n0:00:01.000,0:00:02.000\npump.", "The heat pump."),
        (
            "WEBVTT\n\n00:00.000 --> 00:01.000\n \nthe<00:00.500><c> heat</c>\n\n"
            "00:01.000 --> 00:01.010\nthe heat\n \n\n00:01.010 --> 00:02.000\nthe heat\npump\n",
            "the heat pump",
        ),
    ],
)
def test_what_is_said(read, content, expected):
    assert text(read, content) == expected


@pytest.mark.parametrize("label", ["<v {}>", "{}: "])
def test_speakers_are_a_field(read, label):
    turns = [
        ("Ann Lee", "The heat"),
        ("Ann Lee", "pump works."),
        ("Bo", "Good."),
        ("Bo", "Thanks."),
    ]
    (document,), _ = read("a.vtt", vtt(*(label.format(name) + said for name, said in turns)))
    assert document.text == "The heat pump works.\n\nGood. Thanks."
    assert document.fields == {"speaker": ["Ann Lee", "Bo"]}


def test_no_cues(read):
    documents, report = read("a.vtt", "WEBVTT\n")
    assert (documents, report.skipped) == ([], {"empty": 1})
