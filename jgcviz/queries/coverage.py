"""Pick the samples that best cover the data far from every label (MaxHerding)."""

from collections.abc import Iterator

import numpy as np

from jgcviz.arrays import Array, sample_rows

_TARGETS = 2000
_CANDIDATES = 600
_MOST_LABELS = 1000


class Coverage:
    """A Gaussian kernel between a sample of candidates and a sample of the data."""

    def __init__(self, points: Array) -> None:
        self._points = points
        self._centre = points.mean(axis=0)
        self._targets = points[sample_rows(len(points), _TARGETS)] - self._centre
        self._norms = np.einsum("ij,ij->i", self._targets, self._targets)
        self._width = max(float(self._norms.mean()), 1e-30)
        self._candidates = sample_rows(len(points), _CANDIDATES, seed=1)
        self._kernel = self._similarity(self._candidates)
        self._last: tuple[frozenset[int], Array] = frozenset(), np.zeros_like(self._norms)

    def picks(self, labeled: Array, eligible: Array) -> Iterator[int]:
        """Greedy picks. ``eligible`` is read afresh for each, so the caller may narrow it."""
        covered = self._covered(labeled)
        while (free := eligible[self._candidates]).any():
            gain = np.maximum(self._kernel, covered).sum(axis=1)
            best = int(np.where(free, gain, -1).argmax())
            covered = np.maximum(covered, self._kernel[best])
            yield int(self._candidates[best])

    def most_central(self, nodes: Array) -> int:
        members = self._points[nodes]
        return int(nodes[((members - members.mean(axis=0)) ** 2).sum(axis=1).argmin()])

    def _covered(self, labeled: Array) -> Array:
        wanted = frozenset(labeled.tolist())
        known, covered = self._last
        if not known <= wanted:
            known, covered = frozenset(), np.zeros_like(self._norms)
        new = np.array(sorted(wanted - known), int)
        if len(new):
            similarity = self._similarity(new[sample_rows(len(new), _MOST_LABELS)])
            covered = np.maximum(covered, similarity.max(axis=0))
        self._last = wanted, covered
        return covered

    def _similarity(self, nodes: Array) -> Array:
        chosen = self._points[nodes] - self._centre
        squared = (chosen**2).sum(axis=1)[:, None] + self._norms - 2 * chosen @ self._targets.T
        return np.asarray(np.exp(-squared / self._width))
