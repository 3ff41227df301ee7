"""How much each member counts: its prior, updated by the log loss on held-out labels."""

import numpy as np
from scipy import optimize
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.calibration import Judge


def fit_shares(prior: Array, held_out: Array, judge: Judge) -> list[float]:
    """The maximum a posteriori shares, given each member's z-scores for the held-out labels.

    Each class gets a free offset, because the sizes of the classes are not known yet.
    """
    scores, count = held_out[:, judge.rows].astype(np.float64), len(prior)

    def shares_at(steps: Array) -> Array:
        return np.asarray(softmax(np.log(prior) + constants.SHARE_SPREAD * steps[1 : count + 1]))

    def cost(steps: Array) -> tuple[float, Array]:
        """Each unknown is in deviations of its prior: the sharpness, the shares, the offsets."""
        sharpness = np.exp(constants.LOG_SHARPNESS + constants.SHARPNESS_SPREAD * steps[0])
        shares = shares_at(steps)
        blend = np.tensordot(shares, scores, 1) + constants.OFFSET_SPREAD * steps[count + 1 :]
        loss, by_logit = judge.loss(sharpness * blend)
        by_share = np.tensordot(scores, by_logit, 2)
        slopes = (
            [constants.SHARPNESS_SPREAD * (by_logit * blend).sum()],
            constants.SHARE_SPREAD * shares * (by_share - shares @ by_share),
            constants.OFFSET_SPREAD * by_logit.sum(axis=0),
        )
        return loss + steps @ steps / 2, sharpness * np.concatenate(slopes) + steps

    start = np.zeros(1 + count + scores.shape[2])
    bounds = [(-10, 10)] * len(start)
    fit = optimize.minimize(cost, start, jac=True, bounds=bounds, tol=1e-5)
    return [*map(float, shares_at(fit.x))]
