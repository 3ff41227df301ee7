"""Judge scores by the labels that were held out, and turn them into probabilities.

The queue asks about hard cases, so accuracy on held-out labels is far below that on all samples.
But those labels also have small margins, and the odds at a given margin hold for all samples.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.folds import Folds

LOG_SHARPNESS_BOUNDS = (-3, 4)


def unseen_share(counts: Array) -> float:
    """Good and Turing's estimate of the samples in classes with no label, from those with one."""
    share = np.count_nonzero(counts == 1) / (counts.sum() + constants.UNSEEN_LABELS)
    return float(min(share, constants.MOST_UNSEEN))


def noisy_loss(
    logits: Array, columns: Array, noise: float, weights: Array | float = 1.0
) -> tuple[float, Array, float]:
    """The log loss if a share of the labels is random, and its slopes by the logits and by that."""
    probabilities, own = softmax(logits, axis=1), (np.arange(len(logits)), columns)
    meant, by_chance = probabilities[own], 1 / logits.shape[1]
    likelihood = (1 - noise) * meant + noise * by_chance
    probabilities[own] -= 1
    by_logit = probabilities * (weights * (1 - noise) * meant / likelihood)[:, None]
    by_noise = float((weights * (meant - by_chance) / likelihood).sum())
    return -float((weights * np.log(likelihood)).sum()), by_logit, by_noise


@dataclass(frozen=True)
class Judge:
    """The labels that can test a model, and how much each counts."""

    rows: Array  # among the labels
    answers: Array  # their columns
    weights: Array

    @classmethod
    def of(cls, folds: Folds, held_out: Array, also: Array | bool = False) -> "Judge":
        """Labels that crowd into one predicted class count as few, or they alone would decide."""
        rows = np.flatnonzero(folds.is_held_out | also)
        if len(rows) == 0:
            return cls(rows, rows, np.zeros(0))
        predicted = held_out[rows].argmax(axis=1)
        counts = np.bincount(predicted)
        usual = np.quantile(counts[counts > 0], 0.5, method="lower")
        weights = np.minimum(1, constants.CROWD * usual / counts[predicted])
        return cls(rows, folds.targets[rows].argmax(axis=1), weights)

    def loss(self, logits: Array) -> tuple[float, Array]:
        """The log loss of the `rows`, if a few are slips, and its gradient."""
        return noisy_loss(logits, self.answers, constants.SLIPS, self.weights)[:2]

    def best_loss(self, held_out: Array) -> float:
        return float(self._fit(held_out).fun)

    def sharpness(self, held_out: Array) -> float:
        """The log odds between two classes whose scores differ by one."""
        return float(np.exp(self._fit(held_out).x))

    def _fit(self, held_out: Array) -> optimize.OptimizeResult:
        scores = held_out[self.rows].astype(np.float64)

        def cost(log_sharpness: float) -> float:
            surprise = (log_sharpness - constants.LOG_SHARPNESS) / constants.SHARPNESS_SPREAD
            return self.loss(np.exp(log_sharpness) * scores)[0] + surprise**2 / 2

        options = {"xatol": 0.01}
        return optimize.minimize_scalar(cost, bounds=LOG_SHARPNESS_BOUNDS, options=options)
