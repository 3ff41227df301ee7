"""Cut the points into cells of near ones, by a few rounds of k-means on a sample."""

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, sample_rows

_TRAINING_ROUNDS, _TRAINING_A_CELL = 5, 24
_ROWS = 2048


def cells_of(points: Array, count: int) -> Array:
    """Each point's cell, numbered without gaps. There may be fewer than ``count``."""
    centred = np.asarray(points - points.mean(axis=0), np.float32)
    nearest = _nearest_mean(centred, _cell_means(centred, max(1, count)))
    return np.asarray(np.unique(nearest, return_inverse=True)[1])


def _cell_means(points: Array, count: int) -> Array:
    sample = points[sample_rows(len(points), _TRAINING_A_CELL * count)]
    means = sample[sample_rows(len(sample), count, seed=1)]
    for _ in range(_TRAINING_ROUNDS):
        cell_of, ones = _nearest_mean(sample, means), np.ones(len(sample), np.float32)
        members = sparse.csr_array((ones, (cell_of, np.arange(len(sample)))))
        sizes = members @ ones
        means = (members @ sample)[sizes > 0] / sizes[sizes > 0, None]
    return np.asarray(means)


def _nearest_mean(points: Array, means: Array) -> Array:
    blocks = np.split(points, range(_ROWS, len(points), _ROWS))
    return np.concatenate([shifted_distances(block, means).argmin(axis=1) for block in blocks])


def shifted_distances(queries: Array, points: Array) -> Array:
    """Half the squared distances, less a constant per query. They rank points as distances do."""
    return np.asarray(np.einsum("ij,ij->i", points, points) / 2 - queries @ points.T)
