"""An exported .h5ad is the user's file with more columns, in encodings that every reader knows."""

import anndata
import h5py
import numpy as np
import pytest

from jgcviz import Project

NAMES = [f"cell{row}" for row in range(20)]


def write_cells(path, version):
    """With h5py, so that the file does not depend on the versions of anndata and pandas."""
    with h5py.File(path, "w") as file:
        file["X"] = np.random.default_rng(0).normal(size=(20, 3)) + 9 * (np.arange(20) % 2)[:, None]
        for title, index, names in ("obs", "source", NAMES), ("var", "_index", list("abc")):
            frame = file.create_group(title)
            frame.attrs.update({"encoding-type": "dataframe", "encoding-version": version})
            frame.attrs.update({"_index": index, "column-order": []})
            frame.create_dataset(index, data=names, dtype=h5py.string_dtype(), compression="gzip")
            frame[index].attrs.update({"encoding-type": "string-array"})
            frame[index].attrs.update({"encoding-version": "0.2.0"})
        file["obs"].attrs["own"] = "kept"


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
@pytest.mark.parametrize("labels", [{}, {"cell0": "T/NK", "cell1": "B"}], ids=["none", "two"])
def test_only_columns_are_added(tmp_path, version, labels):
    write_cells(source := tmp_path / "cells.h5ad", version)
    with Project.create(tmp_path / "work", source) as project:
        project.label(labels)
        project.export(output := tmp_path / "out.h5ad", probabilities=True)
    with h5py.File(source) as before, h5py.File(output) as after:
        assert after["obs/source"].id.get_chunk_info(0) == before["obs/source"].id.get_chunk_info(0)
        assert after["obs"].attrs["own"] == "kept"
        encodings = set()
        after["obs"].visititems(lambda _, one: encodings.add(one.attrs["encoding-type"]))
        assert encodings == {"array", "string-array", "categorical"}
        obs = anndata.io.read_elem(after["obs"])
    assert obs.index.tolist() == NAMES
    assert list(obs)[:3] == ["label", "jgcviz_source", "probability"]
    assert obs.label.dropna().tolist() == list(labels.values()) * 10
    assert ("probability:T_NK" in obs) == bool(labels)
