"""JSON and JSON Lines: one object a sample."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from jgcviz import limits
from jgcviz.datasets.files import File, read_text
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.annotations import plain_records
from jgcviz.datasets.tables.table import Table, column_of, named_columns
from jgcviz.errors import InputError
from jgcviz.typed_columns import is_number
from jgcviz.written import json_column, json_text

_SPACE = re.compile(r"\s*")
_SHORT_LIST = 20


def read_json(file: File, options: ReadOptions) -> Table:
    """A key may be absent from an object, and its values may differ in type."""
    notes: list[str] = []
    values = list(_values(file.name, read_text(file, options, notes)))
    if len(values) == 1 and (isinstance(values[0], list) or ".jsonl" not in file.name.lower()):
        values = _records(values[0])
    limits.SAMPLES.check(len(values), file.name)
    values = [{"text": one} if isinstance(one, str) else one for one in values]
    for row in (row for row, one in enumerate(values, 1) if not isinstance(one, dict)):
        raise InputError(
            f'{file.name}, row {row} is not an object such as {{"id": "a", "text": "b"}}.'
        )
    values, roles = plain_records(file.name, values, notes)
    records = [dict(_flattened(one, "")) for one in values]
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.CELLS.check(len(names) * len(records), file.name)
    columns = named_columns(
        file.name, names, [column_of([one.get(name) for one in records]) for name in names]
    )
    rows = np.arange(len(records)) + 1
    keys = dict.fromkeys(key for one in values for key in one)
    table = Table(file.name, columns, None, rows, notes, roles, decimal=options.decimal)
    written = {key: _as_written(key, values, columns.get(key)) for key in keys}
    return replace(table, folder=file.folder, written=written)


def _as_written(key: str, records: list[dict[str, Any]], typed: pa.Array | None) -> pa.Array:
    """Numbers of one kind, and embeddings, are kept as they were read, which is far quicker."""
    if typed is not None and not typed.null_count:
        if is_number(typed) and len({type(one[key]) for one in records}) == 1:
            return typed
        if typed.type == pa.list_(pa.float64()) and len(records[0][key]) > _SHORT_LIST:
            return typed
    return json_column(json_text(one[key]) if key in one else None for one in records)


def _values(title: str, text: str) -> Iterator[Any]:
    """One, or several after another, whatever the file's ending says."""
    decoder, at = json.JSONDecoder(), 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            line, cause = (
                getattr(error, "lineno", 1),
                getattr(error, "msg", "it is nested too deeply"),
            )
            raise InputError(f"{title}, line {line} is not valid JSON: {cause}.") from error
        yield value


def _records(whole: Any) -> list[Any]:
    """Also a list under a key, and the shapes that pandas writes."""
    if not isinstance(whole, dict) or not whole:
        return whole if isinstance(whole, list) else [whole]
    if {"columns", "data"} <= whole.keys():
        return [dict(zip(map(str, whole["columns"]), row, strict=False)) for row in whole["data"]]
    lists = [one for one in whole.values() if isinstance(one, list) and one]
    if found := [one for one in lists if isinstance(one[0], dict)]:
        return max(found, key=len)
    if len(lists) == len(whole) and len(set(map(len, lists))) == 1:
        return [dict(zip(whole, row, strict=True)) for row in zip(*lists, strict=True)]
    if not all(isinstance(one, dict) for one in whole.values()):
        return [whole]
    inner = list(dict.fromkeys(key for one in whole.values() for key in one))
    if len(inner) > len(whole) or "".join(inner).isdecimal():
        whole = {key: {name: column.get(key) for name, column in whole.items()} for key in inner}
    return [{"Unnamed: 0": key} | record for key, record in whole.items()]


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
