"""Write the model's matrices for NumPy or MATLAB."""

from collections.abc import Mapping
from typing import IO, Any, Final

import numpy as np
from scipy import sparse
from scipy.io import savemat

from jgcviz.arrays import Matrix

MATRIX_FORMATS: Final = ("npz", "mat")


def write_matrices(matrices: Mapping[str, Matrix], stream: IO[bytes], format: str) -> None:
    (_write_mat if format == "mat" else _write_npz)(matrices, stream)


def _write_npz(matrices: Mapping[str, Matrix], stream: IO[bytes]) -> None:
    """A sparse matrix becomes its three CSR arrays, so that nothing needs a pickle."""
    arrays: dict[str, Any] = {}
    for name, matrix in matrices.items():
        if sparse.issparse(matrix):
            arrays |= {f"{name}_{p}": getattr(matrix, p) for p in ("data", "indices", "indptr")}
        else:
            arrays[name] = matrix
    np.savez_compressed(stream, allow_pickle=False, **arrays)


def _write_mat(matrices: Mapping[str, Matrix], stream: IO[bytes]) -> None:
    """MATLAB wants doubles in sparse matrices, and would pad text that is not in a cell."""
    converted = {
        name: matrix.astype(object if matrix.dtype.kind == "U" else np.float64)
        for name, matrix in matrices.items()
    }
    savemat(stream, converted, do_compression=True)
