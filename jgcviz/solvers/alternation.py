"""JGC-MFME: learn the graph S and the soft labels F in turn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from jgcviz.arrays import Array, Sparse, unit_rows
from jgcviz.blas import one_blas_thread
from jgcviz.evidence import Evidence
from jgcviz.features.preparation import Recipe
from jgcviz.graph.gaussian import inverse_degrees
from jgcviz.graph.laplacian import laplacian, symmetric
from jgcviz.pauses import heed_pause
from jgcviz.progress import Progress, silent
from jgcviz.solvers.centring import Centring
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.layers import Layers
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.members import Member
from jgcviz.solvers.method import Method, count, positive, recipe, switch, weight
from jgcviz.solvers.metric import Metric, learn_metric
from jgcviz.solvers.system import LOOSE, System, classes_of, one_hot

# The coarse preconditioner makes the residual track the error, so this is as exact as 1e-4 without.
_PRECONDITIONED_TOLERANCE = 1e-3


@dataclass(frozen=True, kw_only=True)
class JgcMfme(Method):
    """The paper's method, until one of the extensions is turned on."""

    name, title = "jgcmfme", "JGC-MFME, as published"
    linear_rank: ClassVar[int | None] = None

    preprocess: Recipe = recipe("pca")  # noqa: RUF009
    centre: bool = switch(False, "Even out the classes")
    lam: float = positive(1.0, "Pull of labels on the graph")
    mu: float = weight(0.02, "Weight of the linear fit")
    alpha: float = positive(1.0, "Tightness of the linear fit")
    label_weight: float = positive(100.0, "Trust in human labels")
    beta: float = weight(0.0, "Distrust of weak samples")
    max_iter: int = count(10, "Rounds of graph learning", 0, 1000)
    tol: float = weight(1e-4, "Least gain of a round")
    feedback: float = weight(0.0, "Feedback from predictions")
    hub_discount: float = weight(0.0, "Discount for hub samples")
    learn_metric: bool = switch(False, "Learn distances from labels")

    @one_blas_thread()
    def learn(self, geometry: Geometry, evidence: Evidence, progress: Progress = silent) -> Learned:
        labels = evidence.labels
        run = Alternation(self, geometry, labels, progress)
        if self.learn_metric and run.rounds_left:
            run.metric_round(learn_metric(geometry.points, labels, geometry.preparation.sphericity))
        run.label_rounds()
        return run.result()

    @one_blas_thread()
    def first_guess(self, geometry: Geometry, evidence: Evidence) -> Learned | None:
        return Alternation(self, geometry, evidence.labels).result() if self.max_iter else None


class Alternation:
    """One run. It starts from the graph of the features alone, so history plays no part."""

    affinity: Sparse
    system: System

    def __init__(
        self,
        method: JgcMfme,
        geometry: Geometry,
        labels: Array,
        progress: Progress = silent,
        weights: Array | None = None,
    ) -> None:
        self.weights = weights  # see `Member`
        self._method, self._geometry, self._progress = method, geometry, progress
        self._labels, self._targets = labels, one_hot(labels, classes_of(labels), weights)
        self._reached = geometry.reached(labels)
        self._term = geometry.linear_term(method.alpha, method.linear_rank)
        self._shrinkage = None
        if method.beta:  # the degrees of an adaptive S could not tell an outlier
            self._shrinkage = method.beta * inverse_degrees(geometry.gaussian())
        self._graphs: list[Sparse] = []
        self._objective: list[float] = []
        self._metric: Metric | None = None
        self._label_step(Layers.of(geometry, method.hub_discount), None)

    @cached_property
    def _centring(self) -> Centring:
        return Centring(self._graphs[0], self._targets, self._reached)

    @property
    def rounds_left(self) -> int:
        if self._targets.shape[1] < 2:
            return 0
        if len(self._objective) > 1:
            before, now = self._objective[-2:]
            if abs(before - now) < self._method.tol * abs(before):
                return 0
        return self._method.max_iter + 1 - len(self._graphs)

    def metric_round(self, metric: Metric | None, points: Array | None = None) -> None:
        """Add a layer to S from the neighbours of ``points`` in the learned metric."""
        if metric:
            self._metric = metric
            moved = metric.transform(self._geometry.points if points is None else points)
            self._label_step(self._layers.with_layer(moved, metric.share), self.soft_labels)

    def label_rounds(self, rescore: Callable[[Member], Array] | None = None) -> None:
        """The paper's rounds. ``rescore`` gives scores to feed back in place of the graph's own."""
        method = self._method
        while self.rounds_left:
            self._progress("Learning the graph", len(self._graphs) / (method.max_iter + 1))
            if method.feedback:
                member = self.member(centred=rescore is None)
                directions = _directions(rescore(member) if rescore else member.scores)
                layers = self._layers.scaled_step(
                    directions * self._reached[:, None], method.feedback
                )
            else:
                layers = self._layers.step(self.soft_labels, method.lam)
            self._label_step(layers, self.soft_labels)

    def member(self, *, centred: bool) -> Member:
        centring = self._centring.weights(self.soft_labels) if centred else None
        member = Member.of_graph(self.soft_labels, self.system, centring)
        return replace(member, weights=self.weights)

    def result(self, *, centred: bool = True) -> Learned:
        return Learned(
            (self.member(centred=centred and self._method.centre),),
            classes_of(self._labels),
            tuple(self._graphs),
            tuple(self._objective),
            self._term,
            self._metric,
        )

    def _label_step(self, layers: Layers, start: Array | None) -> None:
        method = self._method
        linear_weight = method.mu * method.alpha
        single = self._geometry.points.dtype == np.float32 and linear_weight >= 1e-3 * method.lam
        self._layers, is_large = layers, self._geometry.cells is not None
        self.affinity = layers.affinity().astype(np.float32 if single else np.float64)
        heed_pause()
        self.system = System(
            smoothness=laplacian(symmetric(self.affinity)) * method.lam,
            label_weight=method.label_weight,
            shrinkage=self._shrinkage,
            linear_weight=linear_weight,
            basis=self._term.basis,
            tolerance=(_PRECONDITIONED_TOLERANCE if is_large else 1e-4) if single else 1e-12,
            cells=self._geometry.cells,
        )
        # Before the last round, feedback needs only the direction of each node's scores.
        is_early = method.feedback and not method.tol and len(self._graphs) < method.max_iter
        tolerance = LOOSE if is_early and is_large and self._targets.shape[1] > 1 else None
        inverse = self.system.inverse(self._labels)
        self.soft_labels = inverse.soft_labels(self._targets, start, tolerance)
        heed_pause()
        self._graphs.append(self.affinity)
        self._objective.append(layers.cost() + self.system.energy(self.soft_labels, self._targets))


def _directions(scores: Array) -> Array:
    """Centred unit rows, so that a node's distance from the labels plays no part."""
    return unit_rows(scores - scores.mean(axis=1, keepdims=True))
