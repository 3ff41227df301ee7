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

    def standardised(self, surveyed: Array) -> "Standardised":
        """A label is a spike in its own soft labels, so it is cut to the range of the others."""
        by_class = np.array(surveyed.T, np.float32, order="C")
        if self.is_labeled.mean() < 0.5:
            free = by_class[:, ~self.is_labeled]
            low, high = free.min(axis=1, keepdims=True), free.max(axis=1, keepdims=True)
            np.clip(by_class, low, high, out=by_class)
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
