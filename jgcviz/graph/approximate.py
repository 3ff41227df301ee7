"""Approximate neighbours, from an inverted-file index of faiss."""

from typing import Any

import numpy as np

from jgcviz.arrays import Array, sample_rows

_PROBED_CELLS = 16


class ApproximateIndex:
    """Unlike a graph index, this one gives the same answers on any number of threads."""

    def __init__(self, points: Array) -> None:
        import faiss  # only large sets need it, and its OpenMP may clash with PyTorch's

        self._centre = points.mean(axis=0)
        centred = self._centred(points)
        cells = int(2 * np.sqrt(len(points)))
        self._index: Any = faiss.index_factory(points.shape[1], f"IVF{cells},Flat")
        self._index.cp.min_points_per_centroid = 1  # or it prints warnings
        self._index.train(centred[sample_rows(len(points), 40 * cells)])
        self._index.add(centred)

    def pool(self, queries: Array, count: int) -> Array:
        """About the ``count`` nearest points to each query."""
        import faiss

        def search(asked: Array, cells: int) -> Array:
            parameters = faiss.SearchParametersIVF(nprobe=cells)
            return np.asarray(self._index.search(asked, count, params=parameters)[1], np.int32)

        asked = self._centred(queries)
        # Queries from one cell scan the same points, which then stay in the processor's cache.
        order = np.argsort(self._index.quantizer.assign(asked, 1)[:, 0], kind="stable")
        pool = np.empty((len(asked), count), np.int32)
        pool[order] = search(asked[order], _PROBED_CELLS)
        short = (pool < 0).any(axis=1)  # their cells hold too few points
        if short.any():
            pool[short] = search(asked[short], self._index.nlist)
        return pool

    def _centred(self, points: Array) -> Array:
        return np.ascontiguousarray(points - self._centre, np.float32)
