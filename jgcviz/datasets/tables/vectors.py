"""Columns whose cells are vectors."""

import re
from typing import Any, Final

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

_WRITTEN: Final = re.compile(r"\s*\[[-+0-9.eEnaif,\s]*\]\s*")
_LISTS: Final = (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list)


def holds_vectors(table: Table, name: str) -> bool:
    """Lists of numbers, also written out as text. Lists of whole numbers must agree in length."""
    column = table.frame[name]
    if column.dtype.kind not in "OU" or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    cells = [cell for cell in column.dropna().iloc[:200] if not isinstance(cell, str) or cell]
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
            f"above have {width:,}. Correct it, or leave the column out with --ignore."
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
    column = table.frame[name]
    if isinstance(column.dtype, pd.ArrowDtype) and any(
        is_list(column.dtype.pyarrow_dtype) for is_list in _LISTS
    ):
        return pa.array(column)
    cells = []
    for row, cell in enumerate(column.tolist()):
        try:
            cells.append(_vector(cell))
        except (ValueError, TypeError) as error:
            problem = f"{str(cell)[:60]!r} is not a vector of numbers"
            raise InputError(f"{table.place(row, name)}: {problem}.") from error
    return pa.array(cells, pa.large_list(pa.float64()))


def _vector(cell: Any) -> Array:
    if isinstance(cell, str) and _WRITTEN.fullmatch(cell):
        return np.array(cell.strip()[1:-1].replace(",", " ").split(), float)
    if isinstance(cell, list | tuple | np.ndarray):
        if np.ndim(cell) == 1 and not any(isinstance(item, str) for item in cell[:1]):
            return np.asarray(cell, float)
    elif pd.isna(cell) is True or cell == "":
        return np.zeros(0)
    raise ValueError("not a vector")
