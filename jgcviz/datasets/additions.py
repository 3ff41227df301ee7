"""Read more samples as a project's were read, and tell the new ones from those that it has."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, Final

import numpy as np
import pyarrow as pa
from scipy import sparse

from jgcviz import limits
from jgcviz.arrays import Array, Matrix
from jgcviz.datasets.cells import listed, strings_of
from jgcviz.datasets.joining import Placed, view_at
from jgcviz.datasets.matching import matched_views
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, Role, View, ViewKind

_BLOCK_CELLS: Final = 4_000_000
_RELATIVE: Final = 1e-6
_ROUNDING: Final = {ViewKind.ENCODED: 1e-2, ViewKind.DESCRIPTOR: 1e-4}  # on another machine


def options_like(known: Dataset, given: dict[str, Any]) -> ReadOptions:
    """The data set's own reading options, unless others are given."""
    chosen = {
        name: value
        for name, value in given.items()
        if value is not None and not (isinstance(value, tuple) and not value)
    }
    return replace(ReadOptions.of(**known.reading.get("options", {}) | chosen), like=known)


def in_terms_of(known: Dataset, new: Dataset, options: ReadOptions) -> Dataset:
    """With the known views, and with labels and truth from the columns that gave them before."""
    values, present = matched_views(known.views, new)
    views = [
        replace(view, values=own, present=None if has.all() else has)
        for view, own, has in zip(known.views, values, present.T, strict=True)
    ]
    guessed = {Role.LABELS: new.labels, Role.TRUTH: new.truth}
    classes: dict[str, Any] = {role.value: cells for role, cells in guessed.items()}
    for name, role in known.roles.items():
        if role == Role.ID and name not in new.columns and name.strip():
            raise InputError(f"The new samples lack the column {name!r}, which holds the ids.")
        if role in guessed and name in new.columns and getattr(options, role) is None:
            cells = [cell.strip() for cell in strings_of(new.columns[name]).to_pylist()]
            taken_as = new.roles[name]
            own = guessed[Role(taken_as)] if taken_as in guessed else None
            if classes.get(taken_as) is own:
                classes.pop(taken_as, None)
            classes[role] = own or [None if c in ("", *options.unlabeled) else c for c in cells]
    return replace(new, views=views, labels=classes.get("labels"), truth=classes.get("truth"))


def unknown_part(known: Dataset, new: Dataset) -> Dataset:
    """The samples of ``new`` that are not known. A known id with other content is refused."""
    if _counts_rows(new) and Role.ID not in known.roles.values():
        kept = np.arange(_known_beginning(known, new), len(new))
        taken = set(known.ids)
        numbers = map(str, range(len(known), 2 * len(known) + len(kept)))
        ids = [number for number in numbers if number not in taken][: len(kept)]
    else:
        row_of = {sample: row for row, sample in enumerate(known.ids)}
        rows = np.array([row_of.get(sample, -1) for sample in new.ids])
        again, kept = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
        if len(changed := again[~_are_same(known, rows[again], new, again)]):
            raise InputError(
                f"Nothing was added: the project has {listed(new.ids[at] for at in changed)} "
                "already, with other content. A new sample needs a new id."
            )
        kept = _without_moved_files(known, new, kept)
        ids = [new.ids[at] for at in kept]
    limits.SAMPLES.check(len(known) + len(kept), "With these, the project")
    placed = Placed(Part("", len(new)), kept)

    def cells(column: list[Any] | None) -> Any:
        return column and [column[at] for at in kept]

    return replace(
        new,
        ids=ids,
        views=[view_at(kept, view) for view in new.views],
        labels=cells(new.labels),
        truth=cells(new.truth),
        texts=cells(new.texts),
        pictures=placed.pictures(new.pictures) if new.pictures and len(kept) else None,
        columns={name: one.take(pa.array(kept)) for name, one in new.columns.items()},
    )


def _without_moved_files(known: Dataset, new: Dataset, rows: Array) -> Array:
    """A file's id is its path, which begins elsewhere when other folders are given with it."""
    if "file" not in known.columns or known.columns["file"][0].as_py() != known.ids[0]:
        return rows
    by_name = defaultdict(list)
    for row, sample in enumerate(known.ids):
        by_name[sample.rpartition("/")[2]].append(row)
    pairs = [
        (row, at)
        for at in rows.tolist()
        for row in by_name[new.ids[at].rpartition("/")[2]]
        if new.ids[at].endswith(f"/{known.ids[row]}") or known.ids[row].endswith(f"/{new.ids[at]}")
    ]
    earlier, again = np.array(pairs, int).reshape(-1, 2).T
    return np.setdiff1d(rows, again[_are_same(known, earlier, new, again)])


def _counts_rows(dataset: Dataset) -> bool:
    return Role.ID not in dataset.roles.values() and all(
        sample == str(row) for row, sample in enumerate(dataset.ids)
    )


def _known_beginning(known: Dataset, new: Dataset) -> int:
    """Without ids, a grown file is one that begins with the rows of an earlier batch."""
    for start, end in zip(known.starts, [*known.starts[1:], len(known)], strict=True):
        rows = np.arange(min(len(new), len(known) - start))
        same = _are_same(known, start + rows, new, rows)
        if same[: end - start].all():
            return int(np.argmin([*same, False]))
        if same[: end - start].mean() > 0.5:
            raise InputError(
                f"Nothing was added: most rows are the project's own, but row "
                f"{np.argmin(same) + 1:,} differs. Give only the new rows."
            )
    return 0


def _are_same(known: Dataset, rows: Array, new: Dataset, others: Array) -> Array:
    """By their texts and features. Columns that are only shown may have changed."""
    same = np.ones(len(rows), bool)
    if known.texts and new.texts:
        pairs = zip(rows, others, strict=True)
        same &= np.array([known.texts[one] == new.texts[other] for one, other in pairs], bool)
    has_plain_views = any(view.kind is ViewKind.DESCRIPTOR for view in known.views)
    for view, other in zip(known.views, new.views, strict=True):
        if view.kind is ViewKind.ENCODED and has_plain_views:
            continue  # an encoder that joined later has read the project's copies of the pictures
        are_sparse = sparse.issparse(view.values) and sparse.issparse(other.values)
        step = max(1, _BLOCK_CELLS // (100 if are_sparse else view.features))
        for start in range(0, len(rows), step):
            span = slice(start, start + step)
            same[span] &= _are_close(view, view.values[rows[span]], other.values[others[span]])
    return same


def _are_close(view: View, one: Matrix, other: Matrix) -> Array:
    slack = _ROUNDING.get(view.kind, 0)
    if sparse.issparse(one) or sparse.issparse(other):
        one, other = sparse.csr_array(one, dtype=float), sparse.csr_array(other, dtype=float)
        excess = abs(one - other) - _RELATIVE * abs(other)
        return np.asarray((excess > slack).sum(axis=1) == 0)
    return np.asarray(np.all(np.isclose(one, other, _RELATIVE, slack, equal_nan=True), axis=1))
