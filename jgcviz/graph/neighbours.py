"""Nearest-neighbour tables."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse

_BLOCK_CELLS = 1_000_000  # distances held at once; keeps the work in the processor's cache


@dataclass(frozen=True)
class Neighbours:
    """Each row's neighbours, nearest first. Both arrays have shape (n, k)."""

    indices: Array
    distances: Array  # squared Euclidean

    def first(self, count: int) -> "Neighbours":
        return Neighbours(self.indices[:, :count], self.distances[:, :count])

    def to_sparse(self, weights: Array, columns: int | None = None) -> Sparse:
        """The matrix that holds ``weights[i, j]`` at ``(i, indices[i, j])``, without zeros."""
        rows = len(self.indices)
        kept = weights > 0
        starts = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
        matrix = sparse.csr_array(
            (weights[kept], self.indices[kept], starts), shape=(rows, columns or rows)
        )
        matrix.sort_indices()
        return matrix


def nearest(points: Array, count: int, queries: Array | None = None) -> Neighbours:
    """The ``count`` nearest points to each query; with no queries, to each other point."""
    among_themselves = queries is None
    asked = points if queries is None else queries.astype(points.dtype, copy=False)
    count = min(count, len(points) - among_themselves)
    if count == 0:
        return Neighbours(np.zeros((len(asked), 0), np.int32), np.zeros((len(asked), 0)))
    return rerank(points, _exact_pool(points, asked, count, among_themselves), count, asked)


def rerank(points: Array, pool: Array, count: int, queries: Array | None = None) -> Neighbours:
    """The ``count`` nearest points to each query among its row of ``pool``."""
    distances = pair_distances(points, pool, queries)
    order = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return Neighbours(
        np.take_along_axis(pool, order, axis=1).astype(np.int32),
        np.take_along_axis(distances, order, axis=1),
    )


def without_hubs(neighbours: Neighbours, discount: float) -> Neighbours:
    """Bring samples in sparse spots closer, so that a few hubs are not everybody's neighbours."""
    if not discount or neighbours.indices.size == 0:
        return neighbours
    room = neighbours.distances[:, :10].mean(axis=1)
    shift = discount * (room[:, None] - room[neighbours.indices])
    distances = neighbours.distances + shift
    order = np.argsort(distances, axis=1, kind="stable")
    return Neighbours(
        np.take_along_axis(neighbours.indices, order, axis=1),
        np.take_along_axis(distances, order, axis=1),
    )


def pair_distances(points: Array, indices: Array, queries: Array | None = None) -> Array:
    """Squared distances from query ``i`` to ``points[indices[i]]``; exactly 0 for copies."""
    asked = points if queries is None else queries
    distances = np.empty(indices.shape, points.dtype)
    step = max(1, _BLOCK_CELLS // (4 * max(1, indices.shape[1] * points.shape[1])))
    for start in range(0, len(indices), step):
        block = slice(start, start + step)
        offsets = points.take(indices[block], axis=0)
        offsets -= asked[block, None, :]
        distances[block] = np.einsum("ijk,ijk->ij", offsets, offsets)
    return distances


def _exact_pool(points: Array, queries: Array, count: int, among_themselves: bool) -> Array:
    centre = points.mean(axis=0)  # far from the origin, the expanded square loses its digits
    centred = points - centre
    half_norms = np.einsum("ij,ij->i", centred, centred) / 2
    pool = np.empty((len(queries), count), np.int32)
    step = max(128, _BLOCK_CELLS // len(points))
    for start in range(0, len(queries), step):
        farness = (centre - queries[start : start + step]) @ centred.T
        farness += half_norms
        if among_themselves:
            rows = np.arange(len(farness))
            farness[rows, start + rows] = np.inf
        pool[start : start + step] = np.argpartition(farness, count - 1, axis=1)[:, :count]
    return np.sort(pool, axis=1)
