"""How far a sample lies beyond the usual ones. No label speaks for what is unlike everything."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array
from jgcviz.graph.neighbours import Neighbours
from jgcviz.solvers.default import constants

_NEIGHBOURS = 5


@dataclass(frozen=True)
class Remoteness:
    start: float  # a mean squared distance to the nearest nodes
    width: float

    @classmethod
    def among(cls, nodes: Neighbours) -> "Remoteness | None":
        """None if the nodes are too few, or too many of them copies, to show what is usual."""
        far, farthest = np.quantile(mean_distance(nodes), constants.FAR_QUANTILES)
        if farthest == 0 or len(nodes.distances) < 1 / (1 - constants.FAR_QUANTILES[1]):
            return None
        return cls(float(farthest), float(max(farthest - far, farthest / 20)))

    def of(self, distances: Array) -> Array:
        """The share of each sample's probability that is spread evenly over the classes."""
        beyond = np.clip((distances - self.start) / self.width, 0, 1)
        return np.asarray(constants.MOST_REMOTE * beyond, np.float32)


def mean_distance(around: Neighbours) -> Array:
    nearest = around.distances[:, :_NEIGHBOURS]
    return np.asarray(nearest.sum(axis=1) / max(1, nearest.shape[1]))
