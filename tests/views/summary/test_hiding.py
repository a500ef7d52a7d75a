"""What a default summary hides, what it must keep, and how its phrases read."""

import pytest
from local_news import ARTICLES, NAMES

import sumlens

THEMES = [("county hospital", 4), ("school board", 3), ("water prices", 3)]
STORY = (
    "The city council approved the harbor bridge on Monday. Mayor Ana Ruiz said the harbor bridge "
    "will cut travel times. Local fishermen oppose the construction plan."
)
STORY_PHRASES = [
    "ana ruiz",
    "city council",
    "construction plan",
    "harbor bridge",
    "local fishermen",
    "travel times",
]


def counts(documents, **options):
    return [(g.ngram, g.term_freq) for g in sumlens.summarize(documents, **options).top_sumgrams]


def displays(documents):
    return [gram.display for gram in sumlens.summarize(documents).top_sumgrams]


def hidden(documents, reason="boilerplate"):
    return [s.ngram for s in sumlens.summarize(documents).suppressed if s.reason == reason]


def dressed(template):
    return [
        template.format(text=text, number=number, name=name)
        for number, (text, name) in enumerate(zip(ARTICLES, NAMES, strict=True), 2011)
    ]


@pytest.mark.parametrize(
    ("template", "listed"),
    [
        (
            "{text}\n\nSign up for our daily newsletter.",
            "sign up for our daily newsletter",
        ),
        (
            "Cookies improve your browsing experience.\n\n{text}",
            "cookies improve your browsing experience",
        ),
        ("{text}\n\nCopyright {number} Valley Courier.", "valley courier"),
        ("{text}\n\n{name} contributed to this report.", "contributed to this report"),
        ("Enlarge this image\n\n{text}", "enlarge this image"),
    ],
)
def test_a_template_is_listed_once_and_changes_no_count(template, listed):
    documents = dressed(template)
    assert counts(documents) == counts(ARTICLES) == THEMES
    assert hidden(documents) == [listed]
    sentences = sumlens.summarize(documents).ranked_sentences
    assert sentences
    assert all(ranked.sentence in " ".join(ARTICLES) for ranked in sentences)


def test_raw_hides_nothing():
    summary = sumlens.summarize(dressed("Enlarge this image\n\n{text}"), raw=True)
    assert (summary.top_sumgrams[0].ngram, summary.suppressed) == ("enlarge this image", [])


def test_numbered_labels_are_one_entry():
    assert hidden(dressed("{text}\n\nSlide 1\n\nSlide 2\n\nSlide 3")) == ["slide 1"]


def test_a_shown_phrase_is_counted_in_templates_too():
    pitch = "\n\nDonate today to support the county hospital."
    documents = [text + pitch * (place < 2) for place, text in enumerate(ARTICLES)]
    assert counts(documents) == [("county hospital", 6), *THEMES[1:]]


def test_templates_that_outweigh_short_articles_are_hidden():
    page = (
        "We use cookies to improve your browsing experience and to show personalized ads.\n\n"
        "{text}\n\nSign up for our daily newsletter to get breaking news in your inbox."
    )
    assert counts(dressed(page)) == THEMES


def test_a_photographer_in_two_credits_is_hidden():
    credits = ["\n\n(Ann Lee/Wire)", "\n\nPhoto: Ann Lee", *[""] * 6]
    documents = list(map(str.__add__, ARTICLES, credits))
    assert (counts(documents), hidden(documents)) == (THEMES, ["ann lee"])


def test_a_teaser_inside_sentences_is_hidden():
    teaser = "Senators balk at lengthy trial Governor goes local in tight race Voters shun tax plan"
    documents = [text.replace(" the ", f" the Ana Ruiz {teaser} MORE ", 1) for text in ARTICLES]
    assert not {"lengthy trial", "tight race", "tax plan"} & dict(counts(documents)).keys()


def test_the_list_is_filled_past_many_templates():
    menu = "\n\n".join(f"Visit{n} shop{n}" for n in range(200))
    assert counts(dressed("{text}\n\n" + menu), top_sumgram_count=3) == THEMES


def test_a_name_that_opens_every_article_stays():
    deeds = ["visited a factory", "rejected an election", "will meet farmers", "opened a museum"]
    documents = [f"Angela Merkel {d}. {text}" for d, text in zip(deeds, ARTICLES, strict=False)]
    assert counts(documents)[0] == ("angela merkel", 4)


def test_three_documents_that_repeat_each_other_stay():
    documents = [STORY, STORY + " Work starts soon.", STORY + " A court may still stop it."]
    assert counts(documents) == [(phrase, 3) for phrase in STORY_PHRASES]


def test_a_reprinted_story_stays():
    chrome = ["Home | News", "Welcome to the Bugle", "Menu Search Login", "Skip to content"]
    documents = [f"{line}\n\n{STORY}" for line in chrome] + ARTICLES
    assert {(phrase, 4) for phrase in STORY_PHRASES} <= set(counts(documents))


def test_notices_written_to_a_formula_keep_their_subject():
    faults = {"scooter": "it is charged", "lamp": "the switch sticks", "drill": "it gets wet"}
    documents = [
        f"The {a} was recalled because of a fire hazard when {b}." for a, b in faults.items()
    ]
    assert counts(documents) == [("fire hazard", 3)]


@pytest.mark.parametrize("separator", [", ", "; ", "\n"])
def test_lists_of_keywords_stay(separator):
    lists = [
        ["machine learning", "data mining", "robots"],
        ["speech", "machine learning", "data mining"],
        ["data mining", "vision", "machine learning"],
    ]
    assert counts(map(separator.join, lists)) == [("data mining", 3), ("machine learning", 3)]


def test_clauses_and_dates_are_hidden():
    documents = [
        "Trump said the Supreme Court was wrong last week.",
        "Last week, Trump said nothing about the Supreme Court.",
    ]
    assert displays(documents) == ["Supreme Court"]
    assert hidden(documents, "date or number") == ["last week"]
    assert "trump said" in hidden(documents, "not a noun phrase")


def test_a_date_is_no_part_of_a_name():
    assert displays(["She told CNN on Monday that it failed.", "He left CNN on Monday."]) == []


def test_display_has_the_capitals_of_running_text():
    documents = [
        "Interest Rates Hit The Gulf Of Mexico",
        "Low interest rates help the Gulf of Mexico.",
    ]
    assert displays(documents) == ["Gulf of Mexico", "interest rates"]


def test_singular_and_plural_are_one_entry():
    documents = [
        "The tax cuts passed.",
        "Nobody wants tax cuts now.",
        "Are tax cuts wise?",
        "She proposed a tax cut.",
        "This tax cut is small.",
    ]
    assert counts(documents) == [("tax cuts", 3)]


def test_one_person_is_one_entry():
    documents = [
        "They met Donald Trump there.",
        "Voters chose Donald Trump.",
        "Few know Donald Trump well.",
        "We saw President Donald Trump.",
        "Is Donald Trump's plan ready?",
        "She thanked President Trump.",
        "Then President Trump left.",
    ]
    assert counts(documents) == [("donald trump", 5)]


def test_a_title_does_not_swallow_a_whole_family():
    names = {"Mrs. Clinton": 4, "Hillary Clinton": 3, "Bill Clinton": 2}
    openings = ["They met", "Voters chose", "She thanked", "We saw"]
    documents = [f"{o} {name}." for name, count in names.items() for o in openings[:count]]
    assert displays(documents) == ["Hillary Clinton", "Bill Clinton"]


def test_ranked_sentences_do_not_repeat_each_other_in_substance():
    documents = [
        "The harbor bridge collapsed during a violent storm.",
        "During a violent storm, the harbor bridge suddenly collapsed.",
        "Engineers had inspected the harbor bridge twice and found rusty bolts under its deck.",
    ]
    ranked = sumlens.summarize(documents).ranked_sentences
    assert [entry.sentence for entry in ranked] == [documents[0], documents[2]]


def test_a_caption_yields_to_a_sentence_of_the_story():
    caption = "Workers stand on the harbor bridge on May 4, 2019."
    story = "Engineers had inspected the harbor bridge twice and found rusty bolts under its deck."
    (ranked,) = sumlens.summarize([caption, story], sentences_rank_count=1).ranked_sentences
    assert ranked.sentence == story


def test_a_phrase_does_not_stop_short_of_a_plural_of_time():
    shown = sumlens.summarize(["Long waiting times"] * 3 + ["Too expensive"]).top_sumgrams
    assert [gram.ngram for gram in shown] == ["long waiting times"]


def test_escapes_and_line_breaks_of_html_are_no_phrases():
    texts = [
        f"The {thing} &amp; the roof &gt; N/A.<br /><br />It fell." for thing in ("wall", "gate")
    ]
    assert {each.phrase for each in sumlens.keyphrases(texts).phrases} <= {"wall", "gate", "roof"}


@pytest.mark.parametrize("rank", ["frequent", "relevant"])
def test_a_hidden_template_can_be_kept(rank):
    documents = dressed("{text}\n\nSign up for our daily newsletter.")
    (template,) = hidden(documents)
    usual = counts(documents, rank=rank)
    wanted = [template.upper(), "no such phrase", "!"]
    kept = sumlens.summarize(documents, rank=rank, keep_phrases=wanted)
    listed = [(gram.ngram, gram.term_freq) for gram in kept.top_sumgrams]
    assert sorted(listed) == sorted([*usual, (template, len(documents))])
    assert template not in [entry.ngram for entry in kept.suppressed]


def test_a_kept_phrase_joins_only_its_own_side_of_a_comparison():
    documents = dressed("Enlarge this image\n\n{text}")
    found = sumlens.compare(documents, ARTICLES, keep_phrases=["enlarge this image"])
    assert [(p.ngram, p.other_freq) for p in found.distinctive] == [("enlarge this image", 0)]
    assert "enlarge this image" not in [p.ngram for p in found.shared + found.other_distinctive]
