"""A user's cells as they came, in Arrow columns, so that they can be handed back unchanged.

A column has the type that its format gave it, or one of the two below. Where its cells differ in
type, as a sheet's may, it is a union.
"""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, Final

import numpy as np
import pandas as pd
import pyarrow as pa

UNTYPED: Final = pa.opaque(pa.large_string(), "text", "jgcviz")  # of a format with no types
JSON: Final = pa.json_(pa.large_string())  # a null stands for an absent key
_MISFITS: Final = (pa.ArrowException, OverflowError, TypeError, UnicodeError)


def untyped(cells: pa.Array) -> pa.Array:
    return UNTYPED.wrap_array(cells.cast(pa.large_string()))


def json_column(texts: Iterable[str | None]) -> pa.Array:
    return JSON.wrap_array(pa.array(texts, pa.large_string()))


def json_text(value: Any) -> str:
    """Half of a surrogate pair, which JSON can spell and UTF-8 cannot, stays an escape."""
    return _encode(value).encode(errors="backslashreplace").decode()


def column_of_values(values: Sequence[Any]) -> pa.Array:
    """Each cell keeps its own type."""
    rows_of: dict[tuple[type, object], list[int]] = defaultdict(list)
    for row, value in enumerate(values):
        kind = type(None) if pd.isna(value) is True else type(value)
        rows_of[kind, getattr(value, "tzinfo", None)].append(row)
    pieces = [_column_of_alike([values[row] for row in rows]) for rows in rows_of.values()]
    order = np.argsort([row for rows in rows_of.values() for row in rows])
    return concatenated(pieces).take(order) if pieces else pa.nulls(0)


def stacked_columns(
    tables: Sequence[Mapping[str, pa.Array]], sizes: Sequence[int]
) -> dict[str, pa.Array]:
    """One table's rows below another's. A column that a table lacks is empty there."""
    return {
        name: concatenated(
            [table.get(name, pa.nulls(size)) for table, size in zip(tables, sizes, strict=True)]
        )
        for name in dict.fromkeys(name for table in tables for name in table)
    }


def concatenated(pieces: Sequence[pa.Array]) -> pa.Array:
    """No piece takes another's type."""
    if any(pa.types.is_union(piece.type) for piece in pieces):
        parts, order, start = [], [], 0
        for piece in pieces:
            for rows, cells in _by_type(piece):
                parts.append(cells)
                order.append(start + rows)
            start += len(piece)
        return concatenated(parts).take(np.argsort(np.concatenate(order)))
    kinds = list(dict.fromkeys(one.type for one in pieces if one.type != pa.null())) or [pa.null()]
    pieces = [pa.nulls(len(one), kinds[0]) if one.type == pa.null() else one for one in pieces]
    children = [pa.concat_arrays([one for one in pieces if one.type == kind]) for kind in kinds]
    if len(kinds) == 1:
        return children[0]
    codes = np.repeat([kinds.index(one.type) for one in pieces], [*map(len, pieces)])
    offsets = np.zeros(len(codes), np.int32)
    for code, child in enumerate(children):
        offsets[codes == code] = np.arange(len(child))
    return pa.UnionArray.from_dense(pa.array(codes, pa.int8()), pa.array(offsets), children)


def types_in(column: pa.Array) -> list[pa.DataType]:
    return [one.type for one in column.type] if pa.types.is_union(column.type) else [column.type]


def values_of(column: pa.Array, *, exact: bool = False) -> list[Any]:
    """With ``exact``, JSON's fractions are Decimals, which keep their last zeros."""

    def convert(cells: pa.Array) -> list[Any]:
        if cells.type == JSON:
            decode = json.JSONDecoder(parse_float=Decimal if exact else float).decode
            return [text and decode(text) for text in cells.to_pylist()]
        if isinstance(cells.type, pa.ExtensionType):  # pandas' periods and intervals
            return [None if pd.isna(one) else one for one in cells.to_pandas()]
        if cells.type in (pa.float16(), pa.float32()):  # or 0.1 would be 0.10000000149
            cells = cells.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
        return list(cells.to_pylist())

    return _each(column, convert)


def texts_of(column: pa.Array) -> list[str]:
    """As separated text has them. Lists and objects are spelled as JSON."""

    def convert(cells: pa.Array) -> list[str]:
        if cells.type == UNTYPED:
            return list(cells.storage.fill_null("").to_pylist())
        return [*map(text_of, values_of(cells, exact=True))]

    return _each(column, convert)


def text_of(value: Any) -> str:
    if isinstance(value, list | dict):
        return json_text(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    text = "" if value is None or value != value else str(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def json_texts_of(column: pa.Array) -> list[str | None]:
    def convert(cells: pa.Array) -> list[Any]:
        if cells.type == JSON:
            return list(cells.to_pylist())
        if pa.types.is_decimal(cells.type):
            return ["null" if one is None else str(one) for one in cells.to_pylist()]
        if pa.types.is_floating(cells.type):
            numbers = values_of(cells)
            return ["null" if n is None or not math.isfinite(n) else repr(n) for n in numbers]
        return [*map(json_text, values_of(cells))]

    return _each(column, convert)


def of_one_type(column: pa.Array) -> pa.Array:
    """For a format whose columns have one type each. Cells that agree on none become text."""
    if column.type == UNTYPED:
        return column.storage
    if column.type != JSON and not pa.types.is_union(column.type):
        return column
    with suppress(*_MISFITS):
        typed = pa.array(values := values_of(column))
        if "struct<>" not in str(typed.type) and typed.to_pylist() == values:
            return typed
    return pa.array([text or None for text in texts_of(column)], pa.large_string())


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return float(value) if isinstance(value, Decimal) else text_of(value)


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def _column_of_alike(values: list[Any]) -> pa.Array:
    if pd.isna(values[0]) is True:
        return pa.nulls(len(values))
    with suppress(*_MISFITS):
        if not isinstance(values[0], dict | list):
            return pa.array(values, from_pandas=True)
    with suppress(TypeError, ValueError):  # of a key that JSON does not have
        return json_column(map(json_text, values))
    return pa.array([*map(repr, values)])


def _by_type(column: pa.Array) -> Iterator[tuple[np.ndarray, pa.Array]]:
    """The rows that have each type, and their cells."""
    if not pa.types.is_union(column.type):
        yield np.arange(len(column)), column
        return
    column = pa.concat_arrays([column])  # the codes of a slice are those of the whole
    codes, offsets = column.type_codes.to_numpy(), column.offsets.to_numpy()
    for code in range(column.type.num_fields):
        rows = np.flatnonzero(codes == code)
        yield rows, column.field(code).take(offsets[rows])


def _each(column: pa.Array, convert: Callable[[pa.Array], list[Any]]) -> list[Any]:
    if not pa.types.is_union(column.type):
        return convert(column)
    found: list[Any] = [None] * len(column)
    for rows, cells in _by_type(column):
        for row, value in zip(rows.tolist(), convert(cells), strict=True):
            found[row] = value
    return found
