"""Put the columns of tables on one scale, and keep them apart so that each can be weighed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from jgcviz.arrays import Array, Matrix, dense

MOST_COLUMNS = 1000
_KNOTS = 256
_FEW_LEVELS = 12
_FLAG = 1.4  # a category or a gap differs from the rest about as much as two numbers do
_FARTHEST = 5  # deviations


@dataclass(frozen=True)
class ColumnScale:
    """A monotone map for each column of one view, and a flag for each column that has gaps."""

    knots: tuple[tuple[Array, Array], ...]
    gappy: Array

    @classmethod
    def of(cls, sample: Array) -> "ColumnScale":
        gaps = ~np.isfinite(sample)
        knots = (_knots(column[~gap]) for column, gap in zip(sample.T, gaps.T, strict=True))
        gappy = np.flatnonzero(gaps.any(axis=0))
        # The columns of one category share their gaps, which should count once.
        first = np.unique(gaps[:, gappy], axis=1, return_index=True)[1] if len(gappy) else gappy
        return cls(tuple(knots), gappy[np.sort(first)])

    @property
    def sources(self) -> Array:
        """The column of the view behind each scaled column."""
        return np.concatenate([np.arange(len(self.knots)), self.gappy])

    @property
    def is_mixed(self) -> bool:
        """Whether there are categories or gaps, and not just measurements."""
        return len(self.gappy) > 0 or any(len(values) == 2 for values, _ in self.knots)

    @property
    def has_levels(self) -> bool:
        """Whether some column takes only a few values, so that rows fall into separate groups."""
        return self.is_mixed or any(1 < len(values) <= _FEW_LEVELS for values, _ in self.knots)

    def transform(self, values: Matrix, present: Array | None = None) -> Array:
        values = dense(values)
        gaps = ~np.isfinite(values) | (False if present is None else ~present[:, None])
        by_column = np.ascontiguousarray(values.T)
        scaled = np.empty(by_column.shape, np.float32)
        # In rising order, `interp` finds each cell's knot beside the last one's, with no search.
        orders = by_column.argsort(axis=1)
        for own, cells, order, knots in zip(scaled, by_column, orders, self.knots, strict=True):
            own[order] = np.interp(cells.take(order), *knots)
        filled = np.where(gaps, 0, scaled.T)
        return np.hstack([filled, _FLAG * gaps[:, self.gappy]], dtype=np.float32)


def fits_columns(values: Matrix) -> bool:
    return not sparse.issparse(values) and values.shape[1] <= MOST_COLUMNS


def scaled_columns(
    scales: dict[int, ColumnScale], views: Sequence[Matrix], present: Array
) -> Array:
    """The scaled columns of the views that have a scale, side by side."""
    blocks = [scale.transform(views[at], present[:, at]) for at, scale in scales.items()]
    return np.hstack([np.zeros((len(present), 0), np.float32), *blocks])


def _knots(cells: Array) -> tuple[Array, Array]:
    """The mean of z-scores and normal ranks. It shortens long tails but keeps outliers apart."""
    values, counts = np.unique(cells.astype(np.float64), return_counts=True)
    if len(values) < 2:
        return np.zeros(1), np.zeros(1)
    shares = counts / counts.sum()
    if len(values) == 2:
        return values, _FLAG * (np.arange(2) - shares[1])

    def standard(levels: Array) -> Array:
        centred = levels - shares @ levels
        centred /= np.abs(centred).max()
        return np.asarray(centred / np.sqrt(shares @ centred**2))

    ranks = ndtri(np.cumsum(shares) - shares / 2)
    levels = standard(standard(ranks) + standard(values).clip(-_FARTHEST, _FARTHEST))
    levels *= np.sqrt(1 - shares @ shares)  # a nearly constant column counts as little as a flag
    wanted = np.linspace(levels[0], levels[-1], _KNOTS)
    kept = np.unique(np.searchsorted(levels, wanted).clip(max=len(levels) - 1))
    kept = np.union1d(kept, np.maximum(kept - 1, 0))
    return values[kept], levels[kept]
