"""A table of any format, before its columns have roles."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from jgcviz.arrays import Array
from jgcviz.datasets.cells import NO_NUMBER, cell_texts, listed, unprotected
from jgcviz.errors import InputError


@dataclass(frozen=True)
class Table:
    """Columns hold text as written, or the types that the format itself stores."""

    title: str
    frame: pd.DataFrame  # its column names are text, and its index is ignored
    index: list[str] | None = None  # a row index kept apart from the columns
    first_row: int = 0  # the number by which the user knows the first sample's row
    apostrophes: bool = False  # whether formulas may be protected, as in our CSV
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if repeated := [name for name, times in Counter(self.names).items() if times > 1]:
            raise InputError(f"{self.title} has more than one column named {listed(repeated)}.")

    @property
    def names(self) -> list[str]:
        return list(self.frame.columns)

    def texts(self, name: str) -> list[str]:
        cells = cell_texts(self.frame[name].tolist())
        return [unprotected(cell) for cell in cells] if self.apostrophes else cells

    def numbers(self, name: str) -> Array | None:
        """The column with NaN in its gaps, or None if it is not a column of numbers."""
        column = self.frame[name]
        if column.dtype.kind in "biuf":
            return np.asarray(column.to_numpy(np.float64, na_value=np.nan))
        if column.dtype.kind in "cmM" or isinstance(column.dtype, pd.CategoricalDtype):
            return None
        written = column if isinstance(column.dtype, pd.StringDtype) else cell_texts(column)
        cells = pc.utf8_trim_whitespace(pa.array(written, pa.large_string()))
        gaps = pc.is_in(pc.utf8_lower(cells), pa.array(NO_NUMBER, pa.large_string()))
        cells = pc.if_else(gaps, None, cells)
        try:
            return np.asarray(pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            return self._numbers_among_words(name, pd.Series(cells.to_pylist(), dtype=object))

    def _numbers_among_words(self, name: str, cells: pd.Series) -> Array | None:
        truth_values = cells.str.lower().map({"true": 1.0, "false": 0.0})
        if truth_values.count() == cells.count():
            return np.asarray(truth_values, np.float64)
        numbers = pd.to_numeric(cells, errors="coerce")
        words = np.flatnonzero(cells.notna() & numbers.isna())
        if len(words) > numbers.count():
            return None
        if len(words):
            raise InputError(
                f"{self.title}, row {words[0] + self.first_row}, column {name!r}: "
                f"{cells[words[0]][:60]!r} is not a number. Correct it or leave the cell empty."
            )
        return np.asarray(numbers, np.float64)


def table_of_frame(title: str, frame: pd.DataFrame) -> Table:
    names = [str(name) for name in frame.columns]
    return Table(title, frame.set_axis(names, axis="columns"), cell_texts(frame.index))
