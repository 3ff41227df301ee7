"""Columns whose cells are vectors."""

import re
from typing import Any, Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import Code, InputError

_WRITTEN: Final = re.compile(r"\s*\[[-+0-9.eEnaif,\s]*\]\s*")
_CUT_SHORT: Final = re.compile(
    r"\s*(array\(|tensor\()?\[[-+0-9.eE,\s]+\.\.\.[-+0-9.eE,\s]+\].*", re.DOTALL
)
_LISTS: Final = (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list)


def holds_vectors(table: Table, name: str) -> bool:
    """Lists of numbers, also written out as text. Lists of whole numbers must agree in length."""
    column = table.columns[name]
    is_list = any(test(column.type) for test in _LISTS)
    if not is_list and not table.words(name, 1):
        return False
    cells = [cell for cell in column.drop_null()[:200].to_pylist() if cell]
    if not is_list and cells and _CUT_SHORT.fullmatch(str(cells[0])):
        raise InputError(
            f"{table.title}, column {name!r}: NumPy cut these vectors short with '...', so their "
            "numbers are lost. Save them as lists or as Parquet, or leave them out with --ignore.",
            code=Code.UNUSABLE_COLUMN,
            subject=name,
        )
    try:
        found = [vector for vector in map(_vector, cells) if vector.size]
    except (ValueError, TypeError):
        return False
    return len(set(map(len, found))) == 1 or any((one != one.round()).any() for one in found)


def vectors(table: Table, name: str) -> Array:
    """Shape (samples, length). A sample with no vector has a row of NaN."""
    lists = _lists(table, name)
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    filled = np.flatnonzero(lengths)
    width = table.vector_lengths.get(name, int(lengths[filled[0]]) if len(filled) else 0)
    limits.FEATURES.check(width, f"The column {name!r} of {table.title}")
    if len(odd := filled[lengths[filled] != width]):
        raise InputError(
            f"{table.place(odd[0], name)}: the vector has {lengths[odd[0]]:,} numbers, and those "
            f"above have {width:,}. Correct it, or leave the column out with --ignore.",
            code=Code.UNUSABLE_COLUMN,
            subject=name,
        )
    flat = pc.list_flatten(lists)
    kind = pa.float32() if flat.type in (pa.float16(), pa.float32(), pa.uint8()) else pa.float64()
    values = np.asarray(flat.cast(kind, safe=False).to_numpy(zero_copy_only=False))
    if len(filled) == len(lengths):
        return values.reshape(len(filled), width)
    matrix = np.full((len(lengths), width), np.nan, values.dtype)
    matrix[filled] = values.reshape(len(filled), width)
    return matrix


def _lists(table: Table, name: str) -> Any:
    column = table.columns[name]
    if any(is_list(column.type) for is_list in _LISTS):
        return column
    cells = []
    for row, cell in enumerate(column.to_pylist()):
        try:
            cells.append(_vector(cell))
        except (ValueError, TypeError) as error:
            problem = f"{str(cell)[:60]!r} is not a vector of numbers"
            raise InputError(f"{table.place(row, name)}: {problem}.") from error
    return pa.array(cells, pa.large_list(pa.float64()))


def _vector(cell: Any) -> Array:
    if isinstance(cell, str) and _WRITTEN.fullmatch(cell):
        return np.array(cell.strip()[1:-1].replace(",", " ").split(), float)
    if isinstance(cell, list):
        if np.ndim(cell) == 1 and not any(isinstance(item, str | dict) for item in cell[:1]):
            return np.asarray(cell, float)
    elif not cell:
        return np.zeros(0)
    raise ValueError("not a vector")
