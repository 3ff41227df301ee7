"""Pick the reader for a source."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from jgcviz.datasets.images.sets import LooseImages, read_folder, read_loose, read_zip
from jgcviz.datasets.matrices.formats import READERS as ARRAY_READERS
from jgcviz.datasets.memory import read_memory
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.datasets.tables.formats import TABLE_READERS
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.table_roles import part_of_table
from jgcviz.errors import InputError
from jgcviz.progress import Progress

READERS = ARRAY_READERS | {".zip": read_zip}


def read_part(source: Source, options: ReadOptions, progress: Progress) -> Part:
    if isinstance(source.value, LooseImages):
        return read_loose(source, options, progress)
    if not isinstance(path := source.value, Path):
        return read_memory(source, options, progress)
    try:
        path.stat()
        if path.is_dir():
            return read_folder(source, options, progress)
        if ending := _ending(path, READERS):
            return READERS[ending](source, options, progress)
    except OSError as error:
        raise unreadable(path, error) from error
    if not _ending(path, TABLE_READERS):
        raise _unknown_format(path, [*TABLE_READERS, *READERS, "images"])
    return part_of_table(read_table(path, options), source.view_name, options, progress)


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
    return InputError(f"{path.name or path} cannot be read: {error.strerror or error}.")


def _ending(path: Path, readers: Mapping[str, object]) -> str:
    return max(filter(path.name.lower().endswith, readers), key=len, default="")


def _unknown_format(path: Path, endings: Iterable[str]) -> InputError:
    return InputError(f"{path.name} is not in a known format. Use {', '.join(sorted(endings))}.")
