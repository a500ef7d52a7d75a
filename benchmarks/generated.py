"""Large collections generated from the articles of `news`. The same articles give the same rows."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from harness import Row

_RARE = 3  # articles
_SUFFIXES = ["", *"abeiknorz"]
_YEARS_APART = 32  # keeps leap days, and the copies' dates apart
_SENTENCE_END = re.compile(r"(?<=[a-z ][.?!])\s+(?=[A-Z])|\n+")


def tenfold(articles: list[Row]) -> Iterator[Row]:
    """The articles and nine copies, shuffled together.

    Each copy is 32 years older than the last, so a range of real dates still selects the same
    articles. It also respells the rare words, so that the vocabulary grows as it would.
    """
    holders = Counter(word for article in articles for word in set(article["text"].split(" ")))
    rare = {word: word + "\0" for word, n in holders.items() if n <= _RARE and word.isalpha()}
    marked = [" ".join(rare.get(word, word) for word in a["text"].split(" ")) for a in articles]
    places = [(at, copy) for at in range(len(articles)) for copy in range(len(_SUFFIXES))]
    random.Random(0).shuffle(places)
    for at, copy in places:
        article, suffix = articles[at], _SUFFIXES[copy]
        date = article["date"]
        yield article | {
            "id": article["id"] + suffix,
            "url": article["url"] + suffix,
            "text": marked[at].replace("\0", suffix),
            "date": date and f"{int(date[:4]) - _YEARS_APART * copy}{date[4:]}",
        }


def posts(articles: list[Row], count: int) -> Iterator[Row]:
    """Sentences of at most 280 characters, each a document with its article's date and source."""
    sentences = [
        (sentence, article)
        for article in articles
        for sentence in _SENTENCE_END.split(article["text"])
        if 20 <= len(sentence) <= 280
    ]
    for place, (text, article) in enumerate(random.Random(0).sample(sentences, count)):
        yield {"id": place, "text": text, "date": article["date"], "source": article["source"]}


def books(articles: list[Row], count: int, words: int) -> Iterator[Row]:
    """For each of the largest topics, one text of its articles, cut to about so many words."""
    texts = defaultdict(list)
    for article in articles:
        texts[article["topic"]].append(article["text"])
    for topic in sorted(texts, key=lambda topic: -len(texts[topic]))[:count]:
        text = " ".join("\n\n".join(texts[topic]).split(" ")[:words])
        yield {"id": topic, "title": topic, "text": text}
