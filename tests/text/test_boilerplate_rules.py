"""An example of each rule by which a phrase is boilerplate."""

from typing import get_args

import pytest
from local_news import ARTICLES, NAMES

import sumlens
from sumlens.text.boilerplate import Rule

TEASER = "Senators balk at lengthy trial Governor goes local in tight race Voters shun tax plan"
# The rule, a page, and the phrase that it hides. {first} and {second} are an article's sentences.
EXAMPLES = [
    (
        "repeated sentence",
        "{first}. {second} Sign up for our daily newsletter.",
        "daily newsletter",
    ),
    ("byline", "{first}. {second}\n\n{name} contributed to this news report.", "news report"),
    ("teaser", f"{{first}} {TEASER} MORE {{words}}. {{second}}", "tax plan"),
    ("outside prose", "{first}. {second}\n\n{words} by Wire Photo", "wire photo"),
    ("stands alone", "{first} (file photo) {words}. {second}", "file photo"),
    ("label in capitals", "{first} MUST WATCH Storm {words}. {second}", "watch storm"),
    ("fixed opening", "Share this story {first}. {second}", "share this story"),
    ("fixed neighbours", "{first}, as our evening paper has it, {words}. {rest}", "evening paper"),
    ("before a colon", "{first}, says {words} desk editor: {second}", "desk editor"),
    ("heads a formula", "{first}, {words} desk editor, who wrote {second}", "desk editor"),
]


def pages(layout):
    for article, name in zip(ARTICLES, NAMES, strict=True):
        first, second = article.split(". ")
        words = " ".join(first.lower().split()[-2:])
        rest = " ".join(" ".join([f"{first}.", second] * 3).split()[::-1])
        yield layout.format(first=first, second=second, words=words, name=name, rest=rest)


@pytest.mark.parametrize(("rule", "layout", "phrase"), EXAMPLES, ids=[e[0] for e in EXAMPLES])
def test_a_rule_hides_its_example_and_is_named(rule, layout, phrase):
    summary = sumlens.summarize(list(pages(layout)))
    assert [entry.rule for entry in summary.suppressed if phrase in entry.ngram] == [rule]
    assert not any(phrase in shown.ngram for shown in summary.top_sumgrams)


def test_every_rule_has_an_example():
    assert [rule for rule, _, _ in EXAMPLES] == list(get_args(Rule))
