"""Find likely label errors: human labels that a model of the other labels contradicts."""

from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.graph.laplacian import laplacian, symmetric
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.system import System, classes_of, one_hot

_LEAST_STRENGTH = 0.25  # in typical margins; many correct labels from the queue are near-ties
_LEAST_LOG_ODDS = 1.4  # four to one, where the odds are known
_SOLVED_CELLS = 2_000_000  # bounds the suspects whose score is worked out exactly


@dataclass(frozen=True)
class Dispute:
    node: int
    preferred: int  # the class that the node would get without its own label
    strength: float


def disputed_labels(learned: Learned, labels: Array) -> list[Dispute]:
    """By the scores that each label gets from the others. ``labels`` are those learned from."""
    classes = classes_of(labels)
    if len(classes) < 2:
        return []
    targets = one_hot(labels, classes)
    # With one or two labels, leaving one out leaves too little of the class to judge by.
    suspects = np.flatnonzero((targets * (targets.sum(axis=0) > 2)).any(axis=1))
    least = _LEAST_STRENGTH
    if fitted := learned.fitted:
        least = max(least, _LEAST_LOG_ODDS / fitted.sharpness)
        is_suspect = np.isin(fitted.folds.nodes, suspects)
        suspects, scores = fitted.folds.nodes[is_suspect], fitted.held_out[is_suspect]
    elif len(suspects):
        suspects, scores = _left_out(learned, labels, suspects)
    if len(suspects) == 0:
        return []
    strength = scores.max(axis=1) - scores[targets[suspects]]
    preferred = classes[scores.argmax(axis=1)]
    return [
        Dispute(int(suspects[at]), int(preferred[at]), float(strength[at]))
        for at in np.argsort(-strength, kind="stable")
        if strength[at] > least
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
