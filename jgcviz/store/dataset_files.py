"""A project's own copy of its data. Nothing here is pickled, and nothing changes once written."""

import json
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from jgcviz.arrays import Array
from jgcviz.schema import Dataset, Pictures, Role, View, ViewKind
from jgcviz.store.seal import stamps_of, write_seal
from jgcviz.typed_columns import typed

DESCRIPTION = "project.json"
SAMPLES = "samples.parquet"
COLUMNS = "columns.parquet"
WRITTEN = "written.arrow"
WAITING = "waiting.npy"
ZOOM_FILES = ("large.npy", "large.offsets.npy")


def write_dataset(folder: Path, dataset: Dataset) -> None:
    """Whatever file it writes gets a checksum."""
    before = set(folder.rglob("*"))
    _write_files(folder, dataset)
    files = filter(Path.is_file, set(folder.rglob("*")) - before)
    write_seal(folder, stamps_of(folder, files), dataset.ids)


def _write_files(folder: Path, dataset: Dataset) -> None:
    (folder / "views").mkdir()
    for number, view in enumerate(dataset.views):
        if sparse.issparse(view.values):
            sparse.save_npz(folder / f"views/{number}.npz", view.values, compressed=False)
        else:
            _save(folder / f"views/{number}.npy", view.values)
        if view.present is not None:
            _save(folder / f"views/{number}.present.npy", view.present)
    for name, pictures in (
        ("pictures", dataset.pictures),
        ("large", dataset.pictures and dataset.pictures.large),
    ):
        if pictures is not None:
            _save(folder / f"{name}.npy", pictures.data)
            if pictures.offsets is not None:
                _save(folder / f"{name}.offsets.npy", pictures.offsets)
    if len(dataset.waiting):
        _save(folder / WAITING, dataset.waiting)
    columns: dict[str, Any] = {
        "id": dataset.ids,
        "truth": dataset.truth,
        "text": dataset.texts,
        "mark": dataset.marks,
    }
    table = {name: pa.array(cells, pa.large_string()) for name, cells in columns.items() if cells}
    pq.write_table(pa.table(table), folder / SAMPLES)
    if dataset.columns:
        pq.write_table(pa.table(dataset.columns), folder / COLUMNS)
    if dataset.written:
        _write_cells(folder / WRITTEN, pa.table(dataset.written))
    description = {
        "uid": uuid.uuid4().hex,
        "fingerprint": dataset.fingerprint(),
        "sealed": True,
        "samples": len(dataset),
        "views": [
            {
                "name": view.name,
                "sparse": sparse.issparse(view.values),
                "missing": view.missing,
                "columns": view.columns,
                "kind": view.kind,
                "encoder": view.encoder,
                "revision": view.revision,
                "pooled": view.is_pooled,
            }
            for view in dataset.views
        ],
        "pictures": dataset.pictures is not None,
        "written": bool(dataset.written),
        "waiting": len(dataset.waiting),
        "roles": dataset.roles,
        "notes": dataset.notes,
        "sources": dataset.sources,
        "reading": dataset.reading,
    }
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1), "utf-8")


def read_description(folder: Path) -> dict[str, Any]:
    description = json.loads((folder / DESCRIPTION).read_text("utf-8"))
    if not isinstance(description, dict):
        raise ValueError(f"{DESCRIPTION} holds no description")
    return description


def read_dataset(
    folder: Path, description: dict[str, Any], *, is_batch: bool = False, zooms: bool = True
) -> Dataset:
    """The starting labels are in the log, not here.

    Dense arrays are mapped, which keeps their files open. A project can have any number of
    batches, so their views are loaded, and their pictures are mapped only while one is read.
    """
    with pq.ParquetFile(folder / SAMPLES) as samples:
        columns = samples.read().to_pydict()
    # The first release kept only the columns that are shown, as text.
    own = {
        name[7:]: typed(pa.array(cells))
        for name, cells in columns.items()
        if name.startswith("detail:")
    }
    if (folder / COLUMNS).exists():
        with pq.ParquetFile(folder / COLUMNS) as stored:
            table = stored.read().combine_chunks()
        own = {name: table[name].chunk(0) for name in table.column_names}
    pictures = _all_pictures(folder, zooms) if description["pictures"] else None
    if pictures and is_batch:
        later = partial(_all_pictures, folder.resolve(), zooms)
        pictures = Pictures(np.zeros(0, np.uint8), load=later)
    load = partial(np.load, allow_pickle=False) if is_batch else _mapped
    return Dataset(
        ids=columns.pop("id"),
        views=[_read_view(folder, *numbered, load) for numbered in enumerate(description["views"])],
        truth=columns.pop("truth", None),
        texts=columns.pop("text", None),
        marks=columns.pop("mark", None),
        columns=own,
        written=_read_cells(folder / WRITTEN, is_batch) if description.get("written") else {},
        roles=description.get("roles") or dict.fromkeys(own, Role.SHOWN),
        pictures=pictures,
        notes=description["notes"],
        sources=description["sources"],
        reading=description["reading"],
        waiting=np.load(folder / WAITING) if description.get("waiting") else np.zeros(0, int),
    )


def _all_pictures(folder: Path, zooms: bool) -> Pictures:
    large = _read_pictures(folder, "large") if zooms and (folder / ZOOM_FILES[0]).exists() else None
    return _read_pictures(folder, "pictures", large)


def _read_pictures(folder: Path, name: str, large: Pictures | None = None) -> Pictures:
    offsets = folder / f"{name}.offsets.npy"
    return Pictures(
        _mapped(folder / f"{name}.npy"), np.load(offsets) if offsets.exists() else None, large
    )


def _read_view(
    folder: Path, number: int, described: dict[str, Any], load: Callable[[Path], Array]
) -> View:
    if described["sparse"]:
        values = sparse.csr_array(sparse.load_npz(folder / f"views/{number}.npz"))
    else:
        values = load(folder / f"views/{number}.npy")
    present = np.load(folder / f"views/{number}.present.npy") if described["missing"] else None
    columns = described["columns"] and tuple(described["columns"])
    # Folders written before views had kinds name the columns of tables, and of little else.
    kind = described.get("kind", ViewKind.TABLE if columns else ViewKind.ARRAY)
    made_by = described.get("encoder"), described.get("revision"), described.get("pooled", False)
    return View(described["name"], values, present, columns, ViewKind(kind), *made_by)


def _write_cells(path: Path, table: pa.Table) -> None:
    """Not as Parquet, which has no columns of mixed types, and cannot be mapped."""
    with path.open("wb") as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


def _read_cells(path: Path, is_batch: bool) -> dict[str, pa.Array]:
    with (pa.OSFile if is_batch else pa.memory_map)(str(path)) as file:
        batch = pa.ipc.open_file(file).get_batch(0)
    return dict(zip(batch.schema.names, batch.columns, strict=True))


def _save(path: Path, values: Array) -> None:
    """Given a real file, NumPy writes it by itself, and does not say why that failed."""
    with path.open("wb") as file:
        np.save(SimpleNamespace(write=file.write), np.ascontiguousarray(values), False)


def _mapped(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
