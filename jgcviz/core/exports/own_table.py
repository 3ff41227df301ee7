"""The user's own table, with what has been said about each row."""

import re
from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa

from jgcviz import written
from jgcviz.core.exports import audited
from jgcviz.core.model.inputs import Inputs
from jgcviz.datasets.cells import cell_texts, free_name, strings_of
from jgcviz.datasets.tables.identity import ANSWERED, EXPORT_PREFIX, GROUP, NOTE, PER_CLASS
from jgcviz.schema import INDEX_PREFIX, Dataset, Role
from jgcviz.store.ledger import Labels
from jgcviz.typed_columns import is_number, is_text, keeps_spelling

Columns = dict[str, pa.Array]

_JSON_NUMBER: Final = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def own_table(inputs: Inputs, labels: pd.DataFrame, format: str) -> pa.Table:
    """For a file. ``labels`` is the plain table."""
    dataset = inputs.dataset
    columns = _without_parts(_own_columns(dataset), dataset)
    if format not in ("jsonl", "parquet"):
        columns = dict(_flattened(columns))
    if format not in ("csv", "tsv"):
        mixes = format != "parquet"
        columns = {name: _typed(name, cells, dataset, mixes) for name, cells in columns.items()}
    for name, cells in _said(inputs, labels, columns).items():
        is_typed = cells.dtype in (float, "Int8") or isinstance(cells.dtype, pd.ArrowDtype)
        columns[name] = pa.array(cells, None if is_typed else "string", from_pandas=True)
    levels = {
        f"{name} (index)" if name in columns else name: cells
        for level, cells in _index_levels(dataset).items()
        for name in [level or "index"]
    }
    return pa.table(levels | columns)


def own_frame(inputs: Inputs, labels: pd.DataFrame) -> pd.DataFrame:
    dataset = inputs.dataset
    columns = {
        name: _series(_typed(name, cells, dataset, False))
        for name, cells in _own_columns(dataset).items()
    }
    return pd.DataFrame(columns | _said(inputs, labels, columns)).set_axis(_index(dataset))


def _said(inputs: Inputs, labels: pd.DataFrame, own: Columns) -> dict[str, pd.Series]:
    """Only the column that gave the first labels is written over."""
    said = {"label": labels["label"], "source": labels["source"]}
    said["probability"] = labels["confidence"].where(labels["source"] != "none")
    said["author"], said["time"] = _authors_and_times(inputs.labels)
    said |= {
        name: labels[name] for name in labels if name.startswith(PER_CLASS) or name == ANSWERED
    }
    others = *audited.COLUMNS, GROUP, NOTE
    said |= {name: labels[name] for name in others if name in labels}
    taken = {*own} - ({"label"} if inputs.dataset.roles.get("label") == Role.LABELS else set())
    return {
        free_name(EXPORT_PREFIX + name, own) if name in taken else name: cells
        for name, cells in said.items()
    }


def _own_columns(dataset: Dataset) -> Columns:
    """Projects of earlier formats have their columns only as they were typed."""
    roles = dataset.roles
    own = {
        name: dataset.written.get(name, dataset.columns.get(name))
        for name in (*dataset.written, *dataset.columns)
        if roles.get(name) != Role.INDEX
    }
    first = {}
    is_named = any(
        strings_of(cells).to_pylist() == dataset.ids
        for name, cells in dataset.columns.items()
        if name in own and strings_of(cells[:1]).to_pylist() == dataset.ids[:1]
    )
    if not is_named and (not own or cell_texts(_index(dataset)) != dataset.ids):
        first[free_name("id", own)] = pa.array(dataset.ids)
    if dataset.texts and Role.TEXT not in roles.values():  # as in folders of format 1
        first[free_name("text", own)] = pa.array(dataset.texts)
    return first | own


def _without_parts(columns: Columns, dataset: Dataset) -> Columns:
    """An object such as ``meta`` was read as the columns ``meta.page`` and so on."""
    wholes = tuple(f"{name}." for name in dataset.written)
    return {
        name: cells
        for name, cells in columns.items()
        if name in dataset.written or not name.startswith(wholes)
    }


def _flattened(columns: Columns) -> Iterator[tuple[str, pa.Array]]:
    """In a flat format, each key of an object has a column."""
    for name, cells in columns.items():
        kinds = written.types_in(cells)
        may_nest = written.JSON in kinds or any(map(pa.types.is_struct, kinds))
        values = written.values_of(cells) if may_nest else []
        values = [{} if one is None else one for one in values]
        keys = [*dict.fromkeys(key for one in values if isinstance(one, dict) for key in one)]
        is_free = not any(f"{name}.{key}" in columns for key in keys)
        if keys and is_free and all(isinstance(one, dict) for one in values):
            parts = {f"{name}.{key}": [one.get(key) for one in values] for key in keys}
            yield from _flattened({n: written.column_of_values(one) for n, one in parts.items()})
        else:
            yield name, cells


def _typed(name: str, cells: pa.Array, dataset: Dataset, mixes: bool) -> pa.Array:
    """Cells of separated text become numbers or dates, unless that would change one of them.

    In a format that ``mixes`` types, words such as NA stay among the numbers.
    """
    typed = dataset.columns.get(name)
    is_measure = dataset.roles.get(name) == Role.FEATURE and typed is not None and is_number(typed)
    is_mixed = bool(dataset.sources) and (
        cells.type == written.JSON or pa.types.is_union(cells.type)
    )
    if written.UNTYPED not in written.types_in(cells):
        has_words = is_measure and is_mixed and not mixes and is_text(written.of_one_type(cells))
        if not has_words:
            return cells
    texts = written.texts_of(cells)
    as_text = pa.array([text or None for text in texts], pa.large_string())
    if typed is None or is_text(typed) or (is_number(typed) and not keeps_spelling(as_text)):
        return as_text
    if not (mixes and is_number(typed)):
        return typed
    return written.json_column(map(_json_number, texts, typed.to_pylist()))


def _json_number(text: str, number: float | None) -> str:
    if _JSON_NUMBER.fullmatch(text) and float(text) == number:
        return text
    return written.json_text(number if number is not None and np.isfinite(number) else text or None)


def _series(column: pa.Array) -> pd.Series:
    """Whole numbers stay whole beside a gap."""
    if column.type == written.JSON or pa.types.is_nested(column.type):
        typed = written.of_one_type(column)
        if is_text(typed) or pa.types.is_nested(typed.type):
            return pd.Series(written.values_of(column), dtype=object)
        column = typed
    if pa.types.is_integer(column.type) and column.null_count:
        kind = pd.UInt64Dtype() if column.type == pa.uint64() else pd.Int64Dtype()
        return column.to_pandas(types_mapper=lambda _: kind)
    return column.to_pandas()


def _index_levels(dataset: Dataset) -> Columns:
    levels = {
        name.removeprefix(INDEX_PREFIX): dataset.columns[name]
        for name, role in dataset.roles.items()
        if role == Role.INDEX
    }
    return {} if any(level.null_count for level in levels.values()) else levels


def _index(dataset: Dataset) -> pd.Index:
    if not (levels := _index_levels(dataset)):
        return pd.RangeIndex(len(dataset))
    frame = pa.table(levels).to_pandas()
    return frame.set_index(list(levels)).index.set_names([name or None for name in levels])


def _authors_and_times(labels: Labels) -> tuple[pd.Series, pd.Series]:
    authors, times = np.full((2, len(labels.of_row)), None, object)
    for row in labels.evidence.samples.tolist():
        if entry := labels.entry_of(row):
            authors[row], times[row] = entry.origin.author or None, entry.time
    return pd.Series(authors, dtype=object), pd.Series(times, dtype=object)
