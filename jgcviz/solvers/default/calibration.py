"""Temperature scaling, fitted on held-out labels. The sharpness is the inverse temperature.

The queue asks about hard cases, so accuracy on held-out labels is far below that on all samples.
But those labels also have small margins, and the odds at a given margin hold for all samples.
"""

import numpy as np
from scipy import optimize
from scipy.special import log_softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.members import margins_of

LOG_SHARPNESS_BOUNDS = (-3, 4)
_PRIOR_MEAN, _PRIOR_STD = 1.0, 1.0  # of the logarithm of the sharpness
# The queue puts later labels of both classes around a hard sample, which makes it harder still to
# predict when held out. To correct for that, the sharpness rises if held-out margins are small.
_BY_HARDNESS, _MARGINS = 0.15, (0.3, 1.0)
_SIZE_PENALTY, _MOST_SIZE_PENALTY = 0.8, 0.3


def sharpness_of(held_out: Array, folds: Folds) -> float:
    """The log odds against the runner-up at a typical margin."""
    fit = optimize.minimize_scalar(
        lambda log: held_out_loss(log, held_out, folds),
        bounds=LOG_SHARPNESS_BOUNDS,
        method="bounded",
    )
    margins = margins_of(held_out[folds.is_held_out])
    hardness = 1 / np.clip(np.median(margins), *_MARGINS) if len(margins) else 1.0
    return float(np.exp(fit.x) * hardness**_BY_HARDNESS)


def held_out_loss(log_sharpness: float, held_out: Array, folds: Folds) -> float:
    """The log loss of the held-out labels, plus the negative log prior."""
    prior = ((log_sharpness - _PRIOR_MEAN) / _PRIOR_STD) ** 2 / 2
    if not folds.is_held_out.any():
        return prior
    logs = log_softmax(np.exp(log_sharpness) * held_out[folds.is_held_out], axis=1)
    return prior - float(logs[folds.targets[folds.is_held_out]].sum())


def size_penalty_at(sharpness: float) -> float:
    """What is subtracted from the score of a class that gets every prediction, in typical margins.

    It grows as the classes overlap, because a large class then takes more of a small one's samples.
    """
    return min(_MOST_SIZE_PENALTY, _SIZE_PENALTY / sharpness**2)
