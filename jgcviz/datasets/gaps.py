"""Find the cells and the samples that a view lacks."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array
from jgcviz.datasets.cells import listed
from jgcviz.errors import InputError
from jgcviz.schema import View, ViewKind


def with_gaps_marked(
    view: View, notes: list[str], waiting: int = 0, *, is_batch: bool = False
) -> View:
    """Infinite cells become NaN, and a sample with nothing but NaN lacks the view.

    Unlike a whole data set, a batch may lack a view in all of its samples, or be constant in it.
    """
    present = np.ones(view.values.shape[0], bool) if view.present is None else view.present
    mark = _mark_sparse if sparse.issparse(view.values) else _mark_dense
    view, present, gappy = mark(view, present)
    if not (present.any() or is_batch or (waiting and view.is_raw)):
        raise InputError(f"The view {view.name!r} has no number for any sample.")
    if len(gappy):
        fate = "count as gaps" if view.kind in (ViewKind.TABLE, ViewKind.SIDE) else "are filled in"
        notes.append(f"{view.name}: empty or infinite cells {fate}: {_named(view, gappy)}.")
    if not is_batch and view.columns and not sparse.issparse(view.values) and present.sum() > 1:
        lowest, highest = (bound.reduce(view.values, axis=0) for bound in (np.fmin, np.fmax))
        if len(constant := np.setdiff1d(np.flatnonzero(lowest == highest), gappy)):
            notes.append(f"{view.name}: constant, and so ignored: {_named(view, constant)}.")
    if (lacking := int((~present).sum()) - waiting * view.is_raw) > 0:
        notes.append(f"{view.name}: {lacking:,} of {len(present):,} samples lack this view.")
    return replace(view, present=None if present.all() else present)


def _mark_dense(view: View, present: Array) -> tuple[View, Array, Array]:
    if view.values.dtype.kind != "f":
        return view, present, np.zeros(0, int)
    gaps = ~np.isfinite(view.values)
    if np.isinf(view.values[gaps]).any():
        view = replace(view, values=np.where(gaps, np.nan, view.values))
    present = present & ~gaps.all(axis=1)
    return view, present, np.flatnonzero(gaps[present].any(axis=0))


def _mark_sparse(view: View, present: Array) -> tuple[View, Array, Array]:
    """In a sparse view an empty cell is a zero."""
    gaps = ~np.isfinite(view.values.data)
    if not gaps.any():
        return view, present, np.zeros(0, int)
    values = view.values.copy()
    rows = np.repeat(np.arange(len(present)), np.diff(values.indptr))[gaps]
    present = present & (np.bincount(rows, minlength=len(present)) < view.features)
    gappy = np.unique(values.indices[gaps][present[rows]])
    values.data[gaps] = 0
    values.eliminate_zeros()
    return replace(view, values=values), present, gappy


def _named(view: View, columns: Array) -> str:
    names = (view.columns[at] if view.columns else str(at) for at in columns)
    return f"column{'s' * (len(columns) > 1)} {listed(names, 20)}"
