"""One logistic regression for all tags, so that a rare tag learns from the common ones."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize
from scipy.special import expit, logit

from jgcviz.arrays import Array
from jgcviz.solvers.default import constants

Prior = tuple[float, float]  # a weight's mean and spread
_BOUNDS = (0.02, 0.5)  # of a threshold


def pooled_weights(
    terms: Array, priors: Sequence[Prior], is_given: Array, counts: Array
) -> tuple[Array, Array]:
    """The weight of each term, and each tag's own level.

    ``terms`` has the shape (terms, answers, tags). Only the cells that ``counts`` marks are fitted.
    """
    usual, spreads = np.array(priors).T
    design, outcomes, tags = terms[:, counts].T, is_given[counts], np.nonzero(counts)[1]
    split, width = len(usual), counts.shape[1]

    def unpacked(steps: Array) -> tuple[Array, Array]:
        return usual + spreads * steps[:split], constants.TAG_LEVEL_SPREAD * steps[split:]

    def cost(steps: Array) -> tuple[float, Array]:
        weights, levels = unpacked(steps)
        logits = design @ weights + levels[tags]
        loss, errors = np.logaddexp(0, logits).sum() - outcomes @ logits, expit(logits) - outcomes
        by_level = constants.TAG_LEVEL_SPREAD * np.bincount(tags, errors, width)
        return loss + steps @ steps / 2, np.r_[spreads * (errors @ design), by_level] + steps

    start = np.zeros(split + width)
    return unpacked(optimize.minimize(cost, start, jac=True, method="L-BFGS-B").x)


def best_thresholds(probabilities: Array, given: Array) -> Array:
    """As log odds: half of each tag's best expected F1, which is the cut that attains it.

    ``probabilities`` are 0 where a cell is answered, and ``given`` counts each tag's answers.
    """
    found = np.cumsum(-np.sort(-probabilities, axis=0), axis=0) + given
    taken = np.arange(1, len(probabilities) + 1)[:, None] + given
    best = (found / (taken + found[-1])).max(axis=0)
    return np.asarray(logit(best.clip(*_BOUNDS)), np.float32)
