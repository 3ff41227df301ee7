"""Rank the samples by their likeness to others."""

import numpy as np

from jgcviz.arrays import Array, sample_rows
from jgcviz.core.model.snapshot import Snapshot

_MOST_ALIKE, _MOST_EXAMPLES = 200, 50


def by_likeness(
    snapshot: Snapshot, rows: tuple[int, ...], allowed: Array, most: int | None
) -> Array:
    """The nearest to any of the rows, without those."""
    points, nodes = snapshot.geometry.points, snapshot.nodes_of(list(rows))
    scores = np.full(len(allowed), np.nan)
    if len(nodes):
        examples = points[nodes[sample_rows(len(nodes), _MOST_EXAMPLES)]]
        closeness = 2 * points @ examples.T - (examples**2).sum(axis=1)
        scores[snapshot.rows] = closeness.max(axis=1) - np.einsum("ij,ij->i", points, points)
    scores[[*rows]] = scores[~allowed] = np.nan
    scores[np.argsort(-scores, kind="stable")[most or _MOST_ALIKE :]] = np.nan
    return scores
