"""The members of the ensemble. A new one implements `Learner` and is listed in `LEARNERS`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Protocol

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.parallel import mapper
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.discriminant import Discriminant
from jgcviz.solvers.default.inputs import Predictor
from jgcviz.solvers.default.kernel import KernelInputs, KernelSystem
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.members import GRAPH_NAME, GRAPH_TITLE
from jgcviz.solvers.system import LOOSE, Solvable, classes_of, one_hot


@dataclass(frozen=True)
class MemberFit:
    """What a learner returns. The columns are those of ``Training.folds.targets``."""

    soft_labels: Array  # of every node, on any scale
    held_out: Array  # the scores of each of ``folds.nodes``, learned without its fold
    predictor: Predictor | None = None  # if None, unseen samples take their neighbours' scores
    system: Solvable | None = None  # see `Member`
    centring: Array | None = None  # has no effect, as every member's scores are standardised
    # The surveyed nodes' soft labels without each of ``folds.held()``. If there are none,
    # ``held_out`` is taken to be on the scale of ``soft_labels``.
    by_fold: Sequence[Array] = ()


class Learner(Protocol):
    name: str  # the key in `AutoJGC.shares_`
    title: str  # in plain words; it follows "Decided by" on the page

    def fit(self, training: Training) -> MemberFit | None:
        """None leaves the member out. There may be a single class, or no label at all."""

    def prior(self, training: Training) -> float:
        """Its weight before cross-validation, above 0. The weights are scaled to sum to 1."""


class GraphLearner:
    """Label propagation on the initial graph. No label has shaped it, so held-out ones are fair."""

    name, title = GRAPH_NAME, GRAPH_TITLE

    def fit(self, training: Training) -> MemberFit:
        system, labels, folds = training.alternation.system, training.labels, training.folds
        held_out, by_fold, classes = np.zeros(folds.targets.shape), [], classes_of(labels)

        def without_fold(held: Array) -> Array:
            rest = labels.copy()
            rest[folds.nodes[held]] = UNLABELED
            targets = one_hot(rest, classes, training.alternation.weights)
            return system.inverse(rest).soft_labels(targets, None, LOOSE)

        helds = folds.held() if len(classes) > 1 else []
        solved = mapper(system.is_large)(without_fold, helds)
        for held, without in zip(helds, solved, strict=True):
            held_out[held] = without[folds.nodes[held]]
            by_fold.append(without[training.survey.nodes])
        return MemberFit(training.alternation.soft_labels, held_out, None, system, by_fold=by_fold)

    def prior(self, training: Training) -> float:
        return _graph_prior(training)


class TreeLearner:
    name, title = "trees", "rules on columns"

    def fit(self, training: Training) -> MemberFit | None:
        if (forest := training.forest) is None:
            return None
        folds, by_fold = training.folds, forest.by_fold(training.inputs.columns)
        held_out = np.zeros(folds.targets.shape)
        for held, without in zip(folds.held(), by_fold, strict=False):
            held_out[held] = without[folds.nodes[held]]
        surveyed = [without[training.survey.nodes] for without in by_fold[: len(folds.held())]]
        return MemberFit(np.mean(by_fold, axis=0), held_out, forest, by_fold=surveyed)

    def prior(self, training: Training) -> float:
        return (1 - _graph_prior(training)) * _tree_fraction(training)


class KernelLearner:
    name, title = "kernel", "likeness to labels"

    def fit(self, training: Training) -> MemberFit | None:
        if not training.method.kernel:
            return None
        labels, folds = training.labels, training.folds
        system = KernelSystem(training.relevance.kernel, KernelInputs.of(training.inputs))
        inverse = system.inverse(system.training_subset(labels))
        soft_labels = inverse.soft_labels(one_hot(labels, classes_of(labels)))
        held_out, by_fold = inverse.cross_validated(folds, training.survey.nodes)
        return MemberFit(soft_labels, held_out, inverse.fit(folds), system, by_fold=by_fold)

    def prior(self, training: Training) -> float:
        return (1 - _graph_prior(training)) * (1 - _tree_fraction(training))


class DiscriminantLearner:
    name, title = "discriminant", "differences between labeled samples"

    def fit(self, training: Training) -> MemberFit | None:
        folds, points = training.folds, training.points
        if not training.method.learn_metric or training.is_table or folds.targets.shape[1] < 2:
            return None
        labeled, surveyed = points[folds.nodes], points[training.survey.nodes]
        held_out, by_fold, centre = np.zeros(folds.targets.shape), [], surveyed.mean(axis=0)
        for held in folds.held():
            rest = np.delete(labeled, held, axis=0), np.delete(folds.targets, held, axis=0)
            without = Discriminant.of_labels(*rest, centre)
            held_out[held] = without.at(labeled[held])
            by_fold.append(without.at(surveyed))
        whole = Discriminant.of_labels(labeled, folds.targets, centre)
        return MemberFit(whole.at(points), held_out, whole, by_fold=by_fold)

    def prior(self, training: Training) -> float:
        return constants.DISCRIMINANT


LEARNERS: Final[list[Learner]] = [
    GraphLearner(),  # must be first; see `Learned.members`
    TreeLearner(),
    KernelLearner(),
    DiscriminantLearner(),
]


def _graph_prior(training: Training) -> float:
    """The graph leads while labels are few, because it learns most from the unlabeled samples."""
    tabular, per_class = training.relevance.tabular, training.folds.labels_per_class
    later = (1 - tabular) * constants.GRAPH_WITH_ENOUGH + tabular * constants.GRAPH_ON_TABLES
    return float(
        np.interp(
            per_class,
            [constants.FEW_LABELS, constants.ENOUGH_LABELS],
            [constants.GRAPH_WITH_FEW, later],
        )
    )


def _tree_fraction(training: Training) -> float:
    return max(training.relevance.tabular * constants.TREES_ON_TABLES, constants.TREES_BESIDE)
