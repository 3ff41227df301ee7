"""Conjugate gradients for many right-hand sides at once, which SciPy's does not take."""

import warnings
from collections.abc import Callable

import numpy as np

from jgcviz.arrays import Array
from jgcviz.pauses import heed_pause

_MOST_STEPS = 5000


def conjugate_gradients(
    apply: Callable[[Array], Array],
    right: Array,
    goal: Array,
    precondition: Callable[[Array], Array] | None = None,
) -> Array:
    """Solve ``apply(x) = right``, shape (n, m), until each squared residual is below ``goal``.

    The residual r is measured as ``r' precondition(r)``, which is nearer to the error.
    """
    solution = np.zeros_like(right)
    residual = right.copy()
    direction = precondition(residual) if precondition else right.copy()
    size = column_dots(residual, direction)
    for _ in range(_MOST_STEPS):
        unfinished = size > goal
        if not unfinished.any():
            return solution
        heed_pause()
        image = apply(direction)
        curvature = column_dots(direction, image)
        step = np.divide(
            size, curvature, out=np.zeros_like(size), where=unfinished & (curvature > 0)
        )
        image *= step
        residual -= image
        solution += np.multiply(direction, step, out=image)
        guess = precondition(residual) if precondition else residual
        previous, size = size, column_dots(residual, guess)
        direction *= np.divide(size, previous, out=np.zeros_like(size), where=unfinished)
        direction += guess
    warnings.warn(
        f"The linear solve stopped after {_MOST_STEPS} steps; the graph is barely connected.",
        RuntimeWarning,
        stacklevel=2,
    )
    return solution


def column_dots(left: Array, right: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", left, right))
