"""Find likely label errors: human labels that a model of the other labels contradicts."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.graph.laplacian import laplacian, symmetric
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.fitted import FittedModel
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.system import System, classes_of, one_hot

_LEAST_STRENGTH = 0.25  # in typical margins; many correct labels from the queue are near-ties
_FEWEST_LOOKED_AT = 3  # labels, as a share of a few dozen would be one or none
_SOLVED_CELLS = 2_000_000  # bounds the suspects whose score is worked out exactly


@dataclass(frozen=True)
class Dispute:
    node: int
    preferred: int  # the class that the node would get without its own label
    strength: float
    carried: float = 0.0  # the share of the samples whose class rests on this label, if it is large


@dataclass(frozen=True)
class HeldOut:
    """The scores of each label in the model's folds, from the other labels and any class names."""

    classes: Array  # those of the folds come first
    scores: Array
    sharpness: float
    judged: Array  # the nodes whose class is known well enough without them


def disputed_labels(
    learned: Learned, labels: Array, with_names: HeldOut | None = None
) -> list[Dispute]:
    """By the scores that each label gets from the others. ``labels`` are those learned from."""
    classes = classes_of(labels)
    if len(classes) < 2:
        return []
    targets = one_hot(labels, classes)
    # With one or two labels, leaving one out leaves too little of the class to judge by.
    suspects = np.flatnonzero((targets * (targets.sum(axis=0) > 2)).any(axis=1))
    if fitted := learned.fitted:
        held_out = with_names or HeldOut(classes, fitted.held_out, fitted.sharpness, suspects)
        return _cross_validated(fitted, held_out)
    if len(suspects) == 0:
        return []
    suspects, scores = _left_out(learned, labels, suspects)
    strength = scores.max(axis=1) - scores[targets[suspects]]
    preferred = classes[scores.argmax(axis=1)]
    return [
        Dispute(int(suspects[at]), int(preferred[at]), float(strength[at]))
        for at in np.argsort(-strength, kind="stable")
        if strength[at] > _LEAST_STRENGTH
    ]


def _cross_validated(fitted: FittedModel, held_out: HeldOut) -> list[Dispute]:
    """The labels that the others make very unlikely, and the contradicted ones that carry much."""
    nodes, scores = fitted.folds.nodes, held_out.scores
    own = np.arange(len(nodes)), fitted.folds.targets.argmax(axis=1)
    probabilities = softmax(held_out.sharpness * scores.astype(np.float64), axis=1)
    p_value = (probabilities * (scores <= scores[own][:, None])).sum(axis=1)
    strength = scores.max(axis=1) - scores[own]
    carried = np.where((fitted.carried > constants.MUCH) & (strength > 0), fitted.carried, 0)
    # Among the queue's hard cases few labels are that unlikely, so the least likely count too.
    order = np.argsort(probabilities[own], kind="stable")
    is_unlikely = p_value < constants.DOUBTED
    is_unlikely[order[: max(_FEWEST_LOOKED_AT, int(constants.DOUBTED * len(nodes)))]] = True
    is_disputed = is_unlikely & (strength > 0) & np.isin(nodes, held_out.judged) | (carried > 0)
    preferred = held_out.classes[scores.argmax(axis=1)]
    return [
        Dispute(int(nodes[at]), int(preferred[at]), float(strength[at]), float(carried[at]))
        for at in order
        if is_disputed[at]
    ]


def leave_one_out(system: System, labels: Array, soft_labels: Array, nodes: Array) -> Array:
    """Each node's row of F without its label: ``(F_k - u g_k y_k) / (1 - u g_k)``, g = A^-1 e_k."""
    own = system.inverse(labels).columns(nodes)[np.arange(len(nodes)), nodes, None]
    own = own * system.label_weight
    without = soft_labels[nodes] - own * one_hot(labels[nodes], classes_of(labels))
    return np.asarray(without / np.maximum(1 - own * system.clamps, 1e-6))


def _left_out(learned: Learned, labels: Array, suspects: Array) -> tuple[Array, Array]:
    """The likeliest suspects, and their scores in typical margins.

    They are computed on the initial graph, because the final one was fitted to these labels.
    """
    system, targets = replace(learned.system, label_weight=1.0), one_hot(labels, classes_of(labels))
    if len(learned.graphs) > 1:
        system = replace(system, smoothness=laplacian(symmetric(learned.initial_affinity)))
    member = replace(learned.members[0], soft_labels=system.inverse(labels).soft_labels(targets))
    order = np.argsort(member.soft_labels[suspects][targets[suspects]], kind="stable")
    suspects = suspects[order[: max(30, _SOLVED_CELLS // system.size)]]
    without = leave_one_out(system, labels, member.soft_labels, suspects)
    return suspects, (without - member.offset) / member.typical_margin
