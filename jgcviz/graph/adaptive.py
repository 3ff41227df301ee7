"""Adaptive affinities: each row minimises ``sum_j d_ij s_ij + gamma_i s_ij^2`` on the simplex."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array
from jgcviz.graph.neighbours import Neighbours


@dataclass(frozen=True)
class AdaptiveGraph:
    """A row's candidates, and the ``gamma`` that keeps ``k`` of them on features alone."""

    candidates: Neighbours
    gamma: Array
    k: int

    @classmethod
    def keeping(cls, k: int, candidates: Neighbours) -> "AdaptiveGraph":
        distances = candidates.distances
        width = distances.shape[1]
        if width < 2:
            return cls(candidates, np.zeros(len(distances), distances.dtype), width)
        k = min(k, width - 1)
        return cls(candidates, (distances[:, [k]] - distances[:, :k]).sum(axis=1) / 2, k)

    def of_rows(self, rows: slice) -> "AdaptiveGraph":
        table = Neighbours(self.candidates.indices[rows], self.candidates.distances[rows])
        return AdaptiveGraph(table, self.gamma[rows], self.k)

    def weights(self, label_distances: Array | None = None) -> Array:
        """The optimal weights, shaped like the candidates, with a label term added or not."""
        costs = self.candidates.distances
        if costs.shape[1] == 0:
            return costs
        tied = self.gamma <= 0
        double_gamma = np.where(tied, 1, 2 * self.gamma)[:, None]
        if label_distances is None:
            edge = costs[:, [min(self.k, costs.shape[1] - 1)]]
            weights = np.maximum(edge - costs, 0) / double_gamma
        else:
            costs = costs + label_distances
            weights = project_to_simplex((costs.min(axis=1, keepdims=True) - costs) / double_gamma)
        # Copies leave gamma at 0, where the optimum is not unique: share the weight evenly.
        weights[tied] = 0
        weights[tied, : self.k] = 1 / self.k
        return np.asarray(weights)


def project_to_simplex(rows: Array) -> Array:
    """The Euclidean projection of each row onto the probability simplex."""
    descending = -np.sort(-rows, axis=1)
    sizes = np.arange(1, rows.shape[1] + 1, dtype=rows.dtype)
    thresholds = (np.cumsum(descending, axis=1) - 1) / sizes
    return np.asarray(np.maximum(rows - thresholds.max(axis=1, keepdims=True), 0))
