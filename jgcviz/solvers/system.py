"""The linear system ``A F = U Y`` that every method becomes once its graph is held still."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import call
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from jgcviz.arrays import UNLABELED, Array, Sparse
from jgcviz.graph.laplacian import components, reached
from jgcviz.parallel import by_spans, mapper
from jgcviz.pauses import heed_pause
from jgcviz.solvers.coarse import Coarse
from jgcviz.solvers.conjugate_gradients import column_dots, conjugate_gradients

LOOSE = 1e-2  # a solve's tolerance that still orders the classes
_BLOCK_CELLS, _LEAST_BLOCK = 650_000, 24  # cells that fit the processor's cache, and columns
_OF_COLUMNS, _OF_WOODBURY = 4, 0.3  # times the tolerance, with the coarse preconditioner
_ONE_BY_ONE = 3  # up to this many vectors, SciPy is faster with one product each


class Solved(Protocol):
    """``A^-1`` for one set of labeled nodes."""

    unreached: Array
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

    def training_subset(self, labels: Array) -> Array:
        """The labels that it learns from, which may be fewer than all."""

    def unreached(self, labels: Array) -> Array: ...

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
    cells: Array | None = None  # of a large graph; see `Geometry.cells`

    @property
    def size(self) -> int:
        return int(self.smoothness.shape[0])

    @property
    def is_large(self) -> bool:
        return self.cells is not None

    @property
    def rank(self) -> int:
        return 0 if self.basis is None or not self.linear_weight else self.basis.shape[1]

    def training_subset(self, labels: Array) -> Array:
        return labels

    def inverse(self, labels: Array) -> "Inverse":
        return Inverse(self, labels)

    def unreached(self, labels: Array) -> Array:
        """The nodes on which A is singular, because nothing ties their scores down."""
        if not self.clamps or self.shrinkage is not None:
            return np.zeros(self.size, bool)
        if self.rank:
            return np.full(self.size, not (labels != UNLABELED).any())
        return ~reached(self._components, labels)

    def energy(self, soft_labels: Array, targets: Array) -> float:
        """The objective that ``A F = U Y`` minimises, at F."""
        scores = soft_labels.astype(np.float64) if self.cells is None else soft_labels
        labeled = targets.any(axis=1)
        total = self.label_weight * ((scores[labeled] - targets[labeled]) ** 2).sum()
        total += (scores * (self.smoothness @ scores)).sum(dtype=np.float64)
        if self.shrinkage is not None:
            total += self.shrinkage @ (scores**2).sum(axis=1)
        if self.basis is not None:
            explained = ((self.basis.T @ scores) ** 2).sum(dtype=np.float64)
            total += self.linear_weight * ((scores**2).sum(dtype=np.float64) - explained)
        return float(total)

    @cached_property
    def order(self) -> Array:
        """The nodes with neighbours side by side, which halves the time of a large product."""
        return np.arange(self.size) if self.cells is None else self.cells.argsort(kind="stable")

    @cached_property
    def ordered(self) -> Sparse:
        """The smoothness, in that order."""
        return self.smoothness if self.cells is None else self.smoothness[self.order][:, self.order]

    @cached_property
    def _components(self) -> Array:
        return components(self.smoothness)


class Inverse:
    """Applies ``A^-1`` for one set of labeled nodes. Nodes that are unreached score zero.

    A is scaled to a unit diagonal, which is Jacobi preconditioning paid for once. Inside, the
    nodes are in the system's `order`.
    """

    def __init__(self, system: System, labels: Array) -> None:
        heed_pause()
        self.system = system
        self.unreached = system.unreached(labels)
        self.dtype = system.smoothness.dtype
        self._order, self._place = system.order, np.argsort(system.order)
        added = system.clamps * system.label_weight * (labels != UNLABELED) + self.unreached
        added = added + (system.linear_weight if system.rank else 0)
        if system.shrinkage is not None:
            added = added + system.shrinkage
        matrix = (
            system.ordered + sparse.diags_array(added[self._order].astype(self.dtype))
        ).tocsr()
        scale = 1 / np.sqrt(matrix.diagonal())
        matrix.data *= np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
        self._matrix, self._scale = matrix, scale[:, None]
        self._low_rank = np.zeros((system.size, 0), self.dtype)
        if system.basis is not None and system.rank:
            weighted = system.basis[self._order] * (self._scale * system.linear_weight**0.5)
            self._low_rank = weighted.astype(self.dtype, copy=False)
        self._coarse = None
        if system.cells is not None:
            is_free = ~(system.clamps & (labels != UNLABELED))[self._order]
            self._coarse = Coarse(matrix, system.cells[self._order], is_free / scale)

    def soft_labels(
        self, targets: Array, start: Array | None = None, tolerance: float | None = None
    ) -> Array:
        """``A^-1 U Y``. The low-rank product stays inside the iteration: best for one solve."""
        targets = targets[self._order].astype(self.dtype)
        clamped = targets * self.system.clamps
        right = self.system.label_weight * targets * self._scale
        # Measured from F = Y, the residual does not grow with u, so neither does the error.
        given = np.flatnonzero(clamped.any(axis=1))  # few rows, so a product with all is wasted
        residual, held = right.copy(), clamped[given] / self._scale[given]
        residual -= self._matrix[given].T @ held
        residual += self._low_rank @ (self._low_rank[given].T @ held)
        goal = _goal(residual, tolerance or self.system.tolerance)
        begin = (clamped if start is None else start[self._order].astype(self.dtype)) / self._scale
        residual = residual if start is None else right - self._apply(begin)
        precondition = self._coarse.preconditioner(self._low_rank) if self._coarse else None
        change = _in_blocks(self._apply, residual, goal, precondition)
        return np.asarray(((begin + change) * self._scale)[self._place])

    def columns(self, nodes: Array) -> Array:
        """Columns of ``A^-1``, as the rows of a (len(nodes), n) array. Uses Woodbury's identity."""
        nodes = self._place[nodes]
        right = np.zeros((self.system.size, len(nodes)), self.dtype)
        right[nodes, np.arange(len(nodes))] = self._scale[nodes, 0]
        steps = [lambda: self._solve_sparse(right, _OF_COLUMNS).T]
        if self._low_rank.shape[1] and "woodbury" not in vars(self):
            steps.append(lambda: self.woodbury[0])
        solved, *_ = mapper(self.system.is_large and len(steps) > 1)(call, steps)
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
        lifted = self._solve_sparse(low_rank, _OF_WOODBURY)
        # This form's error is second order in the solver's, which matters as A is nearly singular.
        wide = lifted.astype(np.float64)
        inner = wide.T @ (2 * low_rank - self._matrix @ lifted)
        return lifted, np.linalg.inv(np.eye(len(inner)) - (inner + inner.T) / 2)

    def _solve_sparse(self, right: Array, factor: float) -> Array:
        tolerance = self.system.tolerance * (factor if self._coarse else 1)
        return _in_blocks(
            self._multiply, right, _goal(right, tolerance), self._sparse_preconditioner
        )

    @cached_property
    def _sparse_preconditioner(self) -> Callable[[Array], Array] | None:
        return self._coarse.preconditioner() if self._coarse else None

    def _multiply(self, vectors: Array) -> Array:
        if 1 < vectors.shape[1] <= _ONE_BY_ONE:
            return np.column_stack([self._matrix @ vector for vector in vectors.T])
        return np.asarray(self._matrix @ vectors)

    def _apply(self, vectors: Array) -> Array:
        image = self._multiply(vectors)
        if self._low_rank.shape[1]:
            image -= self._low_rank @ (self._low_rank.T @ vectors)
        return np.asarray(image)


def _in_blocks(
    apply: Callable[[Array], Array],
    right: Array,
    goal: Array,
    precondition: Callable[[Array], Array] | None,
) -> Array:
    solved, step = np.empty_like(right), max(_LEAST_BLOCK, _BLOCK_CELLS // len(right))

    def solve(span: slice) -> None:
        block = np.ascontiguousarray(right[:, span])
        solved[:, span] = conjugate_gradients(apply, block, goal[span], precondition)

    by_spans(solve, right.shape[1], step)
    return solved


def _goal(residual: Array, tolerance: float) -> Array:
    return column_dots(residual, residual) * tolerance**2 + 1e-30


def one_hot(labels: Array, classes: Array, weights: Array | None = None) -> Array:
    """Y: a column for each of ``classes``, and zero rows for unlabeled nodes."""
    targets = np.asarray(labels[:, None] == classes[None, :])
    return targets if weights is None else targets * weights[:, None]


def classes_of(labels: Array) -> Array:
    """The classes in order of their first node, so that their names cannot sway a result."""
    given = labels[labels != UNLABELED]
    return np.asarray(given[np.sort(np.unique(given, return_index=True)[1])])
