"""How near a graph is to the ideal one, which is 1 within a class and 0 between classes."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import UNLABELED, Array, Sparse
from jgcviz.graph.laplacian import components, symmetric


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


@dataclass(frozen=True)
class GraphFigures:
    within: float | None
    components: int
    degrees: tuple[int, int, int]  # the fewest, median and most neighbours

    @property
    def distance(self) -> float | None:
        """From the ideal graph."""
        return None if self.within is None else 1 - self.within

    @classmethod
    def of(cls, graph: Sparse, classes: Array) -> "GraphFigures":
        neighbours = np.diff(symmetric(graph).indptr)
        count = int(components(graph).max(initial=-1)) + 1
        return cls(within_class_share(graph, classes), count, _spread(neighbours))

    @classmethod
    def of_ideal(cls, classes: Array) -> "GraphFigures":
        sizes = np.unique(classes[classes != UNLABELED], return_counts=True)[1]
        return cls(1.0 if len(sizes) else None, len(sizes), _spread(np.repeat(sizes - 1, sizes)))


def class_summary(graph: Sparse, sources: Array, targets: Array, count: int) -> Array:
    """The share of each group's weight that goes to each group, by rows' and columns' groups."""
    cells = np.repeat(sources, np.diff(graph.indptr)) * count + targets[graph.indices]
    totals = np.bincount(cells, graph.data, count * count).reshape(count, count)
    return np.asarray(totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-30), np.float32)


def _spread(counts: Array) -> tuple[int, int, int]:
    return (
        (int(counts.min()), int(np.median(counts)), int(counts.max())) if len(counts) else (0, 0, 0)
    )
