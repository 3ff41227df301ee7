"""Kernel ridge regression as ``A F = U Y`` with ``A = U + K^-1``, so an `Engine` can follow it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from jgcviz.arrays import UNLABELED, Array
from jgcviz.parallel import by_spans
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.folds import Folds, stratified_subset
from jgcviz.solvers.default.inputs import Inputs

_BLOCK_CELLS = 2_000_000
_KEPT_CELLS = 60_000_000  # of the kernel between the labels and all nodes
_LEAST_LABELS, _MOST_LABELS = 600, 2000


@dataclass(frozen=True)
class KernelInputs:
    """Samples as the kernel sees them. Each array has a total variance of about 1."""

    features: Array
    smoothed_points: Array  # see `Geometry.smoothed_points`

    @classmethod
    def of(cls, inputs: Inputs) -> "KernelInputs":
        return cls(inputs.features, inputs.smoothed_points)

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, rows: Array | slice) -> "KernelInputs":
        return KernelInputs(self.features[rows], self.smoothed_points[rows])

    @cached_property
    def half_norms(self) -> list[Array]:
        return [np.einsum("ij,ij->i", x, x) / 2 for x in (self.features, self.smoothed_points)]


@dataclass(frozen=True)
class Kernel:
    """A constant, a linear term, and RBF terms on the features and on the smoothed features."""

    linear: float
    rbf: float
    smoothed_rbf: float
    constant: float = constants.KERNEL_CONSTANT

    def between(self, some: KernelInputs, others: KernelInputs) -> Array:
        values = np.empty((len(some), len(others)), np.float32)
        step = max(16, _BLOCK_CELLS // max(1, len(others)))

        def fill(span: slice) -> None:
            part = some[span]
            inner = part.features @ others.features.T
            smoothed_inner = part.smoothed_points @ others.smoothed_points.T
            block = self.constant + self.linear * inner
            terms = (inner, self.rbf), (smoothed_inner, self.smoothed_rbf)
            for (products, share), own, other in zip(
                terms, part.half_norms, others.half_norms, strict=True
            ):
                products -= own[:, None]
                products -= other
                block += share * np.exp(products, out=products)
            values[span] = block

        by_spans(fill, len(some), step)
        return values


@dataclass(frozen=True)
class KernelFit:
    """The dual coefficients and the labeled samples, which score unseen samples."""

    kernel: Kernel
    labeled: KernelInputs
    coefficients: Array

    def scores(self, inputs: Inputs) -> Array:
        return np.asarray(
            self.kernel.between(KernelInputs.of(inputs), self.labeled) @ self.coefficients
        )


@dataclass(frozen=True)
class KernelSystem:
    kernel: Kernel
    inputs: KernelInputs
    noise: float = constants.KERNEL_NOISE
    clamps = True

    @property
    def label_weight(self) -> float:
        return 1 / self.noise

    @property
    def size(self) -> int:
        return len(self.inputs)

    def training_subset(self, labels: Array) -> Array:
        return stratified_subset(labels, most_labels(self.size))

    def unreached(self, labels: Array) -> Array:
        return np.zeros(self.size, bool)

    def inverse(self, labels: Array) -> "KernelInverse":
        return KernelInverse(self, labels)


class KernelInverse:
    """``A^-1 = K - K_l (K_ll + I / u)^-1 K_l'``, which needs only the labeled columns of K."""

    dtype = np.dtype(np.float32)

    def __init__(self, system: KernelSystem, labels: Array) -> None:
        self.unreached = system.unreached(labels)
        self._system, self._nodes = system, np.flatnonzero(labels != UNLABELED)

    def soft_labels(self, targets: Array) -> Array:
        return np.asarray(self._rows.T @ self.coefficients(targets[self._nodes]))

    def coefficients(self, targets: Array) -> Array:
        """``targets`` has a row for each labeled node."""
        return np.asarray(self._precision @ targets, np.float32)

    def columns(self, nodes: Array) -> Array:
        inputs = self._system.inputs
        explained = self.coefficients(self._rows[:, nodes]).T @ self._rows
        return np.asarray(self._system.kernel.between(inputs[nodes], inputs) - explained)

    def influence(self, weights: Array) -> Array:
        parts = np.zeros(self._system.size)
        parts[self._nodes] = self.coefficients(self._rows @ weights)
        return parts

    def fit(self, folds: Folds) -> KernelFit:
        system = self._system
        return KernelFit(
            system.kernel, system.inputs[self._nodes], self.coefficients(folds.targets)
        )

    def cross_validated(self, folds: Folds, nodes: Array) -> tuple[Array, list[Array]]:
        """Each label's scores without its fold, and the scores of ``nodes`` without each fold.

        Leaving labels out is the same as giving them the targets ``Y_h - (P_hh)^-1 (P Y)_h``.
        """
        held_out, solved = folds.targets.astype(np.float64), self._precision @ folds.targets
        by_fold, rows = [], self._rows[:, nodes].T
        for held in folds.held():
            errors = np.linalg.solve(self._precision[np.ix_(held, held)], solved[held])
            held_out[held] -= errors
            by_fold.append(rows @ (solved - self._precision[:, held] @ errors).astype(np.float32))
        return held_out, by_fold

    def completed(self, targets: Array, is_known: Array) -> tuple[Array, Array]:
        """The labeled nodes' targets, and each cell's score from the other known ones.

        An unknown cell gets the value that its column's known ones predict. It then sways nothing,
        so one solve serves columns with different gaps.
        """
        targets, precision = np.where(is_known, targets, 0.0), self._precision
        pivots = np.repeat(precision.diagonal()[:, None], targets.shape[1], axis=1)
        patterns, pattern_of = np.unique(is_known.T, axis=0, return_inverse=True)
        for number, known in enumerate(patterns):
            if len(gaps := np.flatnonzero(~known)):
                columns = np.flatnonzero(pattern_of.ravel() == number)
                mix = np.linalg.solve(precision[np.ix_(gaps, gaps)], precision[gaps])
                targets[np.ix_(gaps, columns)] = -mix @ targets[:, columns]
                pivots[:, columns] -= (precision[gaps] * mix).sum(axis=0)[:, None]
        return targets, targets - precision @ targets / np.where(is_known, pivots, np.inf)

    @cached_property
    def _rows(self) -> Array:
        return self._system.kernel.between(self._system.inputs[self._nodes], self._system.inputs)

    @cached_property
    def _precision(self) -> Array:
        among = self._rows[:, self._nodes].astype(np.float64)
        return np.asarray(
            linalg.inv((among + among.T) / 2 + self._system.noise * np.eye(len(among)))
        )


def most_labels(size: int) -> int:
    """The kernel costs a column of all nodes for each label that it learns from."""
    return int(np.clip(_KEPT_CELLS // size, _LEAST_LABELS, _MOST_LABELS))
