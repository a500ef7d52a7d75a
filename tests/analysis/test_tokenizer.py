import pytest

from sumlens.analysis.tokenizer import split_chunk, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("São Paulo", "são paulo"),
        ("Sa\u0303o Paulo", "são paulo"),
        ("H1N1 and COVID-19", "h1n1 and covid-19"),
        ("Владимир Путин", "владимир путин"),
        ("الأمم المتحدة", "الأمم المتحدة"),
        ("नई दिल्ली", "नई दिल्ली"),
        ("STRASSE Straße", "strasse strasse"),
        ("İstanbul", "istanbul"),
        ("co\u00adope\u200brate now", "cooperate now"),
        ("Trump's Trump’s TRUMP'S", "trump 's trump 's trump 's"),
        ("don’t O'Neil", "don't o'neil"),
        ("l'Union d’Israël", "l' union d' israël"),
        ("président de l’", "président de l'"),
        ("the students'", "the students"),
        ("İ. Melih İ.B.B", "i melih i.b.b"),
        ("İ. Melih İ.B.B".lower(), "i melih i.b.b"),
        ("Mr. George R. Brown", "mr george r brown"),
        ("the U.S. and U.S.-led", "the u.s and u.s.-led"),
        ("AT&T $4.5 1,000 12% 9/11", "at&t $4.5 1,000 12% 9/11"),
        ("AT&amp;T &AMP; co", "at&t & co"),
        ("#MeToo @nasa", "#metoo @nasa"),
        ("天気予報", "天気 予報"),
        ("(quoted!)", "quoted"),
    ],
)
def test_words(text, words):
    assert words_of(text) == tuple(words.split())


@pytest.mark.parametrize(
    "between",
    [",", "—", "https://example.org/a?b=1", "me@example.org", "&gt;", "&#8230;", "</p>", "N/A"],
)
def test_punctuation_and_addresses_leave_a_gap(between):
    assert words_of(f"one {between} two") == ("one", "", "two")


@pytest.mark.parametrize(
    ("chunk", "tokens"),
    [
        ("Dr.", ["Dr."]),
        ("rain.", ["rain", "."]),
        ("end.Next", ["end", ".", "Next"]),
        ('"U.S.,"', ['"', "U.S.", ",", '"']),
        ("東京me@example.org天気", ["東京", "me@example.org", "天気"]),
        ("https://example.org/a天気", ["https://example.org/a", "天気"]),
        ("end.<br", ["end", ".", "<br"]),
        ("a&nbsp;b", ["a", "&nbsp;", "b"]),
        ("wait...what", ["wait", "...", "what"]),
        ("(www.example.org).", ["(", "www.example.org", ")", "."]),
    ],
)
def test_tokens(chunk, tokens):
    assert split_chunk(chunk) == tokens


@pytest.mark.parametrize(
    ("chunk", "tokens"),
    [
        ("변화는,", ["변화", "는", ","]),
        ("학생들에게는", ["학생", "들", "에게는"]),
        ("국가", ["국가"]),
        ("민주주의를", ["민주주의", "를"]),
    ],
)
def test_korean_particles_are_tokens(chunk, tokens):
    assert split_chunk(chunk) == tokens
    assert split_chunk(tokens[0]) == tokens[:1]
