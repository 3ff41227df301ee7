"""Attach samples that are not in the graph to their neighbours in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import Searcher
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.metric import Metric


@dataclass(frozen=True)
class Attacher:
    nodes: Searcher
    n_neighbors: int
    metric: Metric | None

    @classmethod
    def of(cls, geometry: Geometry, metric: Metric | None = None) -> "Attacher":
        """The learned metric is used where it also built most of the graph."""
        metric = metric if metric and metric.share > 0.5 else None
        nodes = metric.transform(geometry.points) if metric else geometry.points
        return cls(Searcher(nodes), geometry.n_neighbors, metric)

    def weights(self, spaces: Sequence[Array]) -> Sparse:
        """Adaptive weights, shape (unseen, nodes), whose rows sum to one."""
        unseen = self.metric.transform(spaces[0]) if self.metric else spaces[0]
        candidates = self.nodes.nearest(self.n_neighbors + 1, unseen)
        weights = AdaptiveGraph.keeping(self.n_neighbors, candidates).weights()
        return candidates.to_sparse(weights, columns=len(self.nodes.points))
