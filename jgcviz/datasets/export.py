"""Write tables of results."""

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date, datetime
from functools import partial
from io import BytesIO
from itertools import chain
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import IO, Any, Final, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from jgcviz.datasets.cells import cell_text, protected
from jgcviz.drafts import draft_in
from jgcviz.errors import InputError, cause_of
from jgcviz.typed_columns import is_text

Target: TypeAlias = str | PathLike[str] | IO[bytes]
Notes: TypeAlias = Mapping[str, str]  # a sheet each in xlsx, metadata in Parquet, left out of text

XLSX_ROWS: Final = 1_048_575  # below the header
_HOLD_NOTES: Final = ("parquet", "xlsx")
_XLSX_CHARACTERS: Final = 32_767
_XLSX_FORMATS: Final = ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "@")  # "@" stays text when edited
_CSV_ROWS: Final = 50_000  # turned into text at a time


def write_table(
    frame: pd.DataFrame, target: Target, format: str | None = None, notes: Notes | None = None
) -> None:
    """Write to a binary stream, which stays open, or to a path, wholly or not at all."""
    write_tables([frame], target, format, notes)


def write_tables(
    frames: Iterable[pd.DataFrame],
    target: Target,
    format: str | None = None,
    notes: Notes | None = None,
) -> None:
    """Write frames with the same columns as one table, holding only one at a time."""
    format = export_format(target, format)
    write = WRITERS[format]
    if notes and format in _HOLD_NOTES:
        write = partial(write, notes=notes)
    if isinstance(target, str | PathLike):
        with whole_file(Path(target)) as file:
            write(_alike(frames), file)
    else:
        write(_alike(frames), target)


def export_format(target: Target, format: str | None = None) -> str:
    """The format given, or the one that a path's ending names. With no ending it is CSV."""
    if format is None:
        ending = Path(target).suffix if isinstance(target, str | PathLike) else ""
        format = ending[1:].lower() or "csv"
    if format not in WRITERS:
        raise InputError(f"There is no export format {format!r}. Use {', '.join(WRITERS)}.")
    return format


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the path's name only once all of them are on the disk."""
    final = Path(os.path.realpath(path))  # write through a link, not over it
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as file:
                yield file
            return
        with draft_in(final.parent) as draft:
            with draft.open("xb") as file:
                if final.exists():
                    draft.chmod(final.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(final)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {cause_of(error)}.") from error


def _alike(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    columns = None
    for frame in frames:
        if columns is not None and list(frame.columns) != columns:
            raise ValueError(f"The columns change from {columns} to {list(frame.columns)}.")
        columns = list(frame.columns)
        yield frame
    if columns is None:
        raise InputError("There is nothing to export.")


def _holds_numbers(column: pd.Series) -> bool:
    """A batch in which nothing is labeled may hold its labels as NaN."""
    return column.name != "label" and bool(pd.api.types.is_numeric_dtype(column))


def _write_text(separator: str, frames: Iterator[pd.DataFrame], stream: IO[bytes]) -> None:
    """UTF-8. Text that a spreadsheet would run gets an apostrophe, which reading removes."""
    header = True
    for frame in frames:
        for start in range(0, max(1, len(frame)), _CSV_ROWS):
            safe = frame.iloc[start : start + _CSV_ROWS].rename(columns=_protected_cell)
            texts = [name for name in safe.columns if not _holds_numbers(safe[name])]
            safe = safe.assign(
                **{name: safe[name].astype(object).map(_protected_cell) for name in texts}
            )
            # With this line end, a cell that holds either of its characters is quoted.
            text = safe.to_csv(sep=separator, header=header, index=False, lineterminator="\r\n")
            stream.write(text.encode())
            header = False


def _protected_cell(cell: object) -> object:
    return protected(cell) if isinstance(cell, str) else cell


def _write_parquet(
    frames: Iterator[pd.DataFrame], stream: IO[bytes], notes: Notes | None = None
) -> None:
    tables = map(_arrow_table, frames)
    first = next(tables)
    schema = first.schema.with_metadata(
        {f"jgcviz.{name}": text for name, text in (notes or {}).items()}
    )
    with pq.ParquetWriter(stream, schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(schema))


def _arrow_table(frame: pd.DataFrame) -> pa.Table:
    columns = {name: pa.array(frame[name], from_pandas=True) for name in frame.columns}
    texts = (
        name
        for name, cells in columns.items()
        if name == "label" or is_text(cells) or pa.types.is_null(cells.type)
    )
    return pa.table(columns | {name: columns[name].cast(pa.string()) for name in texts})


def _write_json_lines(frames: Iterator[pd.DataFrame], stream: IO[bytes]) -> None:
    for frame in frames:
        for start in range(0, len(frame), _CSV_ROWS):
            part = frame.iloc[start : start + _CSV_ROWS].replace([np.inf, -np.inf], np.nan)
            for record in _arrow_table(part).to_pylist():
                stream.write(f"{json.dumps(record, ensure_ascii=False, default=str)}\n".encode())


def _write_xlsx(
    frames: Iterator[pd.DataFrame], stream: IO[bytes], notes: Notes | None = None
) -> None:
    import xlsxwriter

    held: list[pd.DataFrame] = []  # so that a refusal comes before the slow writing
    for frame in frames:
        held.append(frame)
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


def _fill_workbook(book: Any, frames: list[pd.DataFrame], notes: Notes) -> None:
    sheet = book.add_worksheet("labels")
    sheet.freeze_panes(1, 0)
    formats = [book.add_format({"num_format": one}) for one in _XLSX_FORMATS]
    sheet.set_column(0, max(0, frames[0].shape[1] - 1), 18)  # or dates show as ###
    rows = (row for frame in frames for row in frame.itertuples(index=False, name=None))
    try:
        for row, cells in enumerate(chain([frames[0].columns], rows)):
            for column, cell in enumerate(cells):
                _write_cell(sheet, row, column, cell, formats)
    except BaseException:
        with suppress(OSError):
            sheet.row_data_fh.close()
        raise
    for name, text in notes.items():
        sheet = book.add_worksheet(name)
        sheet.set_column(0, 0, 100)
        sheet.write_string(0, 0, text, book.add_format({"text_wrap": True}))


def _write_cell(sheet: Any, row: int, column: int, cell: Any, formats: list[Any]) -> None:
    as_text = formats[2]
    if isinstance(cell, bool | np.bool_):
        sheet.write_boolean(row, column, bool(cell))
    elif isinstance(cell, Real) and not (isinstance(cell, int | np.integer) and abs(cell) > 1e15):
        if np.isfinite(float(cell)):
            sheet.write_number(row, column, cell)
    elif not isinstance(cell, str):  # also whole numbers, of which Excel keeps 15 digits
        if isinstance(cell, date) and not pd.isna(cell) and not getattr(cell, "tzinfo", None):
            sheet.write_datetime(row, column, cell, formats[isinstance(cell, datetime)])
        elif text := cell_text(cell):
            sheet.write_string(row, column, text, as_text)
    elif len(cell) > _XLSX_CHARACTERS:
        raise InputError(
            f"Row {row + 1:,} has a text of {len(cell):,} characters, and an xlsx cell holds "
            f"{_XLSX_CHARACTERS:,}. Export the table as CSV or Parquet."
        )
    elif cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would take it for markup
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:], as_text)
    else:
        sheet.write_string(row, column, cell, as_text)


WRITERS: Final[dict[str, Callable[..., None]]] = {
    "csv": partial(_write_text, ","),
    "tsv": partial(_write_text, "\t"),
    "parquet": _write_parquet,
    "xlsx": _write_xlsx,
    "jsonl": _write_json_lines,
}
