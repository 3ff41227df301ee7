"""The linear system ``A F = U Y`` that every method becomes once its graph is held still."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from jgcviz.arrays import UNLABELED, Array, Sparse
from jgcviz.graph.laplacian import components, reached
from jgcviz.solvers.conjugate_gradients import column_dots, conjugate_gradients

_BLOCK_CELLS = 600_000
_REORDERED_FROM = 8000  # nodes


class Solved(Protocol):
    """``A^-1`` for one set of labeled nodes."""

    adrift: Array
    dtype: np.dtype[Any]

    def soft_labels(self, targets: Array) -> Array: ...

    def columns(self, nodes: Array) -> Array: ...

    def influence(self, weights: Array) -> Array:
        """``u A^-1 weights``: what each node's label adds to the weighted sum of F's rows."""


class Solvable(Protocol):
    """What an `Engine` needs of a system."""

    @property
    def size(self) -> int: ...

    @property
    def label_weight(self) -> float: ...

    @property
    def clamps(self) -> bool: ...

    def heeded(self, labels: Array) -> Array:
        """The labels that it learns from, which may be fewer than all."""

    def adrift(self, labels: Array) -> Array: ...

    def inverse(self, labels: Array) -> Solved: ...


@dataclass(frozen=True)
class System:
    """``A = u J + smoothness + diag(shrinkage) + linear_weight (I - basis basis')``."""

    smoothness: Sparse
    label_weight: float  # u
    shrinkage: Array | None = None
    linear_weight: float = 0.0
    basis: Array | None = None
    clamps: bool = True  # False where A has no ``u J``, as in LGC
    tolerance: float = 1e-12

    @property
    def size(self) -> int:
        return int(self.smoothness.shape[0])

    @property
    def rank(self) -> int:
        return 0 if self.basis is None or not self.linear_weight else self.basis.shape[1]

    def heeded(self, labels: Array) -> Array:
        return labels

    def inverse(self, labels: Array) -> "Inverse":
        return Inverse(self, labels)

    def adrift(self, labels: Array) -> Array:
        """The nodes on which A is singular, because nothing ties their scores down."""
        if not self.clamps or self.shrinkage is not None:
            return np.zeros(self.size, bool)
        if self.rank:
            return np.full(self.size, not (labels != UNLABELED).any())
        return ~reached(self._components, labels)

    def energy(self, soft_labels: Array, targets: Array) -> float:
        """The objective that ``A F = U Y`` minimises, at F."""
        scores = soft_labels.astype(np.float64)
        labeled = targets.any(axis=1)
        total = self.label_weight * ((scores - targets)[labeled] ** 2).sum()
        total += (scores * (self.smoothness @ scores)).sum()
        if self.shrinkage is not None:
            total += self.shrinkage @ (scores**2).sum(axis=1)
        if self.basis is not None:
            total += self.linear_weight * ((scores**2).sum() - ((self.basis.T @ scores) ** 2).sum())
        return float(total)

    @cached_property
    def order(self) -> Array:
        """The nodes with neighbours side by side, which halves the time of a large product."""
        if self.size < _REORDERED_FROM:
            return np.arange(self.size)
        return np.asarray(reverse_cuthill_mckee(self.smoothness, symmetric_mode=True))

    @cached_property
    def _components(self) -> Array:
        return components(self.smoothness)


class Inverse:
    """Applies ``A^-1`` for one set of labeled nodes. Nodes that are adrift score zero.

    A is scaled to a unit diagonal, which is Jacobi preconditioning paid for once. Inside, the
    nodes are in the system's `order`.
    """

    def __init__(self, system: System, labels: Array) -> None:
        self.system = system
        self.adrift = system.adrift(labels)
        self.dtype = system.smoothness.dtype
        self._order, self._place = system.order, np.argsort(system.order)
        added = system.clamps * system.label_weight * (labels != UNLABELED) + self.adrift
        added = added + (system.linear_weight if system.rank else 0)
        if system.shrinkage is not None:
            added = added + system.shrinkage
        matrix = (system.smoothness + sparse.diags_array(added.astype(self.dtype))).tocsr()
        if system.size >= _REORDERED_FROM:
            matrix = matrix[self._order][:, self._order]
        scale = 1 / np.sqrt(matrix.diagonal())
        matrix.data *= np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
        self._matrix, self._scale = matrix, scale[:, None]
        self._low_rank = np.zeros((system.size, 0), self.dtype)
        if system.basis is not None and system.rank:
            weighted = system.basis[self._order] * (self._scale * system.linear_weight**0.5)
            self._low_rank = weighted.astype(self.dtype, copy=False)

    def soft_labels(self, targets: Array, start: Array | None = None) -> Array:
        """``A^-1 U Y``. The low-rank product stays inside the iteration: best for one solve."""
        targets = targets[self._order].astype(self.dtype)
        clamped = targets * self.system.clamps
        right = self.system.label_weight * targets * self._scale
        # Measured from F = Y, the residual does not grow with u, so neither does the error.
        goal = self._goal(right - self._apply(clamped / self._scale))
        begin = (clamped if start is None else start[self._order].astype(self.dtype)) / self._scale
        change = conjugate_gradients(self._apply, right - self._apply(begin), goal)
        return np.asarray(((begin + change) * self._scale)[self._place])

    def columns(self, nodes: Array) -> Array:
        """Columns of ``A^-1``, as the rows of a (len(nodes), n) array. Uses Woodbury's identity."""
        nodes = self._place[nodes]
        right = np.zeros((self.system.size, len(nodes)), self.dtype)
        right[nodes, np.arange(len(nodes))] = self._scale[nodes, 0]
        solved = self._solve_sparse(right).T
        if self._low_rank.shape[1]:
            lifted, core = self.woodbury
            mix = (lifted[nodes] * self._scale[nodes]) @ core
            solved = solved + mix.astype(self.dtype) @ lifted.T
        return np.asarray((solved * self._scale.T).take(self._place, axis=1))

    def influence(self, weights: Array) -> Array:
        return self.soft_labels(weights[:, None], np.zeros((len(weights), 1)))[:, 0]

    @cached_property
    def woodbury(self) -> tuple[Array, Array]:
        """``M^-1 Z`` and ``(I - Z' M^-1 Z)^-1``, where ``A = M - Z Z'``."""
        low_rank = self._low_rank
        lifted = self._solve_sparse(low_rank)
        # This form's error is second order in the solver's, which matters as A is nearly singular.
        wide = lifted.astype(np.float64)
        inner = wide.T @ (2 * low_rank - self._matrix @ lifted)
        return lifted, np.linalg.inv(np.eye(len(inner)) - (inner + inner.T) / 2)

    def _solve_sparse(self, right: Array) -> Array:
        solved = np.empty_like(right)
        step = max(1, _BLOCK_CELLS // len(right))
        for start in range(0, right.shape[1], step):
            block = np.ascontiguousarray(right[:, start : start + step])
            solved[:, start : start + step] = conjugate_gradients(
                self._matrix.__matmul__, block, self._goal(block)
            )
        return solved

    def _apply(self, vectors: Array) -> Array:
        image = self._matrix @ vectors
        if self._low_rank.shape[1]:
            image -= self._low_rank @ (self._low_rank.T @ vectors)
        return np.asarray(image)

    def _goal(self, residual: Array) -> Array:
        return column_dots(residual, residual) * self.system.tolerance**2 + 1e-30


def one_hot(labels: Array, classes: Array) -> Array:
    """Y: a column for each of ``classes``, and zero rows for unlabeled nodes."""
    return np.asarray(labels[:, None] == classes[None, :])


def classes_of(labels: Array) -> Array:
    """The classes in order of their first node, so that their names cannot sway a result."""
    given = labels[labels != UNLABELED]
    return np.asarray(given[np.sort(np.unique(given, return_index=True)[1])])
