import random

import pytest
from local_news import ARTICLES

import sumlens

NEWS = "The harbor bridge collapsed during a violent storm and blocked the river."


def shown(text):
    summary = sumlens.summarize([text], min_df=1)
    digest = sumlens.digest([text])
    (sentence,) = summary.ranked_sentences
    assert [each.sentence for each in digest.sentences] == [sentence.sentence]
    assert digest.words == len(sentence.sentence.split())
    return sentence.sentence


@pytest.mark.parametrize(
    "lead_in",
    [
        "CLOSE",
        "ADVERTISEMENT",
        "FILE PHOTO:",
        "Update:",
        "Story highlights",
        "OSLO (Wire) -",
        "Lyon, France (Wire)",
        "(Wire)",
        "OSLO —",
        "[Applause]",
    ],
)
def test_a_label_or_dateline_is_no_part_of_the_sentence(lead_in):
    assert shown(f"{lead_in} {NEWS}") == NEWS


@pytest.mark.parametrize(
    "text",
    [
        "FBI Director Ann Lee closed the harbor bridge after a violent storm.",
        "Close Friends of the mayor bought the harbor bridge last year.",
        "Video of the harbor bridge shows rusty bolts under its deck.",
        "National Transport Board (NTB) Chair Ann Lee closed the harbor bridge.",
        "[Mayor Ana] Ruiz closed the harbor bridge after a violent storm.",
        "RUIZ: The harbor bridge will open again before the winter.",
        "Ana Ruiz — Oslo's mayor — closed the harbor bridge.",
    ],
)
def test_a_sentence_keeps_its_own_first_words(text):
    assert shown(text) == text


def test_matches_are_placed_in_the_sentence_as_shown():
    summary = sumlens.summarize([f"OSLO (Wire) - {NEWS}", "We crossed the harbor bridge."])
    for each in [*summary.ranked_sentences, *summary.top_sumgrams[0].parent_sentences]:
        assert [each.sentence[start:end] for start, end in each.matches] == ["harbor bridge"]


def test_the_raw_method_shows_the_whole_sentence():
    (ranked,) = sumlens.summarize([f"CLOSE {NEWS}"], raw=True).ranked_sentences
    assert ranked.sentence == f"CLOSE {NEWS}"


def best_of(other):
    story = "Nobody had inspected the harbor bridge for years."
    documents = [f"{other}\n\n{ARTICLES[0]}", f"{ARTICLES[1]} {story}"]
    summary = sumlens.summarize(documents, q="bridge")
    best = next(each.sentence for each in summary.ranked_sentences if "bridge" in each.sentence)
    return "story" if best == story else "other"


@pytest.mark.parametrize(
    "aside",
    [
        f"Mr. Speaker, Mr. Vice President, members of Congress: {NEWS}",
        f"Well, my fellow citizens, {NEWS.lower()}",
        f"FILE PHOTO: {NEWS}",
        f"{NEWS} Ann Lee/Wire Agency",
        "Sign up for our newsletter to follow each new harbor bridge repair plan.",
        "Ann Lee is the author of a prizewinning history of the harbor bridge.",
    ],
)
def test_a_greeting_caption_pitch_or_byline_yields_to_the_story(aside):
    assert best_of(aside) == "story"


@pytest.mark.parametrize(
    "opening",
    [
        "",
        "Mr. Lee, a farmer, says:",
        "Mr. Lee's spokesman, Bo, says:",
        "My colleagues, who saw it, say:",
    ],
)
def test_a_report_that_opens_like_a_greeting_does_not(opening):
    assert best_of(f"{opening} {NEWS}") == "other"


def test_any_jumble_of_lead_ins_leaves_the_end_of_a_sentence():
    pieces = (
        "CLOSE Video : ( ) [ ] OSLO Wire - , Mr. Speaker dear friends “ . harbor bridge".split()
    )
    chance = random.Random(1)
    texts = [" ".join(chance.choices(pieces, k=chance.randint(1, 9))) for _ in range(500)]
    summary = sumlens.summarize(texts, min_df=1, sentences_rank_count=100)
    examples = [each for gram in summary.top_sumgrams for each in gram.parent_sentences]
    assert examples
    for each in [*summary.ranked_sentences, *examples]:
        assert each.sentence
        assert any(each.sentence in text for text in texts)


def test_the_greeting_of_a_letter_is_no_phrase_sentence_or_label():
    faults = [
        "reset link is dead",
        "reset link came late",
        "login page hangs",
        "login page is blank",
    ]
    tickets = [
        f"{greeting}\n\nFor my password {n}, the {fault}."
        for n, greeting in enumerate(["Dear support,", "Hi team,"] * 2)
        for fault in faults
    ]
    summary = sumlens.summarize(tickets, q="password")
    assert {gram.display for gram in summary.top_sumgrams} == {"reset link", "login page"}
    assert all("password" in each.sentence for each in summary.ranked_sentences)
    labels = {cluster.label for cluster in sumlens.clusters(tickets, q="password").clusters}
    assert labels == {"reset link", "login page"}


def test_a_signature_is_no_phrase_and_fills_no_digest():
    faults = "reset link is dead", "reset link came late", "login page hangs", "login page is blank"
    farewells = "Thanks,", "Kind regards,", "Cheers,", "With best wishes,"
    tickets = [
        f"Hello,\n\nFor my password, the {fault}.\n\n{farewell}\nAnn Lee"
        for fault, farewell in zip(faults, farewells, strict=True)
    ]
    found = sumlens.summarize(tickets, q="password").top_sumgrams
    assert {gram.display for gram in found} == {"reset link", "login page"}
    digest = sumlens.digest(tickets, q="password").sentences
    assert {each.sentence[:15] for each in digest} == {"For my password"}
