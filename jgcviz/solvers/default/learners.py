"""The members of the ensemble. A new one implements `Learner` and is listed in `LEARNERS`."""

from dataclasses import dataclass, replace
from typing import Final, Protocol

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.inputs import Predictor
from jgcviz.solvers.default.kernel import KernelInputs, KernelSystem
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.members import GRAPH_NAME, GRAPH_TITLE, Member
from jgcviz.solvers.system import LOOSE, Solvable, System, classes_of, one_hot

_FEW_LABELS, _ENOUGH_LABELS = 4, 10  # per class
_GRAPH_WITH_FEW, _GRAPH_WITH_ENOUGH, _GRAPH_ON_TABLES = 0.9, 0.45, 0.05
_TREES_ON_TABLES, _TREES_BESIDE = 0.5, 0.05  # of the share that the graph leaves


@dataclass(frozen=True)
class MemberFit:
    """What a learner returns. The columns are those of ``Training.folds.targets``."""

    soft_labels: Array  # of every node, on any scale
    held_out: Array  # the scores of each of ``folds.nodes``, learned without its fold
    predictor: Predictor | None = None  # if None, unseen samples take their neighbours' scores
    system: Solvable | None = None  # see `Member`
    centring: Array | None = None  # see `Centring`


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
        system = training.alternation.system
        member = training.alternation.member(centred=training.method.centre)
        held_out = held_out_on_graph(member, system, training.labels, training.folds)
        return MemberFit(member.soft_labels, held_out, system=system, centring=member.centring)

    def prior(self, training: Training) -> float:
        return _graph_prior(training)


class TreeLearner:
    name, title = "trees", "rules on columns"

    def fit(self, training: Training) -> MemberFit | None:
        if (forest := training.forest) is None:
            return None
        return MemberFit(forest.scores(training.inputs), forest.held_out, forest)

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
        return MemberFit(soft_labels, inverse.held_out(folds), inverse.fit(folds), system)

    def prior(self, training: Training) -> float:
        return (1 - _graph_prior(training)) * (1 - _tree_fraction(training))


LEARNERS: Final[list[Learner]] = [
    GraphLearner(),  # must be first; see `Learned.members`
    TreeLearner(),
    KernelLearner(),
]


def held_out_on_graph(member: Member, system: System, labels: Array, folds: Folds) -> Array:
    """Each label's scores without its fold. That takes fewer solves than leave-one-out."""
    scores, classes = np.zeros(folds.targets.shape), classes_of(labels)
    for held in folds.held() if len(classes) > 1 else ():
        rest = labels.copy()
        rest[folds.nodes[held]] = UNLABELED
        soft_labels = system.inverse(rest).soft_labels(one_hot(rest, classes), None, LOOSE)
        scores[held] = replace(member, soft_labels=soft_labels).scores[folds.nodes[held]]
    return scores


def _graph_prior(training: Training) -> float:
    """The graph leads while labels are few, because it learns most from the unlabeled samples."""
    tabular, per_class = training.relevance.tabular, training.folds.labels_per_class
    later = (1 - tabular) * _GRAPH_WITH_ENOUGH + tabular * _GRAPH_ON_TABLES
    return float(np.interp(per_class, [_FEW_LABELS, _ENOUGH_LABELS], [_GRAPH_WITH_FEW, later]))


def _tree_fraction(training: Training) -> float:
    return max(training.relevance.tabular * _TREES_ON_TABLES, _TREES_BESIDE)
