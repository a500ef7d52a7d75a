"""A seeded crawl with known faults, and near copies of any text."""

import random
from itertools import product

_SYLLABLES = "ba de ki lo mu na pe ri so tu va we".split()
_WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
_FUNCTION_WORDS = "the of in and a for with to".split()
STORM = "storm flood rain shelter levee rescue coast wind".split()
POKER = "poker casino bonus jackpot roulette wager chips dealer".split()
NOT_FOUND = (
    "Page not found\n\nThe page you requested could not be found on Acme Portal. "
    "Please check the address, or return to the Acme Portal home page."
)


def story(rng, subject=STORM, sentences=12):
    pools = [_FUNCTION_WORDS, subject, _WORDS]
    lines = (
        " ".join(rng.choice(pool) for pool in rng.choices(pools, (3, 1, 4), k=rng.randint(10, 18)))
        for _ in range(sentences)
    )
    return " ".join(f"{line.capitalize()}." for line in lines)


def near_copies(text, rng):
    """With a changed date, with an added line, and with one word in twenty changed."""
    words = text.split(" ")
    for place in rng.sample(range(len(words)), round(len(words) / 20)):
        words[place] = rng.choice(_WORDS)
    return [
        f"Updated {rng.randint(1, 28)} March 2021\n\n{text}",
        f"{text}\n\n{story(rng, sentences=1)}",
        " ".join(words),
    ]


def pair_scores(groups, family_of, families):
    """Precision and recall over pairs. `families` are the sizes of the true groups."""
    pairs = [(a, b) for group in groups for a in group for b in group if a < b]
    right = sum(family_of(a) == family_of(b) for a, b in pairs)
    return right / len(pairs), right / sum(size * (size - 1) // 2 for size in families)


def capture(doc_id, text, url, *days):
    times = [f"{day}T12:00:00Z" for day in days]
    return {"id": doc_id, "text": text, "url": url, "captures": times, "language": "en"}


def crawl():
    """Twenty stories, two copies, a dead site, a stray page, and a page that was taken over."""
    rng = random.Random(1)
    stories = [story(rng) for _ in range(22)]
    return [
        *(
            capture(f"story-{n}", stories[n], f"http://news.example/{n}", "2017-08-25")
            for n in range(20)
        ),
        capture("exact", stories[0], "http://mirror.example/0", "2017-09-01"),
        capture("near", near_copies(stories[1], rng)[2], "http://mirror.example/1", "2017-09-01"),
        *(
            capture(f"gone-{n}", NOT_FOUND, f"http://dead.example/{n}", "2018-01-05")
            for n in range(4)
        ),
        capture("stray", story(rng, POKER), "http://news.example/ad", "2017-08-25"),
        capture("before", stories[20], "http://relief.example/", "2017-08-25"),
        capture("after", story(rng, POKER), "http://relief.example/", "2018-01-05"),
    ]
