"""How near a graph is to the ideal one, which is 1 within a class and 0 between classes."""

import numpy as np

from jgcviz.arrays import UNLABELED, Array, Sparse


def within_class_share(graph: Sparse, classes: Array) -> float | None:
    """The share of the weight between classed nodes that stays within a class."""
    sources = np.repeat(classes, np.diff(graph.indptr))
    targets = classes[graph.indices]
    weights = graph.data * ((sources != UNLABELED) & (targets != UNLABELED))
    total = weights.sum(dtype=np.float64)
    return float(weights[sources == targets].sum(dtype=np.float64) / total) if total else None


def ideal_graph(classes: Array) -> Array:
    """Dense, so only for the few nodes of a heatmap."""
    return np.asarray((classes[:, None] == classes) & (classes != UNLABELED), np.float32)
