"""MATLAB files. Cells and structs are flattened into variables named as MATLAB would index them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import numpy as np
from scipy import sparse

from jgcviz import limits
from jgcviz.arrays import Array, Matrix
from jgcviz.datasets.cells import cell_text, listed
from jgcviz.datasets.matrices.checks import check_size, checked, decoding
from jgcviz.datasets.matrices.hdf5 import check_dataset, open_hdf5
from jgcviz.datasets.matrices.mat_sizes import check_v5_sizes
from jgcviz.datasets.matrices.variables import part_of_variables
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.errors import InputError
from jgcviz.progress import Progress

_KIND: Final = "MATLAB file"
_MOST_VIEWS_IN_A_CELL: Final = 30  # more arrays of one shape are a sample each
_SQUARE: Final = re.compile(r"\s*(\d+)\s*[x,]\s*\1(\s*[x,].*)?", re.I)
_DEEPEST: Final = 12  # references can form a loop

# Both versions are read into a tree: a dict is a struct, a list is a cell, None is an object.


def read_mat(source: Source, options: ReadOptions, progress: Progress) -> Part:
    import h5py

    path = source.value
    tree = _load_hdf5(path) if h5py.is_hdf5(path) else _load_v5(path)
    found = dict(pair for name, node in tree.items() for pair in _flattened(name, node))
    variables = {name: values for name, values in found.items() if values is not None}
    advice = ""
    if objects := [name for name in found if name not in variables]:
        advice = (
            f"{source.title}: MATLAB objects, such as tables and strings, are skipped: "
            f"{listed(objects)}. Save them with table2array or cellstr."
        )
        if not variables:
            raise InputError(advice)
    if options.image_order is None and _SQUARE.fullmatch(options.image_shape or ""):
        options = replace(options, image_order="F")  # a square's pixels cannot tell the order
    part = part_of_variables(source.title, variables, options, progress, column_major=True)
    if advice:
        part.notes.append(advice)
    return part


def _flattened(name: str, node: Any) -> Iterator[tuple[str, Matrix | None]]:
    if isinstance(node, dict):
        for field, value in node.items():
            yield from _flattened(f"{name}.{field}", value)
    elif not isinstance(node, list):
        yield name, node
    elif len(node) == 1:
        yield from _flattened(name, node[0])
    elif (whole := _as_one_array(node)) is not None:
        yield name, whole
    else:
        for number, member in enumerate(node, 1):
            yield from _flattened(f"{name}{{{number}}}", member)


def _as_one_array(cell: list[Any]) -> Array | None:
    """A cell that has a name, a number, a vector or an image for each sample."""
    if not all(isinstance(member, np.ndarray) for member in cell):
        return None
    if all(member.size <= 1 for member in cell):
        return np.array([cell_text(member.item()) if member.size else "" for member in cell])
    if len(cell) > _MOST_VIEWS_IN_A_CELL and len({member.shape for member in cell}) == 1:
        return np.stack([member.squeeze() for member in cell])
    return None


def _load_v5(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    with path.open("rb") as file, decoding(path.name, _KIND):
        check_v5_sizes(file, path.name)
        file.seek(0)
        try:
            declared = whosmat(file)
        except TypeError:  # it cannot list MATLAB objects, which loadmat gets past
            declared = []
        for name, shape, kind in declared:
            if kind not in ("sparse", "logical"):  # a logical matrix may be sparse too
                check_size(shape, 1, f"{path.name}: {name!r}")
        file.seek(0)
        return {
            name: _v5_node(value, f"{path.name}: {name!r}")
            for name, value in loadmat(file).items()
            if not name.startswith("__")
        }


def _v5_node(value: Any, subject: str) -> Any:
    if sparse.issparse(value):
        return checked(value, subject)
    if type(value) is not np.ndarray:
        return None
    if value.dtype.names:
        return {field: _v5_node(value[field], subject) for field in value.dtype.names}
    if value.dtype == object:
        return [_v5_node(member, subject) for member in value.ravel(order="F")]
    return np.char.rstrip(value) if value.dtype.kind == "U" else value


def _load_hdf5(path: Path) -> dict[str, Any]:
    with open_hdf5(path, _KIND) as file:
        reader = _Hdf5Reader(file, path.name)
        return {name: reader.node(file[name], 0) for name in file if not name.startswith("#")}


class _Hdf5Reader:
    """Version 7.3 stores each array with its axes reversed, and a cell as references."""

    def __init__(self, file: Any, title: str) -> None:
        self._file, self._title = file, title
        self._bytes = 0

    def node(self, node: Any, depth: int) -> Any:
        if depth > _DEEPEST:
            raise InputError(f"{self._title}: its cells or structs are nested too deeply.")
        if "MATLAB_object_decode" in node.attrs:
            return None
        if "MATLAB_sparse" in node.attrs:
            return self._sparse(node)
        if not hasattr(node, "dtype"):
            return {field: self.node(node[field], depth + 1) for field in node}
        if node.attrs.get("MATLAB_empty"):
            return np.zeros((0, 0))
        values = self._read(node)
        if values.dtype == object:
            return [self.node(self._file[member], depth + 1) for member in values.ravel()]
        if cell_text(node.attrs.get("MATLAB_class", "")) == "char":
            rows = np.atleast_2d(values.T).astype("<u2")
            return np.array([row.tobytes().decode("utf-16-le", "replace").rstrip() for row in rows])
        return values.T

    def _sparse(self, group: Any) -> Matrix:
        starts, rows, values = (
            self._read(group[key]) if key in group else np.zeros(0) for key in ("jc", "ir", "data")
        )
        shape = (int(group.attrs["MATLAB_sparse"]), len(starts) - 1)
        matrix = sparse.csc_array((values, rows.astype(np.int64), starts.astype(np.int64)), shape)
        return checked(matrix, f"{self._title}: {group.name!r}")

    def _read(self, dataset: Any) -> Array:
        check_dataset(dataset, self._title)  # a reference can reach one that has no link
        self._bytes += dataset.nbytes
        limits.UNPACKED.check(self._bytes, self._title)
        return np.asarray(dataset[()])
