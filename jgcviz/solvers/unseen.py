"""Score samples that are not in the graph."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import Neighbours, Searcher
from jgcviz.solvers.default.fitted import FittedModel
from jgcviz.solvers.default.remoteness import mean_distance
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

    def around(self, points: Array) -> Neighbours:
        return self.nodes.nearest(self.n_neighbors + 1, points)

    def weights(self, points: Array) -> Sparse:
        return self.weights_to(self.around(points))

    def weights_to(self, around: Neighbours) -> Sparse:
        """Adaptive weights, shape (unseen, nodes), whose rows sum to one."""
        weights = AdaptiveGraph.keeping(self.n_neighbors, around).weights()
        return around.to_sparse(weights, columns=len(self.nodes.points))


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
        if fitted is None:
            # The learned metric is used where it also built most of the graph.
            metric = learned.metric if learned.metric and learned.metric.share > 0.5 else None
            if metric:
                attacher = Attacher(
                    Searcher(metric.transform(geometry.points)), geometry.n_neighbors
                )
            return cls(attacher, metric, scores, None, {}, None)
        names = [member.name for member in learned.members]
        gains = dict(zip(names, learned.blend.gains, strict=True))
        on_nodes = [member for member in learned.members if member.name not in fitted.predictors]
        own = weighted_sum(
            [gains[one.name] for one in on_nodes], [one.soft_labels for one in on_nodes]
        )
        graph = scores.for_others(own - scores.offset, scores.reached, scores.support)
        return cls(attacher, None, graph, fitted, gains, geometry.smoothed_points)

    def around(self, points: Array) -> Neighbours:
        return self.attacher.around(self.metric.transform(points) if self.metric else points)

    def scores(
        self,
        points: Array,
        columns: Array,
        described: Array | bool = True,
        around: Neighbours | None = None,
    ) -> Scores:
        """For prepared samples. ``around`` saves the search, if it is known."""
        around = self.around(points) if around is None else around
        weights = self.attacher.weights_to(around)
        spread = self.graph.through(weights, described)
        if self.fitted is None:
            return spread
        direct = self.fitted.scores(points, columns, np.asarray(weights @ self.smoothed_points))
        gains: list[float | Array] = [1.0, *(self.gains[name] for name in direct)]
        values = weighted_sum(gains, [spread.values, *direct.values()])
        remoteness = self.fitted.remoteness
        remote = remoteness.of(mean_distance(around)) if remoteness else 0.0
        return spread.for_others(values, spread.reached, spread.support, remote)
