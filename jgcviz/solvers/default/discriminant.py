"""Linear discriminant analysis with a shrunk covariance.

It discounts the ways in which samples of one class differ, such as the light in a photo.
"""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array
from jgcviz.solvers.default.inputs import Inputs
from jgcviz.solvers.metric import whitening


@dataclass(frozen=True)
class Discriminant:
    """It has no intercepts, as every member's scores are standardised."""

    centre: Array
    directions: Array  # one column for each class

    @classmethod
    def of_labels(cls, points: Array, targets: Array, centre: Array) -> "Discriminant":
        means = (points - centre).T @ targets / targets.sum(axis=0).clip(1)
        if metric := whitening(points, targets.argmax(axis=1), sphericity=0):
            removed = 1 - (1 - metric.shrink) ** 2
            means -= (metric.axes * removed) @ (metric.axes.T @ means)
        return cls(centre, means.astype(np.float32))

    def at(self, features: Array) -> Array:
        points = features[:, : len(self.centre)]
        return np.asarray(points @ self.directions - self.centre @ self.directions)

    def scores(self, inputs: Inputs) -> Array:
        return self.at(inputs.features)
