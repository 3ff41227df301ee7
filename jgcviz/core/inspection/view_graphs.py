"""The graph that each view would give by itself."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import nearest_to_members


@dataclass(frozen=True)
class ViewGraph:
    name: str
    weight: float  # its share of the distance
    edges: Sparse  # a row for each node that was asked about, and a column for every node


def view_graphs(snapshot: Snapshot, nodes: Array) -> list[ViewGraph]:
    """Only the rows of ``nodes`` are worked out, so this is quick at any size."""
    geometry = snapshot.geometry
    views = snapshot.fit.node_set.fixed.views_used
    weights = view_shares(snapshot)
    blocks = np.split(geometry.points, np.cumsum(geometry.view_widths), axis=1)
    return [
        ViewGraph(view.name, float(weight), _edges(block, nodes, geometry.n_neighbors))
        for view, weight, block in zip(views, weights, blocks, strict=False)
    ]


def view_shares(snapshot: Snapshot) -> Array:
    """How much each view that is on counts."""
    if fitted := snapshot.fit.learned.fitted:
        return fitted.relevance.view_shares
    weights = snapshot.geometry.preparation.view_weights
    return np.asarray(weights / weights.sum())


def _edges(points: Array, nodes: Array, k: int) -> Sparse:
    candidates = nearest_to_members(np.ascontiguousarray(points), k + 1, nodes)
    return candidates.to_sparse(AdaptiveGraph.keeping(k, candidates).weights(), len(points))
