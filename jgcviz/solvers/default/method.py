"""The default model: a short list of stages, each of which adds to one draft."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.blas import one_blas_thread
from jgcviz.evidence import Evidence
from jgcviz.features.preparation import Recipe
from jgcviz.progress import Progress, silent
from jgcviz.solvers.alternation import Alternation, JgcMfme
from jgcviz.solvers.default import relevance, trees
from jgcviz.solvers.default.calibration import sharpness_of
from jgcviz.solvers.default.fitted import FittedModel
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.kernel import KernelFit, KernelSystem, most_labels
from jgcviz.solvers.default.relevance import Relevance
from jgcviz.solvers.default.shares import (
    held_out_on_graph,
    prior_shares,
    supported_shares,
    with_metric,
)
from jgcviz.solvers.default.trees import Forest
from jgcviz.solvers.geometry import HUB_DISCOUNT, Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.members import Member, gains_of, mixed
from jgcviz.solvers.method import count, recipe, switch, weight
from jgcviz.solvers.metric import Metric, learn_metric
from jgcviz.solvers.system import classes_of, one_hot


@dataclass(frozen=True, kw_only=True)
class Default(JgcMfme):
    name, title, knows_kinds, linear_rank = "default", "JGC-MFME, extended", True, 64

    preprocess: Recipe = recipe("ensemble")  # noqa: RUF009
    weigh_views: bool = switch(True, "Weigh the views")
    centre: bool = switch(True, "Even out the classes")
    max_iter: int = count(3, "Rounds of graph learning", 0, 1000)
    # The scaled feedback is not in the objective, so that cannot say when to stop.
    tol: float = weight(0.0, "Least gain of a round")
    feedback: float = weight(0.3, "Feedback from predictions")
    hub_discount: float = weight(HUB_DISCOUNT, "Discount for hub samples")
    learn_metric: bool = switch(True, "Learn distances from labels")
    kernel: bool = switch(True, "Use likeness to labels")
    trees: bool = switch(True, "Grow trees on tables")

    @one_blas_thread()
    def learn(self, geometry: Geometry, evidence: Evidence, progress: Progress = silent) -> Learned:
        labels = evidence.labels
        draft = Draft(self, geometry, labels, Folds.of(labels, most_labels(geometry.size)))
        for done, (step, stage) in enumerate(STAGES.items()):
            progress(step, done / len(STAGES))
            stage(draft)
        return draft.learned


@dataclass
class Draft:
    method: Default
    geometry: Geometry
    labels: Array
    folds: Folds
    members: dict[str, Member] = field(default_factory=dict)
    held_out: dict[str, Array] = field(default_factory=dict)  # in the member's typical margins
    forest: Forest | None = None
    kernel: KernelFit | None = None
    metric: Metric | None = None
    relevance: Relevance = field(init=False)
    features: Array = field(init=False)
    alternation: Alternation = field(init=False)
    learned: Learned = field(init=False)

    def add(self, member: Member, held_out: Array) -> None:
        self.members[member.name] = member
        self.held_out[member.name] = held_out / member.typical_margin

    def beside(self, graph: Member) -> tuple[Member, ...]:
        """The members, with a newer one for the graph."""
        first, *others = self.members.values()
        return replace(graph, share=first.share), *others


def spread_labels(draft: Draft) -> None:
    """On the graph of the features alone, which no label has bent, so held-out labels are fair."""
    draft.alternation = Alternation(draft.method, draft.geometry, draft.labels)
    member = draft.alternation.member(centred=draft.method.centre)
    draft.add(
        member, held_out_on_graph(member, draft.alternation.system, draft.labels, draft.folds)
    )


def grow_trees(draft: Draft) -> None:
    columns, class_count = draft.geometry.columns, draft.folds.targets.shape[1]
    if draft.method.trees and columns.shape[1] and 1 < class_count <= trees.MOST_CLASSES:
        draft.forest = Forest.grow(columns, draft.folds)
        draft.add(Member("trees", draft.forest.scores(columns), None), draft.forest.held_out)


def weigh_features(draft: Draft) -> None:
    folds, geometry = Folds.of(draft.labels, relevance.MOST_LABELS), draft.geometry
    importance = draft.forest.importance if draft.forest else None
    draft.relevance = relevance.weigh(geometry, folds, importance, free=draft.method.weigh_views)
    draft.features = draft.relevance.feature_weights.features(geometry.points, geometry.columns)
    if draft.method.learn_metric and draft.alternation.rounds_left:
        sphericity = geometry.preparation.sphericity
        draft.metric = learn_metric(draft.features, draft.labels, sphericity)


def fit_kernel(draft: Draft) -> None:
    if draft.method.kernel:
        system = KernelSystem.of(draft.relevance.kernel, draft.features, draft.geometry)
        inverse = system.inverse(system.training_subset(draft.labels))
        soft_labels = inverse.soft_labels(one_hot(draft.labels, classes_of(draft.labels)))
        draft.add(Member("kernel", soft_labels, system), inverse.held_out(draft.folds))
        draft.kernel = inverse.fit(draft.folds)


def share_out(draft: Draft) -> None:
    prior = prior_shares(list(draft.members), draft.relevance.tabular, draft.folds)
    shares = supported_shares(prior, np.array(list(draft.held_out.values())), draft.folds)
    if draft.metric:
        held_out = mixed(shares.tolist(), list(draft.held_out.values()))
        shares = with_metric(shares, draft.metric, held_out, draft.folds)
    for name, share in zip(draft.members, shares.tolist(), strict=True):
        draft.members[name] = replace(draft.members[name], share=share)


def learn_graph(draft: Draft) -> None:
    """S gets a layer in the weighed features, and then follows the scores of all the members."""

    def advise(graph: Member) -> Array:
        members = draft.beside(graph)
        return mixed(gains_of(members), [member.scores for member in members])

    draft.alternation.metric_round(draft.metric, draft.features)
    draft.alternation.label_rounds(advise)


def calibrate(draft: Draft) -> None:
    graph = draft.alternation.result()
    members = draft.beside(graph.members[0])
    held_out = mixed([member.share for member in members], list(draft.held_out.values()))
    sharpness = sharpness_of(held_out, draft.folds)
    fitted = FittedModel(
        draft.relevance, draft.kernel, draft.forest, draft.folds, held_out, sharpness
    )
    draft.learned = replace(graph, members=members, fitted=fitted)


STAGES: Final[dict[str, Callable[[Draft], None]]] = {
    "Spreading the labels": spread_labels,
    "Growing trees": grow_trees,
    "Weighing the features": weigh_features,
    "Comparing with the labels": fit_kernel,
    "Judging by held-out labels": share_out,
    "Learning the graph": learn_graph,
    "Calibrating": calibrate,
}
