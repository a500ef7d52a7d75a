"""English sentences, labelled by spaCy's small model."""

import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sumlens.analysis.tagging.tagger import CASES, COARSE, PENN
from training.sentences import Sentence, overlaps

SENTENCE_END = re.compile(r"""(?:(?<=[a-z]{4}[.?!])|(?<=[a-z][.?!]["”])) (?=["“]?[A-Z])""")
LOWER_WORD = re.compile(r"(?<![\w'’])[a-z]{4,}\b")
PERSONAL = re.compile(r"\b(?:I|[Mm]y|[Yy]our?|[Pp]lease|[Tt]hanks)\b|[?!]")
ADDRESS = re.compile(r"https?://|www\.|.+@.+\.\w|[a-z]+\.(?:com|org|net|gov)$")
AMOUNT = re.compile(r"[$£€¥]\d|[\d.,]+%$|\d[\d.,:/-]*$")

TAG_IDS = {(PENN[tag], COARSE[tag]): tag for tag, case in enumerate(CASES) if not case}


class Piece(NamedTuple):
    """One of spaCy's tokens."""

    start: int
    text: str
    penn: str
    coarse: str
    head: int


def label(paths: list[Path], budget: int, cache: Path) -> None:
    """Write spaCy's reading of up to `budget` words of the files, a sentence a line."""
    import spacy  # type: ignore[import-not-found, unused-ignore]

    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    partial = cache.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as out:
        for doc in nlp.pipe(choose_sentences(paths, budget), batch_size=128):
            tokens = [(t.idx, t.text, t.tag_, t.pos_, t.head.i) for t in doc]
            print(json.dumps([doc.text, tokens]), file=out)
    partial.replace(cache)


def choose_sentences(paths: list[Path], budget: int) -> Iterator[str]:
    """Sentences in random order, favouring new words and the kinds that news has few of."""
    sentences = list(dict.fromkeys(s for path in paths for s in read_sentences(path)))
    rng = random.Random(0)
    rng.shuffle(sentences)
    seen: Counter[str] = Counter()
    for sentence in sentences:
        words = sentence.split()
        # spaCy takes most words of a headline for names; recased copies teach those instead.
        if len(words) > 60 or (len(words) > 3 and not LOWER_WORD.search(sentence)):
            continue
        common = LOWER_WORD.findall(sentence)
        novelty = sum(1 / (1 + seen[word]) for word in common if seen[word] < 8)
        chance = 0.02 + 0.08 * (len(words) < 10) + 0.04 * bool(PERSONAL.search(sentence))
        if novelty >= 0.04 * len(words) or rng.random() < chance:
            seen.update(common)
            yield sentence
            budget -= len(words)
            if budget <= 0:
                return


def read_sentences(path: Path) -> Iterator[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            for line in f"{record.get('title') or ''}\n{record['text']}".splitlines():
                yield from filter(None, SENTENCE_END.split(" ".join(line.split())))


def read_labels(cache: Path) -> Iterator[Sentence]:
    """Labelled sentences in our tokens, and a few in spaCy's, which treebanks share."""
    with cache.open(encoding="utf-8") as lines:
        for number, (text, tokens) in enumerate(map(json.loads, lines)):
            pieces = [Piece(*token) for token in tokens]
            if number % 8:
                yield align(text, pieces)
            else:
                yield (
                    [p.text for p in pieces],
                    [tag_of(p.text, [i], pieces) for i, p in enumerate(pieces)],
                )


def align(text: str, pieces: list[Piece]) -> Sentence:
    starts, ends = [p.start for p in pieces], [p.start + len(p.text) for p in pieces]
    tokens = list(overlaps(text, starts, ends))
    return [word for word, _ in tokens], [tag_of(word, list(span), pieces) for word, span in tokens]


def tag_of(word: str, span: list[int], pieces: list[Piece]) -> int:
    """The tag of a word that overlaps the pieces numbered in `span`."""
    first = pieces[span[0]]
    if not word.isalpha():
        if ADDRESS.match(word):
            return PENN.index("ADD")
        if AMOUNT.match(word):
            return PENN.index("CD")
        if word[0] in "@#" and word[1:2].isalpha():
            return PENN.index("NNP")
        if word != first.text and not any(map(str.isalnum, word)):
            return PENN.index({".": ".", "-": "HYPH", "/": "SYM"}.get(word, "NFP"))
    if word.islower() and len(word) > 3 and all(pieces[i].coarse == "PROPN" for i in span):
        # Edited text capitalises its names: this is spaCy guessing at a rare word.
        return PENN.index("NNS" if re.search("[^isu]s$", word) else "NN")
    if len(span) == 1 or "-" not in word:
        return tag_id(first)

    parts = [pieces[i] for i in span if pieces[i].text[0].isalnum()] or [first]
    root = next((part for part in reversed(parts) if part.head not in span), parts[-1])
    if root.coarse == "PROPN" and word[0].isupper() and not parts[-1].text.islower():
        return tag_id(root)
    if root.head > span[-1] and pieces[root.head].coarse in ("NOUN", "PROPN"):
        return PENN.index("JJ")
    if root.coarse in ("ADP", "DET", "PART", "X"):
        return PENN.index("JJ")
    return tag_id(root)


def tag_id(piece: Piece) -> int:
    """The piece's own class or, for a pair too rare to have one, the nearest."""
    penn = {"WP$": "PRP$", "AFX": "JJ"}.get(piece.penn, piece.penn)
    return TAG_IDS.get((penn, piece.coarse)) or PENN.index(penn if penn in PENN else "FW")
