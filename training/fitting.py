"""Fit a tagger's weights and tables to labelled sentences."""

import random
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from sumlens.analysis.tagging import features
from sumlens.analysis.tagging.features import Block, Keys, Letters, Table
from sumlens.analysis.tagging.tagger import COARSE, PENN
from training.sentences import Sentence, batch_of, with_variants

FOLDS = 8
WEIGHTS_PER_FEATURE = 4.6  # that are kept, on average
LEAST_CLUE_WORDS = 3  # an ending that fewer words have is no rule

CLASSES = list(zip(PENN, COARSE, strict=True))
WITHOUT_CASE = np.array(
    list(map(CLASSES.index, CLASSES))
)  # by tag id; these fit an entry's six bits
IS_NAME = np.array(COARSE) == "PROPN"
# The Penn tags behind each bit of a lexicon entry, above the lowest, which marks usual verbs.
GROUPS = ["NN", "NNS", "JJ JJR JJS", "VB VBP", "VBD", "VBN", "VBG", "VBZ", "RB RBR RBS", "IN RP"]

Arrays = dict[str, NDArray[Any]]
Tags = NDArray[np.uint8]
Labelled = list[tuple[Block, Tags]]


class Recipe(NamedTuple):
    cost: float  # the SVM's C
    least_uses: int  # of a feature
    least_certain: int  # uses of a word with one tag, after which it is only looked up
    kept_features: int  # more would add to the file but not to the accuracy
    guesses: bool  # whether unknown words are so common that their stems and endings are tabled


FOR_MUCH_TEXT = Recipe(
    cost=0.03, least_uses=4, least_certain=150, kept_features=130_000, guesses=False
)
FOR_A_TREEBANK = Recipe(
    cost=0.04, least_uses=1, least_certain=25, kept_features=60_000, guesses=True
)


def train(sentences: list[Sentence], letters: Letters, recipe: Recipe) -> Arrays:
    rng = random.Random(0)
    folds = [sentences[fold::FOLDS] for fold in range(FOLDS)]
    plain = [blocks_of(fold, letters) for fold in folds]
    mixed = [blocks_of(list(with_variants(fold, rng)), letters) for fold in folds]
    certain_keys, certain_tags = certain_words(list(chain(*mixed)), recipe.least_certain)
    certain = Table(certain_keys, certain_tags, features.CERTAIN_BITS)

    examples, answers = [], []
    for fold in range(FOLDS):
        # A lexicon that had seen these sentences would give away their rare words' tags.
        others = list(chain(*plain[:fold], *plain[fold + 1 :]))
        lexicon = Table(*lexicon_of(others), features.LEXICON_BITS)
        guesses = Table(*guesses_of(others), features.LEXICON_BITS) if recipe.guesses else None
        for block, tags in mixed[fold]:
            unsure = np.flatnonzero(certain[block.cased_word][block.types] == 0)
            of_types, of_tokens = block.features(lexicon, guesses, unsure)
            placed = zip(features.OFFSETS, of_types, strict=True)
            by_token = [keys[:, block.around(unsure, offset)] for offset, keys in placed]
            examples.append(np.vstack([*by_token, *of_tokens]).T)
            answers.append(tags[unsure])

    arrays: Arrays = {"certain_keys": certain_keys, "certain_tags": certain_tags}
    arrays["lexicon_keys"], arrays["lexicon_entries"] = lexicon_of(list(chain(*plain)))
    if recipe.guesses:
        arrays["guess_keys"], arrays["guess_entries"] = guesses_of(list(chain(*plain)))
    arrays["tags"] = np.unique(np.concatenate(answers))
    keys, weights = fit(np.concatenate(examples), np.concatenate(answers), recipe)
    return arrays | pack(keys, weights, recipe.kept_features)


def blocks_of(sentences: list[Sentence], letters: Letters) -> Labelled:
    forms, form_ids, starts, tags = batch_of(sentences)
    spans = features.block_spans(starts)
    return [(Block(forms, form_ids[span], starts[span], letters), tags[span]) for span in spans]


def count_tags(keys: list[Keys], tags: list[Tags], bits: int) -> tuple[Keys, NDArray[np.intp]]:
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


def certain_words(blocks: Labelled, least: int) -> tuple[Keys, Keys]:
    words = [block.cased_word[block.types] for block, _ in blocks]
    keys, counts = count_tags(words, [tags for _, tags in blocks], features.CERTAIN_BITS)
    certain = (counts.max(axis=1) >= 0.993 * counts.sum(axis=1)) & (counts.sum(axis=1) >= least)
    return keys[certain], counts[certain].argmax(axis=1).astype(np.uint32)


def lexicon_of(blocks: Labelled) -> tuple[Keys, Keys]:
    words = [block.word[block.types] for block, _ in blocks]
    keys, counts = count_tags(words, [tags for _, tags in blocks], features.LEXICON_BITS)
    return keys, entries_of(counts)


def guesses_of(blocks: Labelled) -> tuple[Keys, Keys]:
    """An entry for each stem and ending. A word counts once a tag, as unknown words are rare."""
    uses = np.hstack(
        [np.vstack([np.array([b.word, *b.clues()])[:, b.types], tags]) for b, tags in blocks]
    )
    _, stems, *endings, tags = np.unique(uses, axis=1)
    keys, counts = count_tags([stems, *endings], [tags] * (1 + len(endings)), features.LEXICON_BITS)
    kept = (counts.sum(axis=1) >= LEAST_CLUE_WORDS) | np.isin(keys, stems)
    return keys[kept], entries_of(counts[kept])


def entries_of(counts: NDArray[np.intp]) -> Keys:
    """Lexicon entries, from counts [key, tag]."""
    counts = counts @ np.eye(len(PENN), dtype=np.intp)[WITHOUT_CASE]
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
    return np.asarray(entries, np.uint32)


def fit(examples: Keys, tags: Tags, recipe: Recipe) -> tuple[Keys, NDArray[np.float32]]:
    """Feature keys and their weights [feature, tag in use], from keys [example, feature]."""
    keys, counts = np.unique(examples, return_counts=True)
    keys, counts = keys[counts >= recipe.least_uses], counts[counts >= recipe.least_uses]
    keys = keys[commonest_in_slot(keys, counts, features.FEATURE_BITS)]
    rows = Table(keys, np.arange(1, len(keys) + 1, dtype=np.uint32), features.FEATURE_BITS)[
        examples
    ]
    known = rows > 0
    columns = rows[known].astype(np.int32) - 1
    bounds = np.append(0, known.sum(axis=1).cumsum()).astype(np.int32)
    matrix = csr_matrix((np.ones(len(columns)), columns, bounds), (len(tags), len(keys)))
    used = np.unique(tags)
    weights = margins(matrix, tags, used, recipe.cost)
    if recipe.guesses:  # with few examples, the classes of one part of speech must share them
        coarse = np.array(COARSE)
        weights += margins(matrix, coarse[tags], coarse[used], recipe.cost)
    return keys, weights


def margins(
    matrix: csr_matrix, labels: NDArray[Any], columns: NDArray[Any], cost: float
) -> NDArray[np.float32]:
    """Weights [feature, column]. One joint margin beats one classifier a label, and is sparser."""
    svm = LinearSVC(
        C=cost, multi_class="crammer_singer", fit_intercept=False, tol=0.5, random_state=0
    )
    svm.fit(matrix, labels)
    return np.asarray(svm.coef_.T[:, np.searchsorted(svm.classes_, columns)], np.float32)


def pack(keys: Keys, weights: NDArray[np.float32], kept: int) -> Arrays:
    """The largest weights as bytes, row after row."""
    strongest = np.sort(np.argsort(-np.square(weights).sum(axis=1), kind="stable")[:kept])
    keys, weights = keys[strongest], weights[strongest]
    sizes = np.abs(weights)
    weights[sizes <= np.quantile(sizes, max(0, 1 - WEIGHTS_PER_FEATURE * kept / sizes.size))] = 0
    rounded = np.rint(weights * (127 / sizes.max())).astype(np.int8)
    return {
        "feature_keys": keys,
        "weight_counts": np.count_nonzero(rounded, axis=1).astype(np.uint8),
        "weight_columns": rounded.nonzero()[1].astype(np.uint8),
        "weight_values": rounded[rounded != 0],
    }
