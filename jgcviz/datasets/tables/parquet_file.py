"""Parquet, whole or in batches. Columns keep their Arrow types."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from jgcviz import limits
from jgcviz.datasets.cells import listed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

_NAMELESS_INDEX: Final = "__index_level_"
_BUFFER_BYTES: Final = 1 << 20


def read_parquet(path: Path, options: ReadOptions) -> Table:
    with _opened(path) as file:
        limits.SAMPLES.check(file.metadata.num_rows, path.name)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.UNPACKED.check(sum(group.total_byte_size for group in groups), path.name)
        return _table(path, file.read(), options, 0)


def parquet_batches(path: Path, options: ReadOptions, rows: int) -> Iterator[Table]:
    """Each batch's index is its rows' numbers in the file, which are the ids if there are none."""
    with _opened(path) as file:
        start = 0
        for stored in _even_batches(file, rows):
            table = _table(path, stored, options, start)
            yield replace(table, index=list(map(str, range(start, start + len(stored)))))
            start += len(stored)
        if not start:
            yield _table(path, file.schema_arrow.empty_table(), options, 0)


def parquet_column(path: Path, name: str, rows: int) -> Iterator[Table]:
    """One column in batches, without reading the others."""
    with _opened(path) as file:
        stored_names = _flat(file.schema_arrow.empty_table()).column_names
        stored_name = stored_names[[*map(_name, count(), stored_names)].index(name)]
        for number, stored in enumerate(_even_batches(file, rows, [stored_name])):
            column = _flat(stored).select([stored_name]).rename_columns([name])
            yield _table(path, column, ReadOptions(), number * rows)


def parquet_rows(path: Path) -> int:
    with _opened(path) as file:
        return int(file.metadata.num_rows)


def _even_batches(
    file: pq.ParquetFile, rows: int, columns: list[str] | None = None
) -> Iterator[pa.Table]:
    """All but the last have ``rows`` rows, wherever the file's row groups end."""
    held: list[pa.Table] = []
    # One reader over all row groups would keep what it has read of the earlier ones.
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(rows, [group], columns, use_threads=False):
            held.append(pa.Table.from_batches([batch]))
            if sum(map(len, held)) >= rows:
                joined = pa.concat_tables(held)
                yield joined.slice(0, rows)
                held = [joined.slice(rows)] if len(joined) > rows else []
    if sum(map(len, held)):
        yield pa.concat_tables(held)


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    with path.open("rb") as stream:
        try:
            yield pq.ParquetFile(stream, pre_buffer=False, buffer_size=_BUFFER_BYTES)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise InputError(f"{path.name} cannot be read as Parquet: {error}") from error


def _table(path: Path, stored: pa.Table, options: ReadOptions, start: int) -> Table:
    title = path.name
    indexes = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    stored = _flat(stored)
    names, columns, skipped = [], [], []
    for at, (name, column) in enumerate(zip(stored.column_names, stored.columns, strict=True)):
        try:
            columns.append(_simplified(column))
        except pa.ArrowInvalid:
            skipped.append(name)
            continue
        names.append(_name(at, name))
    arrays = {at: pd.arrays.ArrowExtensionArray(column) for at, column in enumerate(columns)}
    return Table(
        title,
        pd.DataFrame(arrays, copy=False).set_axis(names, axis="columns"),
        rows=np.arange(stored.num_rows) + start + 1,
        notes=[f"{title}: skipped, as binary data: {listed(skipped)}."] if skipped else [],
        index_column=names[-1] if indexes == stored.column_names[-1:] and names else None,
        decimal=options.decimal,
        folder=path.absolute().parent,
    )


def _flat(stored: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in stored.schema.types):
        stored = stored.flatten()
    return stored


def _name(at: int, stored_name: str) -> str:
    return f"Unnamed: {at}" if stored_name.startswith(_NAMELESS_INDEX) else stored_name


def _simplified(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_decimal(column.type):
        return column.cast(pa.string())  # exact as an id, and read as a number otherwise
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        return column.cast(pa.large_string())
    return column.cast(pa.float32()) if pa.types.is_float16(column.type) else column
