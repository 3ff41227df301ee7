"""Excel workbooks."""

import re
import warnings
import zipfile
from dataclasses import replace
from datetime import date, datetime, time
from functools import partial
from typing import IO, Any, Final

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from jgcviz import limits
from jgcviz.datasets.cells import cell_text, listed
from jgcviz.datasets.files import File
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.grid import grid_of_rows, table_of_grid
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError
from jgcviz.written import column_of_values

_FILLED: Final = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# A formula with no saved value, a format that shows 7 as 007, or an error such as #N/A.
_BEYOND_VALUES: Final = re.compile(
    rb'<c (?![^>]*"str")[^>]*><f\b[^>]*(/>|>[^<]*</f>)(<v ?/>|<v></v>)?</c>|formatCode="00+"'
    rb'|<c [^>]*t="e"'
)


def read_workbook(file: File, options: ReadOptions) -> Table:
    notes: list[str] = []
    with file.open() as stream:
        try:
            needs_styles = zipfile.is_zipfile(stream) and _surveyed(file.name, stream)
            stream.seek(0)
            sheet = _chosen_sheet(file.name, CalamineWorkbook.from_filelike(stream), options, notes)
            rows = sheet.to_python(skip_empty_area=False)
        except (CalamineError, zipfile.BadZipFile) as error:
            raise InputError(f"{file.name} cannot be read as an xlsx workbook: {error}.") from error
        if needs_styles:
            _apply_styles(file.name, stream, sheet.name, rows)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:  # a merged label is every row's
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    table = table_of_grid(
        file.name, grid_of_rows([[*map(_text, row)] for row in rows]), options, notes
    )
    fractions = {str(cell) for row in rows for cell in row if isinstance(cell, float) and cell % 1}
    stored = frozenset(name for name in table.names if not fractions.isdisjoint(table.texts(name)))
    body = [rows[row - 1] for row in np.asarray(table.rows)]
    written = {
        name: column_of_values([_value(row[at]) for row in body])
        for name, at in zip(table.names, table.places, strict=True)
    }
    return replace(
        table, stored_numbers=stored, sheet=sheet.name, folder=file.folder, written=written
    )


def _surveyed(title: str, stream: IO[bytes]) -> bool:
    """Checks the sizes, as calamine allocates the whole rectangle around a sheet's cells."""
    found = False
    with zipfile.ZipFile(stream) as archive:
        limits.UNPACKED.check(sum(member.file_size for member in archive.infolist()), title)
        for name in filter(
            re.compile(r"xl/(worksheets/[^/]+|styles)\.xml").fullmatch, archive.namelist()
        ):
            content, width, height = archive.read(name), 0, 0
            for cell in _FILLED.finditer(content):
                width = max(width, 26 ** (len(cell[1]) - 1) * (cell[1][0] - 64))
                height = int(cell[2])
            limits.CELLS.check(
                width * height, f"A sheet of {title}, up to its farthest cell,", so_far=True
            )
            found = found or bool(_BEYOND_VALUES.search(content))
    return found


def _chosen_sheet(
    title: str, book: CalamineWorkbook, options: ReadOptions, notes: list[str]
) -> Any:
    sheets = {one.name: one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet}
    usual = options.habits.get("sheet")
    wanted = options.sheet or (usual if usual in sheets else None)
    if wanted is not None and wanted not in sheets:
        raise InputError(f"--sheet: {title} has no sheet {wanted!r}, only {listed(sheets)}.")
    if wanted is None and len(sheets) > 1:

        def fullness(name: str) -> tuple[bool, int]:
            top = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=1000)
            return sheets[name].visible == SheetVisibleEnum.Visible, sum(
                c != "" for row in top for c in row
            )

        wanted = max(sheets, key=fullness)
        others = listed(name for name in sheets if name != wanted)
        notes.append(f"{title}: the fullest sheet, {wanted!r}, is read, not {others} (--sheet).")
    return book.get_sheet_by_name(wanted or next(iter(sheets), ""), load_merged_cells=True)


def _apply_styles(title: str, stream: IO[bytes], sheet: str, rows: list[list[Any]]) -> None:
    """calamine tells neither formats, errors nor formulas."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        load = partial(openpyxl.load_workbook, stream, read_only=True, keep_links=False)
        books = load(), load(data_only=True)
        both = zip(*(one[sheet].iter_rows() if sheet in one else () for one in books), strict=True)
        for row, (cells, saved_cells) in enumerate(both):
            for at, (cell, saved) in enumerate(zip(cells, saved_cells, strict=True)):
                is_inside = row < len(rows) and at < len(rows[row])
                is_lost = cell.data_type == "f" and saved.value is None and saved.data_type != "str"
                if saved.data_type == "e" and is_inside:
                    rows[row][at] = saved.value or ""
                elif is_lost and '""' not in str(cell.value):
                    raise InputError(
                        f"{title}: the formula in {cell.coordinate} has no saved value. "
                        "Open the workbook in a spreadsheet program, and save it again."
                    )
                if type(cell.value) is int and set(cell.number_format) == {"0"}:
                    rows[row][at] = str(cell.value).zfill(len(cell.number_format))


def _value(cell: Any) -> Any:
    """A sheet has one kind of number."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return int(cell) if is_whole else None if cell == "" else cell


def _text(value: Any) -> str:
    return cell_text(
        date.isoformat(value) if isinstance(value, datetime) and value.time() == time() else value
    )
