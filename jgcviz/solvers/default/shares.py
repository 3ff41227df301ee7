"""How much each member counts: its prior, updated by the log loss on held-out labels."""

import numpy as np
from scipy import optimize
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default.calibration import LOG_SHARPNESS_BOUNDS, held_out_loss
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.metric import Metric, clear_lead

_SPREAD = 0.6  # of the prior on the shares' logarithms
_GRAPH_BY_METRIC = 0.98


def fit_shares(prior: Array, held_out: Array, folds: Folds) -> Array:
    """The maximum a posteriori shares, given each member's scores for the held-out labels."""

    def shares(steps: Array) -> Array:
        return np.asarray(softmax(np.log(prior) + _SPREAD * steps))

    def cost(unknowns: Array) -> float:
        log_sharpness, steps = unknowns[0], unknowns[1:]
        blend = np.tensordot(shares(steps), held_out, 1)
        return held_out_loss(log_sharpness, blend, folds) + float(steps @ steps) / 2

    start = np.append(1.0, np.zeros_like(prior))
    bounds = [LOG_SHARPNESS_BOUNDS] + [(-10, 10)] * len(prior)
    return shares(optimize.minimize(cost, start, method="L-BFGS-B", bounds=bounds, tol=1e-5).x[1:])


def with_metric(shares: Array, metric: Metric, held_out: Array, folds: Folds) -> Array:
    """Move weight to the graph if nearest neighbours in the learned metric beat the ensemble.

    The graph was cross-validated without that metric, so its share would be too low.
    """
    if len(shares) == 1:
        return shares
    _, own, other = np.intersect1d(folds.nodes, metric.nodes, return_indices=True)
    is_right = folds.targets[own, held_out[own].argmax(axis=1)]
    held = folds.is_held_out[own]
    lead = clear_lead(metric.is_right[other][held], is_right[held])
    graph_alone = np.append(
        _GRAPH_BY_METRIC, (1 - _GRAPH_BY_METRIC) * shares[1:] / shares[1:].sum()
    )
    return np.asarray((1 - lead) * shares + lead * graph_alone)
