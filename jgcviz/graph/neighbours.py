"""Nearest-neighbour tables."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.approximate import ApproximateIndex
from jgcviz.graph.least import least_columns
from jgcviz.parallel import by_spans, mapper
from jgcviz.pauses import heed_pause
from jgcviz.progress import Progress, silent

EXACT_UP_TO: Final = 5000  # points; see docs/speed.md
_FEW_PAIRS = 150_000_000
_BATCH = 5000
_DISTANCES_AT_ONCE = 1_000_000
_CACHED_CELLS = 125_000  # of offsets at once, which keeps the work in the processor's cache
_CELLS_A_TASK = 40_000_000


@dataclass(frozen=True)
class Neighbours:
    """Each row's neighbours, nearest first. Both arrays have shape (n, k)."""

    indices: Array
    distances: Array  # squared Euclidean

    def first(self, count: int) -> "Neighbours":
        return Neighbours(self.indices[:, :count], self.distances[:, :count])

    def to_sparse(self, weights: Array, columns: int | None = None) -> Sparse:
        """The matrix that holds ``weights[i, j]`` at ``(i, indices[i, j])``, without zeros."""
        heed_pause()
        rows = len(self.indices)
        kept = weights > 0
        starts = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
        matrix = sparse.csr_array(
            (weights[kept], self.indices[kept], starts), shape=(rows, columns or rows)
        )
        matrix.sort_indices()
        return matrix


class Searcher:
    """Finds neighbours among fixed points: exactly, or approximately where they are many."""

    def __init__(self, points: Array, *, exact: bool = False) -> None:
        self.points = points
        self.is_exact = exact or len(points) <= EXACT_UP_TO
        self._index: ApproximateIndex | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Searcher, exact=self.is_exact), (self.points,)  # the index is built anew

    def nearest(
        self, count: int, queries: Array | None = None, progress: Progress = silent
    ) -> Neighbours:
        """The ``count`` nearest points to each query; with no queries, to each other point."""
        points = self.points
        asked = points if queries is None else queries.astype(points.dtype, copy=False)
        count = min(count, len(points) - (queries is None))
        pool = np.empty((len(asked), count), np.int32)
        starts = range(0, len(asked) if count else 0, _BATCH)
        progress("Finding neighbours", 0)
        if not self.is_exact and self._index is None:
            self._index = ApproximateIndex(points)
        batches = mapper(len(starts) > 1)(
            lambda start: self._pool(asked[start : start + _BATCH], count + (queries is None)),
            starts,
        )
        for start, found in zip(starts, batches, strict=True):
            progress("Finding neighbours", start / len(asked))
            own = start + np.arange(len(found))
            pool[own] = found[~_itself(found, own)].reshape(-1, count) if queries is None else found
        return rerank(points, pool, count, asked)

    def _pool(self, queries: Array, count: int) -> Array:
        if self._index is None:
            return _exact_pool(self.points, queries, count)
        return self._index.pool(queries, count)


def nearest(points: Array, count: int, queries: Array | None = None) -> Neighbours:
    """One search. For a few queries, an index would cost more than it saves."""
    few = queries is not None and len(queries) * len(points) <= _FEW_PAIRS
    return Searcher(points, exact=few).nearest(count, queries)


def nearest_to_members(points: Array, count: int, members: Array) -> Neighbours:
    """The ``count`` nearest other points to each of ``points[members]``."""
    found = nearest(points, count + 1, points[members])
    kept = ~_itself(found.indices, members)
    shape = len(members), found.indices.shape[1] - 1
    return Neighbours(found.indices[kept].reshape(shape), found.distances[kept].reshape(shape))


def rerank(points: Array, pool: Array, count: int, queries: Array) -> Neighbours:
    """The ``count`` nearest points to each query among its row of ``pool``, which may repeat."""
    pool = np.sort(pool, axis=1)
    distances = pair_distances(points, pool, queries)
    distances[:, 1:][pool[:, 1:] == pool[:, :-1]] = np.inf
    order = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return Neighbours(
        np.take_along_axis(pool, order, axis=1).astype(np.int32),
        np.take_along_axis(distances, order, axis=1),
    )


def without_hubs(neighbours: Neighbours, discount: float) -> Neighbours:
    """Bring samples in sparse spots closer, so that a few hubs are not everybody's neighbours."""
    if not discount or neighbours.indices.size == 0:
        return neighbours
    local_scale = neighbours.distances[:, :10].mean(axis=1)
    shift = discount * (local_scale[:, None] - local_scale[neighbours.indices])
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
    cells_a_row = max(1, indices.shape[1] * points.shape[1])
    step = max(1, _CACHED_CELLS // cells_a_row)

    def measure(span: slice) -> None:
        for start in range(span.start, min(span.stop, len(indices)), step):
            heed_pause()
            block = slice(start, min(span.stop, start + step))
            offsets = points.take(indices[block], axis=0)
            offsets -= asked[block][:, None, :]
            distances[block] = np.einsum("ijk,ijk->ij", offsets, offsets)

    by_spans(measure, len(indices), max(1, _CELLS_A_TASK // cells_a_row))
    return distances


def _itself(pool: Array, own: Array) -> Array:
    """Marks each row's own point. If its duplicates fill the row instead, marks the last entry."""
    itself = pool == own[:, None]
    itself[~itself.any(axis=1), -1] = True
    return np.asarray(itself)


def _exact_pool(points: Array, queries: Array, count: int) -> Array:
    centre = points.mean(axis=0)  # far from the origin, the expanded square loses its digits
    centred = points - centre
    # With the half norms as one more feature, a single product gives the ranking.
    known = np.vstack([centred.T, np.einsum("ij,ij->i", centred, centred) / 2])
    asked = np.hstack([centre - queries, np.ones((len(queries), 1), points.dtype)])
    pool = np.empty((len(queries), count), np.int32)
    step = max(128, _DISTANCES_AT_ONCE // len(points))
    for start in range(0, len(queries), step):
        heed_pause()
        pool[start : start + step] = least_columns(asked[start : start + step] @ known, count)
    return pool
