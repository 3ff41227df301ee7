"""Centre the soft labels as far as the graph bears out.

With few labels, each column of F carries a constant that has nothing to do with its class, and
subtracting the column's mean removes it. But that also assumes classes of similar size: on skewed
data it cuts the large class in two. Such a cut runs through many edges, which gives it away.
"""

import numpy as np
from scipy.special import entr

from jgcviz.arrays import Array, Sparse, sample_rows

_BALANCE_WORTH = 0.07  # the share of edge weight that one nat of class entropy may cut
_HANDICAPS = {1.0: 0.0, 0.5: 0.01, 0.0: 0.01}  # by how much less centring must win
_JUDGED_ROWS = 10_000


def centring_weights(soft_labels: Array, reached: Array, graph: Sparse) -> Array:
    """Weights on the nodes; the scores are ``F - weights @ F``."""
    weights = np.asarray(reached / max(1, reached.sum()), soft_labels.dtype)
    rows = np.flatnonzero(reached)
    rows = rows[sample_rows(len(rows), _JUDGED_ROWS)]
    edges = graph[rows]
    if soft_labels.shape[1] < 2 or edges.nnz == 0:
        return weights
    mean = weights @ soft_labels

    def cost(degree: float) -> float:
        classes = (soft_labels - degree * mean).argmax(axis=1)
        crossing = np.repeat(classes[rows], np.diff(edges.indptr)) != classes[edges.indices]
        entropy = entr(np.bincount(classes[rows]) / len(rows)).sum()
        cut = edges.data[crossing].sum() / edges.data.sum()
        return float(cut - _BALANCE_WORTH * entropy + _HANDICAPS[degree])

    return np.asarray(weights * min(_HANDICAPS, key=cost))
