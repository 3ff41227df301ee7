"""A model's scores are the blend of one or more members, of which the first is the graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jgcviz.arrays import Array
from jgcviz.solvers.system import Solvable

GRAPH_NAME, GRAPH_TITLE = "graph", "neighbours in the graph"
_SUBSAMPLE_ROWS = 1000
_FEW_CLASSES = 30  # up to this many, a pass for each beats `partition`, which works row by row


@dataclass(frozen=True)
class Member:
    name: str
    title: str  # in plain words
    soft_labels: Array  # (n, C)
    system: Solvable | None  # None if the member cannot follow a label until it is learned again
    centring: Array | None = None  # see `Centring`
    share: float = 1.0
    weights: Array | None = None  # for each node, of its row of Y

    @classmethod
    def of_graph(cls, soft_labels: Array, system: Solvable, centring: Array | None) -> "Member":
        return cls(GRAPH_NAME, GRAPH_TITLE, soft_labels, system, centring)

    @cached_property
    def offset(self) -> Array:
        """What is subtracted from each class's soft labels to give its scores."""
        if self.centring is None:
            return np.zeros(self.soft_labels.shape[1], self.soft_labels.dtype)
        return np.asarray(self.centring @ self.soft_labels)

    @property
    def scores(self) -> Array:
        return np.asarray(self.soft_labels - self.offset)

    @cached_property
    def typical_margin(self) -> float:
        return typical_margin_of(subsample(self.soft_labels) - self.offset)


def weighted_sum(gains: Sequence[float | Array], parts: Sequence[Array]) -> Array:
    total = parts[0] * gains[0]
    for gain, part in zip(gains[1:], parts[1:], strict=True):
        total += part * gain
    return np.asarray(total)


def subsample(values: Array) -> Array:
    return values[:: max(1, len(values) // _SUBSAMPLE_ROWS)]


def typical_margin_of(scores: Array) -> float:
    margins = margins_of(scores)
    margins = np.sort(margins[margins > 0])  # quicker than `median`, which a label waits for
    middle = margins[(len(margins) - 1) // 2 : len(margins) // 2 + 1]
    return float(middle.mean()) if len(middle) else 1.0


def margins_of(scores: Array) -> Array:
    if scores.shape[1] < 2:
        return np.zeros(len(scores))
    if scores.shape[1] > _FEW_CLASSES:
        top = np.partition(scores, -2, axis=1)
        return np.asarray(top[:, -1] - top[:, -2])
    best, second = scores[:, 0].copy(), np.full(len(scores), -np.inf, scores.dtype)
    for own in scores.T[1:]:
        np.maximum(second, np.minimum(best, own), out=second)
        np.maximum(best, own, out=best)
    return np.asarray(best - second)
