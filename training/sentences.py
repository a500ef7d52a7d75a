"""Labelled sentences, their copies in other styles, and the arrays that a model reads."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumlens.analysis.tagging.tagger import COARSE
from sumlens.analysis.tokenizer import split_chunk

Sentence = tuple[list[str], list[int]]  # forms, and their tag ids
# Title Case is an English habit. Other languages get it as a capital on nearly every word.
SMALL_WORDS = "a an and as at but by for from in of on or the to with".split()


class Batch(NamedTuple):
    forms: list[str]
    form_ids: NDArray[np.int32]
    sentence_start: NDArray[np.bool_]
    tags: NDArray[np.uint8]


def overlaps(text: str, starts: list[int], ends: list[int]) -> Iterator[tuple[str, range]]:
    """Each of our tokens in the text, and which of another tokenizer's it overlaps."""
    end = 0
    for word in (word for chunk in text.split() for word in split_chunk(chunk)):
        start = text.index(word, end)
        end = start + len(word)
        yield word, range(bisect_right(ends, start), bisect_left(starts, end))


def title_case(words: list[str]) -> list[str]:
    return [
        word if i and word in SMALL_WORDS else capitalized(word) for i, word in enumerate(words)
    ]


def capitalized(word: str) -> str:
    return word if word == "n't" else "-".join(p[:1].upper() + p[1:] for p in word.split("-"))


# How to recase a sentence, and the share of sentences that get such a copy.
RECASINGS: dict[str, tuple[Callable[[list[str]], list[str]], float]] = {
    "lower": (lambda words: [word.lower() for word in words], 0.08),
    "upper": (lambda words: [word.upper() for word in words], 0.04),
    "title": (title_case, 0.06),
    "start": (lambda words: [capitalized(word) for word in words], 0.03),
    "careless": (lambda words: words[:1] + [word.lower() for word in words[1:]], 0.01),
}


def with_variants(sentences: list[Sentence], rng: random.Random) -> Iterator[Sentence]:
    """Each sentence, and for some a copy in a style that running news text lacks."""
    for words, tags in sentences:
        yield words, tags
        for recase, share in RECASINGS.values():
            if rng.random() < share * (2 if len(words) < 15 else 0.8):
                # Headlines and notes often drop their articles and final stop.
                dropped = ("the", "a", "an", ".") if rng.random() < 0.4 else ()
                if kept := [i for i, word in enumerate(words) if word.lower() not in dropped]:
                    yield recase([words[i] for i in kept]), [tags[i] for i in kept]
        for phrase, phrase_tags in noun_runs(words, tags):
            # Menus, captions and signatures are bare phrases.
            if rng.random() < (0.15 if len(phrase) > 2 else 0.02):
                yield [capitalized(phrase[0]), *phrase[1:]], phrase_tags


def noun_runs(words: list[str], tags: list[int]) -> Iterator[Sentence]:
    start = 0
    for nominal, run in groupby(tags, lambda tag: COARSE[tag] in ("ADJ", "NOUN", "PROPN")):
        end = start + len(list(run))
        if nominal and COARSE[tags[end - 1]] != "ADJ":
            yield words[start:end], tags[start:end]
        start = end


def batch_of(sentences: list[Sentence]) -> Batch:
    ids: dict[str, int] = {}
    form_ids = [ids.setdefault(word, len(ids)) for words, _ in sentences for word in words]
    starts = np.zeros(len(form_ids), np.bool_)
    starts[np.cumsum([0] + [len(words) for words, _ in sentences[:-1]])] = True
    tags = np.array([tag for _, tags in sentences for tag in tags], np.uint8)
    return Batch(list(ids), np.array(form_ids, np.int32), starts, tags)
