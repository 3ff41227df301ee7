"""The Gaussian k-nearest-neighbour graph."""

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.laplacian import degrees
from jgcviz.graph.neighbours import Neighbours

DEGREE_FLOOR = 1e-8


def typical_width(neighbours: Neighbours) -> float:
    """A width for the kernel: the root of the median squared distance between neighbours."""
    apart = neighbours.distances[neighbours.distances > 0]
    return float(np.sqrt(np.median(apart))) if apart.size else 1.0


def gaussian_weights(squared_distances: Array, sigma: float) -> Array:
    return np.asarray(np.exp(-squared_distances.astype(np.float64) / (2 * sigma**2)))


def gaussian_graph(neighbours: Neighbours, sigma: float) -> Sparse:
    """Symmetric weights ``exp(-d^2 / 2 sigma^2)`` where either sample lists the other."""
    weights = gaussian_weights(neighbours.distances, sigma)
    # Below this an edge vanishes in rounding, and the system would be numerically singular.
    directed = neighbours.to_sparse(np.maximum(weights, 1e-12))
    return directed.maximum(directed.T).tocsr()


def inverse_degrees(weights: Sparse) -> Array:
    """ReLISH's ``1 / degree``, kept finite on an isolated sample."""
    return np.asarray(1 / np.maximum(degrees(weights), DEGREE_FLOOR))
