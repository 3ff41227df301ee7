"""Array types and conventions that every layer shares."""

import hashlib
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any  # a scipy.sparse CSR array; SciPy ships no types
Matrix: TypeAlias = Any  # Array or Sparse

UNLABELED: Final = -1


def dense(matrix: Matrix) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def unit_rows(points: Array) -> Array:
    """Scale each row to length one; zero rows stay zero."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / np.where(lengths > 0, lengths, 1))


def rounded_rows(points: Array, sphericity: float) -> Array:
    """In place, move rows towards unit length: not at all at 0, and all the way at 1."""
    if sphericity:
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12) ** sphericity
    return points


def sample_rows(count: int, most: int, seed: int = 0) -> Array:
    """All of ``range(count)``, or a sorted, seeded sample of ``most`` of them."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def fingerprint(*parts: object) -> str:
    """Hash arrays by type, shape and bytes, and anything else by its ``repr``."""
    digest = hashlib.sha256()
    for part in parts:
        if sparse.issparse(part):
            matrix = sparse.csr_array(part)
            inner = fingerprint(matrix.shape, matrix.data, matrix.indices, matrix.indptr)
            digest.update(inner.encode())
        elif isinstance(part, np.ndarray):
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        else:
            digest.update(repr(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()[:32]
