"""How much each member counts: a prior by the kind of data, moved by held-out labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import optimize
from scipy.special import softmax

from jgcviz.arrays import UNLABELED, Array
from jgcviz.solvers.default.calibration import LOG_SHARPNESS_BOUNDS, held_out_cost
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.members import Member
from jgcviz.solvers.metric import Metric, clear_lead
from jgcviz.solvers.system import LOOSE, System, classes_of, one_hot

_SPREAD = 0.6  # of the prior on the shares' logarithms
_FEW_LABELS, _ENOUGH_LABELS = 4, 10  # a class
_GRAPH_WITH_FEW, _GRAPH_WITH_ENOUGH, _GRAPH_ON_TABLES = 0.9, 0.45, 0.05
_TREES_ON_TABLES, _TREES_BESIDE = 0.5, 0.05  # of what the graph leaves
_GRAPH_BY_METRIC = 0.98


def held_out_on_graph(member: Member, system: System, labels: Array, folds: Folds) -> Array:
    """Each label's scores without its fold. That takes fewer solves than leave-one-out."""
    scores, classes = np.zeros(folds.targets.shape), classes_of(labels)
    for held in folds.held() if len(classes) > 1 else ():
        rest = labels.copy()
        rest[folds.nodes[held]] = UNLABELED
        soft_labels = system.inverse(rest).soft_labels(one_hot(rest, classes), None, LOOSE)
        scores[held] = replace(member, soft_labels=soft_labels).scores[folds.nodes[held]]
    return scores


def prior_shares(names: Sequence[str], tabular: float, folds: Folds) -> Array:
    """The graph leads while labels are few, as only it draws on the unlabeled samples' shape."""
    later = (1 - tabular) * _GRAPH_WITH_ENOUGH + tabular * _GRAPH_ON_TABLES
    graph = np.interp(folds.a_class, [_FEW_LABELS, _ENOUGH_LABELS], [_GRAPH_WITH_FEW, later])
    trees = max(tabular * _TREES_ON_TABLES, _TREES_BESIDE)
    of_member = {"graph": graph, "kernel": (1 - graph) * (1 - trees), "trees": (1 - graph) * trees}
    shares = np.array([of_member[name] for name in names])
    return np.asarray(shares / shares.sum())


def supported_shares(prior: Array, held_out: Array, folds: Folds) -> Array:
    """The likeliest shares, given each member's scores for the held-out labels."""

    def shares(steps: Array) -> Array:
        return np.asarray(softmax(np.log(prior) + _SPREAD * steps))

    def cost(unknowns: Array) -> float:
        log_sharpness, steps = unknowns[0], unknowns[1:]
        blend = np.tensordot(shares(steps), held_out, 1)
        return held_out_cost(log_sharpness, blend, folds) + float(steps @ steps) / 2

    start = np.append(1.0, np.zeros_like(prior))
    bounds = [LOG_SHARPNESS_BOUNDS] + [(-10, 10)] * len(prior)
    return shares(optimize.minimize(cost, start, method="L-BFGS-B", bounds=bounds, tol=1e-5).x[1:])


def with_metric(shares: Array, metric: Metric, held_out: Array, folds: Folds) -> Array:
    """The graph was judged without the metric, so it leads where that alone beats the blend."""
    if len(shares) == 1:
        return shares
    _, own, other = np.intersect1d(folds.nodes, metric.judged, return_indices=True)
    is_right = folds.targets[own, held_out[own].argmax(axis=1)]
    judged = folds.judged[own]
    lead = clear_lead(metric.is_right[other][judged], is_right[judged])
    graph_alone = np.append(
        _GRAPH_BY_METRIC, (1 - _GRAPH_BY_METRIC) * shares[1:] / shares[1:].sum()
    )
    return np.asarray((1 - lead) * shares + lead * graph_alone)
