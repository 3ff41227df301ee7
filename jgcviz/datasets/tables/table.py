"""A table of any format, before its columns have roles."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Final

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.datasets.cells import cell_texts, listed, strings_of, unprotected
from jgcviz.datasets.files import File
from jgcviz.datasets.tables.numbers import Numbers
from jgcviz.errors import InputError
from jgcviz.typed_columns import is_text
from jgcviz.written import column_of_values, untyped

SURVEYED_ROWS: Final = 2000  # that a guess about a column looks at


@dataclass(frozen=True)
class Table:
    """Columns hold text as written, or the types that the format itself stores."""

    title: str
    columns: dict[str, pa.Array]
    index: list[str] | None = None  # a row index kept apart from the columns
    rows: Array | None = None  # the number by which the user knows each row, if not its position
    notes: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)  # that the format settles; see `Role`
    pictures: dict[str, list[File | None]] = field(default_factory=dict)  # behind a column's names
    empty: Sequence[int] = ()  # rows that count only where there are no ids
    apostrophes: bool = False  # whether formulas may be protected, as in our CSV
    has_header: bool = True
    index_column: str | None = None  # the column that the file itself calls its index
    sheet: str | None = None
    usual_decimal: str | None = None  # the mark of the project that this is added to
    folder: Path = Path()  # that paths in the cells start from
    decimal: str | None = None  # the mark that the user gave
    likely_decimal: str | None = None  # the mark to take if no cell settles it
    stored_numbers: frozenset[str] = frozenset()  # columns of text in which 1.234 was a number
    vector_lengths: dict[str, int] = field(default_factory=dict)  # of the file, if this is a batch
    written: dict[str, pa.Array] = field(default_factory=dict)  # if `columns` are not as they came
    skipped: list[list[str]] = field(default_factory=list)  # the header's further rows
    places: Sequence[int] = ()  # of the columns in a grid, which may have empty ones too

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @cached_property
    def names(self) -> list[str]:
        return list(self.columns)

    @cached_property
    def numbers(self) -> Numbers:
        marks = self.decimal, self.likely_decimal, self.usual_decimal
        return Numbers(self.title, self.columns, self.rows, self.notes, self.stored_numbers, *marks)

    def place(self, row: int, name: str) -> str:
        return self.numbers.place(row, name)

    def texts(self, name: str, most: int | None = None) -> list[str]:
        cells: list[str] = strings_of(self.columns[name][:most]).to_pylist()
        return [unprotected(cell) for cell in cells] if self.apostrophes else cells

    def words(self, name: str, most: int) -> list[str]:
        """The top of a column, unless that is plainly numbers or of a type other than text."""
        column = self.columns[name]
        is_written = is_text(column) or pa.types.is_dictionary(column.type)
        return self.texts(name, most) if is_written and name not in self.numbers.plain else []

    def as_written(self, left_out: Collection[str] = ()) -> dict[str, pa.Array]:
        found = {n: one for n, one in (self.written or self.columns).items() if n not in left_out}
        for name, column in found.items() if self.apostrophes and not self.written else ():
            has_some = is_text(column) and pc.any(pc.starts_with(column, "'")).as_py()
            found[name] = untyped(pa.array(self.texts(name)) if has_some else column)
        return found

    def path_of(self, cell: str) -> Path:
        """Beside the table. Backslashes separate folders too, as on Windows."""
        return self.folder / cell.strip().replace("\\", "/")

    def without(self, rows: Sequence[int]) -> "Table":
        if not len(rows):
            return self
        kept = np.delete(np.arange(len(self)), rows)
        return replace(
            self,
            columns={name: column.take(kept) for name, column in self.columns.items()},
            written={name: column.take(kept) for name, column in self.written.items()},
            index=self.index and [self.index[row] for row in kept],
            rows=kept if self.rows is None else self.rows[kept],
            pictures={name: [files[row] for row in kept] for name, files in self.pictures.items()},
            empty=(),
        )


def named_columns(
    title: str, names: Sequence[str], columns: Sequence[pa.Array]
) -> dict[str, pa.Array]:
    limits.COLUMNS.check(len(names), title)
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"{title} has more than one column named {listed(repeated)}.")
    return dict(zip(names, columns, strict=True))


def column_of(values: Any) -> pa.Array:
    """Typed if the values agree on a type, and else as text."""
    try:
        column = pa.array(values, from_pandas=True)
        return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        # JSON can spell half a character, which nothing can store.
        return pa.array([text.encode(errors="replace") for text in cell_texts(values)], pa.string())


def table_of_frame(title: str, frame: pd.DataFrame) -> Table:
    dense = (np.asarray(one) if hasattr(one, "sparse") else one for _, one in frame.items())
    columns = named_columns(title, [*map(str, frame.columns)], [*map(column_of, dense)])
    own = dict(columns)
    for name, kind, at in zip(columns, frame.dtypes, count()):
        if kind == "object" and infer_dtype(cells := frame.iloc[:, at]) != "string":
            is_vector = isinstance(next(iter(cells), None), np.ndarray)
            own[name] = columns[name] if is_vector else column_of_values(cells.tolist())
    return Table(title, columns, cell_texts(frame.index), written=own)
