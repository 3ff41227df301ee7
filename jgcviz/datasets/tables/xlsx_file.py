"""Excel workbooks."""

import re
import warnings
import zipfile
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path
from typing import IO, Any, Final

from jgcviz import limits
from jgcviz.datasets.cells import cell_text, listed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.grid import grid_of_rows, table_of_grid
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

_ESCAPE: Final = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")  # of what XML cannot hold
_SURVEYED_ROWS: Final = 1000


def read_xlsx(path: Path, options: ReadOptions) -> Table:
    """Formulas give the values that were saved with them."""
    notes: list[str] = []
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions
        try:
            sheet, rows, fractional = _read_sheet(path.name, file, options.sheet, notes)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # zip, XML and openpyxl each fail in their own ways
            cause = error if file.seek(0, 2) else "it is empty"
            raise InputError(f"{path.name} cannot be read as an xlsx workbook: {cause}.") from error
    grid = grid_of_rows(rows)
    table = table_of_grid(path.name, grid, options, notes)
    typed = frozenset(name for name in table.names if not fractional.isdisjoint(table.texts(name)))
    return replace(table, typed=typed, sheet=sheet, folder=path.absolute().parent)


def _read_sheet(
    title: str, file: IO[bytes], wanted: str | None, notes: list[str]
) -> tuple[str, list[list[str]], set[str]]:
    """The sheet's name, its cells, and the fractions among them that are stored as numbers."""
    import openpyxl

    with zipfile.ZipFile(file) as archive:
        limits.UNPACKED.check(sum(member.file_size for member in archive.infolist()), title)
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    try:
        sheet = _chosen_sheet(title, book.worksheets, wanted, notes)
        rows = []
        fractional: set[str] = set()
        for cells in sheet.iter_rows():
            rows.append([_text(cell) for cell in cells])
            while rows[-1] and not rows[-1][-1]:  # formatting may reach far beyond the table
                rows[-1].pop()
            stored = (cell.value for cell in cells if isinstance(cell.value, float))
            fractional.update(str(value) for value in stored if round(value, 3) == value)
        return sheet.title, rows, fractional
    finally:
        book.close()


def _chosen_sheet(title: str, sheets: list[Any], wanted: str | None, notes: list[str]) -> Any:
    by_name = {sheet.title: sheet for sheet in sheets}
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs declare the wrong size
    if wanted is not None:
        if wanted not in by_name:
            raise InputError(f"--sheet: {title} has no sheet {wanted!r}, only {listed(by_name)}.")
        return by_name[wanted]
    if len(sheets) == 1:
        return sheets[0]
    sheet = max(sheets, key=lambda sheet: (sheet.sheet_state == "visible", _size(sheet)))
    others = listed(name for name in by_name if name != sheet.title)
    notes.append(f"{title}: the fullest sheet, {sheet.title!r}, is read, not {others} (--sheet).")
    return sheet


def _size(sheet: Any) -> int:
    rows = sheet.iter_rows(max_row=_SURVEYED_ROWS, values_only=True)
    return sum(value is not None for row in rows for value in row)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if type(value) is int and set(cell.number_format) == {"0"}:  # 7, shown as 007
        return str(value).zfill(len(cell.number_format))
    return cell_text(value)
