"""Parquet, whole or in batches. Columns keep their Arrow types."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from itertools import count
from typing import Any, Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from jgcviz import limits
from jgcviz.datasets.cells import listed
from jgcviz.datasets.files import File
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.table import Table, named_columns
from jgcviz.errors import InputError
from jgcviz.schema import Role

_NAMELESS_INDEX: Final = "__index_level_"
_BUFFER_BYTES: Final = 1 << 20
_PLAIN: Final = {pa.string_view().id: pa.large_string(), pa.binary_view().id: pa.large_binary()}


def read_parquet(source: File, options: ReadOptions) -> Table:
    with _opened(source) as file:
        limits.SAMPLES.check(file.metadata.num_rows, source.name)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.UNPACKED.check(sum(group.total_byte_size for group in groups), source.name)
        return _table(source, file.read(), options, 0)


def parquet_batches(source: File, options: ReadOptions, rows: int) -> Iterator[Table]:
    """Each batch's index is its rows' numbers in the file, which are the ids if there are none."""
    with _opened(source) as file:
        start = 0
        for stored in _even_batches(file, rows):
            table = _table(source, stored, options, start)
            yield replace(
                table, index=table.index or list(map(str, range(start, start + len(stored))))
            )
            start += len(stored)
        if not start:
            yield _table(source, file.schema_arrow.empty_table(), options, 0)


def parquet_column(source: File, name: str, rows: int) -> Iterator[Table]:
    """One column in batches, without reading the others."""
    with _opened(source) as file:
        stored_names = _flat(file.schema_arrow.empty_table()).column_names
        stored_name = stored_names[[*map(_name, count(), stored_names)].index(name)]
        for number, stored in enumerate(_even_batches(file, rows, [stored_name])):
            column = _flat(stored).select([stored_name]).rename_columns([name])
            yield _table(source, column, ReadOptions(), number * rows)


def parquet_rows(source: File) -> int:
    with _opened(source) as file:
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
def _opened(source: File) -> Iterator[pq.ParquetFile]:
    with source.open() as stream:
        try:
            yield pq.ParquetFile(stream, pre_buffer=False, buffer_size=_BUFFER_BYTES)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise InputError(f"{source.name} cannot be read as Parquet: {error}") from error


def _table(source: File, stored: pa.Table, options: ReadOptions, start: int) -> Table:
    title, count = source.name, stored.num_rows
    indexes = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    features = _hub_features(stored)
    kinds = [_without_views(field) for field in stored.schema]
    whole = stored.cast(pa.schema(kinds)).combine_chunks()
    stored = _flat(whole)
    named_columns(title, stored.column_names, stored.columns)
    found, written = (
        {name: _array(table[at]) for at, name in enumerate(table.column_names)}
        for table in (stored, whole)
    )
    roles: dict[str, str] = {}
    pictures, skipped = {}, []
    for name in [
        name for name in found if name.endswith(".bytes") and f"{name[:-6]}.path" in found
    ]:
        if features.get(name[:-6], {}).get("_type", "Image") == "Image":
            paths = found.pop(f"{name[:-6]}.path").cast(pa.string()).fill_null("")
            pictures[name[:-6]] = list(
                map(_embedded, [source] * count, paths.to_pylist(), found[name], [options] * count)
            )
            found = {
                (name[:-6] if key == name else key): paths if key == name else one
                for key, one in found.items()
            }
    for name, column in list(found.items()):
        try:
            found[name] = _simplified(column)
        except pa.ArrowInvalid:
            skipped.append(name)
            del found[name]
        if classes := features.get(name, {}).get("names"):
            known = pc.and_(pc.greater_equal(column, 0), pc.less(column, len(classes)))
            found[name], roles[name] = (
                pa.array(map(str, classes)).take(pc.if_else(known, column, None)),
                Role.CLASSES,
            )
            written[name] = found[name]
    names = [_name(at, name) for at, name in enumerate(found)]
    renamed = dict(zip(found, names, strict=True))
    return Table(
        title,
        named_columns(title, names, list(found.values())),
        _range_index(indexes, start, count),
        rows=np.arange(count) + start + 1,
        notes=[f"{title}: skipped, as binary data: {listed(skipped)}."] if skipped else [],
        roles=roles,
        pictures=pictures,
        index_column=names[-1] if indexes == stored.column_names[-1:] and names else None,
        decimal=options.decimal,
        folder=source.folder,
        written={renamed.get(name, name): cells for name, cells in written.items()},
    )


def _array(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _without_views(field: pa.Field) -> pa.Field:
    """Few of Arrow's functions take its view types, which a file holds as plain ones anyway."""
    kind = field.type
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(map(_without_views, kind)))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        of = pa.list_ if pa.types.is_list(kind) else pa.large_list
        return field.with_type(of(_without_views(kind.value_field)))
    return field.with_type(_PLAIN.get(kind.id, kind))


def _hub_features(stored: pa.Table) -> dict[str, dict[str, Any]]:
    """What Hugging Face's library says of each column."""
    try:
        features = json.loads(stored.schema.metadata[b"huggingface"])["info"]["features"]
        return {name: one for name, one in features.items() if isinstance(one, dict)}
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}


def _embedded(source: File, path: str, content: pa.Scalar, options: ReadOptions) -> File | None:
    if content.is_valid:
        return File(path or "an embedded image", lambda: BytesIO(content.as_py()))
    return File.at(options.allowed(source.folder / path)) if path else None


def _range_index(indexes: list[Any], start: int, count: int) -> list[str] | None:
    """pandas stores a sliced frame's index as three numbers."""
    match indexes:
        case [{"kind": "range", "start": int(first), "stop": int(stop), "step": int(step)}] if (
            step and (first, step) != (0, 1)
        ):
            labels = range(first, stop, step)[start : start + count]
            return list(map(str, labels)) if len(labels) == count else None
    return None


def _flat(stored: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in stored.schema.types):
        stored = stored.flatten()
    return stored


def _name(at: int, stored_name: str) -> str:
    return f"Unnamed: {at}" if stored_name.startswith(_NAMELESS_INDEX) else stored_name


def _simplified(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_decimal(column.type):
        return column.cast(pa.string())  # exact as an id, and read as a number otherwise
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        return column.cast(pa.large_string())
    return column.cast(pa.float32()) if pa.types.is_float16(column.type) else column
