"""Reliable label inference via the smoothness hypothesis (Gong, Tao, Fu and Yang, AAAI 2014)."""

from typing import Any, Final, Self

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances

from jgcviz.arrays import UNLABELED, Array, Sparse
from jgcviz.errors import InputError
from jgcviz.features.preparation import Recipe
from jgcviz.graph.gaussian import gaussian_weights
from jgcviz.solvers.estimator import GraphClassifier
from jgcviz.solvers.fixed_graphs import Relish
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.system import Inverse, System, one_hot

_KERNELS: Final = ("rbf", "gaussian", "linear")
_FAINT: Final = 1e-6  # of the strongest score; a solve leaves few digits below it
_BLOCK_CELLS: Final = 4_000_000


class ReLISH(GraphClassifier):
    """Label propagation in which a weakly connected sample passes little on.

    With ``A = J + alpha L + beta D^-1`` on a symmetric Gaussian k-nearest-neighbour graph W, and
    Y coded +1 for a sample's class, -1 for the others and 0 where it is unlabeled:

    - ``gamma=0`` is transductive, ``F = A^-1 Y``. An unseen sample follows its neighbours.
    - ``kernel="linear"`` scores ``x' omega``, with ``omega = (gamma I + X' A X)^-1 X' Y``.
    - ``kernel="rbf"`` scores ``k(x)' s``, with ``s = (A K + gamma I)^-1 Y``. Only this form holds
      dense n x n arrays, so it suits up to about 10,000 samples.

    Parameters
    ----------
    alpha, beta : float
        The weights of pairwise and of local smoothness. ``beta=0`` is LapRLS.
    gamma : float
        The weight of the function's norm.
    n_neighbors : int
    sigma : float or None
        The width of the graph's weights and of K. None takes the typical neighbour distance.
    kernel : {"rbf", "gaussian", "linear"}
        The first two are the same. It has no effect while ``gamma`` is 0.
    preprocess : {"pca", "kind", "ensemble", None}
        As in `JGCMFME`. None takes the views as given.

    Attributes
    ----------
    affinity_ : sparse array of shape (n, n)
        W.
    sigma_ : float
        The width that was used.
    coef_ : ndarray of shape (d, C)
        omega, in the linear form. As published, it has no intercept.
    dual_coef_ : ndarray of shape (n, C)
        s, in the kernel form.

    The others are those of `GraphClassifier`.
    """

    _kind = Relish

    def __init__(
        self,
        alpha: float = 1.0,
        beta: float = 1.0,
        gamma: float = 0.0,
        n_neighbors: int = 10,
        sigma: float | None = None,
        kernel: str = "rbf",
        *,
        preprocess: Recipe = None,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.kernel = kernel
        self.preprocess = preprocess

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to an array or a list of views, whose rows are samples. -1 in y means unlabeled."""
        is_number = isinstance(self.gamma, int | float | np.integer | np.floating)
        if not is_number or isinstance(self.gamma, bool) or not 0 <= self.gamma < np.inf:
            raise InputError(f"gamma must be a number of at least 0, not {self.gamma!r}.")
        if self.kernel not in _KERNELS:
            raise InputError(f"kernel must be 'rbf', 'gaussian' or 'linear', not {self.kernel!r}.")
        for of_another_form in ("coef_", "dual_coef_"):
            self.__dict__.pop(of_another_form, None)
        return super().fit(X, y)

    def _parameters(self) -> dict[str, Any]:
        return super()._parameters() | {"centre": False}

    def _own_soft_labels(self, learned: Learned, soft_labels: Array, labels: Array) -> Array:
        self.sigma_ = self._geometry.gaussian_width(self.sigma)
        matrix = _system_matrix(learned.system, labels)
        if not self.gamma:
            within_reach = self._geometry.reached(labels)
            return _signed(_with_faint_scores(matrix, soft_labels, within_reach))
        targets = _signed(one_hot(labels, np.arange(len(self.classes_))).astype(np.float64))
        points = self._geometry.points.astype(np.float64)
        if self.kernel == "linear":
            self.coef_ = _linear_weights(matrix, points, targets, self.gamma)
            return np.asarray(points @ self.coef_)
        gram = self._kernel_rows(points)
        self.dual_coef_ = _solve_ridge(matrix @ gram, self.gamma, targets)
        return np.asarray(gram @ self.dual_coef_)

    def _unseen_scores(self, points: Array) -> tuple[Array, Array]:
        if hasattr(self, "coef_"):
            return points @ self.coef_, np.ones(len(points), bool)
        if not hasattr(self, "dual_coef_"):
            return super()._unseen_scores(points)
        step = max(1, _BLOCK_CELLS // self._geometry.size)
        blocks = np.split(points, range(step, len(points), step))
        scores = np.vstack([self._kernel_rows(block) @ self.dual_coef_ for block in blocks])
        return scores, np.asarray(scores.any(axis=1))  # far away, the kernel rounds to zero

    def _kernel_rows(self, points: Array) -> Array:
        nodes = self._geometry.points.astype(np.float64)
        mean = nodes.mean(axis=0)  # a large offset would cancel the distances' digits
        squared = euclidean_distances(points - mean, nodes - mean, squared=True)
        return gaussian_weights(squared, self.sigma_)


def _signed(by_class: Array) -> Array:
    """From one-hot coding to one class against the rest. F is linear in Y, so it fits F too."""
    return np.asarray(2 * by_class - by_class.sum(axis=1, keepdims=True))


def _system_matrix(system: System, labels: Array) -> Sparse:
    diagonal = (labels != UNLABELED) + (0.0 if system.shrinkage is None else system.shrinkage)
    return (system.smoothness + sparse.diags_array(diagonal)).tocsr()


def _with_faint_scores(matrix: Sparse, soft_labels: Array, within_reach: Array) -> Array:
    """Solve the faint rows again on their own scale, with the others held.

    The local term shrinks scores at every edge, so far from all labels they are below a solve's
    tolerance, although their order still decides the class.
    """
    soft_labels, faint = soft_labels.copy(), np.flatnonzero(within_reach)
    while True:
        strength = soft_labels[faint].max(axis=1)
        faint = faint[strength < _FAINT * np.abs(strength).max()]
        soft_labels[faint] = 0
        rows = matrix[faint]
        inflow = -(rows @ soft_labels)
        scale = inflow.max(initial=0)
        if scale < 1e-280:  # none is faint, or floating point ends here
            return soft_labels
        rest = Inverse(System(rows[:, faint], 1.0, clamps=False), np.full(len(faint), UNLABELED))
        soft_labels[faint] = scale * rest.soft_labels(inflow / scale)


def _linear_weights(matrix: Sparse, points: Array, targets: Array, gamma: float) -> Array:
    if points.shape[1] > len(points):  # the same omega from the smaller system
        return np.asarray(points.T @ _solve_ridge(matrix @ (points @ points.T), gamma, targets))
    return _solve_ridge(points.T @ (matrix @ points), gamma, points.T @ targets)


def _solve_ridge(square: Array, gamma: float, right: Array) -> Array:
    """``(square + gamma I)^-1 right``. Overwrites ``square``."""
    square[np.diag_indices_from(square)] += gamma
    return np.asarray(np.linalg.solve(square, right))
