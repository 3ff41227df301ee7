"""What can be checked without checksums, as formats 1 to 3 have none."""

import errno
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel
from scipy import sparse

from jgcviz.arrays import fingerprint
from jgcviz.schema import Role, ViewKind
from jgcviz.store.checksums import blocks_of
from jgcviz.store.dataset_files import COLUMNS, DESCRIPTION, SAMPLES, WAITING, WRITTEN, ZOOM_FILES

_OF_DAMAGE: Final = (None, errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EINVAL, errno.EIO)


class _View(BaseModel):
    name: str
    sparse: bool
    missing: int
    columns: list[Any] | None
    kind: ViewKind = ViewKind.ARRAY


class _Description(BaseModel):
    uid: str
    fingerprint: str
    samples: int
    views: list[_View]
    pictures: bool
    roles: dict[str, Role] = {}
    notes: list[str]
    sources: list[dict[str, Any]]
    reading: dict[str, Any]


def require_form(description: dict[str, Any]) -> None:
    """A ValueError unless the description has all that reading a data set needs."""
    _Description.model_validate(description)


def expected_files(folder: Path, description: dict[str, Any]) -> list[str]:
    names = [DESCRIPTION, SAMPLES, *view_files(folder, description)]
    if description.get("roles") or (folder / COLUMNS).exists():
        names.append(COLUMNS)
    if description.get("written"):
        names.append(WRITTEN)
    if description.get("waiting"):
        names.append(WAITING)
    if description["pictures"]:
        names.append("pictures.npy")
        if (folder / "pictures.offsets.npy").exists() or _holds_files(folder / "pictures.npy"):
            names.append("pictures.offsets.npy")
        if any((folder / name).exists() for name in ZOOM_FILES):
            names += ZOOM_FILES
    return names


def view_files(folder: Path, description: dict[str, Any]) -> list[str]:
    files = _files_by_view(folder, description)
    return [name for pair in files for name in pair if name]


def is_readable(file: Path) -> bool:
    try:
        if file.suffix == ".npy":
            np.load(file, mmap_mode="r", allow_pickle=False)
        elif file.suffix == ".npz":
            with file.open("rb") as zipped:  # NumPy would leave a damaged one open
                sparse.load_npz(zipped)  # a zip file has checksums of its own
        elif file.suffix == ".parquet":
            with pq.ParquetFile(file) as table:
                if file.name == SAMPLES and "id" not in table.schema_arrow.names:
                    return False
                for batch in table.iter_batches():
                    batch.validate(full=True)
        elif file.suffix == ".arrow":
            with pa.memory_map(str(file)) as mapped:
                pa.ipc.open_file(mapped).read_all().validate(full=True)
    except Exception as error:  # a damaged file can make its reader raise anything
        if isinstance(error, MemoryError) or is_no_damage(error):
            raise
        return False
    return True


def fits(file: Path, description: dict[str, Any]) -> bool:
    """Whether a readable table has the rows and the columns that the description states."""
    with pq.ParquetFile(file) as table:
        rows, names = table.metadata.num_rows, set(table.schema_arrow.names)
    has_roles = file.name != COLUMNS or names <= set(description.get("roles") or names)
    return bool(rows == description["samples"] and has_roles)


def is_no_damage(error: Exception) -> bool:
    """Such as a lack of rights or of file handles."""
    return isinstance(error, OSError) and error.errno not in _OF_DAMAGE


def views_match(folder: Path, description: dict[str, Any]) -> bool:
    """`Dataset.fingerprint` as the releases computed it, but without loading dense views."""
    digest = hashlib.sha256()
    for view, files in zip(description["views"], _files_by_view(folder, description), strict=True):
        for name in files:
            for block in _hashed_bytes(folder / name) if name else [b"None"]:
                digest.update(block)
            digest.update(b"\0")
        if "kind" in view:
            digest.update(f"{view['kind']!r}\0".encode())
    return bool(digest.hexdigest()[:32] == description["fingerprint"])


def _files_by_view(folder: Path, description: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    for number, view in enumerate(description["views"]):
        values = f"views/{number}.{'npz' if view['sparse'] else 'npy'}"
        present = f"views/{number}.present.npy"
        yield values, present if view["missing"] or (folder / present).exists() else None


def _hashed_bytes(file: Path) -> Iterator[bytes]:
    if file.suffix == ".npy":
        values = np.load(file, mmap_mode="r", allow_pickle=False)
        yield f"{values.dtype}{values.shape}{'' if values.flags.c_contiguous else 'F'}".encode()
        yield from blocks_of(file, values.offset)
        return
    with np.load(file, allow_pickle=False) as stored:
        if stored["format"].item() == b"csr":  # SciPy's loader may narrow the indices' type
            shape = tuple(stored["shape"].tolist())
            parts = shape, stored["data"], stored["indices"], stored["indptr"]
        else:
            matrix = sparse.csr_array(sparse.load_npz(file))
            parts = matrix.shape, matrix.data, matrix.indices, matrix.indptr
    yield fingerprint(*parts).encode()


def _holds_files(pictures: Path) -> bool:
    return is_readable(pictures) and np.load(pictures, mmap_mode="r").ndim == 1
