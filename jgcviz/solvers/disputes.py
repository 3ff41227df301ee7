"""Find the human labels that the other labels speak against."""

from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.graph.laplacian import laplacian, symmetric
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.system import Inverse, classes_of, one_hot

_LEAST_STRENGTH = 0.25  # in typical margins; the queue asks about many true near-ties
_SOLVED_CELLS = 2_000_000  # bounds the suspects whose score is worked out exactly


@dataclass(frozen=True)
class Dispute:
    node: int
    preferred: int  # the class that the node would get without its own label
    strength: float


def disputed_labels(geometry: Geometry, learned: Learned, labels: Array) -> list[Dispute]:
    """By leave-one-out scores, ``(F_k - u g_k y_k) / (1 - u g_k)`` with ``g = A^-1 e_k``.

    They are taken on the initial graph, since the final one has bent towards each label.
    """
    classes, system = classes_of(labels), learned.system
    if len(classes) < 2:
        return []
    if len(learned.graphs) > 1:
        system = replace(system, smoothness=laplacian(symmetric(learned.initial_affinity)))
    inverse, targets = Inverse(replace(system, label_weight=1.0), labels), one_hot(labels, classes)
    soft_labels = inverse.soft_labels(targets)
    offset = learned.offset(soft_labels)
    # With one or two labels, leaving one out leaves too little of the class to judge by.
    given = np.flatnonzero((targets * (targets.sum(axis=0) > 2)).any(axis=1))
    own_scores = (soft_labels[given] * targets[given]).sum(axis=1)
    suspects = given[np.argsort(own_scores, kind="stable")][: max(30, _SOLVED_CELLS // system.size)]
    if len(suspects) == 0:
        return []
    own = inverse.columns(suspects)[np.arange(len(suspects)), suspects, None]
    scores = soft_labels[suspects] - own * targets[suspects]
    scores = scores / np.maximum(1 - own * system.clamps, 1e-6) - offset
    typical = Scores(soft_labels - offset, classes, np.ones(system.size, bool)).typical_margin
    strength = (scores.max(axis=1) - scores[targets[suspects]]) / typical
    preferred = classes[scores.argmax(axis=1)]
    return [
        Dispute(int(suspects[at]), int(preferred[at]), float(strength[at]))
        for at in np.argsort(-strength, kind="stable")
        if strength[at] > _LEAST_STRENGTH
    ]
