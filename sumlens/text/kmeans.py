"""Spherical k-means, seeded."""

import numpy as np

from sumlens.analysis.arrays import Floats, Ints

_ROUNDS = 25


def unit_rows(matrix: Floats) -> Floats:
    units: Floats = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    return units


def cluster(points: Floats, count: int, seed: int, tries: int) -> Ints:
    """Each point's cluster, from the best of several starts. Points are rows of unit length."""
    rng = np.random.default_rng(seed)
    return max((_one_start(points, count, rng) for _ in range(tries)), key=lambda r: r[0])[1]


def _one_start(points: Floats, count: int, rng: np.random.Generator) -> tuple[float, Ints]:
    # Seeds far from one another, as in k-means++.
    seeds = [int(rng.integers(len(points)))]
    nearest = points @ points[seeds[0]]
    for _ in range(count - 1):
        distance = np.maximum(1 - nearest.astype(np.float64), 0) ** 2 + 1e-12
        seeds.append(int(rng.choice(len(points), p=distance / distance.sum())))
        nearest = np.maximum(nearest, points @ points[seeds[-1]])
    similarity = points @ points[seeds].T
    members = similarity.argmax(axis=1)
    for _ in range(_ROUNDS):
        centres = unit_rows(np.eye(count, dtype=points.dtype)[members].T @ points)
        similarity = points @ centres.T
        members, earlier = similarity.argmax(axis=1), members
        if np.array_equal(members, earlier):
            break
    return float(similarity.max(axis=1).sum()), members
