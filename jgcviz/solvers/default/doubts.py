"""The chance that an imported label is wrong, by what a model without that label makes of it."""

from typing import Final

import numpy as np
from scipy import optimize
from scipy.special import expit, logit, softmax

from jgcviz.arrays import UNLABELED, Array
from jgcviz.graph.laplacian import symmetric, walk
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.blend import Blend
from jgcviz.solvers.disputes import HeldOut
from jgcviz.solvers.learned import Learned

_SURE: Final = 1e-3  # no probability is nearer to 0 or 1


def held_out_support(
    learned: Learned, held_out: HeldOut | None, labels: Array, asked: Array
) -> Array:
    """The probability of each node's class in ``asked``, had the node no label of its own."""
    fitted, classes = learned.fitted, learned.classes
    if fitted is None or held_out is None or len(learned.members) < 2:
        edges = walk(symmetric(learned.initial_affinity)).tocoo()
        agrees = (labels[edges.col] == asked[edges.row]) + 0.5 * (labels[edges.col] == UNLABELED)
        return np.bincount(edges.row, edges.data * agrees, len(labels))
    others = learned.members[1:]  # unlike the graph, they learn only from the labels in the folds
    blend = Blend.of(others, fitted.survey, fitted.sizes)
    support = _of_class(
        fitted.sharpness * (blend.soft_labels(others) - blend.offset), classes, asked
    )
    nodes, logits = fitted.folds.nodes, held_out.sharpness * held_out.scores
    support[nodes] = _of_class(logits, held_out.classes, asked[nodes])
    return support


def _of_class(logits: Array, classes: Array, asked: Array) -> Array:
    return np.asarray((softmax(logits, axis=1) * (asked[:, None] == classes)).sum(axis=1))


def error_chances(support: Array, is_checked: Array, was_wrong: Array) -> Array:
    """A logistic curve in the support, fitted to the imported labels that people have checked."""
    against = -logit(support.astype(np.float64).clip(_SURE, 1 - _SURE))
    design = np.column_stack([np.ones(len(against)), against])
    usual, spreads = np.array(constants.IMPORTED_ODDS), np.array(constants.IMPORTED_SPREADS)
    known, outcomes = design[is_checked], was_wrong[is_checked]

    def cost(steps: Array) -> tuple[float, Array]:
        logits = known @ (usual + spreads * steps)
        loss = np.logaddexp(0, logits).sum() - outcomes @ logits
        return loss + steps @ steps / 2, spreads * (known.T @ (expit(logits) - outcomes)) + steps

    level, slope = usual + spreads * optimize.minimize(cost, np.zeros(2), jac=True).x
    return np.asarray(expit(level + max(slope, constants.LEAST_IMPORTED_SLOPE) * against))
