"""PageRank on an undirected, weighted graph."""

import numpy as np

from sumlens.analysis.arrays import Floats, Ints

_DAMPING = 0.85
_ROUNDS = 30


def pagerank(one: Ints, other: Ints, weights: Floats, bias: Floats) -> Floats:
    """Each edge joins `one` to `other`. A walk restarts at a node in proportion to its `bias`."""
    source, target = np.append(one, other), np.append(other, one)
    weights = np.append(weights, weights)
    shares = weights / np.bincount(source, weights, len(bias))[source]
    restart = bias / max(bias.sum(), 1e-12)
    ranks: Floats = restart
    for _ in range(_ROUNDS):
        arriving = np.bincount(target, shares * ranks[source], len(bias))
        ranks = (1 - _DAMPING) * restart + _DAMPING * arriving
    return ranks
