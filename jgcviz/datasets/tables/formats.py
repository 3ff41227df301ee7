"""The table formats, by the end of the file's name. They also serve as files of labels."""

from collections.abc import Callable
from pathlib import Path
from typing import Final

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.csv_file import read_csv
from jgcviz.datasets.tables.jsonl_file import read_jsonl
from jgcviz.datasets.tables.parquet_file import read_parquet
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.xlsx_file import read_xlsx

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
