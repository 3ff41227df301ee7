"""Arrays, sparse matrices and frames that are in memory already."""

import numpy as np
import pandas as pd
from scipy import sparse

from jgcviz.datasets.matrices.variables import part_of_array
from jgcviz.datasets.matrices.views import view_of_matrix
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.datasets.tables.table import table_of_frame
from jgcviz.datasets.tables.table_roles import part_of_table
from jgcviz.errors import InputError
from jgcviz.progress import Progress
from jgcviz.schema import View


def read_memory(source: Source, options: ReadOptions, progress: Progress) -> Part:
    values = source.value.to_frame() if isinstance(source.value, pd.Series) else source.value
    if isinstance(values, pd.DataFrame):
        return _read_frame(source, values, options, progress)
    if not sparse.issparse(values):
        values = _as_array(source)
    return part_of_array(source, values, options, progress)


def _read_frame(
    source: Source, frame: pd.DataFrame, options: ReadOptions, progress: Progress
) -> Part:
    table = table_of_frame(source.title, frame)
    kinds = list(frame.dtypes)
    all_sparse = all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in kinds)
    if not kinds or not all_sparse or set(options.label_columns) & set(table.names):
        return part_of_table(table, source.view_name, options, progress)
    values = view_of_matrix(source.view_name, frame.sparse.to_coo(), source.title).values
    view = View(source.view_name, values, None, tuple(table.names))
    return Part(source.title, len(frame), table.index, ids_from_index=True, views=[view])


def _as_array(source: Source) -> object:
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
