"""Weigh each label by how few others lie near it.

Sixty answers in one corner say no more about a class's extent than a few would. And an odd one
among them should not count as much as one of its own class's few labels elsewhere.
"""

import numpy as np

from jgcviz.arrays import UNLABELED, Array, sample_rows
from jgcviz.solvers.default import constants
from jgcviz.solvers.geometry import Geometry

_MOST_COMPARED = 400  # labels, which then stand for all


def label_weights(geometry: Geometry, labels: Array) -> Array:
    """For each node, what its row of Y is multiplied by. Each class's largest weight is 1."""
    nodes, weights = np.flatnonzero(labels != UNLABELED), np.ones(len(labels), np.float32)
    if len(nodes) == 0:
        return weights
    points = geometry.smoothed_points[nodes]
    halves = np.einsum("ij,ij->i", points, points) / 2
    compared = sample_rows(len(nodes), _MOST_COMPARED)
    closeness = points @ points[compared].T - halves[:, None] - halves[compared]
    closeness[compared, np.arange(len(compared))] = -np.inf
    others = np.exp(constants.CROWD_SHARPNESS * closeness).mean(axis=1) * len(nodes)
    classes = np.unique(labels[nodes], return_inverse=True)[1]
    fewest = np.full(classes.max() + 1, np.inf)
    np.minimum.at(fewest, classes, others)
    weights[nodes] = (1 + fewest[classes]) / (1 + others)
    return weights
