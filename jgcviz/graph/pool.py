"""Each node's candidates from all spaces, among which a new space finds its neighbours."""

from collections.abc import Sequence

import numpy as np

from jgcviz.arrays import Array
from jgcviz.graph.neighbours import Neighbours, rerank
from jgcviz.parallel import in_threads

_STEP = 4  # rows are grouped by their count of distinct candidates, rounded up to this
_ROWS = 2048


class Pool:
    """The spaces share about half of their candidates, and those are measured only once."""

    def __init__(self, tables: Sequence[Neighbours], cells: Array | None) -> None:
        pool = np.sort(np.hstack([table.indices for table in tables]), axis=1)
        is_repeat = np.diff(pool, axis=1, prepend=-1) == 0
        pool = np.take_along_axis(pool, is_repeat.argsort(axis=1, kind="stable"), axis=1)
        widths = -(-(~is_repeat).sum(axis=1) // _STEP) * _STEP
        # The rows of one cell need the same points, which then stay in the processor's cache.
        order = np.lexsort((widths * 0 if cells is None else cells, widths))
        alike = np.split(order, np.flatnonzero(np.diff(widths[order])) + 1)
        groups = (rows[at : at + _ROWS] for rows in alike for at in range(0, len(rows), _ROWS))
        self._groups = [(rows, pool[rows, : widths[rows[0]]]) for rows in groups]

    def nearest(self, points: Array, count: int) -> Neighbours:
        """``count`` is at most one table's width."""
        indices = np.empty((len(points), count), np.int32)
        distances = np.empty((len(points), count), points.dtype)

        def ranked(group: tuple[Array, Array]) -> Neighbours:
            return rerank(points, group[1], count, points[group[0]])

        for (rows, _), found in zip(self._groups, in_threads(ranked, self._groups), strict=True):
            indices[rows], distances[rows] = found.indices, found.distances
        return Neighbours(indices, distances)
