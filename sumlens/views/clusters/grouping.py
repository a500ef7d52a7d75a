"""Divide documents into groups, by average-link clustering of shared neighbours.

Two snippets on one subject often have no word in common, but they resemble the same others
(Jarvis and Patrick, 1973). Similarities are multiples of their mean, so one cut suits any text.
"""

from heapq import nlargest
from math import log, sqrt

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from sumlens.analysis.arrays import Floats, Ints, Mask
from sumlens.text.kmeans import unit_rows

UNGROUPED = -1

_LINKED = 1000  # the tree takes their square in memory, so further documents join its groups
_NEIGHBOURS = 1.2  # times the root of the number of documents
_BY_NEIGHBOURS = 0.6  # the share of a similarity; the rest is by the two documents' own words
_CUT = 1.35  # groups are linked while their documents are so much more alike than the mean
_BELONGS = 1.1  # and a document moves only to a group that it is so much like
_LEAST_TOP = 3  # where most documents are alike, the mean is near the top and would part them
_ROUNDS = 2  # of moving documents; a third moves hardly any
_NEAREST_POWER = 4  # of a cosine, so that a few near documents outvote many distant ones


def groups_in(rows: csr_array, originals: Mask, count: int | None = None) -> list[Ints]:
    """The documents of each group. Copies are not linked: they would be each other's neighbours."""
    linked = np.flatnonzero(originals & (np.diff(rows.indptr) > 0))[:_LINKED]
    if not len(linked):
        return []
    group_of = np.full(rows.shape[0], UNGROUPED)
    points = rows[linked] if len(linked) < len(group_of) else rows
    group_of[linked] = _linked_groups(points, count)
    rest = np.setdiff1d(np.flatnonzero(np.diff(rows.indptr)), linked, assume_unique=True)
    if len(rest):
        group_of[rest] = _neighbours_group(rows[rest], points, group_of[linked])
    sizes = np.bincount(group_of + 1)[1:]
    return [np.flatnonzero(group_of == group) for group in np.flatnonzero(sizes > 1)]


def _linked_groups(points: csr_array, count: int | None) -> Ints:
    similarity = _similarities(points)
    if len(similarity) == 1 or not similarity.any():
        return np.arange(len(similarity))
    top = float(similarity.max())
    tree = linkage(top - squareform(similarity, checks=False), "average")
    if count:
        return _settled(similarity, _largest_branches(tree, count), closed=True)
    return _settled(similarity, fcluster(tree, top - _CUT, "distance") - 1, closed=False)


def _similarities(points: csr_array) -> Floats:
    cosines: Floats = (points @ points.T).toarray()
    np.fill_diagonal(cosines, 0)
    if not cosines.any():
        return cosines
    nearest = min(round(_NEIGHBOURS * sqrt(len(cosines))), len(cosines) - 1)
    links = cosines * (cosines >= np.partition(cosines, -nearest)[:, -nearest, None])
    links = links + links.T
    np.fill_diagonal(links, links.max(axis=1))
    links = unit_rows(links)
    shared = csr_array(links) @ links.T  # a dense product would wake threads, which cost more
    np.fill_diagonal(shared, 0)
    shared *= _BY_NEIGHBOURS / shared.mean()
    blend: Floats = shared + (1 - _BY_NEIGHBOURS) / cosines.mean() * cosines
    return blend * max(_LEAST_TOP / float(blend.max()), 1)


def _largest_branches(tree: Floats, count: int) -> Ints:
    """The `count` largest groups, at the height of the tree where their sizes multiply to most."""
    total = len(tree) + 1
    members = {leaf: [leaf] for leaf in range(total)}
    best, chosen = (0, 0.0), list[list[int]]()
    for node, (left, right) in enumerate(tree[:, :2].astype(int).tolist(), total):
        members[node] = members.pop(left) + members.pop(right)
        largest = [docs for docs in nlargest(count, members.values(), len) if len(docs) > 1]
        if (merit := (len(largest), sum(log(len(docs)) for docs in largest))) > best:
            best, chosen = merit, largest
    group_of = np.full(total, UNGROUPED)
    for group, docs in enumerate(chosen):
        group_of[docs] = group
    return group_of


def _settled(similarity: Floats, group_of: Ints, closed: bool) -> Ints:
    """Linking never undoes an early mistake, so each document moves to the group that pulls most.

    If `closed`, no group may dissolve.
    """
    everyone = np.arange(len(group_of))
    for _ in range(_ROUNDS):
        groups = np.flatnonzero(np.bincount(group_of + 1)[1:] > 1)
        if not len(groups):
            break
        member = (group_of[:, None] == groups).astype(similarity.dtype)
        others = member.sum(axis=0) - member
        mean = (csr_array(member.T) @ similarity).T / others
        # Between the mean, which favours small groups, and the sum, which favours large ones.
        pull = mean * np.sqrt(others) * (mean >= _BELONGS)
        alone = group_of if closed else group_of.max() + 1 + everyone
        moved = np.where(pull.any(axis=1), groups[pull.argmax(axis=1)], alone)
        if closed and (np.bincount(moved + 1, minlength=len(groups) + 1)[1:] < 2).any():
            break
        group_of = moved
    return group_of


def _neighbours_group(rows: csr_array, points: csr_array, group_of: Ints) -> Ints:
    """For each row, the group of the points that are most like it. A copy follows its original."""
    member = csr_array(
        (np.ones(len(group_of), np.float32), (np.arange(len(group_of)), group_of + 1))
    )
    found = []
    for first in range(0, rows.shape[0], _LINKED):
        cosines = rows[first : first + _LINKED] @ points.T
        found.append((cosines.power(_NEAREST_POWER) @ member).toarray().argmax(axis=1) - 1)
    return np.concatenate(found)
