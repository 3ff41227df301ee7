"""A copy of the user's AnnData file, with the labels as more columns of ``obs``."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from jgcviz.arrays import Array
from jgcviz.datasets.cells import cell_texts, free_name
from jgcviz.datasets.tables.identity import EXPORT_PREFIX
from jgcviz.errors import InputError
from jgcviz.schema import Dataset


def copy_with_labels(
    dataset: Dataset, labels: pd.DataFrame, sources: Sequence[Path], stream: IO[bytes]
) -> None:
    """Nothing in the file is written anew, so whatever could read it can read the copy."""
    import anndata
    import h5py

    found = [path for path in sources if path.suffix.lower() == ".h5ad" and path.is_file()]
    if not found:
        raise InputError("The project's .h5ad file was not found. Name it with --source.")
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copyfile(found[0], Path(scratch) / "copy.h5ad")
        with h5py.File(copy, "r+") as file:
            obs = anndata.io.read_elem(file["obs"]) if "obs" in file else None
            if not isinstance(obs, pd.DataFrame):
                raise InputError(f"{found[0].name} is too old. Save it again with anndata.")
            said = labels.set_index("id").reindex(_cell_ids(dataset, obs, found[0].name))
            group, order = file["obs"], list(obs.columns)
            for name, cells in said.drop(columns="margin").items():
                own = "probability" if name == "confidence" else str(name).replace("/", "_")
                own = own if own not in group else free_name(EXPORT_PREFIX + own, group)
                anndata.io.write_elem(group, own, _portable(cells))
                order.append(own)
            group.attrs["column-order"] = np.array(order, h5py.string_dtype())
        with copy.open("rb") as content:
            shutil.copyfileobj(content, stream)


def _portable(cells: pd.Series) -> Array | pd.Categorical:
    """pandas 3's own strings would get an encoding that anndata 0.10 and R cannot read."""
    if pd.api.types.is_numeric_dtype(cells):
        return np.asarray(cells)
    names = pd.Index(sorted(cells.dropna().unique()), dtype=object)
    return pd.Categorical(cells, categories=names)


def _cell_ids(dataset: Dataset, obs: pd.DataFrame, title: str) -> list[str]:
    column, known = dataset.reading.get("options", {}).get("id_column"), set(dataset.ids)
    ids = cell_texts(obs.get(column, obs.index))
    if column == "none" or len(set(ids)) < len(ids):
        ids = [str(row) for row in range(len(obs))]
    if not known.issuperset(ids):
        raise InputError(f"{title} has cells that the project has not, so it is another file.")
    return ids
