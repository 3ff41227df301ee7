"""A table of any format, before its columns have roles."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.arrays import Array
from jgcviz.datasets.cells import cell_texts, listed, unprotected
from jgcviz.datasets.tables import numbers
from jgcviz.errors import InputError


@dataclass(frozen=True)
class Table:
    """Columns hold text as written, or the types that the format itself stores."""

    title: str
    frame: pd.DataFrame  # its column names are text, and its index is ignored
    index: list[str] | None = None  # a row index kept apart from the columns
    rows: Array | None = None  # the number by which the user knows each row, if not its position
    apostrophes: bool = False  # whether formulas may be protected, as in our CSV
    notes: list[str] = field(default_factory=list)
    has_header: bool = True
    index_column: str | None = None  # the column that the file itself calls its index
    sheet: str | None = None
    folder: Path = Path()  # that paths in the cells start from
    decimal: str | None = None  # the mark that the user gave
    likely_decimal: str | None = None  # the mark to take if no cell settles it
    typed: frozenset[str] = frozenset()  # columns of text in which 1.234 was stored as a number
    vector_lengths: dict[str, int] = field(default_factory=dict)  # of the file, if this is a batch

    def __post_init__(self) -> None:
        if repeated := [name for name, times in Counter(self.names).items() if times > 1]:
            raise InputError(f"{self.title} has more than one column named {listed(repeated)}.")

    @cached_property
    def names(self) -> list[str]:
        return list(self.frame.columns)

    def place(self, row: int, name: str) -> str:
        return f"{self.title}, row {row if self.rows is None else self.rows[row]}, column {name!r}"

    def path_of(self, cell: str) -> Path:
        """Beside the table. Backslashes separate folders too, as on Windows."""
        return self.folder / cell.replace("\\", "/")

    def has_file(self, cell: str) -> bool:
        return os.path.isfile(self.path_of(cell))  # noqa: PTH113 - never raises, whatever the name

    def texts(self, name: str, most: int | None = None) -> list[str]:
        cells: list[str] = self._strings(name, most).to_pylist()
        return [unprotected(cell) for cell in cells] if self.apostrophes else cells

    def numbers(self, name: str) -> Array | None:
        """The column with NaN in its gaps, or None if it is mostly words."""
        if name not in self._parsed:
            self._parsed[name] = self._parse(name, required=False)
        return self._parsed[name]

    def required_numbers(self, name: str) -> Array:
        values = self.numbers(name)
        return np.asarray(self._parse(name, required=True)) if values is None else values

    @cached_property
    def _parsed(self) -> dict[str, Array | None]:
        return {}

    def _parse(self, name: str, *, required: bool) -> Array | None:
        column = self.frame[name]
        if column.dtype.kind in "biuf":
            kind = np.float32 if column.dtype in ("float32", "float32[pyarrow]") else np.float64
            return np.asarray(column.to_numpy(kind, na_value=np.nan))
        is_coded = column.dtype.kind in "cmM" or isinstance(column.dtype, pd.CategoricalDtype)
        if is_coded and not required:
            return None
        written = numbers.trimmed(self._strings(name))
        if name in self.typed or not self._points_may_group:
            with suppress(pa.ArrowInvalid):
                return _floats(written)
        lower = pc.utf8_lower(written)
        if pc.all(pc.match_substring_regex(lower, "^(true|false)$")).as_py():
            return _floats(pc.equal(lower, "true"))
        cells = self._plain(name, numbers.in_ascii(written))
        is_word = pc.invert(pc.match_substring_regex(cells, numbers.PLAIN)).fill_null(False)
        words = np.flatnonzero(is_word.to_numpy(zero_copy_only=False))
        if not len(words):
            return _floats(cells)
        if 2 * len(words) > len(cells) - cells.null_count and not required:
            return None
        raise InputError(
            f"{self.place(words[0], name)}: {written[words[0]].as_py()[:60]!r} is not a number. "
            "Correct it, leave the cell empty, or leave the column out with --ignore."
        )

    def _strings(self, name: str, most: int | None = None) -> pa.Array:
        column = self.frame[name].iloc[:most]
        is_text = isinstance(column.dtype, pd.StringDtype) or column.dtype.kind == "U"
        if not is_text and (
            column.dtype.kind not in "iu" or isinstance(column.dtype, pd.SparseDtype)
        ):
            return pa.array(cell_texts(column.tolist()), pa.large_string())
        cells = pa.array(column).cast(pa.large_string()).fill_null("")
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells

    def _plain(self, name: str, cells: pa.Array) -> pa.Array:
        """With a decimal point and no thousands marks. The column's own cells speak first."""
        own = numbers.decimal_marks(cells)
        marks = {self.decimal} if self.decimal else own or self._decimal_marks
        doubtful = pc.and_(
            pc.match_substring_regex(cells, numbers.AMBIGUOUS), pc.match_substring(cells, ",")
        )
        if len(marks) == 1:
            (mark,) = marks
        elif (row := pc.index(doubtful, True).as_py()) < 0:
            mark = "," if "," in own else "."
        elif self.likely_decimal and not marks:
            mark = self.likely_decimal
        else:
            raise InputError(
                f"{self.place(row, name)}: {cells[row].as_py()!r} may have a decimal comma or a "
                "thousands comma. Give the decimal mark with --decimal."
            )
        if not self.decimal and numbers.any_match(cells, "^[0-9+-][0-9. ]*,[0-9,.]+$"):
            meaning = "is the decimal mark" if mark == "," else "separates thousands"
            note = f"{self.title}: a comma in a number {meaning} (--decimal changes that)."
            if note not in self.notes:
                self.notes.append(note)
        plain = numbers.with_point(cells, mark)
        if name in self.typed:
            return pc.if_else(pc.match_substring_regex(cells, numbers.PLAIN), cells, plain)
        return plain

    @cached_property
    def _points_may_group(self) -> bool:
        """Whether 1.234 may be a whole number."""
        if self.decimal:
            return self.decimal == ","
        has_commas = (numbers.any_match(cells, "^[^a-zA-Z]*[0-9],[0-9]") for cells in self._written)
        return any(has_commas) and self._decimal_marks == {","}

    @cached_property
    def _decimal_marks(self) -> set[str]:
        columns = (numbers.in_ascii(numbers.trimmed(cells)) for cells in self._written)
        return {mark for cells in columns for mark in numbers.decimal_marks(cells)}

    @cached_property
    def _written(self) -> list[pa.Array]:
        """The top of each column that a person may have typed."""
        kinds = zip(self.names, self.frame.dtypes, strict=True)
        return [pa.array(self.frame[name].iloc[:5000]) for name, kind in kinds if kind.kind == "U"]


def table_of_frame(title: str, frame: pd.DataFrame) -> Table:
    names = [str(name) for name in frame.columns]
    return Table(title, frame.set_axis(names, axis="columns"), cell_texts(frame.index))


def _floats(cells: pa.Array) -> Array:
    return np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))
