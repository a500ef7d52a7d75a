"""Sentences of a Universal Dependencies treebank, cut into Sumlens's own tokens."""

import gzip
import html
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sumlens.analysis.tagging import tagger
from sumlens.analysis.tagging.tagger import CASES, COARSE, PENN
from training.sentences import Sentence, batch_of, overlaps

TAG_IDS = {each: tag for tag, each in enumerate(zip(PENN, COARSE, CASES, strict=True))}
# The Penn tag that stands for a part of speech, where its features do not decide.
USUAL_PENN = {
    "PROPN": "NNP", "ADJ": "JJ", "ADV": "RB", "PART": "RB", "ADP": "IN", "SCONJ": "IN",
    "CCONJ": "CC", "DET": "DT", "PRON": "PRP", "NUM": "CD", "INTJ": "UH", "X": "FW", "SYM": "SYM",
    "PUNCT": "NFP",
}  # fmt: skip
NOMINAL = ("NOUN", "PROPN", "ADJ")
# Some treebanks keep the marks of an older format, which no text has.
AS_WRITTEN = {"``": '"', "''": '"', "--": "—"}
STRESS = "\u0301"


class Word(NamedTuple):
    form: str
    tag: int
    space_after: bool


def read_treebank(path: Path) -> Iterator[Sentence]:
    for words in read_words(path):
        text, starts, ends = "", [], []
        for word in words:
            starts.append(len(text))
            ends.append(len(text) + len(word.form))
            text += word.form + " " * word.space_after
        tokens = list(overlaps(text, starts, ends))
        tags = [tag_of(form, [words[place].tag for place in span]) for form, span in tokens]
        yield [form for form, _ in tokens], tags


def accuracy(path: Path, language: str) -> float:
    """The percentage of a treebank's tokens to which the built-in tagger gives the right tag."""
    forms, form_ids, starts, right = batch_of(list(read_treebank(path)))
    found, coarse = tagger.tag(forms, form_ids, starts, language=language), np.array(COARSE)
    return 100 * float(np.mean(coarse[found] == coarse[right]))


def with_foreign_names(sentence: Sentence) -> Sentence:
    """Some treebanks leave "Apple" in a Russian text without a part of speech. It is a name."""
    foreign, name = PENN.index("FW"), PENN.index("NNP")
    pairs = zip(*sentence, strict=True)
    return sentence[0], [
        name if tag == foreign and form[0].isupper() else tag for form, tag in pairs
    ]


def tag_of(form: str, tags: list[int]) -> int:
    """The tag of a token that overlaps words with these: "dit-il" is a verb, "ex-roi" a noun."""
    if len(form) == 1 and not form.isalnum() and COARSE[tags[0]] not in ("SYM", "CCONJ"):
        return PENN.index("NFP")
    nominal = [tag for tag in tags if COARSE[tag] in NOMINAL]
    return nominal[-1] if nominal and COARSE[tags[0]] not in ("VERB", "AUX") else tags[0]


def read_words(path: Path) -> Iterator[list[Word]]:
    """Each sentence of a CoNLL-U file. A contraction, as "du", has the tag of its first part."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        paragraphs = file.read().strip().split("\n\n")
    for paragraph in paragraphs:
        rows = [line.split("\t") for line in paragraph.split("\n") if line[0].isdigit()]
        words, covered = [], 0
        for place, row in enumerate(rows):
            first, _, last = row[0].partition("-")
            if "." in first or int(first) <= covered:  # an empty node, or a contraction's part
                continue
            covered = int(last or first)
            form = html.unescape(row[1]).replace(STRESS, "")
            labelled = rows[place + 1] if last else row
            tag = tag_id(labelled[3], labelled[5].split("|"))
            words.append(Word(AS_WRITTEN.get(form, form), tag, "SpaceAfter=No" not in row[9]))
        yield words


def tag_id(coarse: str, features: list[str]) -> int:
    """The nearest of our classes to a universal tag with its features."""
    named = dict(feature.partition("=")[::2] for feature in features)
    penn = USUAL_PENN.get(coarse, "")
    if coarse == "NOUN":
        penn = "NNS" if named.get("Number") == "Plur" else "NN"
    elif coarse in ("VERB", "AUX"):
        finite = "VBD" if named.get("Tense") in ("Past", "Imp") else "VBZ"
        forms = {"Inf": "VB", "Part": "VBN", "Ger": "VBG", "Conv": "VBG"}
        penn = forms.get(named.get("VerbForm", ""), finite)
    case = {"Nom": "", "Gen": "Gen"}.get(named.get("Case", "Nom"), "Obl")
    return TAG_IDS[penn, coarse, case if coarse in NOMINAL else ""]
