"""Latent Dirichlet allocation (Blei, Ng and Jordan, 2003) by variational Bayes.

Every passage is updated at once with sparse products. From a random start that method settles in
poor optima, so it starts from k-means clusters of the passages' leading singular vectors.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import digamma

from sumlens.analysis.arrays import Floats
from sumlens.text.kmeans import cluster, unit_rows

_TOPIC_PRIOR = 0.1
_WORD_PRIOR = 0.02
_ROUNDS = 10
_POWER_STEPS = 4
_TRIES = 8


class Fit(NamedTuple):
    words: Floats  # terms by topics: expected counts, with the prior
    log_likelihood: float  # for each use of a term


def embed(counts: csr_matrix, dimensions: int, seed: int) -> Floats:
    """The passages' coordinates in the leading singular vectors of their tf-idf."""
    weighted = counts.copy()
    rarity = np.log1p(counts.shape[0] / np.maximum(counts.getnnz(axis=0), 1)).astype(np.float32)
    weighted.data = (1 + np.log(weighted.data)) * rarity[weighted.indices]
    norms = np.sqrt(weighted.power(2) @ np.ones(counts.shape[1], np.float32))
    weighted.data /= np.repeat(norms, np.diff(weighted.indptr))
    size = min(dimensions + 10, *counts.shape)
    basis = np.random.default_rng(seed).standard_normal((counts.shape[0], size), np.float32)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(weighted @ (weighted.T @ basis))[0]
    projected = weighted.T @ basis
    values, vectors = np.linalg.eigh(projected.T @ projected)
    coordinates: Floats = (basis @ vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]
    return coordinates


def fit(counts: csr_matrix, coordinates: Floats, topic_count: int, seed: int) -> Fit:
    members = cluster(unit_rows(coordinates[:, :topic_count]), topic_count, seed, _TRIES)
    shares = np.eye(topic_count, dtype=np.float32)[members]
    words = counts.T @ shares + _WORD_PRIOR
    # Smoothed, or a word could never leave the cluster that it starts in.
    words += 0.05 * words.mean(axis=1, keepdims=True)
    mixtures = shares * np.asarray(counts.sum(axis=1)) + _TOPIC_PRIOR + 1
    for _ in range(_ROUNDS):
        in_passage, in_topic = _geometric_means(mixtures, 1), _geometric_means(words, 0)
        ratios = _ratios(counts, in_passage, in_topic)
        mixtures = _TOPIC_PRIOR + in_passage * (ratios @ in_topic)
        words = _WORD_PRIOR + in_topic * (ratios.T @ in_passage)
    chances = _chances(counts, normalized(mixtures, 1), normalized(words, 0))
    return Fit(words, float(counts.data @ np.log(chances, dtype=np.float64) / counts.data.sum()))


def infer(counts: csr_matrix, words: Floats) -> Floats:
    """Passages by topics: the expected uses of terms."""
    in_topic = _geometric_means(words, 0)
    mixtures = np.ones((counts.shape[0], words.shape[1]), np.float32)
    for _ in range(_ROUNDS):
        in_passage = _geometric_means(mixtures, 1)
        mixtures = _TOPIC_PRIOR + in_passage * (_ratios(counts, in_passage, in_topic) @ in_topic)
    uses: Floats = np.maximum(mixtures - _TOPIC_PRIOR, 0)
    return uses


def normalized(matrix: Floats, axis: int) -> Floats:
    shares: Floats = matrix / np.maximum(matrix.sum(axis=axis, keepdims=True), 1e-30)
    return shares


def _geometric_means(dirichlets: Floats, axis: int) -> Floats:
    means: Floats = np.exp(digamma(dirichlets) - digamma(dirichlets.sum(axis=axis, keepdims=True)))
    return np.maximum(means, 1e-15)  # smaller products would be denormal, which is slow


def _chances(counts: csr_matrix, in_passage: Floats, in_topic: Floats) -> Floats:
    """For each stored count, the chance of its term in its passage."""
    chances = np.zeros(counts.nnz, np.float32)
    sizes, terms = np.diff(counts.indptr), counts.indices.astype(np.intp)
    for of_passage, of_term in zip(in_passage.T, np.ascontiguousarray(in_topic.T), strict=True):
        chances += np.repeat(of_passage, sizes) * of_term.take(terms)
    return chances


def _ratios(counts: csr_matrix, in_passage: Floats, in_topic: Floats) -> csr_matrix:
    ratios = counts.data / _chances(counts, in_passage, in_topic)
    return csr_matrix((ratios, counts.indices, counts.indptr), counts.shape)
