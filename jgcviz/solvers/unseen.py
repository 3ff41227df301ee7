"""Score samples that are not in the graph."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import Searcher
from jgcviz.solvers.default.fitted import FittedModel
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.members import weighted_sum
from jgcviz.solvers.metric import Metric
from jgcviz.solvers.scores import Scores


@dataclass(frozen=True)
class Attacher:
    nodes: Searcher
    n_neighbors: int

    @classmethod
    def of(cls, geometry: Geometry) -> "Attacher":
        return cls(Searcher(geometry.points), geometry.n_neighbors)

    def weights(self, points: Array) -> Sparse:
        """Adaptive weights, shape (unseen, nodes), whose rows sum to one."""
        candidates = self.nodes.nearest(self.n_neighbors + 1, points)
        weights = AdaptiveGraph.keeping(self.n_neighbors, candidates).weights()
        return candidates.to_sparse(weights, columns=len(self.nodes.points))


@dataclass(frozen=True)
class Extension:
    """Scores a sample by the members' predictors, and by its neighbours for members with none."""

    attacher: Attacher
    metric: Metric | None
    graph: Scores  # the part of the nodes' scores that unseen samples take from their neighbours
    fitted: FittedModel | None
    gains: dict[str, Array]
    smoothed_points: Array | None

    @classmethod
    def of(cls, geometry: Geometry, learned: Learned, scores: Scores) -> "Extension":
        """``scores`` are those of the nodes, for the labels that the model was learned from."""
        fitted, attacher = learned.fitted, Attacher.of(geometry)
        # The learned metric is used where it also built most of the graph.
        metric = learned.metric if learned.metric and learned.metric.share > 0.5 else None
        if metric:
            seen = _weighted_features(fitted, geometry.points, geometry.columns)
            attacher = Attacher(Searcher(metric.transform(seen)), geometry.n_neighbors)
        if fitted is None:
            return cls(attacher, metric, scores, None, {}, None)
        names = [member.name for member in learned.members]
        gains = dict(zip(names, learned.blend.gains, strict=True))
        on_nodes = [member for member in learned.members if member.name not in fitted.predictors]
        own = weighted_sum(
            [gains[one.name] for one in on_nodes], [one.soft_labels for one in on_nodes]
        )
        graph = scores.for_others(own - scores.offset, scores.reached, scores.support)
        return cls(attacher, metric, graph, fitted, gains, geometry.smoothed_points)

    def weights(self, points: Array, columns: Array) -> Sparse:
        if self.metric:
            points = self.metric.transform(_weighted_features(self.fitted, points, columns))
        return self.attacher.weights(points)

    def scores(
        self,
        points: Array,
        columns: Array,
        described: Array | bool = True,
        weights: Sparse | None = None,
    ) -> Scores:
        """For prepared samples. ``weights`` saves the search, if it is known."""
        weights = self.weights(points, columns) if weights is None else weights
        spread = self.graph.through(weights, described)
        if self.fitted is None:
            return spread
        direct = self.fitted.scores(points, columns, np.asarray(weights @ self.smoothed_points))
        gains: list[float | Array] = [1.0, *(self.gains[name] for name in direct)]
        values = weighted_sum(gains, [spread.values, *direct.values()])
        return spread.for_others(values, spread.reached, spread.support)


def _weighted_features(fitted: FittedModel | None, points: Array, columns: Array) -> Array:
    return fitted.relevance.feature_weights.features(points, columns) if fitted else points
