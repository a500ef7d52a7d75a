"""Dated posts about nothing in particular, and stories to plant among them."""

import random
from datetime import date, timedelta

THINGS = """kettle ladder garden bicycle window pillow carpet basket lantern wallet mirror bottle
jacket pencil blanket curtain hammer bucket candle saddle teapot drawer helmet napkin""".split()
LOOKS = "old new red small heavy cheap wooden broken clean round".split()
DEEDS = "bought sold found mended painted borrowed dropped carried".split()
PEOPLE = "neighbor cousin teacher driver baker plumber nurse farmer".split()
STORIES = {
    "Riverton Dam": [
        "Water burst through the Riverton Dam and flooded the valley",
        "Engineers said that cracks in the Riverton Dam had caused the flood",
        "Families fled the flood below the Riverton Dam in boats",
    ],
    "Mayor Okafor": [
        "Prosecutors charged Mayor Okafor with bribery over a contract",
        "The council asked Mayor Okafor to resign after the bribery charge",
        "A judge released Mayor Okafor on bail in the bribery case",
    ],
}


def day(number):
    return (date(2021, 3, 1) + timedelta(number)).isoformat()


def chatter(rng):
    words = map(rng.choice, (PEOPLE, DEEDS, LOOKS, THINGS, THINGS))
    return "The {} {} a {} {} near the {}.".format(*words)


def flat(days, each=6, seed=0, sentences=2):
    """About `each` posts on each of these days."""
    rng = random.Random(seed)
    return [
        {
            "id": f"post-{seed}-{number}-{place}",
            "text": " ".join(chatter(rng) for _ in range(sentences)),
            "date": day(number),
        }
        for number in days
        for place in range(rng.randint(each // 2, each + each // 2))
    ]


def story(name, days, each=4):
    rng = random.Random(name)
    return [
        {
            "id": f"{name}-{number}-{place}",
            "text": f"{STORIES[name][(number + place) % 3]}. {chatter(rng)}",
            "date": day(number),
        }
        for number in days
        for place in range(each)
    ]
