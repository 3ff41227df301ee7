"""S as a weighted mean of adaptive graphs, one for each space, and the graph step on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import nearest, pair_distances
from jgcviz.parallel import by_spans, mapper
from jgcviz.solvers.geometry import Geometry

_ROWS = 5000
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
            candidates = self.geometry.pool.nearest(points, width)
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
        first, *others = mapper(self.geometry.size > _ROWS)(
            lambda layer: layer.graph.candidates.to_sparse(layer.weights * layer.share), self.layers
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
        values = np.ascontiguousarray(values)
        stepped = (_stepped(layer, values, scale(layer.graph)) for layer in self.layers)
        return replace(self, layers=tuple(stepped))


def _stepped(layer: _Layer, values: Array, scale: float) -> _Layer:
    """Span by span, so that the several passes stay in the processor's cache."""
    spans: dict[int, Array] = {}

    def step(span: slice) -> None:
        graph = layer.graph.of_rows(span)
        apart = pair_distances(values, graph.candidates.indices, values[span])
        spans[span.start] = graph.weights(scale * apart)

    by_spans(step, len(values), _ROWS)
    return replace(layer, weights=np.vstack([spans[start] for start in sorted(spans)]))
