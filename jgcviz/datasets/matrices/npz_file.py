"""NumPy archives. Nothing in one is ever unpickled."""

import zipfile
import zlib
from pathlib import Path

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse
from jgcviz.datasets.matrices.variables import part_of_variables, view_of_matrix
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.part import Part, Source
from jgcviz.errors import InputError
from jgcviz.progress import Progress


def read_npz(source: Source, options: ReadOptions, progress: Progress) -> Part:
    arrays = _load(source.value, progress)
    if {"format", "shape", "data"} <= arrays.keys():
        view = view_of_matrix(source.view_name, _load_sparse(source.value), source.title)
        return Part(source.title, view.values.shape[0], views=[view])
    return part_of_variables(source.title, arrays, options)


def _load(path: Path, progress: Progress) -> dict[str, Array]:
    arrays = {}
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.namelist() if member.endswith(".npy")]
            for done, member in enumerate(members):
                progress(f"Reading {path.name}", done / len(members))
                arrays[member.removesuffix(".npy")] = _load_member(archive, member, path.name)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"{path.name} is not a readable .npz archive: {error}.") from error
    return arrays


def _load_member(archive: zipfile.ZipFile, member: str, title: str) -> Array:
    name = member.removesuffix(".npy")
    try:
        with archive.open(member) as file:
            return np.asarray(np.lib.format.read_array(file, allow_pickle=False))
    except (ValueError, MemoryError) as error:
        if "Object arrays" not in str(error):
            raise InputError(f"{title}: the array {name!r} cannot be read: {error}") from error
        raise InputError(
            f"{title}: {name!r} is an array of Python objects, and loading those can run code. "
            f"Save it as text, with {name}.astype(str), or as numbers."
        ) from None


def _load_sparse(path: Path) -> Sparse:
    try:
        matrix = sparse.load_npz(path)
        if matrix.format in ("csr", "csc", "bsr"):
            matrix.check_format(full_check=True)  # SciPy's routines trust the indices
    except (ValueError, KeyError, TypeError, NotImplementedError) as error:
        raise InputError(f"{path.name} is not a readable sparse matrix: {error}") from error
    return matrix
