"""Choose how to centre the soft labels, by the graph cut that each choice gives.

With few labels, each column of F carries a constant that has nothing to do with its class, and
subtracting the column's mean removes it. But that also assumes classes of similar size: on skewed
data it cuts the large class in two. So there are three choices: the mean over all nodes, the mean
around the labels, and no centring. The one whose classes cut the least edge weight is taken.
"""

import numpy as np
from scipy.special import entr

from jgcviz.arrays import Array, Sparse, sample_rows
from jgcviz.graph.laplacian import degrees, walk

_SMALL_CLASSES = 0.12  # the weight of the mean cut per class, beside the cut of the whole graph
_EVEN = 0.9  # of the greatest entropy of the classes
_EVENNESS_WORTH = 0.06  # the cut that one nat of that entropy makes up for
_CUT_ROWS = 10_000
_CLUSTERING_ROWS = 1000


class Centring:
    """For one graph and one set of labels. ``targets`` is Y."""

    def __init__(self, graph: Sparse, targets: Array, reached: Array) -> None:
        steps = walk(graph)
        rows = np.flatnonzero(reached)
        self._rows = rows[sample_rows(len(rows), _CUT_ROWS)]
        self._edges = steps[self._rows]
        each_class_alike = targets @ (1 / np.maximum(targets.sum(axis=0), 1))
        near_labels = each_class_alike / max(1, targets.shape[1]) @ steps @ steps
        self._choices = reached / max(1, len(rows)), near_labels, np.zeros(len(reached))
        # With little clustering every partition cuts many edges, so small classes get more weight.
        self._class_weight = _SMALL_CLASSES / max(_clustering(steps, rows), 0.05)

    def weights(self, soft_labels: Array) -> Array:
        """Weights on the nodes; the scores are ``F - weights @ F``."""
        choices = [choice.astype(soft_labels.dtype) for choice in self._choices]
        if soft_labels.shape[1] < 2 or self._edges.nnz == 0:
            return choices[0]
        measures = [self._cut_and_entropy(soft_labels - w @ soft_labels) for w in choices]
        cuts, entropies = np.array(measures).T
        # Centring evens out any two classes, but three or more only if they really are even.
        count = soft_labels.shape[1]
        if count > 2 and entropies[0] > _EVEN * np.log(count):
            cuts = cuts - _EVENNESS_WORTH * entropies
        return choices[int(cuts.argmin())]

    def _cut_and_entropy(self, scores: Array) -> tuple[float, float]:
        """The edge weight that the predicted classes cut, and the entropy of their sizes.

        A class that has shrunk to its labels cuts little of the graph, but most of its own edges.
        """
        classes, edges, count = scores.argmax(axis=1), self._edges, scores.shape[1]
        sources = np.repeat(classes[self._rows], np.diff(edges.indptr))
        leaving = np.bincount(sources, edges.data * (sources != classes[edges.indices]), count)
        sizes = np.bincount(classes[self._rows], minlength=count)
        by_class = np.divide(leaving, sizes, out=np.ones(count), where=sizes > 0)
        cut = leaving.sum() / sizes.sum() + self._class_weight * by_class.mean()
        return float(cut), float(entr(sizes / sizes.sum()).sum())


def _clustering(steps: Sparse, rows: Array) -> float:
    """How often two steps from a node end on one of its neighbours."""
    first = steps[rows[sample_rows(len(rows), _CLUSTERING_ROWS)]]
    return float(degrees((first @ steps).multiply(first > 0)).sum() / max(1, first.shape[0]))
