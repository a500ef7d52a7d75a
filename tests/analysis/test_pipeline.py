import textwrap

import pytest

from sumlens.analysis.pipeline import analyze_documents
from sumlens.model.document import Document


def analyze(text):
    return analyze_documents([Document("d", text)])


def sentences(text):
    corpus = analyze(text)
    return [corpus.sentence(index) for index in range(len(corpus.sentence_starts) - 1)]


@pytest.mark.parametrize(
    "expected",
    [
        ["It rained.", "Did it flood?", "Yes!"],
        ["Mr. Smith met Dr. J. K. Jones at 5 p.m. on Friday.", "They talked."],
        ["She lives in the U.S.", "The rest do not."],
        ["The U.S. Senate voted 3.5 times on No. 7.", "It passed."],
        ['He said, "Go home."', "Nobody did."],
        ['"Why?" she asked.', "He left."],
        ["it rained all day.", "nobody came."],
        ["Am 3. Oktober ist in Deutschland ein Feiertag.", "Die Läden sind dann zu."],
        ["Ito et al. (2019) saw it.", "Roy et al. [4] did too.", "Lee et al. found none."],
        ["It was shown by Ito et al.", "Results differ.", "So say Roy et al.", "“Why?” we ask."],
        ["Ito et al. (Nature, 2019) agree, as do Roy et al. 2020 and Lee, op. cit. (p. 4)."],
        ["ito et al. found none.", "we did."],
        ["See Eq. (3), Figs. 2 and 4, and Ref. [7].", "We ate figs.", "Plums came later."],
        ["Some papers, e.g. The Post, agree (cf. Ito)."],
        ["Llegó el Sr. García.", "¿Quién lo vio?"],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_sentences_without_spaces():
    assert sentences("今日は晴れです。明日は雨です。") == ["今日は晴れです。", "明日は雨です。"]


@pytest.mark.parametrize("mark", ["> ", ">", ">> ", "> > ", " > ", "&gt; ", "\ufeff> "])
def test_quoted_lines_are_joined_without_their_marks(mark):
    lines = ["They shut the Harbour", "Bridge at noon for", "2 hours.", "", "Best wishes", "Ann"]
    assert sentences("\n".join(mark + line for line in lines) + "\nwho knew") == [
        "They shut the Harbour Bridge at noon for 2 hours.",
        "Best wishes",
        "Ann",
        "who knew",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (">> is the road open\n> not until noon", ["is the road open", "not until noon"]),
        ("> From: Ann B Lee\n> To: Bo", ["From: Ann B Lee", "To: Bo"]),
        ("> - some fresh milk\n> - two eggs", ["- some fresh milk", "- two eggs"]),
        ("> 50% agreed\nSo x > y", ["> 50% agreed", "So x > y"]),
    ],
)
def test_what_quoting_does_not_join_or_drop(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize("text", ["👩🏽\u200d💻 ❤\ufe0f\u200d🔥", "می\u200cروم"])
def test_marks_that_shape_what_is_seen_are_shown(text):
    assert sentences(text) == [text]


def test_a_heading_is_its_own_sentence():
    assert sentences("Storm Nears Coast\nResidents left town.") == [
        "Storm Nears Coast",
        "Residents left town.",
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [40, 60, 72])
def test_hard_wrapped_text(width, newline):
    expected = [
        "The storm came ashore late on Friday and the staff of the Federal Emergency Management "
        "Agency worked through the night to open shelters in every town along the coast.",
        "By morning the water had reached the steps of the old courthouse, where volunteers from "
        "the American Red Cross were handing out blankets and bottled water to all who came.",
    ]
    assert sentences(newline.join(textwrap.wrap(" ".join(expected), width))) == expected


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("They met Bill Clinton at the fire.", "met Bill Clinton fire"),
        ("The interest rates will rise.", "interest rates rise"),
        ("He said that Theresa May may resign.", "said Theresa May resign"),
        ("The US troops told us to go.", "US troops told go"),
        ("They asked WHO officials who had left.", "asked WHO officials left"),
        ("Ito et al. wrote to Al Gore at 5 ET.", "Ito wrote Al Gore 5 ET"),
        ("THEY TOLD US TO GO", "TOLD GO"),
        ("Los niños viven en El Salvador con su madre.", "niños viven El Salvador madre"),
    ],
)
def test_stopwords_are_function_words_only(text, content):
    corpus = analyze(text)
    assert [corpus.forms[form] for form in corpus.form_ids[corpus.is_content]] == content.split()


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The river rose over the bridge during the night.", "en"),
        ("El gobierno aprueba la reforma de las pensiones", "es"),
        ("Die Regierung hat sich auf einen Haushalt geeinigt.", "de"),
        ("The river rose\x00 over the \ufffe bridge\x85 during the night.", "en"),
        ("12345", "und"),
    ],
)
def test_language(text, language):
    assert analyze(text).languages == [language]
