"""Train the built-in tagger on text labelled by spaCy's small English model.

Usage: python training/train_tagger.py --labels CACHE.jsonl TEXTS.jsonl[.gz]...
Each line of TEXTS has a `text` and may have a `title`. See docs/tagger.md.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]
from sklearn.svm import LinearSVC  # type: ignore[import-untyped]

from sumlens.analysis.tagging import features
from sumlens.analysis.tagging.features import Block, Keys, Table
from sumlens.analysis.tagging.tagger import COARSE, PENN, Model
from sumlens.analysis.tokenizer import split_chunk

WEIGHTS = Path(__file__).parents[1] / "sumlens/analysis/languages/data/en/tagger.npz"
FOLDS = 8
HELD_OUT = 4000
KEPT_WEIGHTS = 600_000
KEPT_FEATURES = 130_000

SENTENCE_END = re.compile(r"""(?:(?<=[a-z]{4}[.?!])|(?<=[a-z][.?!]["”])) (?=["“]?[A-Z])""")
LOWER_WORD = re.compile(r"(?<![\w'’])[a-z]{4,}\b")
PERSONAL = re.compile(r"\b(?:I|[Mm]y|[Yy]our?|[Pp]lease|[Tt]hanks)\b|[?!]")
ADDRESS = re.compile(r"https?://|www\.|.+@.+\.\w|[a-z]+\.(?:com|org|net|gov)$")
AMOUNT = re.compile(r"[$£€¥]\d|[\d.,]+%$|\d[\d.,:/-]*$")

TAG_IDS = {pair: tag for tag, pair in enumerate(zip(PENN, COARSE, strict=True))}
IS_NAME = np.array(COARSE) == "PROPN"
# The Penn tags behind each bit of a lexicon entry, above the lowest, which marks usual verbs.
GROUPS = ["NN", "NNS", "JJ JJR JJS", "VB VBP", "VBD", "VBN", "VBG", "VBZ", "RB RBR RBS", "IN RP"]

Sentence = tuple[list[str], list[int]]
Arrays = dict[str, NDArray[Any]]


class Piece(NamedTuple):
    """One of spaCy's tokens."""

    start: int
    text: str
    penn: str
    coarse: str
    head: int


class Batch(NamedTuple):
    forms: list[str]
    form_ids: NDArray[np.int32]
    sentence_start: NDArray[np.bool_]
    tags: NDArray[np.uint8]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="*", help="JSON Lines files")
    parser.add_argument("--labels", type=Path, required=True, help="made from texts if absent")
    parser.add_argument("--words", type=int, default=3_000_000, help="the most to label")
    parser.add_argument("--cost", type=float, default=0.03, help="the SVM's C")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    if not args.labels.exists():
        if not args.texts:
            parser.error(f"{args.labels} does not exist: name the texts to label")
        label(args.texts, args.words, args.labels)

    sentences = list(read_labels(args.labels))
    random.Random(0).shuffle(sentences)
    held_out, sentences = sentences[:HELD_OUT], sentences[HELD_OUT:]
    print(f"{sum(len(words) for words, _ in sentences):,} training tokens", flush=True)
    arrays = train(sentences, args.cost)
    np.savez(args.output, allow_pickle=False, **arrays)
    report(Model(arrays), held_out)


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
    words = [word for chunk in text.split() for word in split_chunk(chunk)]
    tags, end, first = [], 0, 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        while pieces[first].start + len(pieces[first].text) <= start:
            first += 1
        stop = first + 1
        while stop < len(pieces) and pieces[stop].start < end:
            stop += 1
        tags.append(tag_of(word, list(range(first, stop)), pieces))
    return words, tags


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


def title_case(words: list[str]) -> list[str]:
    small = "a an and as at but by for from in of on or the to with".split()
    return [word if i and word in small else capitalized(word) for i, word in enumerate(words)]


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


def blocks_of(sentences: list[Sentence]) -> list[tuple[Block, NDArray[np.uint8]]]:
    forms, form_ids, starts, tags = batch_of(sentences)
    spans = features.block_spans(starts)
    return [(Block(forms, form_ids[span], starts[span]), tags[span]) for span in spans]


def train(sentences: list[Sentence], cost: float) -> Arrays:
    rng = random.Random(0)
    folds = [sentences[fold::FOLDS] for fold in range(FOLDS)]
    plain = [blocks_of(fold) for fold in folds]
    mixed = [blocks_of(list(with_variants(fold, rng))) for fold in folds]
    certain_keys, certain_tags = certain_words([block for fold in mixed for block in fold])
    certain = Table(certain_keys, certain_tags, features.CERTAIN_BITS)

    examples, answers = [], []
    for fold in range(FOLDS):
        # A lexicon that had seen these sentences would give away their rare words' tags.
        others = [block for other in range(FOLDS) if other != fold for block in plain[other]]
        lexicon = Table(*lexicon_of(others), features.LEXICON_BITS)
        for block, tags in mixed[fold]:
            unsure = np.flatnonzero(certain[block.cased_word][block.types] == 0)
            of_types, of_tokens = block.features(lexicon, unsure)
            placed = zip(features.OFFSETS, of_types, strict=True)
            by_token = [keys[:, block.around(unsure, offset)] for offset, keys in placed]
            examples.append(np.vstack([*by_token, *of_tokens]).T)
            answers.append(tags[unsure])

    lexicon_keys, lexicon_entries = lexicon_of([block for fold in plain for block in fold])
    return {
        "lexicon_keys": lexicon_keys,
        "lexicon_entries": lexicon_entries,
        "certain_keys": certain_keys,
        "certain_tags": certain_tags,
        **pack(*fit(np.concatenate(examples), np.concatenate(answers), cost)),
    }


def count_tags(
    keys: list[Keys], tags: list[NDArray[np.uint8]], bits: int
) -> tuple[Keys, NDArray[np.intp]]:
    """The distinct keys that fit a table, and their counts [key, tag]."""
    cells, totals = np.unique(
        np.concatenate(keys).astype(np.int64) << 8 | np.concatenate(tags), return_counts=True
    )
    distinct, row = np.unique((cells >> 8).astype(np.uint32), return_inverse=True)
    counts = np.zeros((len(distinct), len(PENN)), np.intp)
    counts[row, cells & 255] = totals
    kept = commonest_in_slot(distinct, counts.sum(axis=1), bits)
    return distinct[kept], counts[kept]


def commonest_in_slot(keys: Keys, counts: NDArray[np.intp], bits: int) -> NDArray[np.intp]:
    order = np.argsort(-counts, kind="stable")
    return order[np.unique(keys[order] >> (32 - bits), return_index=True)[1]]


def certain_words(blocks: list[tuple[Block, NDArray[np.uint8]]]) -> tuple[Keys, Keys]:
    words = [block.cased_word[block.types] for block, _ in blocks]
    keys, counts = count_tags(words, [tags for _, tags in blocks], features.CERTAIN_BITS)
    certain = (counts.max(axis=1) >= 0.993 * counts.sum(axis=1)) & (counts.sum(axis=1) >= 150)
    return keys[certain], counts[certain].argmax(axis=1).astype(np.uint32)


def lexicon_of(blocks: list[tuple[Block, NDArray[np.uint8]]]) -> tuple[Keys, Keys]:
    words = [block.word[block.types] for block, _ in blocks]
    keys, counts = count_tags(words, [tags for _, tags in blocks], features.LEXICON_BITS)
    total, common = counts.sum(axis=1), counts * ~IS_NAME
    as_name = 1 - common.sum(axis=1) / total
    usual = np.where(as_name > 0.8, PENN.index("NNP"), common.argmax(axis=1))
    naming = np.where(
        total < 3, 6 + (as_name > 0.5), np.digitize(as_name, [0, 0.03, 0.2, 0.6, 0.95])
    )
    groups = np.isin(COARSE, ["VERB", "AUX"])[usual].astype(np.intp)
    for bit, group in enumerate(GROUPS, 1):
        in_group = common[:, np.isin(PENN, group.split())].sum(axis=1)
        groups |= (in_group > 0.05 * common.sum(axis=1) + 0.01 * total) << bit
    entries = usual | naming << features.NAME_SHIFT | groups << features.GROUPS_SHIFT
    return keys, entries.astype(np.uint32)


def fit(examples: Keys, tags: NDArray[np.uint8], cost: float) -> tuple[Keys, NDArray[np.float32]]:
    """Feature keys and their weights [feature, tag id - 1], from keys [example, feature]."""
    keys, counts = np.unique(examples, return_counts=True)
    keys, counts = keys[counts >= 4], counts[counts >= 4]
    keys = keys[commonest_in_slot(keys, counts, features.FEATURE_BITS)]
    rows = Table(keys, np.arange(1, len(keys) + 1, dtype=np.uint32), features.FEATURE_BITS)[
        examples
    ]
    known = rows > 0
    columns = rows[known].astype(np.int32) - 1
    bounds = np.append(0, known.sum(axis=1).cumsum()).astype(np.int32)
    matrix = csr_matrix((np.ones(len(columns)), columns, bounds), (len(tags), len(keys)))
    print(f"{len(tags):,} examples, {len(keys):,} features", flush=True)
    # One joint margin gives sparser and better weights than one classifier a tag.
    svm = LinearSVC(
        C=cost, multi_class="crammer_singer", fit_intercept=False, tol=0.5, random_state=0
    )
    svm.fit(matrix, tags)
    weights = np.zeros((len(keys), len(PENN) - 1), np.float32)
    weights[:, svm.classes_ - 1] = svm.coef_.T
    return keys, weights


def pack(keys: Keys, weights: NDArray[np.float32]) -> Arrays:
    """The largest weights as bytes, row after row."""
    strongest = np.sort(np.argsort(-np.square(weights).sum(axis=1), kind="stable")[:KEPT_FEATURES])
    keys, weights = keys[strongest], weights[strongest]
    sizes = np.abs(weights)
    weights[sizes <= np.quantile(sizes, max(0, 1 - KEPT_WEIGHTS / sizes.size))] = 0
    rounded = np.rint(weights * (127 / sizes.max())).astype(np.int8)
    return {
        "feature_keys": keys,
        "weight_counts": np.count_nonzero(rounded, axis=1).astype(np.uint8),
        "weight_columns": rounded.nonzero()[1].astype(np.uint8),
        "weight_values": rounded[rounded != 0],
    }


def report(model: Model, held_out: list[Sentence]) -> None:
    coarse = np.array(COARSE)
    casings = {"as written": list} | {name: recase for name, (recase, _) in RECASINGS.items()}
    for name, recase in casings.items():
        forms, form_ids, starts, tags = batch_of([(recase(w), t) for w, t in held_out])
        agreement = np.mean(coarse[model.tag(forms, form_ids, starts)] == coarse[tags])
        print(f"held-out agreement on coarse tags, {name}: {agreement:.2%}")


if __name__ == "__main__":
    main()
