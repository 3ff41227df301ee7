"""Laplacians, degrees and components of sparse graphs."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from jgcviz.arrays import UNLABELED, Array, Sparse


def symmetric(affinity: Sparse) -> Sparse:
    return ((affinity + affinity.T) * 0.5).tocsr()


def degrees(weights: Sparse) -> Array:
    return np.asarray(weights.sum(axis=1)).ravel()


def laplacian(weights: Sparse) -> Sparse:
    """``L = D - W``."""
    return (sparse.diags_array(degrees(weights)) - weights).tocsr()


def normalised(weights: Sparse) -> Sparse:
    """``D^(-1/2) W D^(-1/2)``; an isolated node keeps a zero row."""
    degree = degrees(weights)
    scale = sparse.diags_array(1 / np.sqrt(np.where(degree > 0, degree, 1)))
    return (scale @ weights @ scale).tocsr()


def walk(weights: Sparse) -> Sparse:
    """``D^-1 W``: the steps of a random walk."""
    return (sparse.diags_array(1 / np.maximum(degrees(weights), 1e-30)) @ weights).tocsr()


def components(graph: Sparse) -> Array:
    """Each node's component, whatever the direction of the edges."""
    return np.asarray(connected_components(graph, directed=False)[1])


def reached(component: Array, labels: Array) -> Array:
    """Whether each node's component holds a label."""
    holds_label = np.zeros(component.max(initial=0) + 1, bool)
    holds_label[component[labels != UNLABELED]] = True
    return np.asarray(holds_label[component])
