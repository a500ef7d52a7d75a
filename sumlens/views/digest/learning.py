"""A classifier of summary sentences (Kupiec, Pedersen and Chen, 1995), trained on a user's own.

It is logistic regression, not their naive Bayes: the features are far from independent.
"""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.arrays import Floats, Mask
from sumlens.analysis.corpus import Flag
from sumlens.analysis.matching import listed_phrases
from sumlens.analysis.pipeline import analyze_documents
from sumlens.analysis.stems import stemmer_for
from sumlens.analysis.tokenizer import words_of
from sumlens.analysis.vocabulary import text_hashes
from sumlens.errors import InvalidInput
from sumlens.model.document import Document
from sumlens.views.digest.pool import Pool

_ANY_LENGTH = 1000
Weight = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Weights(msgspec.Struct, forbid_unknown_fields=True):
    early: Weight
    late: Weight
    opens_paragraph: Weight
    over_five_words: Weight
    length: Weight
    names: Weight
    numbers: Weight
    cue: Weight
    quoted: Weight
    shared_words: Weight
    shared_bigrams: Weight


class DigestModel(msgspec.Struct, forbid_unknown_fields=True):
    kind: Literal["sumlens-digest"]
    format: Literal[1]
    weights: Weights


class Example(NamedTuple):
    documents: list[str]
    summaries: list[str]  # written ones, or sentences picked from the documents


def scores(pool: Pool, model: DigestModel) -> Floats:
    odds: Floats = _features(pool) @ np.array(msgspec.structs.astuple(model.weights))
    return odds + np.log(pool.lean[pool.candidates])


def train(examples: Iterable[Example]) -> DigestModel:
    from sklearn.linear_model import LogisticRegression

    features, labels = [], []
    for documents, summaries in examples:
        corpus = analyze_documents([Document(str(n), text) for n, text in enumerate(documents)])
        pool = Pool(corpus, _ANY_LENGTH)
        if len(pool.candidates):
            features.append(_features(pool))
            labels += _in_summary(pool, summaries).tolist()
    if len(set(labels)) < 2:
        raise InvalidInput(
            "The examples do not show both sentences that belong in a summary and others.",
            "Give texts of several sentences, with summaries that use their words.",
            "examples",
        )
    fitted = LogisticRegression(max_iter=1000).fit(np.vstack(features), labels)
    return DigestModel("sumlens-digest", 1, Weights(*fitted.coef_[0].round(6).tolist()))


def _features(pool: Pool) -> Floats:
    """Candidates by the fields of `Weights`."""
    corpus, prose = pool.corpus, pool.prose
    words = np.maximum(prose.word_counts, 1)
    following = corpus.sentences_to_end
    named = corpus.has(Flag.CAPITAL) & ~corpus.has(Flag.SENTENCE) & corpus.is_content
    cue = prose.count(listed_phrases(corpus, lambda lexicon: lexicon.cues)) > 0
    columns = (
        1 / np.sqrt(1 + corpus.source_sentences),
        1 / following,
        corpus.has(Flag.PARAGRAPH)[prose.first],
        words > 5,
        np.log(words) / 3,
        prose.count(named) / words,
        prose.count(corpus.has(Flag.NUMBER)) > 0,
        cue,
        prose.quoted(np.arange(pool.total)),
        4 * pool.words.per_sentence(pool.word_support, pool.total) / words,
        4 * pool.bigrams.per_sentence(pool.support(pool.bigrams), pool.total) / words,
    )
    return np.column_stack(columns).astype(np.float64)[pool.candidates]


def _in_summary(pool: Pool, summaries: list[str]) -> Mask:
    """By candidate: it is quoted whole, or is among those that share most words with a summary."""
    corpus = pool.corpus
    worded = [words_of(summary) for summary in summaries]
    whole = ["\0".join(("", *filter(None, words), "")) for words in worded]
    sentences = (filter(None, words_of(corpus.sentence(s))) for s in pool.candidates.tolist())
    quoted = np.array(
        [any("\0".join(("", *words, "")) in w for w in whole) for words in map(tuple, sentences)]
    )
    if quoted.any():
        return quoted
    stem = stemmer_for(corpus)
    shared = sum(
        pool.prose.count(corpus.is_content & np.isin(pool.stems, text_hashes(stem(words))))
        for words in worded
    ) / (pool.prose.count(corpus.is_content) + 3)
    overlap = shared[pool.candidates]
    best: Mask = (overlap >= np.quantile(overlap, 0.9)) & (overlap > 0)
    return best
