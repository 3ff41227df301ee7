"""Approximate neighbours from an inverted file: only the points of the nearest cells are compared.

It is plain NumPy, because faiss brings an OpenMP runtime that aborts beside PyTorch's on macOS
and ignores the limit on threads.
"""

import numpy as np

from jgcviz.arrays import Array
from jgcviz.graph.cells import cells_of, shifted_distances
from jgcviz.graph.least import least_columns

_CELL, _PAGE = 128, 64  # points; cells are cut into pages, so that all blocks are of one size
_PROBED_PAGES = 40
_MOST_CELLS = 2000
_HELD_DISTANCES = 20_000_000
_ROWS = 512  # partitioned at a time, in the processor's cache


class ApproximateIndex:
    """A query's cost grows slowly with the points. Its result does not depend on other queries."""

    def __init__(self, points: Array) -> None:
        self._centre = points.mean(axis=0)
        centred = self._centred(points)
        cell_of = cells_of(centred, min(len(points) // _CELL, _MOST_CELLS))
        order = np.argsort(cell_of, kind="stable")
        cells = np.split(order, np.flatnonzero(np.diff(cell_of[order])) + 1)
        pages = [page for cell in cells for page in _pages(centred, cell)]
        self._members = np.full((len(pages), _PAGE), -1, np.int32)
        for members, page in zip(self._members, pages, strict=True):
            members[: len(page)] = page
        self._means = np.array([centred[page].mean(axis=0) for page in pages])
        self._pages = centred[self._members]
        self._half_norms = np.einsum("ijk,ijk->ij", self._pages, self._pages) / 2
        self._half_norms[self._members < 0] = np.inf

    def pool(self, queries: Array, count: int) -> Array:
        """About the ``count`` nearest points to each query, in no order."""
        asked, pool = self._centred(queries), np.full((len(queries), count), -1, np.int32)
        short, probed = np.arange(len(asked)), max(_PROBED_PAGES, count // 8)
        while len(short):  # a second time only where the pages held too few points
            probed = min(probed, len(self._pages))
            step = max(1, _HELD_DISTANCES // (probed * _PAGE))
            for rows in np.split(short, range(step, len(short), step)):
                pool[rows] = self._search(asked[rows], count, probed)
            is_short = (pool < 0).any(axis=1) & (probed < len(self._pages))
            short, probed = np.flatnonzero(is_short), 4 * probed
        return pool

    def _search(self, asked: Array, count: int, probed: int) -> Array:
        spans = [slice(start, start + _ROWS) for start in range(0, len(asked), _ROWS)]
        pages = np.vstack(
            [least_columns(shifted_distances(asked[span], self._means), probed) for span in spans]
        )
        visits = np.argsort(pages, axis=None, kind="stable")
        ends = np.cumsum(np.bincount(pages.ravel(), minlength=len(self._pages)))
        distances, away = np.empty((pages.size, _PAGE), np.float32), -asked
        for page, own in enumerate(np.split(visits, ends[:-1])):
            if len(own):
                block = away.take(own // probed, axis=0) @ self._pages[page].T
                block += self._half_norms[page]
                distances[own] = block
        distances = distances.reshape(len(asked), -1)
        slot, place = np.divmod(
            np.vstack([least_columns(distances[span], count) for span in spans]), _PAGE
        )
        return np.asarray(self._members[np.take_along_axis(pages, slot, axis=1), place])

    def _centred(self, points: Array) -> Array:
        return np.ascontiguousarray(points - self._centre, np.float32)


def _pages(points: Array, cell: Array) -> list[Array]:
    """Halve the cell across its widest direction until the parts fit."""
    if len(cell) <= _PAGE:
        return [cell]
    centred = points[cell] - points[cell].mean(axis=0)
    along = centred @ centred[np.einsum("ij,ij->i", centred, centred).argmax()]
    along = centred @ ((along / (np.abs(along).max() or 1)) @ centred)
    count = -(-len(cell) // _PAGE)
    halves = np.split(cell[np.argsort(along, kind="stable")], [len(cell) * (count // 2) // count])
    return [page for half in halves for page in _pages(points, half)]
