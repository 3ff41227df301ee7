"""The graph that each view would give by itself."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import nearest_to_members
from jgcviz.schema import Dataset
from jgcviz.service.snapshot import Snapshot


@dataclass(frozen=True)
class ViewGraph:
    name: str
    weight: float  # its share of the distance
    edges: Sparse  # a row for each node that was asked about, and a column for every node


def view_graphs(dataset: Dataset, snapshot: Snapshot, nodes: Array) -> list[ViewGraph]:
    """Only the rows of ``nodes`` are worked out, so this is quick at any size."""
    geometry = snapshot.ground.geometry
    views = [dataset.views[at] for at in snapshot.fit.choice.views_used(dataset)]
    spaces, weights = geometry.preparation.spaces, geometry.preparation.view_weights
    widths = spaces[0].widths if spaces else [view.features for view in views]
    blocks = np.split(geometry.points, np.cumsum(widths), axis=1)
    return [
        ViewGraph(
            view.name, float(weight / weights.sum()), _edges(block, nodes, geometry.n_neighbors)
        )
        for view, weight, block in zip(views, weights, blocks, strict=False)
    ]


def _edges(points: Array, nodes: Array, k: int) -> Sparse:
    candidates = nearest_to_members(np.ascontiguousarray(points), k + 1, nodes)
    return candidates.to_sparse(AdaptiveGraph.keeping(k, candidates).weights(), len(points))
