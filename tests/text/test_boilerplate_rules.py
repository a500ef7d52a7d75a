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
    (
        "pitch",
        "{first}. {second}\n\nFor {words}, as for {words}, see our Terms of Use as {words} do.",
        "terms of use",
    ),
    (
        "credit",
        "{first}. {second}\n\nThe views expressed on {words} bind no Valley Courier {words}.",
        "valley courier",
    ),
    ("lead-in", "Port Ellen (Wire) - {first}. {second}", "port ellen"),
    (
        "greeting",
        "Madam Chair, friends of {words}, distinguished guests: {first}. {second}",
        "distinguished guests",
    ),
    ("outside prose", "{first}. {second}\n\n{words} by Wire Photo", "wire photo"),
    ("stands alone", "{first} (file photo) {words}. {second}", "file photo"),
    ("label in capitals", "{first} MUST WATCH Storm {words}. {second}", "watch storm"),
    ("fixed opening", "Print this page {first}. {second}", "print this page"),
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


def shown(documents, **options):
    summary = sumlens.summarize(documents, **options)
    return {gram.ngram: gram.term_freq for gram in summary.top_sumgrams}


def test_an_answer_that_many_give_in_the_same_words_stays():
    answers = ["Poor customer service. " * (at < 4) + text for at, text in enumerate(ARTICLES)]
    assert shown(answers)["poor customer service"] == 4


def test_people_may_write_of_what_a_site_pitches():
    answers = ["Your privacy policy is too long.", "Can you explain the privacy policy to me?"]
    assert shown(answers) == {"privacy policy": 2}


def test_a_story_may_be_about_what_a_site_pitches():
    leads = ["The bank changed our privacy policy.", "A court is reviewing its privacy policy."]
    assert "privacy policy" in shown(map("{}\n\n{}".format, leads, ARTICLES))


def test_a_pitch_that_opens_with_a_quoted_name_is_no_quotation():
    pitch = "“The Brief” brings readers diverse perspectives on each debate."
    assert "diverse perspectives" not in shown([f"{pitch}\n\n{text}" for text in ARTICLES])


def test_a_name_in_a_set_phrase_of_prose_stays():
    tour = "toured the West Bank and East Jerusalem, as planned."
    documents = [
        " ".join([*ARTICLES[at : at + 2], NAMES[at], "then", tour, *ARTICLES[at + 2 :]])
        for at in range(3)
    ]
    assert any("east jerusalem" in phrase for phrase in shown(documents, top_sumgram_count=50))


def test_a_search_hides_a_paper_that_only_its_captions_name():
    story = " ".join(ARTICLES)
    reports = [f"The flood reached {name} at dawn and ruined her barn. {story}" for name in NAMES]
    captions = ["Flood scenes by Valley Courier staff", "A Valley Courier view of the flood"]
    documents = reports + [f"{story}\n\n{caption}" for caption in captions]
    summary = sumlens.summarize(documents, q="flood")
    assert ("valley courier", "outside prose") in [(s.ngram, s.rule) for s in summary.suppressed]
