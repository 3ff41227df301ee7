"""A project's first samples and its later batches, as one data set."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any, Final

import numpy as np
import pyarrow as pa
from scipy import sparse

from jgcviz.schema import Dataset, Pictures, Role, View
from jgcviz.store.log import Kind
from jgcviz.written import stacked_columns

_BATCH_COLUMNS: Final = ("batch", "jgcviz_batch")


def kind_of(reading: Mapping[str, Any]) -> Kind:
    """What a stored batch does to the data set."""
    if reading.get("replaces_views"):
        return Kind.VIEWS
    return Kind.FILL if "rows" in reading else Kind.ADD


def stacked(dataset: Dataset, batches: Iterable[Dataset]) -> Dataset:
    """With each batch applied in turn. Batches of one kind in a row are applied at once."""
    for kind, run in groupby(batches, lambda batch: kind_of(batch.reading)):
        dataset = _APPLY[kind](dataset, list(run))
    return dataset


def _appended(first: Dataset, batches: Sequence[Dataset]) -> Dataset:
    """The batches have the data set's views, in its order."""
    counter = _batch_column(first)
    own = {name: cells for name, cells in first.columns.items() if name != counter}
    roles = {name: role for name, role in first.roles.items() if name != counter}
    parts = [replace(first, columns=own, roles=roles), *batches]
    first, sizes = parts[0], [len(part) for part in parts]
    roles = {name: role for part in parts for name, role in part.roles.items()} | first.roles
    names = dict.fromkeys(name for part in parts for name in part.columns)
    columns = {name: _column([part.columns.get(name) for part in parts], sizes) for name in names}
    batch = _BATCH_COLUMNS[_BATCH_COLUMNS[0] in columns]
    starts = list(accumulate(sizes[:-1]))
    all_starts = (*first.starts, *starts)
    numbers = np.searchsorted(all_starts, np.arange(sum(sizes)), side="right")
    later = tuple(zip(starts, (part.pictures for part in parts[1:]), strict=True))
    has_pictures = any(part.pictures for part in parts)
    pictures = first.pictures or Pictures(np.zeros(0, np.uint8), np.zeros(len(first) + 1, int))
    return replace(
        first,
        ids=[sample for part in parts for sample in part.ids],
        views=[_view(same) for same in zip(*(part.views for part in parts), strict=True)],
        truth=_cells([part.truth for part in parts], sizes, None),
        texts=_cells([part.texts for part in parts], sizes, ""),
        pictures=replace(pictures, later=pictures.later + later) if has_pictures else None,
        columns=columns | {batch: pa.array(numbers)},
        # Parts of earlier formats have their columns only as they were typed.
        written=stacked_columns([part.written or part.columns for part in parts], sizes),
        marks=_cells([part.marks for part in parts], sizes, ""),
        roles=roles | {batch: Role.SHOWN},
        starts=all_starts,
    )


def _batch_column(dataset: Dataset) -> str | None:
    """The column of batch numbers that an earlier addition put last."""
    return list(dataset.columns)[-1] if len(dataset.starts) > 1 else None


def _with_views(dataset: Dataset, batches: Sequence[Dataset]) -> Dataset:
    last, reading = batches[-1], dataset.reading.copy()
    reading["options"] = last.reading["options"]
    reading.pop("awaits_encoders", None)
    end = len(dataset)  # an addition that had views here may have been withdrawn since
    views = [
        replace(
            one, values=one.values[:end], present=None if one.present is None else one.present[:end]
        )
        for one in last.views
    ]
    return replace(dataset, views=views, notes=last.notes, reading=reading)


def filled(first: Dataset, fills: Sequence[Dataset]) -> Dataset:
    """With the views and pictures of rows that were waiting; see `datasets.portions`."""
    if not fills:
        return first
    each = [np.array(fill.reading["rows"]) for fill in fills]
    rows, source = np.concatenate(each), np.arange(len(first))
    source[rows] = len(first) + np.arange(len(rows))

    def whole(view: View) -> View:
        later = [own for fill in fills for own in fill.views if own.name == view.name]
        if not later:
            return view
        both = _view([view, *later])
        present = None if both.present is None else both.present[source]
        present = None if present is None or present.all() else present
        return replace(view, values=both.values[source], present=present)

    later = tuple((own, f.pictures) for own, f in zip(each, fills, strict=True) if f.pictures)
    return replace(
        first,
        views=[*map(whole, first.views)],
        pictures=first.pictures and replace(first.pictures, filled=first.pictures.filled + later),
        notes=list(dict.fromkeys(note for part in (first, *fills) for note in part.notes)),
        waiting=np.setdiff1d(first.waiting, rows),
    )


_APPLY: Final = {Kind.ADD: _appended, Kind.FILL: filled, Kind.VIEWS: _with_views}


def _view(same: Sequence[View]) -> View:
    values = [view.values for view in same]
    if sparse.issparse(values[0]):
        whole = sparse.vstack([*map(sparse.csr_array, values)], "csr")
    else:
        whole = np.concatenate([one.toarray() if sparse.issparse(one) else one for one in values])
    present = np.concatenate(
        [np.ones(v.values.shape[0], bool) if v.present is None else v.present for v in same]
    )
    return replace(same[0], values=whole, present=None if present.all() else present)


def _cells(parts: Sequence[list[Any] | None], sizes: list[int], gap: Any) -> list[Any] | None:
    pairs = zip(parts, sizes, strict=True)
    return [cell for part, size in pairs for cell in part or [gap] * size] if any(parts) else None


def _column(parts: Sequence[pa.Array | None], sizes: list[int]) -> pa.Array:
    """Cells of types that do not mix become text."""
    filled = [
        pa.nulls(size) if part is None or part.null_count == size else part
        for part, size in zip(parts, sizes, strict=True)
    ]
    try:
        tables = [pa.table({"cells": part}) for part in filled]
        return pa.concat_tables(tables, promote_options="permissive")["cells"].combine_chunks()
    except pa.ArrowException:
        cells = (cell for part in filled for cell in part.to_pylist())
        return pa.array([None if cell is None else str(cell) for cell in cells], pa.large_string())
