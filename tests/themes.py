"""Seeded articles on three themes, each in a year of its own."""

import random

THEMES = {
    "storm": (
        "Puerto Rico|flood|rain|wind|shelter|coast|rescue|evacuation|power grid|levee",
        "2017",
    ),
    "money": (
        "the Bank of England|inflation|loan|mortgage|currency|bond|investor|interest rates|debt",
        "2018",
    ),
    "sport": ("Real Madrid|striker|goal|coach|stadium|referee|penalty|league|trophy", "2019"),
}
_VERBS = "affected followed changed helped delayed surprised reached troubled joined".split()
_LINKS = "near after before despite without beside against".split()


def articles(count=60, seed=0):
    rng = random.Random(seed)
    records = []
    for number in range(count):
        theme = list(THEMES)[number % len(THEMES)]
        nouns, year = THEMES[theme]
        text = " ".join(_sentence(rng, nouns.split("|")) for _ in range(6))
        date = f"{year}-{rng.randint(1, 12):02}-15"
        records.append({"id": f"{theme}-{number}", "text": text, "date": date, "theme": theme})
    return records


def _sentence(rng, nouns):
    one, two, three, four = (n if n != n.lower() else f"the {n}" for n in rng.sample(nouns, 4))
    text = f"{one} {rng.choice(_VERBS)} {two} {rng.choice(_LINKS)} {three}, with {four}."
    return text[0].upper() + text[1:]


def with_boilerplate(records):
    """A template sentence, and a label and a credit in captions that never repeat."""
    return [
        record
        | {
            "text": f"{record['text']}\n\n{record['text'].split(',')[0]} hide caption "
            f"(Acme Pictures)\n\nSubscribe to the Daily Bugle newsletter for exclusive offers."
        }
        for record in records
    ]
