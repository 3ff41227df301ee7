"""Find and check the ids of a Parquet file without holding them."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from jgcviz.arrays import Array
from jgcviz.datasets import roles
from jgcviz.datasets.files import File
from jgcviz.datasets.joining import NUMBER_THE_ROWS
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.tables.identity import find_id_column, saved_index
from jgcviz.datasets.tables.parquet_file import parquet_column, parquet_rows
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import Code, InputError

_ROWS: Final = 1 << 16
_SUSPECTS: Final = 100  # hashes whose ids are compared in one pass


@dataclass(frozen=True)
class IdColumn:
    name: str
    digest: bytes  # the same for the same ids in the same order


def find_ids(
    file: File, head: Table, options: ReadOptions, features: Collection[str]
) -> IdColumn | None:
    """A guess from the file's first rows counts only if the whole column confirms it."""
    taken = frozenset(features)
    while (name := find_id_column(head, options, taken)) is not None:
        problem = _problem(file, name)
        if problem and (name == options.id_column or roles.names_ids(name)):
            raise InputError(problem, code=Code.UNUSABLE_IDS)
        if not problem:
            return _id_column(file, name)
        taken |= {name}
    if (
        options.id_column == NONE
        or (name := saved_index(head)) is None
        or _counts_rows(file, name)
        or _problem(file, name)
    ):
        return None
    return _id_column(file, name)


def _cells(file: File, name: str) -> Iterator[list[str]]:
    return (table.texts(name) for table in parquet_column(file, name, _ROWS))


def _id_column(file: File, name: str) -> IdColumn:
    digest = hashlib.sha256()
    for cells in _cells(file, name):
        digest.update(json.dumps(cells).encode())
    return IdColumn(name, digest.digest())


def _counts_rows(file: File, name: str) -> bool:
    cells = (cell for batch in _cells(file, name) for cell in batch)
    return all(cell == str(row) for row, cell in enumerate(cells))


def _problem(file: File, name: str) -> str | None:
    """Why the column cannot be the ids. This holds a hash of 8 bytes for each row."""
    hashes, start = np.empty(parquet_rows(file), np.uint64), 0
    for cells in _cells(file, name):
        for row, cell in enumerate(cells, start + 1):
            if not cell.strip():
                return f"{file.name}: sample {row:,} has an empty id. {NUMBER_THE_ROWS}"
        hashes[start : start + len(cells)] = _hashes(cells)
        start += len(cells)
    hashes.sort()
    suspects = np.unique(hashes[1:][hashes[1:] == hashes[:-1]])
    for start in range(0, len(suspects), _SUSPECTS):
        if (repeated := _repeated(file, name, suspects[start : start + _SUSPECTS])) is not None:
            return f"{file.name} repeats the id {repeated!r}. {NUMBER_THE_ROWS}"
    return None


def _repeated(file: File, name: str, suspects: Array) -> str | None:
    """Different ids may share a hash."""
    times: Counter[str] = Counter()
    for cells in _cells(file, name):
        for row in np.flatnonzero(np.isin(_hashes(cells), suspects)):
            times[cells[row]] += 1
            if times[cells[row]] > 1:
                return cells[int(row)]
    return None


def _hashes(cells: list[str]) -> Array:
    return np.asarray(pd.util.hash_array(np.array(cells, object), categorize=False))
