"""Attach samples that are not in the graph to their neighbours in it."""

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import nearest


def attach(nodes: Array, unseen: Array, n_neighbors: int) -> Sparse:
    """Adaptive weights, shape (len(unseen), len(nodes)), whose rows sum to one."""
    candidates = nearest(nodes, n_neighbors + 1, unseen)
    weights = AdaptiveGraph.keeping(n_neighbors, candidates).weights()
    return candidates.to_sparse(weights, columns=len(nodes))
