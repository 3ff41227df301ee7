"""Baselines of one view that also label unseen samples: LNP, LapRLS and LapSVM.

They are dense, for small sets. Each is built on the points; `scores` takes the labels, and
returns a row for each point or, given ``unseen`` points, for each of those.
"""

import numpy as np
from scipy.optimize import nnls
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from benchmarks.papers.paper_method import targets_of
from jgcviz.arrays import UNLABELED
from jgcviz.graph.gaussian import gaussian_graph, gaussian_weights
from jgcviz.graph.laplacian import laplacian
from jgcviz.graph.neighbours import nearest


class LNP:
    """Linear neighbourhood propagation: ``F = (1 - alpha) (I - alpha W)^-1 Y``."""

    def __init__(self, points, n_neighbors, alpha=0.99):
        self._points, self._n_neighbors = points, n_neighbors
        spread = np.eye(len(points)) - alpha * self.weights().toarray()
        self._propagator = (1 - alpha) * np.linalg.inv(spread)

    def weights(self, unseen=None):
        """W: each row is the mix of its neighbours that best rebuilds the point."""
        near = nearest(self._points, self._n_neighbors, unseen)
        rebuilt = self._points if unseen is None else unseen
        mixes = [_closest_mix(offsets) for offsets in self._points[near.indices] - rebuilt[:, None]]
        return near.to_sparse(np.array(mixes), columns=len(self._points))

    def scores(self, labels, unseen=None):
        scores = self._propagator @ targets_of(labels)
        return scores if unseen is None else self.weights(unseen) @ scores


class _ManifoldKernel:
    """With ``M = gamma_A I + gamma_I L K / n^2``, the regulariser's kernel is ``K M^-1``."""

    def __init__(self, points, n_neighbors, sigma, ambient=0.1, intrinsic=1.0):
        self._points, self._sigma, size = points, sigma, len(points)
        self._gram = self._kernel_rows(points)
        smoothness = laplacian(gaussian_graph(nearest(points, n_neighbors), sigma)) @ self._gram
        self._inverse = np.linalg.inv(ambient * np.eye(size) + intrinsic / size**2 * smoothness)

    def _kernel_rows(self, points):
        return gaussian_weights(cdist(points, self._points, "sqeuclidean"), self._sigma)

    def _problem(self, labels, unseen):
        """The kernel among the labeled points, that from the asked ones to them, and signs."""
        given = labels != UNLABELED
        asked = self._gram if unseen is None else self._kernel_rows(unseen)
        columns = self._inverse[:, given]
        return self._gram[given] @ columns, asked @ columns, 2 * targets_of(labels)[given] - 1


class LapRLS(_ManifoldKernel):
    """Laplacian regularised least squares, one class against the rest."""

    def scores(self, labels, unseen=None):
        among, across, signs = self._problem(labels, unseen)
        return across @ np.linalg.solve(among + len(signs) * np.eye(len(signs)), signs)


class LapSVM(_ManifoldKernel):
    """The Laplacian support vector machine, one class against the rest."""

    def scores(self, labels, unseen=None):
        among, across, signs = self._problem(labels, unseen)
        machine = SVC(kernel="precomputed", C=1 / len(signs))
        return np.column_stack(
            [machine.fit(among / 2, side).decision_function(across / 2) for side in signs.T]
        )


def _closest_mix(offsets):
    """Minimise ``|w' offsets|`` on the simplex. Scaling w scales that, so the sum can be soft."""
    rows = np.vstack([offsets.T / max(np.abs(offsets).max(), 1e-300), np.ones(len(offsets))])
    mix = nnls(rows, np.r_[np.zeros(offsets.shape[1]), 1], maxiter=100 * len(offsets))[0]
    return mix / mix.sum()
