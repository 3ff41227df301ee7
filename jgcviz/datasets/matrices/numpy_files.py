"""NumPy arrays and archives. Nothing in one is ever unpickled."""

import zipfile
from pathlib import Path
from typing import IO

import numpy as np
from scipy import sparse

from jgcviz import limits
from jgcviz.arrays import Array, Matrix
from jgcviz.datasets.matrices.checks import check_size, checked, decoding
from jgcviz.datasets.matrices.names import names_labels
from jgcviz.datasets.matrices.orientation import is_vector
from jgcviz.datasets.matrices.variables import part_of_array, part_of_variables
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.errors import InputError
from jgcviz.progress import Progress


def read_npy(source: Source, options: ReadOptions, progress: Progress) -> Part:
    path, name = source.value, source.view_name
    with path.open("rb") as file, decoding(path.name, ".npy file"):
        _check_header(file, path.name, name)
        values = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    is_text = values.dtype.kind in "US"
    if values.dtype.names or (is_vector(values) and (is_text or names_labels(name, options))):
        return part_of_variables(source.title, _fields(name, values), options, progress)
    return part_of_array(source, values, options, progress)


def read_npz(source: Source, options: ReadOptions, progress: Progress) -> Part:
    path = source.value
    arrays = _load_archive(path, progress)
    if not {"format", "shape", "data"} <= arrays.keys():
        return part_of_variables(source.title, _with_sparse(arrays, path.name), options, progress)
    with decoding(path.name, "sparse matrix"):
        matrix = checked(sparse.load_npz(path), path.name)
    return part_of_array(source, matrix, options, progress)


def _load_archive(path: Path, progress: Progress) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    with (
        path.open("rb") as raw,
        decoding(path.name, ".npz archive"),
        zipfile.ZipFile(raw) as zipped,
    ):
        members = [member for member in zipped.infolist() if member.filename.endswith(".npy")]
        limits.UNPACKED.check(sum(member.file_size for member in members), path.name)
        for done, member in enumerate(members):
            progress(f"Reading {path.name}", done / len(members))
            name = member.filename.removesuffix(".npy")
            with decoding(f"{path.name}: {name!r}", "array"), zipped.open(member) as file:
                _check_header(file, path.name, name)
                file.seek(0)
                arrays |= _fields(name, np.lib.format.read_array(file, allow_pickle=False))
    return arrays


def _with_sparse(arrays: dict[str, Array], title: str) -> dict[str, Matrix]:
    """An archive holds a CSR matrix beside other arrays as its four parts, under one prefix."""
    variables = dict(arrays)
    for prefix in [name.removesuffix("indptr") for name in arrays if name.endswith("indptr")]:
        keys = [prefix + part for part in ("data", "indices", "indptr", "shape")]
        if all(key in variables for key in keys):
            *parts, shape = map(variables.pop, keys)
            name = prefix.rstrip("_.") or "X"
            with decoding(subject := f"{title}: {name!r}", "CSR matrix"):
                variables[name] = checked(sparse.csr_array(tuple(parts), tuple(shape)), subject)
    return variables


def _check_header(file: IO[bytes], title: str, name: str) -> None:
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    if dtype.hasobject:
        raise InputError(
            f"{title}: {name!r} is an array of Python objects, and loading those can run code. "
            f"Save it as text, with {name}.astype(str), or as numbers."
        )
    check_size(shape, dtype.itemsize, f"{title}: {name!r}")


def _fields(name: str, values: Array) -> dict[str, Array]:
    """The fields of a structured array are variables."""
    return {f"{name}.{field}": values[field] for field in values.dtype.names or ()} or {
        name: values
    }
