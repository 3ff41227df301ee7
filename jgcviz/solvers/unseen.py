"""Score samples that are not in the graph."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.neighbours import Searcher
from jgcviz.solvers.default.verdict import Verdict
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.metric import Metric
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.voices import gains_of, mixed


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
    """The graph speaks for a sample by its neighbours. The kernel and trees see it directly."""

    attacher: Attacher
    metric: Metric | None
    graph: Scores  # the part of the nodes' scores that unseen samples take from their neighbours
    verdict: Verdict | None
    gains: dict[str, float]
    surroundings: Array | None

    @classmethod
    def of(cls, geometry: Geometry, learned: Learned, scores: Scores) -> "Extension":
        """``scores`` are those of the nodes, for the labels that the model was learned from."""
        verdict, attacher = learned.verdict, Attacher.of(geometry)
        # The learned metric is used where it also built most of the graph.
        metric = learned.metric if learned.metric and learned.metric.share > 0.5 else None
        if metric:
            seen = _seen(verdict, geometry.points, geometry.columns)
            attacher = Attacher(Searcher(metric.transform(seen)), geometry.n_neighbors)
        if verdict is None:
            return cls(attacher, metric, scores, None, {}, None)
        gains = gains_of(learned.voices)
        own = gains[0] * learned.voices[0].soft_labels - scores.offset
        by_name = {voice.name: gain for voice, gain in zip(learned.voices, gains, strict=True)}
        graph = scores.for_others(own, scores.reached, scores.support)
        return cls(attacher, metric, graph, verdict, by_name, geometry.surroundings)

    def weights(self, points: Array, columns: Array) -> Sparse:
        if self.metric:
            points = self.metric.transform(_seen(self.verdict, points, columns))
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
        if self.verdict is None:
            return spread
        direct = self.verdict.scores(points, columns, np.asarray(weights @ self.surroundings))
        gains = [1.0, *(self.gains[name] for name in direct)]
        values = mixed(gains, [spread.values, *direct.values()])
        return spread.for_others(values, spread.reached, spread.support)


def _seen(verdict: Verdict | None, points: Array, columns: Array) -> Array:
    return verdict.relevance.lens.features(points, columns) if verdict else points
