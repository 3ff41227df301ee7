"""Decide which row of each part is which sample, and put rows in the samples' order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy import sparse

from jgcviz.arrays import Array
from jgcviz.datasets.cells import listed
from jgcviz.datasets.part import Part
from jgcviz.errors import Code, InputError
from jgcviz.schema import Pictures, View

NUMBER_THE_ROWS = "Give each sample its own, or number the rows with --id-column none."


@dataclass(frozen=True)
class Placed:
    """A part and, for each sample, its row in that part or -1."""

    part: Part
    rows: Array

    @property
    def waiting(self) -> Array:
        return np.flatnonzero(np.isin(self.rows, self.part.waiting))

    def cells(self, cells: Sequence[str]) -> list[str]:
        return cells_at(self.rows, cells)

    def column(self, column: pa.Array) -> pa.Array:
        if np.array_equal(self.rows, np.arange(len(column))):
            return column
        return column.take(pa.array(self.rows, mask=self.rows < 0))

    def as_part(self) -> Part:
        """Of these rows alone."""
        part = self.part
        return replace(
            part,
            count=len(self.rows),
            ids=part.ids and self.cells(part.ids),
            views=list(map(self.view, part.views)),
            label_columns={name: self.cells(cells) for name, cells in part.label_columns.items()},
            columns={name: self.column(column) for name, column in part.columns.items()},
            written={name: self.column(column) for name, column in part.written.items()},
            marks=part.marks and self.cells(part.marks),
            pictures=part.pictures and self.pictures(part.pictures),
            texts=part.texts and self.cells(part.texts),
            waiting=self.waiting.tolist(),
        )

    def view(self, view: View) -> View:
        return view_at(self.rows, view)

    def pictures(self, pictures: Pictures) -> Pictures:
        if np.array_equal(self.rows, np.arange(self.part.count)):
            return pictures
        found, rows = self.rows >= 0, self.rows.clip(0)
        if pictures.offsets is None:
            stack = pictures.data[rows]
            stack[~found] = 0
            return Pictures(stack)
        starts, sizes = pictures.offsets[rows], np.diff(pictures.offsets)[rows] * found
        ends, data = np.concatenate([[0], np.cumsum(sizes)]), pictures.data
        if ((starts != ends[:-1]) & (sizes > 0)).any():
            data = np.concatenate(
                [data[at : at + size] for at, size in zip(starts, sizes, strict=True)]
            )
        return Pictures(data, ends, pictures.large and self.pictures(pictures.large))


def cells_at(rows: Array, cells: Sequence[str]) -> list[str]:
    """Row -1 gives an empty cell."""
    return [cells[row] if row >= 0 else "" for row in rows.tolist()]


def view_at(rows: Array, view: View) -> View:
    """Row -1 gives a sample that lacks the view."""
    if np.array_equal(rows, np.arange(view.values.shape[0])):
        return view
    found, rows = rows >= 0, rows.clip(0)
    values = view.values[rows]
    if sparse.issparse(values):
        values.data[np.repeat(~found, np.diff(values.indptr))] = 0
        values.eliminate_zeros()
    elif not found.all():
        values = values.astype(np.result_type(values.dtype, np.float32), copy=False)
        values[~found] = np.nan
    present = found if view.present is None else found & view.present[rows]
    return replace(view, values=values, present=None if present.all() else present)


def join(parts: Sequence[Part], notes: list[str]) -> tuple[list[str], list[Placed]]:
    """The samples are those of the parts with views, in the order in which they first appear."""
    parts = _without_row_counters(parts)
    for part in parts:
        check_ids(part.title, part.ids or [])
    named = [part for part in parts if part.ids is not None]
    leading = [part for part in named if part.views]
    unnamed = next((part for part in parts if part.ids is None and part.views), None)
    if leading:
        ids = list(dict.fromkeys(sample for part in leading for sample in part.ids or ()))
        _require_overlap(leading)
        leader = leading[0].title if len(ids) == leading[0].count else "the join by id"
    else:
        assert unnamed is not None  # some part has views
        ids, leader = _row_numbers(unnamed.count), unnamed.title
        # A table with a row for each row of the arrays names them, unless it refers to them.
        for part in named:
            if part.ids and part.count == len(ids) and set(part.ids) != set(ids):
                ids, leader = part.ids, part.title
                break
    for part in parts:
        if part.ids is None and part.count != len(ids):
            raise InputError(
                f"{part.title} has {part.count:,} samples and {leader} has {len(ids):,}. Without "
                "ids, rows are matched by position; give every source an id column to join by id, "
                "or stack tables with --combine rows."
            )
        if part.ids is None and named and leader != part.title:
            notes.append(
                f"{part.title} has no ids, so its rows are taken in the order of {leader}."
            )
    return ids, [place(part, ids, notes) for part in parts]


def place(part: Part, ids: Sequence[str], notes: list[str]) -> Placed:
    if part.ids is None:
        return Placed(part, np.arange(part.count))
    row_of = {sample: row for row, sample in enumerate(part.ids)}
    rows = np.array([row_of.pop(sample, -1) for sample in ids], int)
    if row_of and len(row_of) == part.count:
        raise InputError(
            f"No id in {part.title} is a sample's id: it has {listed(row_of, 3)}, "
            f"and the samples are {listed(ids, 3)}."
        )
    if row_of:
        notes.append(f"{part.title}: skipped, as no sample has the id: {listed(row_of)}.")
    return Placed(part, rows)


def check_ids(title: str, ids: Sequence[str]) -> None:
    for row, sample in enumerate(ids):
        if not sample.strip():
            raise InputError(
                f"{title}: sample {row + 1:,} of {len(ids):,} has an empty id. {NUMBER_THE_ROWS}",
                code=Code.UNUSABLE_IDS,
            )
    if repeated := [sample for sample, times in Counter(ids).items() if times > 1]:
        raise InputError(
            f"{title} repeats the id {listed(repeated)}. {NUMBER_THE_ROWS}", code=Code.UNUSABLE_IDS
        )


def _without_row_counters(parts: Sequence[Part]) -> list[Part]:
    """An index 0, 1, 2, ... gives ids only if another part's index is a selection from it."""
    counts = [part.ids_from_index and part.ids == _row_numbers(part.count) for part in parts]
    selections = [
        set(part.ids or ())
        for part, is_counter in zip(parts, counts, strict=True)
        if part.ids_from_index and not is_counter
    ]
    return [
        replace(part, ids=None)
        if is_counter and not any(chosen <= set(part.ids or ()) for chosen in selections)
        else part
        for part, is_counter in zip(parts, counts, strict=True)
    ]


def _require_overlap(parts: Sequence[Part]) -> None:
    times = Counter(sample for part in parts for sample in part.ids or ())
    for at, part in enumerate(parts if len(parts) > 1 else ()):
        if all(times[sample] == 1 for sample in part.ids or ()):
            other = parts[at - 1]
            raise InputError(
                f"{part.title} shares no id with the other sources: it has "
                f"{listed(part.ids or (), 3)}, and {other.title} has {listed(other.ids or (), 3)}."
            )


def _row_numbers(count: int) -> list[str]:
    return [str(row) for row in range(count)]
