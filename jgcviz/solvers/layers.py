"""S as a weighted mean of adaptive graphs, one for each space, and the graph step on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import nearest, pair_distances, rerank
from jgcviz.solvers.geometry import Geometry

_SEARCH_AGAIN_UP_TO = 5000  # nodes; beyond, a new space only reorders known candidates


@dataclass(frozen=True)
class _Layer:
    graph: AdaptiveGraph
    share: float
    weights: Array


@dataclass(frozen=True)
class Layers:
    geometry: Geometry
    hub_discount: float
    layers: tuple[_Layer, ...]

    @classmethod
    def of(cls, geometry: Geometry, hub_discount: float) -> "Layers":
        graphs = geometry.first_graphs(hub_discount)
        layers = tuple(_Layer(graph, 1 / len(graphs), graph.weights()) for graph in graphs)
        return cls(geometry, hub_discount, layers)

    def with_layer(self, points: Array, share: float) -> "Layers":
        tables = self.geometry.candidates
        width = tables[0].indices.shape[1]
        if len(points) <= _SEARCH_AGAIN_UP_TO:
            candidates = nearest(points, width)
        else:
            pool = np.hstack([table.indices for table in tables])
            candidates = rerank(points, pool, width, cells=self.geometry.cells)
        graph = self.geometry.adaptive(candidates, self.hub_discount)
        others = (replace(layer, share=layer.share * (1 - share)) for layer in self.layers)
        return replace(self, layers=(*others, _Layer(graph, share, graph.weights())))

    def step(self, soft_labels: Array, lam: float) -> "Layers":
        return self._step(soft_labels, lambda _: lam)

    def scaled_step(self, directions: Array, feedback: float) -> "Layers":
        """Scale the label term to the feature distances. As published, it is negligible."""

        def scale(graph: AdaptiveGraph) -> float:
            return feedback * abs(float(np.median(graph.candidates.distances[:, : graph.k])))

        return self._step(directions, scale)

    def affinity(self) -> Sparse:
        first, *others = (
            layer.graph.candidates.to_sparse(layer.weights * layer.share) for layer in self.layers
        )
        return sum(others, first)

    def cost(self) -> float:
        """The part of the objective that does not depend on F."""
        cost = 0.0
        for layer in self.layers:
            rows = layer.graph.candidates.distances + layer.graph.gamma[:, None] * layer.weights
            cost += layer.share * float((rows * layer.weights).sum(dtype=np.float64)) / 2
        return cost

    def _step(self, values: Array, scale: Callable[[AdaptiveGraph], float]) -> "Layers":
        stepped = []
        for layer in self.layers:
            apart = pair_distances(values, layer.graph.candidates.indices)
            stepped.append(replace(layer, weights=layer.graph.weights(scale(layer.graph) * apart)))
        return replace(self, layers=tuple(stepped))
