"""From soft labels to classes, margins and confidence."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import entr

from jgcviz.arrays import UNLABELED, Array, Sparse
from jgcviz.evidence import Evidence

_SHARPNESS = 4.0  # a typical margin gives the runner-up odds of exp(-4)
_LEAST_SUPPORT = 0.1
_LEAST_CLASS = 0.005  # of the samples; added to each class's size before its rarity is taken


@dataclass(frozen=True)
class Calibration:
    sharpness: float  # the log odds against the runner-up, at a typical margin and support
    support: float  # the typical one
    unseen: float = 0.0  # the share of the samples whose class may have no label yet


@dataclass(frozen=True)
class Scores:
    """Class scores, shape (n, C), and what follows from them."""

    values: Array
    classes: Array
    reached: Array
    support: Array | float = 1.0  # see `Learned.support`
    scale: float | None = None  # the typical margin, where it comes from other samples
    offset: Array | float = 0.0  # the soft labels minus these scores
    calibration: Calibration | None = None
    remote: Array | float = 0.0  # see `Remoteness`

    def for_others(
        self,
        values: Array,
        reached: Array,
        support: Array | float = 1.0,
        remote: Array | float = 0.0,
    ) -> "Scores":
        """Scores of unseen samples, whose confidence must not depend on their batch."""
        scale = self.typical_margin
        return replace(
            self, values=values, reached=reached, support=support, scale=scale, remote=remote
        )

    def answered_by(self, evidence: Evidence) -> "Scores":
        """A class's score is as it is, whatever label its sample has. A tag's is not."""
        return self

    @property
    def has_borders(self) -> bool:
        """Whether there is anything to tell apart."""
        return len(self.classes) > 1

    def of_rows(self, rows: Array) -> "Scores":
        support = np.broadcast_to(self.support, self.reached.shape)
        remote = np.broadcast_to(self.remote, self.reached.shape)
        return self.for_others(self.values[rows], self.reached[rows], support[rows], remote[rows])

    def through(self, weights: Sparse, described: Array | bool = True) -> "Scores":
        """The scores of samples that are attached to these by a row of weights each."""
        values = weights @ (self.values * self.reached[:, None])
        support = weights @ np.broadcast_to(self.support, self.reached.shape)
        reached = (weights @ self.reached.astype(np.float32) > 0) & described
        return self.for_others(values, reached, support, np.zeros(len(values), np.float32))

    @cached_property
    def runner_up(self) -> Array:
        """The class with the second highest score; unlabeled where there is none."""
        if len(self.classes) < 2:
            return np.full(len(self.values), UNLABELED)
        return np.where(self.reached, self.classes.take(self._second), UNLABELED)

    @cached_property
    def _second(self) -> Array:
        others = self.values.copy()
        others[np.arange(len(others)), self._top_two[0]] = -np.inf
        return np.asarray(others.argmax(axis=1))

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
    def uncertainty(self) -> Array:
        """1 at a tie, and near 0 deep inside a class.

        Feedback also widens the margins of wrong predictions, so they are scaled by the support.
        """
        trusted = self.margin * np.square(self.support)
        return np.asarray(np.exp(trusted * (-_SHARPNESS / self.typical_margin)))

    @cached_property
    def weighted_uncertainty(self) -> Array:
        """The uncertainty, weighted up where one of the two best classes is rare."""
        if len(self.classes) < 2:
            return self.uncertainty
        best = self._top_two[0]
        rarity = 1 / (np.bincount(best, minlength=len(self.classes)) / len(best) + _LEAST_CLASS)
        return np.asarray(
            self.uncertainty * np.sqrt(rarity[best] + rarity[self._second], dtype="f")
        )

    @property
    def is_calibrated(self) -> bool:
        """Whether the confidence and the shares are probabilities."""
        return self.calibration is not None and len(self.classes) > 1

    @cached_property
    def confidence(self) -> Array:
        """The top probability if calibrated; else the margin times the support, from 0 to 1."""
        if self.is_calibrated:
            by_class = self.logits().T
            by_class = np.exp(by_class - by_class.max(axis=0))
            return np.asarray(self.reached * self._hedged(1 / by_class.sum(axis=0)))
        return np.asarray(np.tanh(self.margin / self.typical_margin) * np.minimum(self.support, 1))

    def entropy(self) -> Array:
        return np.asarray(entr(self.shares()).sum(axis=1))

    def shares(self) -> Array:
        """Positive rows that sum to one. If calibrated, they are probabilities."""
        logits = self.logits().astype(np.float64)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True, initial=-np.inf))
        shares = np.asarray(odds / odds.sum(axis=1, keepdims=True))
        return self._hedged(shares.T).T

    def _hedged(self, by_class: Array) -> Array:
        """What may belong to none of the classes is spread over them evenly."""
        if self.calibration is None:
            return by_class
        kept = (1 - self.calibration.unseen) * (1 - np.asarray(self.remote, np.float64))
        return np.asarray(by_class * kept + (1 - kept) / max(len(self.classes), 1))

    def logits(self) -> Array:
        if self.calibration is None:
            return self.values.astype(np.float64) * (_SHARPNESS / self.typical_margin)
        typical = max(self.calibration.support, _LEAST_SUPPORT)
        trust = np.sqrt(np.maximum(self.support, _LEAST_SUPPORT) / typical)
        slope = trust * (self.calibration.sharpness / self.typical_margin)
        return np.asarray(self.values * np.reshape(slope, (-1, 1)))
