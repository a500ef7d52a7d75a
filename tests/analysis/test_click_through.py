"""A phrase that is counted is found again, however its documents mark it up."""

import pytest

import sumlens

PLAIN = "We crossed the Harbour Bridge at noon."
WRITTEN = [
    "We crossed the Harbour\u200e Bridge at noon.",
    "We crossed the \u2068Harbour\u2069 \u200cBridge at noon.",
    "\ufeffWe crossed the Har\u200bbour Bri\u2060dge at noon.",
    "We crossed the Har\xadbour \u200f Bridge\ufe0f at noon.",
    "> We crossed the Harbour\n> Bridge at noon.",
    "&gt; We crossed the Harbour\n&gt; Bridge at noon.",
]


@pytest.fixture
def ask(name, client):
    sumlens.index(name, documents=[PLAIN, *WRITTEN])

    def ask(view, **parameters):
        return client.get(f"/v1/collections/{name}/{view}", query_string=parameters).json

    return ask


def test_marks_and_quoting_hide_no_phrase(ask):
    assert ask("documents", phrase="harbour\u200e bridge")["total"] == 1 + len(WRITTEN)
    shown = ask("contexts", term="harbour bridge")["contexts"]
    assert [context["sentence"] for context in shown] == [PLAIN] * (1 + len(WRITTEN))
    for q in ('"harbour bridge"', '"Harbour\u200f Bri\u200bdge"', "harbour bridg*"):
        assert ask("documents", q=q)["total"] == 1 + len(WRITTEN)
