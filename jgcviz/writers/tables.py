"""Write tables of results."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from io import StringIO
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, Final, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from jgcviz import written
from jgcviz.datasets.cells import protected
from jgcviz.drafts import replacing
from jgcviz.errors import InputError, cause_of
from jgcviz.typed_columns import is_number, is_text
from jgcviz.writers.xlsx import write_xlsx

Target: TypeAlias = str | PathLike[str] | IO[bytes]
Frame: TypeAlias = pd.DataFrame | pa.Table
Notes: TypeAlias = Mapping[str, str]  # a sheet each in xlsx, metadata in Parquet, left out of text

_HOLD_NOTES: Final = ("parquet", "xlsx")
_CELLS_AT_ONCE: Final = 500_000  # turned into text at a time


def write_table(
    frame: Frame, target: Target, format: str | None = None, notes: Notes | None = None
) -> None:
    """Write to a binary stream, which stays open, or to a path, wholly or not at all."""
    write_tables([frame], target, format, notes)


def write_tables(
    frames: Iterable[Frame],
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
    """As `replacing`, for a path that the user chose. A file there keeps its permissions."""
    final = Path(os.path.realpath(path))  # write through a link, not over it
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with path.open("wb") as file:
                yield file
            return
        with replacing(final) as file:
            if final.exists():
                Path(file.name).chmod(final.stat().st_mode)
            yield file
    except OSError as error:
        raise InputError(f"{path} cannot be written: {cause_of(error)}.") from error


def _alike(frames: Iterable[Frame]) -> Iterator[pa.Table]:
    names = None
    for frame in frames:
        table = frame if isinstance(frame, pa.Table) else _arrow_table(frame)
        if names is not None and table.column_names != names:
            raise ValueError(f"The columns change from {names} to {table.column_names}.")
        names = table.column_names
        yield table
    if names is None:
        raise InputError("There is nothing to export.")


def _arrow_table(frame: pd.DataFrame) -> pa.Table:
    """A batch in which nothing is labeled may hold its labels as NaN."""
    columns = {name: pa.array(frame[name], from_pandas=True) for name in frame.columns}
    texts = (
        name
        for name, cells in columns.items()
        if (name == "label" and not pa.types.is_list(cells.type))
        or is_text(cells)
        or pa.types.is_null(cells.type)
    )
    return pa.table(columns | {name: columns[name].cast(pa.string()) for name in texts})


def _batches(table: pa.Table) -> list[pa.RecordBatch]:
    return list(table.to_batches(1 + _CELLS_AT_ONCE // (1 + table.num_columns)))


def _write_text(separator: str, tables: Iterator[pa.Table], stream: IO[bytes]) -> None:
    """UTF-8. Text that a spreadsheet would run gets an apostrophe, which reading removes."""

    def write(rows: Iterable[Iterable[str]]) -> None:
        csv.writer(text := StringIO(), delimiter=separator).writerows(rows)
        stream.write(text.getvalue().encode())

    def cells(column: pa.Array) -> Iterable[str]:
        texts = written.texts_of(column)
        return texts if is_number(column) else map(protected, texts)

    first = next(tables)
    write([map(protected, first.column_names)])
    for table in chain([first], tables):
        for batch in _batches(table):
            write(zip(*map(cells, batch.columns), strict=True))


def _write_parquet(
    tables: Iterator[pa.Table], stream: IO[bytes], notes: Notes | None = None
) -> None:
    def typed(table: pa.Table) -> pa.Table:
        columns = [written.of_one_type(one.combine_chunks()) for one in table.columns]
        return pa.table(columns, table.column_names)

    first = typed(next(tables))
    schema = first.schema.with_metadata(
        {f"jgcviz.{name}": text for name, text in (notes or {}).items()}
    )
    with pq.ParquetWriter(stream, schema) as writer:
        for table in chain([first], map(typed, tables)):
            writer.write_table(table.cast(schema))


def _write_json_lines(tables: Iterator[pa.Table], stream: IO[bytes]) -> None:
    for batch in chain.from_iterable(map(_batches, tables)):
        keys = [*map(written.json_text, batch.schema.names)]
        for row in zip(*map(written.json_texts_of, batch.columns), strict=True):
            pairs = (f"{key}: {cell}" for key, cell in zip(keys, row, strict=True) if cell)
            stream.write(f"{{{', '.join(pairs)}}}\n".encode())


WRITERS: Final[dict[str, Callable[..., None]]] = {
    "csv": partial(_write_text, ","),
    "tsv": partial(_write_text, "\t"),
    "parquet": _write_parquet,
    "xlsx": write_xlsx,
    "jsonl": _write_json_lines,
}
