"""JSON Lines: one object a sample."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jgcviz import limits
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.text_file import read_text
from jgcviz.errors import InputError


def read_jsonl(path: Path, options: ReadOptions) -> Table:
    """A key may be absent from a line, and its values may differ in type from line to line."""
    notes: list[str] = []
    records, rows = [], []
    for row, line in enumerate(io.StringIO(read_text(path, notes), newline=None), 1):
        if line.strip():
            records.append(_record(f"{path.name}, line {row}", line))
            rows.append(row)
            limits.SAMPLES.check(len(rows), path.name)
    names = dict.fromkeys(name for record in records for name in record)
    columns = {name: pd.Series([one.get(name) for one in records], dtype=object) for name in names}
    frame = pd.DataFrame(columns, index=range(len(rows)))
    return Table(
        path.name,
        frame,
        rows=np.array(rows),
        notes=notes,
        decimal=options.decimal,
        folder=path.absolute().parent,
    )


def _record(place: str, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
        if isinstance(record, dict):
            return dict(_flattened(record, ""))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not valid JSON: {getattr(error, 'msg', error)}.") from error
    raise InputError(f'{place} is not an object such as {{"id": "a", "features": [1, 2]}}.')


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif isinstance(value, str):  # JSON can spell half a character, which nothing can store
            yield prefix + name, value.encode(errors="replace").decode()
        else:
            yield prefix + name, value
