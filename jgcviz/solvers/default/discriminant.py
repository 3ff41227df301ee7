"""Linear discriminant analysis of the labels alone, with a shrunk covariance."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.inputs import Inputs
from jgcviz.solvers.members import typical_margin_of
from jgcviz.solvers.metric import whitening


@dataclass(frozen=True)
class Discriminant:
    directions: Array  # one column for each class
    offset: Array
    soft: float

    @classmethod
    def of(cls, directions: Array, means: Array, centre: Array, surveyed: Array, soft) -> "Discriminant":
        offset = centre @ directions + np.einsum("ij,ij->j", means, directions) / 2
        scale = soft / typical_margin_of(surveyed[:500] @ directions - offset) if soft else 1
        return cls((directions * scale).astype(np.float32), (offset * scale).astype(np.float32), soft)

    @classmethod
    def of_labels(cls, points: Array, targets: Array, surveyed: Array) -> "Discriminant":
        counts = targets.sum(axis=0)
        means = points.T @ targets / np.maximum(counts, 1)
        centre = means.mean(axis=1) if constants.DC else surveyed.mean(axis=0)
        directions = means = (means - centre[:, None]).astype(np.float32)
        if metric := whitening(points, targets.argmax(axis=1), 0, constants.LS):
            taken = 1 - (1 - metric.shrink) ** 2
            directions = means - (metric.axes * taken) @ (metric.axes.T @ means)
        return cls.of(directions, means, centre, surveyed, constants.DSOFT)

    def at(self, points: Array) -> Array:
        logits = points[:, : len(self.directions)] @ self.directions - self.offset
        return np.asarray(softmax(logits, axis=1) if self.soft else logits)

    def scores(self, inputs: Inputs) -> Array:
        return self.at(inputs.features)
