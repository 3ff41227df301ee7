"""Pick the reader for a source. Whatever has columns or files becomes a `Table` first."""

import os
import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from jgcviz.datasets import listing
from jgcviz.datasets.cells import cell_texts
from jgcviz.datasets.files import File
from jgcviz.datasets.folders import table_of_files
from jgcviz.datasets.matrices.formats import READERS
from jgcviz.datasets.matrices.variables import part_of_array
from jgcviz.datasets.matrices.views import view_of_matrix
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import LooseFiles, Part, Source
from jgcviz.datasets.tables.formats import TABLE_READERS, ending_of, read_table, unreadable
from jgcviz.datasets.tables.table import Table, table_of_frame
from jgcviz.datasets.tables.table_roles import part_of_table
from jgcviz.errors import InputError
from jgcviz.progress import Progress
from jgcviz.schema import View


def as_table(source: Source, options: ReadOptions, opened: ExitStack) -> Table | None:
    """None for arrays. Archives stay open for as long as ``opened`` does."""
    value, title = (
        source.value.to_frame() if isinstance(source.value, pd.Series) else source.value,
        source.title,
    )
    if isinstance(value, pd.DataFrame):
        return None if _is_sparse(value, options) else table_of_frame(title, value)
    if isinstance(value, LooseFiles):
        paths = [Path(os.path.normpath(path.absolute())) for path in value.paths]
        names = listing.without_wrapping(path.as_posix() for path in paths)
        return table_of_files(
            title, list(map(File.at, map(options.allowed, paths), names)), options
        )
    if not isinstance(value, Path):
        return None
    try:
        value.stat()
        if value.is_dir():
            found = listing.folder_files(value).items()
            return table_of_files(
                title, [File.at(options.allowed(path), name) for name, path in found], options
            )
        if value.name.lower().endswith(".zip"):
            notes: list[str] = []
            files = listing.archive_files(
                opened.enter_context(zipfile.ZipFile(value)), title, options, notes
            )
            table = table_of_files(title, files, options)
            table.notes.extend(notes)
            return table
    except OSError as error:
        raise unreadable(title, error) from error
    except (zipfile.BadZipFile, NotImplementedError, EOFError, UnicodeError) as error:
        raise InputError(f"{title} is not a readable zip file: {error}.") from error
    if ending_of(value.name, READERS):
        return None
    return read_table(File.at(value), options, [*READERS, ".zip", ".pdf", ".docx", "images"])


def read_part(source: Source, options: ReadOptions, progress: Progress) -> Part:
    value = source.value.to_frame() if isinstance(source.value, pd.Series) else source.value
    if isinstance(value, Table):
        return part_of_table(value, source.view_name, options, progress)
    if isinstance(value, pd.DataFrame):
        values = view_of_matrix(source.view_name, value.sparse.to_coo(), source.title).values
        view = View(source.view_name, values, None, tuple(map(str, value.columns)))
        return Part(
            source.title, len(value), cell_texts(value.index), ids_from_index=True, views=[view]
        )
    if not isinstance(value, Path):
        return part_of_array(
            source, value if sparse.issparse(value) else _as_array(source), options, progress
        )
    try:
        return READERS[ending_of(value.name, READERS)](source, options, progress)
    except OSError as error:
        raise unreadable(source.title, error) from error


def bare_name(path: Path) -> str:
    """The file's name without its format's ending."""
    ending = ending_of(path.name, [*TABLE_READERS, *READERS, ".zip"])
    return path.name[: len(path.name) - len(ending)] or path.name


def _is_sparse(frame: pd.DataFrame, options: ReadOptions) -> bool:
    kinds = list(frame.dtypes)
    are_sparse = all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in kinds)
    return (
        bool(kinds) and are_sparse and not set(options.label_columns) & set(map(str, frame.columns))
    )


def _as_array(source: Source) -> Any:
    value = source.value
    if not isinstance(value, list | tuple) and not hasattr(value, "__array__"):
        raise InputError(
            f"{source.title} must be a path, an array, a sparse matrix or a DataFrame, "
            f"not {type(value).__name__}."
        )
    try:
        if np.ma.isMaskedArray(value):
            return np.ma.filled(value.astype(float), np.nan)
        array = np.asarray(value)
        return array.astype(float) if array.dtype == object else array
    except (ValueError, TypeError) as error:
        raise InputError(f"{source.title} is not a rectangle of numbers: {error}") from error
