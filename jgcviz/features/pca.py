"""Principal components of a dense or sparse matrix.

scikit-learn's would add over a second of imports to every start, and has no quick sparse solver.
"""

import numpy as np
from scipy import linalg, sparse

from jgcviz.arrays import Array, Matrix, dense

_EXACT_UP_TO = 1600  # the shorter side
_POWER_STEPS = 4


def principal_components(values: Matrix, most: int | None) -> tuple[Array, Array, Array, float]:
    """The mean, the axes as columns, their variances from the largest, and the total variance."""
    rows, columns = values.shape
    count = min(rows, columns, most or columns)
    mean = np.asarray(values.mean(axis=0, dtype=np.float64), np.float32).ravel()
    exact = min(rows, columns) <= max(_EXACT_UP_TO, 3 * count)
    if sparse.issparse(values) and (not exact or rows * columns > 50_000_000):
        total = float(values.power(2).sum(dtype=np.float64) / rows - mean @ mean)
        energy, axes = _gram_axes(_sketch(values, mean, count), count)
    else:
        centred = dense(values) - mean
        total = float(np.einsum("ij,ij->i", centred, centred).sum(dtype=np.float64) / rows)
        energy, axes = _gram_axes(centred if exact else _sketch(centred, 0 * mean, count), count)
    return mean, axes, energy / rows, total


def _gram_axes(centred: Array, count: int) -> tuple[Array, Array]:
    tall = centred.shape[0] >= centred.shape[1]
    if centred.size < 2_000_000:
        centred = centred.astype(np.float64)
    gram = centred.T @ centred if tall else centred @ centred.T
    energy, vectors = linalg.eigh(gram, driver="evd", check_finite=False)
    energy, vectors = np.maximum(energy[::-1][:count], 0), vectors[:, ::-1][:, :count]
    axes = vectors if tall else centred.T @ vectors / np.sqrt(np.maximum(energy, 1e-30))
    return energy.astype(np.float64), axes


def _sketch(values: Matrix, mean: Array, count: int) -> Array:
    """A few rows with nearly the leading axes of the centred matrix (Halko et al., 2011)."""
    basis = np.random.default_rng(0).standard_normal((values.shape[0], count + 20), np.float32)
    for _ in range(_POWER_STEPS):
        wide = values.T @ basis - np.outer(mean, basis.sum(axis=0))
        basis = linalg.qr(values @ wide - mean @ wide, mode="economic", check_finite=False)[0]
    return np.asarray(values.T @ basis - np.outer(mean, basis.sum(axis=0))).T
