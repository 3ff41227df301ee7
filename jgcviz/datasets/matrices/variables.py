"""Sort named arrays, as an archive holds them, into ids, labels, views and details."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from scipy import sparse

from jgcviz.arrays import Matrix, dense
from jgcviz.datasets import roles
from jgcviz.datasets.cells import cell_texts, listed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part
from jgcviz.errors import InputError
from jgcviz.schema import View


def part_of_variables(title: str, variables: Mapping[str, Matrix], options: ReadOptions) -> Part:
    count = _sample_count(title, variables, options)
    views, columns, notes = [], {}, []
    for name, values in variables.items():
        if _is_vector(values) and count in values.shape and not _is_feature(name, values, options):
            columns[name] = cell_texts(dense(values).ravel())
        elif values.ndim < 2 or values.dtype.kind not in "biuf" or count not in values.shape[:2]:
            _require_dispensable(title, name, values, count, options)
            notes.append(f"{title}: {name!r}, of shape {values.shape}, is skipped.")
        else:
            if values.shape[0] != count:
                notes.append(f"{title}: {name!r} has its samples in columns, and is transposed.")
            rows = values if values.shape[0] == count else _transposed(values)
            if _names_labels(name, options) and (classes := _one_hot_classes(rows)):
                columns[name] = classes
                notes.append(f"{title}: {name!r} has a column a class; they are numbered from 0.")
            else:
                views.append(view_of_matrix(name, rows, f"{title}: {name!r}"))
    id_column = _id_column(columns, options)
    ids = None if id_column is None else columns.pop(id_column)
    if id_column is not None:
        notes.append(f"{title}: the ids are {id_column!r}.")
    labels = {name: columns.pop(name) for name in list(columns) if _names_labels(name, options)}
    if columns:
        notes.append(f"{title}: shown but not used as features: {listed(columns, 20)}.")
    guesses = [name for name, cells in columns.items() if roles.look_like_classes(cells)]
    return Part(
        title,
        count,
        ids,
        views=views,
        label_columns=labels,
        details=columns,
        label_guess=next((name for name in guesses if variables[name].dtype != bool), None),
        notes=notes,
        reading={"id_column": id_column},
    )


def view_of_matrix(name: str, values: Matrix, title: str) -> View:
    """The first axis counts the samples, and the others are flattened into features."""
    if values.dtype.kind not in "biuf":
        raise InputError(f"{title} must hold real numbers, not {values.dtype}.")
    if values.ndim == 0 or 0 in values.shape:
        raise InputError(f"{title} has the shape {values.shape}; it needs samples and features.")
    values = values.reshape(values.shape[0], -1)
    if sparse.issparse(values):
        values = sparse.csr_array(values, copy=True)
        values.sum_duplicates()
    if values.dtype.kind == "b" or values.dtype == np.float16:
        values = values.astype(np.float32)
    return View(name, values.astype(values.dtype.newbyteorder("="), copy=False))


def _sample_count(title: str, variables: Mapping[str, Matrix], options: ReadOptions) -> int:
    """The length that most arrays share. Ids and labels, then rows, settle a tie."""
    shared: Counter[int] = Counter()
    telling: Counter[int] = Counter()
    rows: Counter[int] = Counter()
    for name, values in variables.items():
        if values.ndim and min(values.shape):
            shared.update({max(values.shape)} if _is_vector(values) else set(values.shape[:2]))
            rows[values.shape[0]] += values.ndim > 1
            if _is_vector(values) and (_names_labels(name, options) or roles.names_ids(name)):
                telling[max(values.shape)] += 1
    if not shared:
        raise InputError(f"{title} holds no array with samples in it.")
    # Matrices of one width and unequal heights are a mistake far more often than transposed.
    plausible = [size for size in shared if rows[size] or telling[size]] or list(shared)
    return max(plausible, key=lambda size: (shared[size], telling[size], rows[size], size))


def _require_dispensable(
    title: str, name: str, values: Matrix, count: int, options: ReadOptions
) -> None:
    """A view or a named column of the wrong length is a mistake, not something to skip."""
    is_matrix = values.ndim >= 2 and not _is_vector(values) and values.dtype.kind in "biuf"
    asked_for = name in (*options.label_columns, options.id_column)
    if is_matrix or asked_for or roles.names_ids(name) or name.casefold() == "y":
        raise InputError(
            f"{title}: {name!r} has the shape {values.shape}, "
            f"but the other arrays have {count:,} samples."
        )


def _is_vector(values: Matrix) -> bool:
    return bool(values.ndim == 1 or (values.ndim == 2 and 1 in values.shape))


def _is_feature(name: str, values: Matrix, options: ReadOptions) -> bool:
    """Whether a matrix with one column holds measurements."""
    if values.ndim == 1 or values.dtype.kind not in "biuf":
        return False
    if _names_labels(name, options) or roles.names_ids(name) or name == options.id_column:
        return False
    return not roles.look_like_classes(cell_texts(dense(values).ravel()))


def _names_labels(name: str, options: ReadOptions) -> bool:
    return name in options.label_columns or roles.names_labels(name) or roles.may_name_labels(name)


def _transposed(values: Matrix) -> Matrix:
    return values.T if values.ndim == 2 else np.swapaxes(values, 0, 1)


def _one_hot_classes(values: Matrix) -> list[str] | None:
    rows = dense(values)
    if rows.ndim != 2 or not np.isin(rows, (0, 1)).all() or rows.sum(axis=1).max() > 1:
        return None
    return [str(row.argmax()) if row.any() else "" for row in rows]


def _id_column(columns: Mapping[str, list[str]], options: ReadOptions) -> str | None:
    if options.id_column in columns:
        return options.id_column
    names = [name for name in columns if name not in options.label_columns]
    likely = [n for n in names if roles.may_name_ids(n) and roles.all_differ(columns[n])]
    return next(iter([*filter(roles.names_ids, names), *likely]), None)
