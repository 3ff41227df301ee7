"""Put each class's scores on one scale, that of their spread over the samples.

A class with more labels, or with more central ones, gets higher soft labels everywhere. That
says where somebody clicked, and nothing about the class. Z-scores over the samples remove it.
"""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import UNLABELED, Array, sample_rows
from jgcviz.solvers.default import constants


@dataclass(frozen=True)
class Survey:
    """A random sample of the nodes that labels reach. Unlike the labels, it stands for them all."""

    nodes: Array
    is_labeled: Array

    @classmethod
    def of(cls, labels: Array, reached: Array) -> "Survey":
        nodes = np.flatnonzero(reached)
        nodes = nodes[sample_rows(len(nodes), constants.SURVEYED)]
        return cls(nodes, labels[nodes] != UNLABELED)

    def with_labels(self, labels: Array) -> "Survey":
        return Survey(self.nodes, labels[self.nodes] != UNLABELED)

    def of_nodes(self, values: Array) -> Array:
        """The surveyed rows, taken along the axis on which ``values`` lie in memory."""
        if values.flags.f_contiguous:
            return np.asarray(values.T.take(self.nodes, axis=1).T)
        return np.asarray(values.take(self.nodes, axis=0))

    def standardised(self, surveyed: Array) -> "Standardised":
        """A label is a spike in its own soft labels, so it is cut to the range of the others."""
        by_class = np.array(surveyed.T, np.float32, order="C")
        labeled = np.flatnonzero(self.is_labeled)
        if 0 < len(labeled) < len(self.nodes) / 2:
            spikes = by_class[:, labeled]
            by_class[:, labeled] = by_class[:, [self.is_labeled.argmin()]]  # any free node's
            low, high = by_class.min(axis=1, keepdims=True), by_class.max(axis=1, keepdims=True)
            by_class[:, labeled] = spikes.clip(low, high)
        return Standardised.of(by_class.T)


@dataclass(frozen=True)
class Standardised:
    """The surveyed nodes' z-scores, and the means and deviations that give any other sample's."""

    values: Array
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, values: Array) -> "Standardised":
        mean = values.mean(axis=0)
        centred = values - mean
        deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(values))
        # What is constant but for rounding has nothing to say.
        deviation[deviation <= 1e-5 * np.abs(mean) + 1e-20] = np.inf
        centred /= deviation
        return cls(centred, mean, deviation)

    def like(self, values: Array) -> Array:
        return np.asarray((values - self.mean) / self.deviation)
