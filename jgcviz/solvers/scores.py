"""From soft labels to classes, margins and confidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import entr

from jgcviz.arrays import UNLABELED, Array, Sparse

_SHARPNESS = 4.0  # a typical margin gives the runner-up odds of exp(-4)


@dataclass(frozen=True)
class Scores:
    """Class scores, shape (n, C), and what follows from them."""

    values: Array
    classes: Array
    reached: Array
    support: Array | float = 1.0  # see `Learned.support`
    scale: float | None = None  # the typical margin, where it comes from other samples

    def for_others(self, values: Array, reached: Array, support: Array | float = 1.0) -> "Scores":
        """Scores of unseen samples, whose confidence must not depend on their batch."""
        return Scores(values, self.classes, reached, support, self.typical_margin)

    def through(self, weights: Sparse, described: Array | bool = True) -> "Scores":
        """The scores of samples that are attached to these by a row of weights each."""
        values = weights @ (self.values * self.reached[:, None])
        support = weights @ np.broadcast_to(self.support, self.reached.shape)
        return self.for_others(
            values, (weights @ self.reached.astype(np.float32) > 0) & described, support
        )

    @cached_property
    def runner_up(self) -> Array:
        """The class with the second highest score; unlabeled where there is none."""
        if len(self.classes) < 2:
            return np.full(len(self.values), UNLABELED)
        others = self.values.copy()
        others[np.arange(len(others)), self._top_two[0]] = -np.inf
        return np.where(self.reached, self.classes.take(others.argmax(axis=1)), UNLABELED)

    @cached_property
    def _top_two(self) -> tuple[Array, Array]:
        by_class = self.values.T
        size = len(self.values)
        best, margin = np.zeros(size, np.int32), np.zeros(size, self.values.dtype)
        if len(by_class) < 2:
            return best, margin
        # A pass for each class beats argmax and partition, which work row by row.
        top, second = by_class[0].copy(), np.full(size, -np.inf, by_class.dtype)
        for column in range(1, len(by_class)):
            scores = by_class[column]
            np.maximum(best, (scores > top) * np.int32(column), out=best)
            np.maximum(second, np.minimum(top, scores), out=second)
            np.maximum(top, scores, out=top)
        return best, (top - second) * self.reached

    @cached_property
    def predicted(self) -> Array:
        """The class with the highest score; unlabeled where no label reaches."""
        if len(self.classes) == 0:
            return np.full(len(self.values), UNLABELED)
        return np.where(self.reached, self.classes.take(self._top_two[0]), UNLABELED)

    @property
    def margin(self) -> Array:
        """The gap between the two highest scores."""
        return self._top_two[1]

    @cached_property
    def typical_margin(self) -> float:
        if self.scale is not None:
            return self.scale
        spread_out = self.margin[:: max(1, len(self.margin) // 4000)]
        apart = spread_out[spread_out > 0]
        return float(np.median(apart)) if apart.size else 1.0

    @cached_property
    def doubt(self) -> Array:
        """1 at a tie, and near 0 deep inside a class.

        Feedback widens the margins of its own errors, so a margin counts only with its support.
        """
        trusted = self.margin * np.square(self.support)
        return np.asarray(np.exp(trusted * (-_SHARPNESS / self.typical_margin)))

    @property
    def confidence(self) -> Array:
        """The margin times the support, from 0 to 1. It ranks, and is no probability."""
        return np.asarray(np.tanh(self.margin / self.typical_margin) * np.minimum(self.support, 1))

    def entropy(self) -> Array:
        return np.asarray(entr(self.shares()).sum(axis=1))

    def shares(self, values: Array | None = None) -> Array:
        """Scores (these, unless given) as positive rows that sum to one."""
        logits = (self.values if values is None else values).astype(np.float64)
        logits *= _SHARPNESS / self.typical_margin
        odds = np.exp(logits - logits.max(axis=1, keepdims=True, initial=-np.inf))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
