"""Turn scores into probabilities, by how often held-out labels were right at each margin.

The queue asks about hard cases, so the share of held-out labels that are right is far too gloomy.
But those labels also have small margins, and the odds at a given margin carry over to all samples.
"""

import numpy as np
from scipy import optimize
from scipy.special import log_softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.members import margins_of

LOG_SHARPNESS_BOUNDS = (-3, 4)
_USUAL, _SPREAD = 1.0, 1.0  # of the prior on the logarithm of the sharpness
# A label that was hard when it was asked is harder still when held out, as the later labels lie
# around it on both sides. So the odds are steepened a little where held-out margins are small.
_BY_HARDNESS, _MARGINS = 0.15, (0.3, 1.0)
_HANDICAP, _MOST_HANDICAP = 0.8, 0.3


def sharpness_of(held_out: Array, folds: Folds) -> float:
    """The log odds against the runner-up at a typical margin."""
    fit = optimize.minimize_scalar(
        lambda log: held_out_cost(log, held_out, folds),
        bounds=LOG_SHARPNESS_BOUNDS,
        method="bounded",
    )
    margins = margins_of(held_out[folds.judged])
    hardness = 1 / np.clip(np.median(margins), *_MARGINS) if len(margins) else 1.0
    return float(np.exp(fit.x) * hardness**_BY_HARDNESS)


def held_out_cost(log_sharpness: float, held_out: Array, folds: Folds) -> float:
    """The log loss of the held-out labels, and that of the prior."""
    prior = ((log_sharpness - _USUAL) / _SPREAD) ** 2 / 2
    if not folds.judged.any():
        return prior
    logs = log_softmax(np.exp(log_sharpness) * held_out[folds.judged], axis=1)
    return prior - float(logs[folds.targets[folds.judged]].sum())


def handicap_at(sharpness: float) -> float:
    """The typical margins that a class loses if it gets every prediction.

    The more the classes overlap, the more of a small one a large one would swallow.
    """
    return min(_MOST_HANDICAP, _HANDICAP / sharpness**2)
