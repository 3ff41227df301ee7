"""The training subset of the labels, and its stratified folds for cross-validation."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.solvers.default.constants import FOLDS
from jgcviz.solvers.system import classes_of, one_hot

NEVER_HELD = -1


@dataclass(frozen=True)
class Folds:
    """One entry per label. A class's only label is never held out, as nothing could predict it."""

    nodes: Array
    targets: Array  # one-hot, in the order of `classes_of`
    fold: Array

    @classmethod
    def of(cls, labels: Array, most: int) -> "Folds":
        nodes = np.flatnonzero(stratified_subset(labels, most) != UNLABELED)
        targets = one_hot(labels[nodes], classes_of(labels))
        fold = np.full(len(nodes), NEVER_HELD)
        if len(nodes):
            repeated = np.flatnonzero(targets @ targets.sum(axis=0) > 1)
            order = np.lexsort(
                (_random_tie_break(len(labels))[nodes][repeated], targets[repeated].argmax(axis=1))
            )
            fold[repeated[order]] = np.arange(len(repeated)) % FOLDS
        return cls(nodes, targets, fold)

    @property
    def is_held_out(self) -> Array:
        return np.asarray(self.fold != NEVER_HELD)

    @property
    def labels_per_class(self) -> float:
        return labels_per_class(self.targets.sum(axis=0))

    def held(self) -> list[Array]:
        """For each fold that is not empty, the positions of its labels."""
        folds = (np.flatnonzero(self.fold == number) for number in range(FOLDS))
        return [held for held in folds if len(held)]


def labels_per_class(counts: Array) -> float:
    """The median, which many labels of one class do not move."""
    return float(np.quantile(counts, 0.5, method="lower")) if len(counts) else 0.0


def stratified_subset(labels: Array, most: int) -> Array:
    """At most ``most`` labels, drawn evenly from the classes. A new label changes the draw little.

    Every class keeps its first node, so that `classes_of` stays the same.
    """
    nodes = np.flatnonzero(labels != UNLABELED)
    if len(nodes) <= most:
        return labels
    _, first, codes = np.unique(labels[nodes], return_index=True, return_inverse=True)
    tie_break = _random_tie_break(len(labels))[nodes]
    tie_break[first] = -1
    order = np.lexsort((tie_break, codes))
    turn = np.arange(len(nodes)) - np.searchsorted(codes[order], codes[order])
    kept = nodes[order[np.lexsort((tie_break[order], turn))[: max(most, len(first))]]]
    thinned = np.full_like(labels, UNLABELED)
    thinned[kept] = labels[kept]
    return thinned


@lru_cache(maxsize=4)
def _random_tie_break(count: int) -> Array:
    return np.random.default_rng(1).random(count)
