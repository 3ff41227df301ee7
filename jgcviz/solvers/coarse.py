"""A coarse-grid preconditioner for conjugate gradients on a large graph.

Each iteration carries a label one edge further, so the smooth part of the solution takes most of
the iterations. A small system, with one unknown per cell of near nodes, solves that part directly.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from jgcviz.arrays import Array, Sparse

_JITTER = 1e-5  # of the diagonal, against rounding in a nearly singular system


class Coarse:
    def __init__(self, matrix: Sparse, cells: Array, smooth: Array) -> None:
        """``smooth`` is the vector that ``matrix`` changes least."""
        nodes = np.arange(len(cells), dtype=np.int32)
        self._spread = sparse.csr_array((smooth, (nodes, cells.astype(np.int32))))
        self._gather = self._spread.T.tocsr()
        self._matrix = (self._gather @ matrix @ self._spread).toarray().astype(np.float64)

    def preconditioner(self, low_rank: Array | None = None) -> Callable[[Array], Array]:
        """For the matrix, less ``low_rank low_rank'``."""
        diagonal = self._matrix.diagonal()
        coarse = self._matrix + np.diag(_JITTER * diagonal + (diagonal == 0))
        if low_rank is not None:
            gathered = (self._gather @ low_rank).astype(np.float64)
            coarse -= gathered @ gathered.T
        inverse = linalg.inv(coarse, check_finite=False).astype(self._spread.dtype)

        def precondition(residual: Array) -> Array:
            guess = self._spread @ (inverse @ (self._gather @ residual))
            guess += residual
            return np.asarray(guess)

        return precondition
