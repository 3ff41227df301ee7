"""Find and check the ids of a Parquet file without holding them."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd

from jgcviz.arrays import Array
from jgcviz.datasets import roles
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.parquet_file import parquet_column, parquet_rows
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.table_roles import find_id_column, saved_index
from jgcviz.errors import InputError

_ROWS: Final = 1 << 16
_SUSPECTS: Final = 100  # hashes whose ids are compared in one pass


@dataclass(frozen=True)
class IdColumn:
    name: str
    digest: bytes  # the same for the same ids in the same order


def find_ids(
    path: Path, head: Table, options: ReadOptions, features: Collection[str]
) -> IdColumn | None:
    """A guess from the file's first rows counts only if the whole column bears it out."""
    taken = frozenset(features)
    while (name := find_id_column(head, options, taken)) is not None:
        problem = _problem(path, name)
        if problem and (name == options.id_column or roles.names_ids(name)):
            raise InputError(problem)
        if not problem:
            return _id_column(path, name)
        taken |= {name}
    if (name := saved_index(head)) is None or _counts_rows(path, name) or _problem(path, name):
        return None
    return _id_column(path, name)


def _cells(path: Path, name: str) -> Iterator[list[str]]:
    return (table.texts(name) for table in parquet_column(path, name, _ROWS))


def _id_column(path: Path, name: str) -> IdColumn:
    digest = hashlib.sha256()
    for cells in _cells(path, name):
        digest.update(json.dumps(cells).encode())
    return IdColumn(name, digest.digest())


def _counts_rows(path: Path, name: str) -> bool:
    cells = (cell for batch in _cells(path, name) for cell in batch)
    return all(cell == str(row) for row, cell in enumerate(cells))


def _problem(path: Path, name: str) -> str | None:
    """Why the column cannot be the ids. This holds a hash of 8 bytes for each row."""
    hashes, start = np.empty(parquet_rows(path), np.uint64), 0
    for cells in _cells(path, name):
        for row, cell in enumerate(cells, start + 1):
            if not cell.strip():
                return f"{path.name}: sample {row:,} of {len(hashes):,} has an empty id."
        hashes[start : start + len(cells)] = _hashes(cells)
        start += len(cells)
    hashes.sort()
    suspects = np.unique(hashes[1:][hashes[1:] == hashes[:-1]])
    for start in range(0, len(suspects), _SUSPECTS):
        if (repeated := _repeated(path, name, suspects[start : start + _SUSPECTS])) is not None:
            return f"{path.name} repeats the id {repeated!r}. Each sample needs its own."
    return None


def _repeated(path: Path, name: str, suspects: Array) -> str | None:
    """Different ids may share a hash."""
    times: Counter[str] = Counter()
    for cells in _cells(path, name):
        for row in np.flatnonzero(np.isin(_hashes(cells), suspects)):
            times[cells[row]] += 1
            if times[cells[row]] > 1:
                return cells[int(row)]
    return None


def _hashes(cells: list[str]) -> Array:
    return np.asarray(pd.util.hash_array(np.array(cells, object), categorize=False))
