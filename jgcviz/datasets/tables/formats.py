"""The table formats, by the end of the file's name. They also serve as files of labels."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.csv_file import read_csv
from jgcviz.datasets.tables.jsonl_file import read_jsonl
from jgcviz.datasets.tables.parquet_file import parquet_batches, read_parquet
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.xlsx_file import read_xlsx
from jgcviz.errors import InputError

_TEXT_READERS: Final = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat", ".data"), read_csv),
    **dict.fromkeys((".jsonl", ".ndjson"), read_jsonl),
}
TABLE_READERS: Final[dict[str, Callable[[Path, ReadOptions], Table]]] = {
    **_TEXT_READERS,
    **{f"{ending}.gz": reader for ending, reader in _TEXT_READERS.items()},
    ".xlsx": read_xlsx,
    ".parquet": read_parquet,
}


def table_batches(path: Path, options: ReadOptions, rows: int) -> Iterator[Table]:
    """A Parquet file as tables of at most ``rows`` rows, in bounded memory; others as one table."""
    ending = next(filter(path.name.lower().endswith, TABLE_READERS), None)
    if ending is None:
        raise InputError(f"{path.name} is not a table. Use {', '.join(sorted(TABLE_READERS))}.")
    try:
        if ending == ".parquet":
            yield from parquet_batches(path, options, rows)
        else:
            yield TABLE_READERS[ending](path, options)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or error}.") from error
