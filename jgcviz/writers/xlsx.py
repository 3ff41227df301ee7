"""Write a table as an Excel workbook. What a sheet's cell cannot hold is written as text."""

import math
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from io import BytesIO
from itertools import chain
from typing import IO, Any, Final

import pyarrow as pa

from jgcviz.errors import InputError
from jgcviz.written import text_of, values_of

XLSX_ROWS: Final = 1_048_575  # below the header
_CHARACTERS, _DIGITS = 32_767, 15  # that a cell holds
_FIRST_DAY: Final = 1900, 3  # Excel has no earlier years, and miscounts those two months
_TEXT: Final = "@"  # stays text when it is edited
_TIMES: Final = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


class _Exact(float):
    """XlsxWriter would write 16 digits, and a float needs up to 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def write_xlsx(
    tables: Iterator[pa.Table], stream: IO[bytes], notes: Mapping[str, str] | None = None
) -> None:
    import xlsxwriter

    held: list[pa.Table] = []  # so that a refusal comes before the slow writing
    for table in tables:
        held.append(table)
        if sum(map(len, held)) > XLSX_ROWS:
            raise InputError(
                f"An xlsx sheet holds at most {XLSX_ROWS:,} rows, and the table has more. "
                "Export it as CSV or Parquet."
            )
    packed = BytesIO()  # XlsxWriter does not clean up after a failed write to a stream
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(packed, settings)
        try:
            _fill_workbook(book, held, notes or {})
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    stream.write(packed.getbuffer())


def _fill_workbook(book: Any, tables: list[pa.Table], notes: Mapping[str, str]) -> None:
    sheet = book.add_worksheet("labels")
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, max(0, tables[0].num_columns - 1), 18)  # or dates show as ###
    style = cache(lambda code: book.add_format({"num_format": code}))
    rows = chain.from_iterable(
        zip(*(values_of(column, exact=True) for column in batch.columns), strict=True)
        for table in tables
        for batch in table.to_batches(5000)
    )
    try:
        for row, cells in enumerate(chain([tables[0].column_names], rows)):
            for column, cell in enumerate(cells):
                _write_cell(sheet, row, column, cell, style)
    except BaseException:
        with suppress(OSError):
            sheet.row_data_fh.close()
        raise
    for name, text in notes.items():
        sheet = book.add_worksheet(name)
        sheet.set_column(0, 0, 100)
        sheet.write_string(0, 0, text, book.add_format({"text_wrap": True}))


def _write_cell(sheet: Any, row: int, column: int, cell: Any, style: Callable[[str], Any]) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif _is_number(cell):
        decimals = len(f"{cell:f}".partition(".")[2]) if isinstance(cell, Decimal) else 0
        padded = style(f"0.{'0' * decimals}") if decimals and str(cell).endswith("0") else None
        sheet.write_number(row, column, _Exact(cell), padded)
    elif code := _time_format(cell):
        sheet.write_datetime(row, column, cell, style(code))
    elif len(text := text_of(cell)) > _CHARACTERS:
        raise InputError(
            f"Row {row + 1:,} has a text of {len(text):,} characters, and an xlsx cell holds "
            f"{_CHARACTERS:,}. Export the table as CSV or Parquet."
        )
    elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style(_TEXT))
    elif text:
        sheet.write_string(row, column, text, style(_TEXT))


def _is_number(cell: Any) -> bool:
    if isinstance(cell, Decimal):
        return Decimal(repr(float(cell))) == cell or Decimal(f"{float(cell):.18e}") == cell
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int) and abs(cell) < 10**_DIGITS


def _time_format(cell: Any) -> str | None:
    is_early = isinstance(cell, date) and (cell.year, cell.month) < _FIRST_DAY
    if is_early or getattr(cell, "tzinfo", None):
        return None
    return next((code for kind, code in _TIMES.items() if isinstance(cell, kind)), None)
