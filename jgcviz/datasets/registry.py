"""Pick the reader for a source. A new format is one line in one of the two tables."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Final

from jgcviz.datasets.csv_file import read_csv
from jgcviz.datasets.memory import read_memory
from jgcviz.datasets.npz_file import read_npz
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Reader, Source
from jgcviz.datasets.table import Table
from jgcviz.datasets.table_roles import part_of_table
from jgcviz.errors import InputError
from jgcviz.progress import Progress

TABLE_READERS: Final[dict[str, Callable[[Path, ReadOptions], Table]]] = {
    ".csv": read_csv,
}
"""By the end of the file's name. These formats also serve as files of labels."""

READERS: Final[dict[str, Reader]] = {
    ".npz": read_npz,
}


def read_part(source: Source, options: ReadOptions, progress: Progress) -> Part:
    if not isinstance(path := source.value, Path):
        return read_memory(source, options, progress)
    try:
        path.stat()
        if ending := _ending(path, READERS):
            return READERS[ending](source, options, progress)
    except OSError as error:
        raise unreadable(path, error) from error
    if not _ending(path, TABLE_READERS):
        raise _unknown_format(path, TABLE_READERS | READERS)
    return part_of_table(read_table(path, options), source.view_name, options)


def read_table(path: Path, options: ReadOptions) -> Table:
    if not (ending := _ending(path, TABLE_READERS)):
        raise _unknown_format(path, TABLE_READERS)
    try:
        return TABLE_READERS[ending](path, options)
    except OSError as error:
        raise unreadable(path, error) from error


def bare_name(path: Path) -> str:
    """The file's name without its format's ending."""
    ending = _ending(path, TABLE_READERS | READERS)
    return path.name[: len(path.name) - len(ending)] or path.name


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read: {error.strerror or error}.")


def _ending(path: Path, readers: Mapping[str, object]) -> str:
    return max(filter(path.name.lower().endswith, readers), key=len, default="")


def _unknown_format(path: Path, readers: Mapping[str, object]) -> InputError:
    return InputError(f"{path.name} is not in a known format. Use {', '.join(sorted(readers))}.")
