"""Estimate the classes' sizes from the samples, since the labels' counts do not show them."""

import numpy as np
from scipy import optimize
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.calibration import Judge
from jgcviz.solvers.default.trial import Trial
from jgcviz.solvers.members import typical_margin_of

_UNEVENNESS = np.linspace(0, 1, 5)


def sized(z_scores: Array, sizes: Array) -> Array:
    """Each column gets the mean and the deviation of the indicator of a class of that size."""
    return np.asarray(sizes + indicator_deviation(sizes) * z_scores, np.float32)


def indicator_deviation(sizes: Array) -> Array:
    return np.asarray(np.sqrt(sizes * (1 - sizes)))


def class_sizes(trial: Trial, judge: Judge) -> Array:
    """Between even sizes and those that the scores settle on, as far as the evidence leads.

    Uneven sizes must explain the surveyed scores better, or predict the held-out labels better.
    """
    z_scores = trial.whole
    settled = np.full(z_scores.shape[1], 1 / z_scores.shape[1], np.float32)
    explained_by_even = _explained(z_scores, settled)
    for _ in range(constants.SIZE_STEPS):
        counts = np.bincount(sized(z_scores, settled).argmax(axis=1), minlength=len(settled)) + 1
        settled = (counts / counts.sum()).astype(np.float32)
    gain = _explained(z_scores, settled) - explained_by_even
    costs = _UNEVENNESS * (constants.UNEVEN_COST - constants.FIT_WORTH * gain)
    for at, unevenness in enumerate(_UNEVENNESS):
        sizes = softmax(unevenness * np.log(settled)).astype(np.float32)
        margin = typical_margin_of(sized(z_scores, sizes))
        costs[at] += judge.best_loss(sized(trial.held_out, sizes) / margin)
    unevenness = softmax(-costs) @ _UNEVENNESS
    return _refined(softmax(unevenness * np.log(settled)), trial, judge)


def _refined(start: Array, trial: Trial, judge: Judge) -> Array:
    """The maximum a posteriori sizes, given the held-out labels. Overlap shows only in those."""
    z_scores = trial.held_out[judge.rows].astype(np.float64)
    margin = typical_margin_of(sized(trial.whole, start))

    def sizes_at(steps: Array) -> Array:
        return np.asarray(softmax(np.log(start) + constants.SIZE_SPREAD * steps[1:]))

    def cost(steps: Array) -> tuple[float, Array]:
        sharpness = np.exp(constants.LOG_SHARPNESS + constants.SHARPNESS_SPREAD * steps[0]) / margin
        sizes = sizes_at(steps)
        deviation = indicator_deviation(sizes)
        scores = sizes + deviation * z_scores
        loss, by_logit = judge.loss(sharpness * scores)
        by_size = (by_logit * (1 + z_scores * (0.5 - sizes) / (deviation + 1e-9))).sum(axis=0)
        slopes = (
            [constants.SHARPNESS_SPREAD * (by_logit * scores).sum()],
            constants.SIZE_SPREAD * sizes * (by_size - sizes @ by_size),
        )
        return loss + steps @ steps / 2, sharpness * np.concatenate(slopes) + steps

    steps = np.zeros(1 + len(start))
    fit = optimize.minimize(cost, steps, jac=True, bounds=[(-5, 5)] * len(steps), tol=1e-5)
    return sizes_at(fit.x).astype(np.float32)


def _explained(z_scores: Array, sizes: Array) -> float:
    """The share of the scores' variance that lies between the predicted classes."""
    members = np.eye(len(sizes), dtype=np.float32)[sized(z_scores, sizes).argmax(axis=1)]
    sums = members.T @ z_scores
    between = (sums**2).sum(axis=1) @ (1 / np.maximum(members.sum(axis=0), 1))
    return float(between / z_scores.size)
