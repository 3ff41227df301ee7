"""The table formats, by the end of the file's name. They also serve as files of labels."""

from collections.abc import Callable
from pathlib import Path
from typing import Final

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.csv_file import read_csv
from jgcviz.datasets.tables.table import Table

TABLE_READERS: Final[dict[str, Callable[[Path, ReadOptions], Table]]] = {
    ".csv": read_csv,
}
