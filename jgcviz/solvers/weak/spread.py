"""What the other samples' weak labels say of each sample. No answer changes it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from jgcviz.arrays import UNLABELED, Array, sample_rows
from jgcviz.evidence import WeakLabels
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.kernel import Kernel, KernelInputs
from jgcviz.solvers.geometry import Geometry

KERNEL = Kernel(*constants.WEAK_KERNEL_TERMS)
_MOST_SPREAD = 2500  # samples whose weak labels are spread; the cost grows with their cube
_BLOCK = 4000


@dataclass(frozen=True)
class Spread:
    """Kernel ridge regression on the features and on their means over the graph.

    A sample's own weak label is left out, so an odd one finds no support.
    """

    keys: tuple[str, ...]  # of the sources
    inputs: KernelInputs
    classes: Array  # that any source names
    z_scores: list[Array]  # for each source, (nodes, classes)

    @classmethod
    def of(cls, geometry: Geometry, sources: Sequence[WeakLabels]) -> "Spread":
        points = geometry.points - geometry.points.mean(axis=0)
        points /= max(float(points.var(axis=0).sum()), 1e-30) ** 0.5
        inputs = KernelInputs(points.astype(np.float32, copy=False), geometry.smoothed_points)
        said = np.array([one.classes for one in sources])
        classes = np.unique(said[said != UNLABELED])
        nodes = np.flatnonzero((said != UNLABELED).any(axis=0))
        nodes = nodes[sample_rows(len(nodes), _MOST_SPREAD)]
        votes = np.hstack([one[nodes, None] == classes for one in said], dtype=np.float32)
        by_source = np.hsplit(_left_out(inputs, nodes, votes), len(sources))
        return cls(tuple(one.key for one in sources), inputs, classes, _standardised(by_source))


def _left_out(inputs: KernelInputs, nodes: Array, targets: Array) -> Array:
    known, mean = inputs[nodes], targets.mean(axis=0)
    among = KERNEL.between(known, known) + np.float32(constants.WEAK_NOISE) * np.eye(
        len(nodes), dtype=np.float32
    )
    precision = linalg.inv(among, overwrite_a=True, check_finite=False)
    coefficients = precision @ (targets - mean)
    blocks = (inputs[start : start + _BLOCK] for start in range(0, len(inputs), _BLOCK))
    values = np.vstack([KERNEL.between(block, known) @ coefficients for block in blocks])
    values[nodes] = targets - mean - coefficients / precision.diagonal()[:, None]
    return values


def _standardised(by_source: list[Array]) -> list[Array]:
    """Their sum has unit variance, but for a class that is named so seldom that it may be junk."""
    deviation = np.sum(by_source, axis=0).std(axis=0)
    deviation = np.maximum(deviation, max(constants.LEAST_SPREAD * np.median(deviation), 1e-6))
    return [(one - one.mean(axis=0)) / deviation for one in by_source]
