"""Which events posted documents have."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import STORIES, chatter, day, flat, story

import sumlens

DAM, MAYOR = STORIES
NOTHING = ["Nothing rose by more than chance would explain."]


def told(documents, **options):
    return [
        (event.phrases[0].display, event.from_, event.to, event.phrases[0].term_freq)
        for event in sumlens.events(documents, **options).events
    ]


def test_a_story_has_its_days_its_counts_and_a_sentence_of_its_own():
    documents = flat(range(60)) + story(DAM, range(20, 24))
    (event,) = sumlens.events(documents).events
    assert (event.from_, event.to, event.rank) == (day(20), day(23), 1)
    inside = {d["id"]: d["text"] for d in documents if day(20) <= d["date"] <= day(23)}
    assert event.documents == len(inside)
    assert (event.phrases[0].display, event.phrases[0].term_freq) == (DAM, 16)
    assert "flood" in [phrase.ngram for phrase in event.phrases]
    assert DAM in event.sentence.sentence
    assert event.sentence.sentence in inside[event.sentence.doc_id]


@pytest.mark.parametrize("days", [range(20, 24), range(22, 26), range(26, 30)])
def test_two_stories_of_one_month_stay_apart_even_on_the_same_days(days):
    documents = flat(range(60)) + story(DAM, range(20, 24)) + story(MAYOR, days)
    assert sorted(told(documents)) == [
        (MAYOR, day(days[0]), day(days[-1]), 16),
        (DAM, day(20), day(23), 16),
    ]


def test_neighbouring_periods_of_one_story_merge_across_a_weekend():
    documents = flat(range(120)) + story(DAM, [*range(28, 33), *range(35, 40)])
    assert told(documents) == [(DAM, day(28), day(39), 40)]


def test_a_story_that_returns_much_later_is_a_second_event():
    documents = flat(range(200)) + story(DAM, [20, 21, 22, 150, 151, 152])
    assert told(documents) == [(DAM, day(20), day(22), 12), (DAM, day(150), day(152), 12)]


@pytest.mark.parametrize(("count", "events"), [(2, 0), (3, 0), (6, 1)])
def test_two_or_three_documents_are_no_event(count, events):
    assert len(told(flat(range(200)) + story(DAM, [50], count))) == events


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    days=st.sampled_from([5, 30, 120]),
    step=st.sampled_from([1, 7, 31, 366]),
    each=st.sampled_from([1, 4, 12]),
    sample_size=st.sampled_from([None, 60]),
)
def test_a_flat_series_has_none(seed, days, step, each, sample_size):
    documents = flat(range(0, days * step, step), each, seed)
    assert told(documents, sample_size=sample_size) == []


def test_a_flat_series_of_long_documents_has_none():
    assert sumlens.events(flat(range(60), 2, sentences=260)).notes == NOTHING


def test_more_of_the_same_in_the_whole_collection_is_no_event():
    assert told(flat(range(60)) + flat(range(20, 23), 60, seed=1)) == []


def test_a_sample_finds_the_story_and_all_documents_set_its_days():
    answer = sumlens.events(flat(range(90)) + story(DAM, range(20, 26), 8), sample_size=120)
    assert (answer.subset.sampled, answer.from_sample) == (120, ["events"])
    (event,) = answer.events
    assert (event.from_, event.to, event.phrases[0].term_freq) == (day(20), day(25), 48)


def test_a_story_that_is_most_of_the_documents_is_found():
    assert told(flat(range(30), 2) + story(DAM, range(10, 13), 60)) == [
        (DAM, day(10), day(12), 180)
    ]


def test_the_usual_talk_is_no_event_when_a_story_drowns_it():
    flood = [d | {"text": d["text"].split(".")[0]} for d in story(DAM, range(20, 23), 300)]
    assert told(flat(range(50), 4) + flood) == [(DAM, day(20), day(22), 900)]


def test_a_story_that_fills_most_of_a_week_and_one_within_it():
    documents = flat(range(7), 60) + story(DAM, range(2, 7), 30) + story(MAYOR, [4], 20)
    assert told(documents) == [(DAM, day(2), day(6), 150), (MAYOR, day(4), day(4), 20)]


def test_posts_over_a_week():
    assert told(flat(range(7), 80) + story(DAM, [3], 30)) == [(DAM, day(3), day(3), 30)]


def test_a_search_finds_the_rise_of_its_own_words_in_posted_documents():
    documents = flat(range(60)) + story(DAM, range(20, 24)) + story(MAYOR, range(40, 44))
    assert told(documents, q="flood") == [(DAM, day(20), day(23), 16)]


@pytest.mark.parametrize(
    ("written", "options", "interval", "days"),
    [
        (10, {}, "day", ("2021-09-17", "2021-11-14")),
        (10, {"interval": "week"}, "week", ("2021-09-13", "2021-11-14")),
        (7, {}, "month", ("2021-09-01", "2021-11-30")),
    ],
)
def test_the_interval_fits_the_dates(written, options, interval, days):
    documents = flat(range(500), 2) + story(DAM, range(200, 259), 1)
    answer = sumlens.events([d | {"date": d["date"][:written]} for d in documents], **options)
    assert answer.interval == interval
    assert [(event.from_, event.to) for event in answer.events] == [days]


def test_a_mistyped_year_changes_nothing():
    strays = [{"text": "A kettle.", "date": date} for date in ("0201-03-01", "9999-12-31")]
    assert told(flat(range(60)) + story(DAM, range(20, 24)) + strays) == [
        (DAM, day(20), day(23), 16)
    ]


def test_top_keeps_the_strongest_and_added_stopwords_hide():
    documents = flat(range(60)) + story(DAM, range(40, 44), 6) + story(MAYOR, range(20, 24), 2)
    assert [event.rank for event in sumlens.events(documents).events] == [2, 1]
    assert [name for name, *_ in told(documents, top=1)] == [DAM]
    hidden = sumlens.events(documents, add_stopwords=[DAM], top=1).events[0]
    assert hidden.phrases[0].ngram == "flood"
    assert not any("dam" in phrase.ngram for phrase in hidden.phrases)


def test_the_order_of_the_documents_does_not_matter():
    documents = flat(range(60)) + story(DAM, range(20, 24)) + story(MAYOR, range(22, 26))
    shuffled = random.Random(1).sample(documents, len(documents))
    assert sumlens.events(shuffled).events == sumlens.events(documents).events


def test_a_footer_that_comes_and_goes_is_no_event():
    footer = " Subscribe to the Valley Courier today and win a holiday in Lisbon."
    documents = flat(range(60), 3, sentences=18)
    for document in documents:
        document["text"] += footer * (day(20) <= document["date"] <= day(29))
    assert told(documents) == []


def test_a_report_that_many_articles_open_with_is_one():
    documents = flat(range(60), 3, sentences=18)
    reports = [document for document in documents if day(20) <= document["date"] <= day(25)]
    for document in reports:
        document["text"] = f"{STORIES[DAM][0]}. {document['text']}"
    assert told(documents) == [(DAM, day(20), day(25), len(reports))]


def test_mixed_languages():
    rng = random.Random(2)
    foreign = {
        "es": (
            "El vecino compró una bicicleta roja.",
            "Ayer el Volcán Turrialba cubrió de ceniza {}.",
        ),
        "de": ("Der Nachbar kaufte ein rotes Fahrrad.", "Gestern legte der Orkan Sabine {} lahm."),
    }
    places = {
        "es": ["la ciudad", "el valle", "los campos"],
        "de": ["die Bahn", "den Hafen", "alles"],
    }
    documents = flat(range(60), 4)
    for start, (language, (usual, news)) in zip((10, 40), foreign.items(), strict=True):
        texts = [(number, usual) for number in range(60)]
        texts += [(start + n % 3, news.format(rng.choice(places[language]))) for n in range(12)]
        documents += [{"text": text, "date": day(at), "language": language} for at, text in texts]
    assert told(documents) == [
        ("Volcán Turrialba", day(10), day(12), 12),
        ("Orkan Sabine", day(40), day(42), 12),
    ]


@pytest.mark.parametrize(
    ("documents", "undated", "note"),
    [
        ([], 0, "There are no documents, so there are no events."),
        (story(DAM, [1], 1), 0, "An event needs at least 4 dated documents."),
        (["Rain fell."] * 9, 9, "No document has a date, so there are no events."),
        (story(DAM, [1], 9), 0, "All documents are of one day, so nothing can rise."),
        ([{"text": chatter(random.Random(0)), "date": day(n)} for n in range(40)], 0, *NOTHING),
        ([{"text": "?!", "date": day(n)} for n in range(9)], 0, *NOTHING),
        ([{"text": f"w{n}x", "date": day(n)} for n in range(9)] + ["Rain."], 1, *NOTHING),
    ],
    ids=["none", "one", "undated", "one day", "all alike", "no words", "nothing shared"],
)
def test_without_events_a_note_says_why(documents, undated, note):
    answer = sumlens.events(documents)
    assert (answer.events, answer.subset.undated_excluded, answer.notes) == ([], undated, [note])
