"""How near a graph is to the ideal one, which is 1 within a class and 0 between classes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from jgcviz.arrays import UNLABELED, Array, Sparse, sample_rows
from jgcviz.graph.laplacian import components, symmetric
from jgcviz.tags import overlap

_MOST_CELLS = 10_000_000


def within_class_share(graph: Sparse, classes: Array) -> float | None:
    """The share of the weight between classed nodes that stays within a class.

    ``classes`` may have a column a tag. Then it is the share between nodes with a tag in common.
    """
    if classes.ndim == 2:
        edges, bits, has_any = (
            graph.tocoo(),
            np.packbits(classes, axis=1),
            np.asarray(classes.any(axis=1)),
        )
        total = edges.data @ (has_any[edges.row] & has_any[edges.col])
        shared = edges.data @ (bits[edges.row] & bits[edges.col]).any(axis=1)
        return float(shared / total) if total else None
    sources = np.repeat(classes, np.diff(graph.indptr))
    targets = classes[graph.indices]
    weights = graph.data * ((sources != UNLABELED) & (targets != UNLABELED))
    total = weights.sum(dtype=np.float64)
    return float(weights[sources == targets].sum(dtype=np.float64) / total) if total else None


def ideal_graph(classes: Array) -> Array:
    """Dense, so only for the few nodes of a heatmap."""
    if classes.ndim == 2:
        return overlap(classes, classes)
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
        if classes.ndim == 2:
            return cls._of_ideal_tags(classes[classes.any(axis=1)])
        sizes = np.unique(classes[classes != UNLABELED], return_counts=True)[1]
        return cls(1.0 if len(sizes) else None, len(sizes), _spread(np.repeat(sizes - 1, sizes)))

    @classmethod
    def _of_ideal_tags(cls, has_tag: Array) -> "GraphFigures":
        """The degrees are those of a sample of the nodes."""
        if len(has_tag) == 0:
            return cls(None, 0, (0, 0, 0))
        cells = has_tag[:, has_tag.any(axis=0)].astype(np.float32)
        count = int(components(sparse.csr_array(cells.T @ cells)).max()) + 1
        some = cells[sample_rows(len(cells), _MOST_CELLS // len(cells) + 1)]
        return cls(1.0, count, _spread(np.count_nonzero(some @ cells.T, axis=1) - 1))


def class_summary(graph: Sparse, sources: Array, targets: Array, count: int) -> Array:
    """The share of each group's weight that goes to each group, by rows' and columns' groups."""
    cells = np.repeat(sources, np.diff(graph.indptr)) * count + targets[graph.indices]
    totals = np.bincount(cells, graph.data, count * count).reshape(count, count)
    return np.asarray(totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-30), np.float32)


def _spread(counts: Array) -> tuple[int, int, int]:
    return (
        (int(counts.min()), int(np.median(counts)), int(counts.max())) if len(counts) else (0, 0, 0)
    )
