"""Excel workbooks."""

import re
import warnings
import zipfile
from dataclasses import replace
from datetime import date, datetime, time
from typing import IO, Any, Final

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from jgcviz import limits
from jgcviz.datasets.cells import cell_text, listed
from jgcviz.datasets.files import File
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.grid import grid_of_rows, table_of_grid
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError

_FILLED: Final = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# A formula with no saved value, or a format that shows 7 as 007.
_BEYOND_VALUES: Final = re.compile(
    rb'<c (?![^>]*"str")[^>]*><f\b[^>]*(/>|>[^<]*</f>)(<v ?/>|<v></v>)?</c>|formatCode="00+"'
)


def read_workbook(file: File, options: ReadOptions) -> Table:
    notes: list[str] = []
    with file.open() as stream:
        try:
            needs_styles = zipfile.is_zipfile(stream) and _surveyed(file.name, stream)
            stream.seek(0)
            sheet = _chosen_sheet(
                file.name, CalamineWorkbook.from_filelike(stream), options.sheet, notes
            )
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
    return replace(table, stored_numbers=stored, sheet=sheet.name, folder=file.folder)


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


def _chosen_sheet(title: str, book: CalamineWorkbook, wanted: str | None, notes: list[str]) -> Any:
    sheets = {one.name: one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet}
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
    """calamine tells neither formats nor formulas."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(stream, read_only=True, keep_links=False)
        for row, cells in enumerate(book[sheet].iter_rows() if sheet in book else ()):
            for at, cell in enumerate(cells):
                value = rows[row][at] if row < len(rows) and at < len(rows[row]) else ""
                if cell.data_type == "f" and value == "" and '""' not in str(cell.value):
                    raise InputError(
                        f"{title}: the formula in {cell.coordinate} has no saved value. "
                        "Open the workbook in a spreadsheet program, and save it again."
                    )
                if type(cell.value) is int and set(cell.number_format) == {"0"}:
                    rows[row][at] = str(cell.value).zfill(len(cell.number_format))


def _text(value: Any) -> str:
    return cell_text(
        date.isoformat(value) if isinstance(value, datetime) and value.time() == time() else value
    )
