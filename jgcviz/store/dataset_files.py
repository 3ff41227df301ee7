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
from jgcviz.typed_columns import typed

DESCRIPTION = "project.json"
_SAMPLES = "samples.parquet"
_COLUMNS = "columns.parquet"
_WRITTEN = "written.arrow"
_WAITING = "waiting.npy"


def write_dataset(folder: Path, dataset: Dataset) -> None:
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
        _save(folder / _WAITING, dataset.waiting)
    columns: dict[str, Any] = {
        "id": dataset.ids,
        "truth": dataset.truth,
        "text": dataset.texts,
        "mark": dataset.marks,
    }
    table = {name: pa.array(cells, pa.large_string()) for name, cells in columns.items() if cells}
    pq.write_table(pa.table(table), folder / _SAMPLES)
    if dataset.columns:
        pq.write_table(pa.table(dataset.columns), folder / _COLUMNS)
    if dataset.written:
        _write_cells(folder / _WRITTEN, pa.table(dataset.written))
    description = {
        "uid": uuid.uuid4().hex,
        "fingerprint": dataset.fingerprint(),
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
    return dict(json.loads((folder / DESCRIPTION).read_text("utf-8")))


def read_dataset(folder: Path, description: dict[str, Any], *, is_batch: bool = False) -> Dataset:
    """The starting labels are in the log, not here.

    Dense arrays are mapped, which keeps their files open. A project can have any number of
    batches, so their views are loaded, and their pictures are mapped only while one is read.
    """
    with pq.ParquetFile(folder / _SAMPLES) as samples:
        columns = samples.read().to_pydict()
    # The first release kept only the columns that are shown, as text.
    own = {
        name[7:]: typed(pa.array(cells))
        for name, cells in columns.items()
        if name.startswith("detail:")
    }
    if (folder / _COLUMNS).exists():
        with pq.ParquetFile(folder / _COLUMNS) as stored:
            table = stored.read().combine_chunks()
        own = {name: table[name].chunk(0) for name in table.column_names}
    pictures = _all_pictures(folder) if description["pictures"] else None
    if pictures and is_batch:
        pictures = Pictures(np.zeros(0, np.uint8), load=partial(_all_pictures, folder.resolve()))
    load = partial(np.load, allow_pickle=False) if is_batch else _mapped
    return Dataset(
        ids=columns.pop("id"),
        views=[_read_view(folder, *numbered, load) for numbered in enumerate(description["views"])],
        truth=columns.pop("truth", None),
        texts=columns.pop("text", None),
        marks=columns.pop("mark", None),
        columns=own,
        written=_read_cells(folder / _WRITTEN, is_batch) if description.get("written") else {},
        roles=description.get("roles") or dict.fromkeys(own, Role.SHOWN),
        pictures=pictures,
        notes=description["notes"],
        sources=description["sources"],
        reading=description["reading"],
        waiting=np.load(folder / _WAITING) if description.get("waiting") else np.zeros(0, int),
    )


def _all_pictures(folder: Path) -> Pictures:
    large = _read_pictures(folder, "large") if (folder / "large.npy").exists() else None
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
    made_by = described.get("encoder"), described.get("revision")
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
