"""Reduce one view to principal components, after a scaling that suits its kind."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, dense, sample_rows
from jgcviz.features.columns import ColumnScale
from jgcviz.features.pca import principal_components

Scaling: TypeAlias = Literal["counts", "standardised", "plain"]

_CHUNK_CELLS = 4_000_000
_SPARSE_BELOW = 0.1  # share of non-zero cells


@dataclass(frozen=True)
class Reduction:
    """A fitted map from a view's columns to its principal components."""

    columns: Array  # those that vary
    rooted: bool
    fill: Array  # for empty cells
    scale: Array
    count_unit: float  # the value of one occurrence; 0 unless the view holds counts
    unit_length: bool
    mean: Array
    axes: Array  # (columns, components)
    first: ColumnScale | None = None  # for a mixed table

    def transform(self, values: Matrix) -> Array:
        reduced = np.empty((values.shape[0], self.axes.shape[1]), np.float32)
        step = 8192 if sparse.issparse(values) else max(1, _CHUNK_CELLS // values.shape[1])
        for start in range(0, values.shape[0], step):
            rows = values[start : start + step]
            scaled = self.scaled(self.first.transform(rows) if self.first else rows)
            if sparse.issparse(scaled):
                reduced[start : start + step] = scaled @ self.axes - self.mean @ self.axes
            else:
                reduced[start : start + step] = (scaled - self.mean) @ self.axes
        return reduced

    def scaled(self, values: Matrix) -> Matrix:
        if self.unit_length or (sparse.issparse(values) and not self.fill.any()):
            return self._scaled_sparse(sparse.csr_array(values)[:, self.columns])
        # The shift comes before the cast, so a large offset such as a timestamp keeps its digits.
        chosen = dense(values).take(self.columns, axis=1)
        shifted = (_root(chosen) if self.rooted else chosen) - self.fill
        shifted *= self.scale
        scaled = shifted.astype(np.float32)
        scaled[~np.isfinite(scaled)] = 0
        return scaled

    def _scaled_sparse(self, values: Matrix) -> Matrix:
        values = values.astype(np.float64)
        values.data[~np.isfinite(values.data)] = 0
        if self.count_unit:
            values.data = np.log1p(np.abs(values.data) / self.count_unit)
        values.data *= self.scale[values.indices]
        if self.unit_length:
            lengths = np.sqrt(values.power(2).sum(axis=1))
            values.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(values.indptr))
        return values.astype(np.float32)


def scaling_by_kind(values: Matrix, *, rooted: bool) -> Scaling:
    """The scaling that suits the view. Its overall scale plays no part."""
    if _is_sparse_and_positive(values):
        return "counts"
    if sparse.issparse(values):
        return "plain"
    cells = _centred_sample(values, rooted=rooted)
    if cells.size == 0 or _holds_components(cells):
        return "plain"
    ranges = np.ptp(cells, axis=0)
    return "standardised" if ranges.max() > 4 * np.quantile(ranges, 0.25) else "plain"


def is_skewed(values: Matrix) -> bool:
    """Whether the view holds amounts with long tails, as histograms do. Roots suit those."""
    if sparse.issparse(values) or not np.fmin.reduce(values, axis=None, initial=0) >= 0:
        return False
    cells = _centred_sample(values, rooted=False)
    return bool(cells.size and np.median(((cells / cells.std(axis=0)) ** 3).mean(axis=0)) > 0.5)


def fit_reduction(
    values: Matrix,
    scaling: Scaling,
    variance: float,
    *,
    least: int = 1,
    most: int | None = None,
    rooted: bool = False,
) -> Reduction:
    """Keep the components that hold ``variance`` of the scaled view, within bounds."""
    scaler = _fit_scaler(values, scaling, rooted and scaling != "counts")
    scaled = scaler.scaled(values)
    if min(scaled.shape) == 0 or scaled.shape[0] < 2:
        return scaler
    mean, axes, variances, total = principal_components(scaled, most)
    if total <= 0:
        return scaler
    enough = int(np.searchsorted(np.cumsum(variances), variance * total)) + 1
    kept = min(max(enough, least), int((variances > 1e-7 * variances[0]).sum()))
    return replace(
        scaler,
        mean=mean,
        axes=np.ascontiguousarray(axes[:, :kept], np.float32),
    )


def _root(values: Array) -> Array:
    kind = np.result_type(values.dtype, np.float32)
    return np.asarray(np.copysign(np.sqrt(np.abs(values.astype(kind))), values))


def _centred_sample(values: Array, *, rooted: bool) -> Array:
    """Some rows of the columns that vary, centred, with the gaps filled."""
    cells = values[sample_rows(len(values), 2000)]
    cells = (_root(cells) if rooted else cells).astype(np.float64)
    columns, fill, _ = _dense_scales(cells, "plain")
    return np.asarray(np.nan_to_num(cells[:, columns] - fill, posinf=0, neginf=0))


def _holds_components(centred: Array) -> bool:
    """Whether the columns look like principal components, whose scales must then be kept."""
    spread = centred.std(axis=0)
    if (
        len(spread) < 10
        or (spread[: len(spread) // 2] > spread[len(spread) - len(spread) // 2 :]).mean() < 0.95
    ):
        return False
    leading = (centred / spread)[:, :30]
    return bool(np.median(np.abs(leading.T @ leading)) < 0.1 * len(centred))


def _is_sparse_and_positive(values: Matrix) -> bool:
    rows, columns = values.shape
    filled = values.count_nonzero() if sparse.issparse(values) else np.count_nonzero(values)
    if columns < 50 or not 0 < filled <= 4 * _SPARSE_BELOW * rows * columns:
        return False
    cells = values.data[values.data != 0] if sparse.issparse(values) else values[values != 0]
    if not (cells > 0).all():
        return False
    # Dark pixels are zeros too, but in counts the commonest other value is one occurrence.
    ones = float((cells <= 1.001 * cells.min()).mean())
    return bool(filled <= _SPARSE_BELOW * rows * columns or 0.25 < ones < 1)


def _fit_scaler(values: Matrix, scaling: Scaling, rooted: bool) -> Reduction:
    count_unit = 0.0
    if scaling == "counts" or sparse.issparse(values):
        columns, fill, scale, count_unit = _sparse_scales(sparse.csr_array(values), scaling)
    else:
        columns, fill, scale = _dense_scales(_root(values) if rooted else values, scaling)
    return Reduction(
        columns=columns,
        rooted=rooted,
        fill=fill,
        scale=scale,
        count_unit=count_unit,
        unit_length=scaling == "counts",
        mean=np.zeros(len(columns), np.float32),
        axes=np.zeros((len(columns), 0), np.float32),
    )


def _dense_scales(values: Array, scaling: Scaling) -> tuple[Array, Array, Array]:
    cells = values.astype(np.float64)
    empty = ~np.isfinite(cells)
    cells[empty] = 0
    fill = cells.sum(axis=0) / np.maximum((~empty).sum(axis=0), 1)
    cells -= fill
    cells[empty] = 0
    deviation = np.sqrt(np.einsum("ij,ij->j", cells, cells) / max(1, len(cells)))
    columns = np.flatnonzero(deviation > 1e-12 * np.abs(fill))
    deviation = deviation[columns]
    if scaling == "standardised":
        # A column that is nearly always constant would otherwise turn its few values into outliers.
        ranges = np.ptp(cells, axis=0)[columns] if len(cells) else deviation
        return columns, fill[columns], 1 / np.maximum(deviation, ranges / 12)
    return columns, fill[columns], np.full(len(columns), 1 / deviation.max(initial=1e-300))


def _sparse_scales(values: Matrix, scaling: Scaling) -> tuple[Array, Array, Array, float]:
    rows, width = values.shape
    used = np.isfinite(values.data) & (values.data != 0)
    cells = values.data[used].astype(np.float64)
    occurrences = np.bincount(values.indices[used], minlength=width)
    # A column that only one sample uses cannot make two samples alike.
    columns = np.flatnonzero(occurrences >= min(2, int(occurrences.max(initial=1))))
    fill = np.zeros(len(columns))
    if scaling != "counts":
        return columns, fill, np.full(len(columns), 1 / np.abs(cells).max(initial=1e-300)), 0.0
    multiples = cells / cells.min()
    if np.abs(multiples - np.round(multiples)).max() > 0.01:  # weighted already
        return columns, fill, np.full(len(columns), 1 / cells.max()), 0.0
    return columns, fill, 1 + np.log((1 + rows) / (1 + occurrences[columns])), float(cells.min())
