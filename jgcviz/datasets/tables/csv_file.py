"""Comma-separated UTF-8 text with a header."""

import csv
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from jgcviz.datasets.cells import NUMBER, unprotected
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

_BLOCK_BYTES = 1 << 24  # a row has to fit in one block


def read_csv(path: Path, options: ReadOptions) -> Table:
    """Every cell stays text, so that no id or class is taken for a number or a gap."""
    try:
        header = _header(path)
        positions = [str(position) for position in range(len(header))]
        with path.open("rb") as file:
            cells = arrow_csv.read_csv(
                file,
                arrow_csv.ReadOptions(
                    column_names=positions, use_threads=False, block_size=_BLOCK_BYTES
                ),
                # In a single column, an empty line is an empty cell.
                arrow_csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=len(header) > 1),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(positions, pa.string())),
            )
    except (UnicodeDecodeError, csv.Error, pa.ArrowInvalid) as error:
        raise InputError(f"{path.name} cannot be read as UTF-8 CSV: {error}") from error
    frame = cells.slice(1).to_pandas(types_mapper={pa.string(): pd.StringDtype("pyarrow")}.get)
    names = [unprotected(name).strip() or f"Unnamed: {at}" for at, name in enumerate(header)]
    return Table(path.name, frame.set_axis(names, axis="columns"), first_row=2, apostrophes=True)


def _header(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        header = next(filter(None, csv.reader(file)), None)
    if header is None:
        raise InputError(f"{path.name} is empty.")
    counts_columns = header == [str(position) for position in range(len(header))]
    if not counts_columns and all(NUMBER.fullmatch(name.strip()) for name in header):
        raise InputError(f"{path.name} has no header. Add a first row that names the columns.")
    return header
