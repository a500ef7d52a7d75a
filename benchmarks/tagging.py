"""Accuracy and speed of the built-in taggers, the English one beside spaCy's small model.

Without --treebanks-only it needs spaCy and en_core_web_sm. See docs/tagger.md.
"""

import argparse
import gzip
import json
import re
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sumlens.analysis.tagging.tagger import COARSE, tag
from sumlens.analysis.tokenizer import split_chunk
from training.sentences import batch_of
from training.treebanks import accuracy, read_treebank

NEWS_TOKENS = 250_000
SENTENCE_END = re.compile(r"\n|(?<=[a-z]{3}[.?!]) (?=[A-Z])")
SCORED = ("NOUN", "PROPN", "ADJ", "VERB")
CASINGS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower case": str.lower,
    "upper case": str.upper,
}

Sentences = list[list[str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--treebanks-only", action="store_true", help="leave out spaCy")
    args = parser.parse_args()
    on_treebanks(args.data)
    if not args.treebanks_only:
        beside_spacy(args.data)


def on_treebanks(data: Path) -> None:
    """The treebanks are of about one size, so their speeds can be compared."""
    paths = {"en": data / "gold" / "tags.conllu.gz"}
    paths |= {path.name.split("-")[0]: path for path in sorted(data.glob("treebanks/*-check.*"))}
    for language, path in paths.items():
        forms, form_ids, starts, _ = batch_of(list(read_treebank(path)))
        speed = len(form_ids) / seconds(partial(tag, forms, form_ids, starts, None, language), 99)
        print(f"{language}: {accuracy(path, language):.1f}% right, {speed:,.0f} tokens/s")


def beside_spacy(data: Path) -> None:
    import spacy  # type: ignore[import-not-found, unused-ignore]

    # The parser only refines coarse tags (AUX, SCONJ), so spaCy is measured with and without it.
    peers = {
        "spaCy": spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"]),
        "spaCy + parser": spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"]),
    }

    def with_spacy(name: str, sentences: Sentences) -> list[str]:
        docs = (spacy.tokens.Doc(peers[name].vocab, words) for words in sentences)
        return [token.pos_ for doc in peers[name].pipe(docs, batch_size=64) for token in doc]

    systems: dict[str, Callable[[Sentences], list[str]]] = {"Sumlens": with_sumlens}
    systems |= {name: partial(with_spacy, name) for name in peers}
    sentences, gold = read_gold(data / "gold" / "tags.conllu.gz")
    print(f"{len(gold):,} gold tokens: accuracy, then F1")
    print(f"{'':28}{'UPOS':>7}", *(f"{coarse:>6}" for coarse in SCORED))
    for casing, recase in CASINGS.items():
        for name, system in systems.items():
            found = np.array(system([[recase(word) for word in words] for words in sentences]))
            scores = (f"{f1(found == coarse, gold == coarse):6.1f}" for coarse in SCORED)
            print(f"{casing:12}{name:16}{100 * np.mean(found == gold):7.1f}", *scores)

    news = read_news(data / "news" / "part-0.jsonl.gz")
    forms, form_ids, starts = encode(news)
    print(f"\n{len(form_ids):,} news tokens, {len(forms):,} forms, already tokenized; CPU time")
    ours = len(form_ids) / seconds(lambda: tag(forms, form_ids, starts), 9)
    theirs = len(form_ids) / seconds(lambda: with_spacy("spaCy", news), 1)
    print(f"Sumlens {ours:,.0f} tokens/s, spaCy {theirs:,.0f} tokens/s: {ours / theirs:.0f}x")
    short = encode(news[: starts[:300].sum()])
    print(f"one text of {len(short[1])} tokens: {1000 * seconds(lambda: tag(*short), 200):.2f} ms")


def with_sumlens(sentences: Sentences) -> list[str]:
    return [COARSE[tag_id] for tag_id in tag(*encode(sentences)).tolist()]


def encode(sentences: Sentences) -> tuple[list[str], NDArray[np.int32], NDArray[np.bool_]]:
    ids: dict[str, int] = {}
    form_ids = [ids.setdefault(word, len(ids)) for words in sentences for word in words]
    starts = [place == 0 for words in sentences for place in range(len(words))]
    return list(ids), np.array(form_ids, np.int32), np.array(starts)


def read_gold(path: Path) -> tuple[Sentences, NDArray[np.str_]]:
    sentences, tags = [], []
    for paragraph in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        # Ranges (3-4) and empty nodes (8.1) are not tokens.
        rows = [line.split("\t") for line in paragraph.split("\n") if re.match(r"\d+\t", line)]
        sentences.append([row[1] for row in rows])
        tags += [row[3] for row in rows]
    return sentences, np.array(tags)


def read_news(path: Path) -> Sentences:
    sentences: Sentences = []
    tokens = 0
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            for sentence in SENTENCE_END.split(json.loads(line)["text"]):
                if words := [word for chunk in sentence.split() for word in split_chunk(chunk)]:
                    sentences.append(words)
                    tokens += len(words)
            if tokens >= NEWS_TOKENS:
                break
    return sentences


def f1(found: NDArray[np.bool_], gold: NDArray[np.bool_]) -> float:
    return float(200 * np.sum(found & gold) / (found.sum() + gold.sum()))


def seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return statistics.median(times)


if __name__ == "__main__":
    main()
