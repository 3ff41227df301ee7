"""Whichever file is cut, changed or missing, it is named, and the labels get out."""

import json
import shutil
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner
from scipy import sparse

from jgcviz import Project
from jgcviz.cli import main
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.images.stored import thumbnail
from jgcviz.errors import ProjectError
from jgcviz.schema import Dataset, Pictures, View
from jgcviz.store import folder as folders
from jgcviz.store.folder import ProjectFolder, create_folder
from jgcviz.store.log import Origin
from jgcviz.web.app import create_app
from jgcviz.web.library import Library
from jgcviz.web.service import PageService

FIXTURES = Path(__file__).parents[1] / "fixtures"
IDS = ["007", "=1+1", "é/1.png", "d", "e", "f"]
HUMAN = {"007": "cat", "=1+1": "NA", "f": "-1"}
NOT_DATA = ("labels.sqlite", "writer.lock", "backups")
NOT_NEEDED = ("large.npy", "large.offsets.npy", "checksums.json", "ids.json.gz")


def part(ids):
    """With every file that a data set can have."""
    ends, large = np.arange(4) * 5, np.frombuffer(b"large" * 3, np.uint8)
    return Dataset(
        ids,
        [
            View("dense", np.eye(3), np.array([True, True, False])),
            View("sparse", sparse.csr_array(np.eye(3))),
        ],
        pictures=Pictures(np.frombuffer(b"small" * 3, np.uint8), ends, Pictures(large, ends)),
        columns={"name": pa.array(ids)},
        roles={"name": "id"},
        written={"name": pa.array(ids)},
        waiting=np.array([2]),
    )


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("damage") / "work"
    create_folder(path, replace(part(IDS[:3]), labels=["cat", None, None]), {})
    with closing(ProjectFolder(path)) as folder:
        folder.commit(folder.store(part(IDS[3:])), Origin())
        folder.book.label({"NA": [1], "-1": [5]}, Origin("ann"))
        folder.book.label({"cat": [3]}, Origin("ann"))
        folder.book.undo(Origin("ann"))
    return path


@pytest.fixture
def path(original, tmp_path):
    return shutil.copytree(original, tmp_path / "work")


def older(version, tmp_path):
    return shutil.copytree(FIXTURES / f"format-{version}", tmp_path / "work")


def data_files(path):
    files = filter(Path.is_file, sorted(path.rglob("*")))
    return [file for file in files if file.relative_to(path).parts[0] not in NOT_DATA]


def cut(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 4])


def change(file):
    content = bytearray(file.read_bytes())
    content[-3] ^= 1
    file.write_bytes(content)


def run(*words):
    return CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)


def rescued(path):
    """What `recover` says, and the labels in the file that it names."""
    said = "\n".join(Project.recover(path))
    [file] = path.glob("rescued-labels-*.csv")
    assert str(file) in said
    table = pd.read_csv(file, dtype=str, keep_default_na=False)
    file.unlink()
    return said, {row.id.lstrip("'"): row.label.lstrip("'") for row in table.itertuples()}


def refusal(path):
    with pytest.raises(ProjectError, match="jgcviz recover") as caught:
        ProjectFolder(path, writable=False)
    return str(caught.value)


@pytest.mark.parametrize("harm", [cut, change, Path.unlink])
def test_every_file_is_named_and_costs_no_label(path, harm):
    files = data_files(path)
    assert len(files) >= 28
    for file in files:
        sound = file.read_bytes()
        harm(file)
        if file.name in NOT_NEEDED:
            with closing(ProjectFolder(path, writable=False)) as folder:
                [warning] = folder.warnings
            assert str(file) in warning
            assert warning in Project.recover(path)
        else:
            assert str(file) in refusal(path)
            said, labels = rescued(path)
            assert (f"{file} is" in said, labels) == (True, HUMAN)
        file.write_bytes(sound)


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("harm", [cut, Path.unlink])
def test_so_is_every_file_of_an_older_format(tmp_path, version, harm):
    with closing(ProjectFolder(path := older(version, tmp_path), writable=False)) as folder:
        names, ids = folder.book.labels.classes.names, folder.dataset.ids
        given = {row: names[one] for row, one in enumerate(folder.book.labels.of_row) if one >= 0}
    for file in data_files(path):
        sound = file.read_bytes()
        harm(file)
        assert str(file) in refusal(path)
        said, labels = rescued(path)
        assert list(labels.values()) == list(given.values())
        if list(labels) != [ids[row] for row in given]:
            assert (file.name, "row number" in said) == ("samples.parquet", True)
            assert all(key in (ids[row], str(row)) for key, row in zip(labels, given, strict=True))
        file.write_bytes(sound)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_changed_view_of_an_older_format_is_refused_and_not_sealed(tmp_path, version):
    change((path := older(version, tmp_path)) / "views/0.npy")
    with pytest.raises(ProjectError, match=r"0\.npy"):
        ProjectFolder(path)
    assert str(path / "views/0.npy") in refusal(path)


def test_a_writer_gives_an_older_format_checksums_and_spare_ids(tmp_path):
    ProjectFolder(path := older(2, tmp_path)).close()
    for name in "pictures.npy", "batches/3/samples.parquet":
        change(path / name)
        assert f"{path / name} is damaged" in refusal(path)
    assert list(rescued(path)[1]) == ["a", "d", "g"]


def test_damage_that_shows_only_when_the_batches_are_joined(tmp_path):
    file = (path := older(2, tmp_path)) / "batches/2/project.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"reading": {"rows": [3, 40]}}))
    assert str(file) in refusal(path)
    assert list(rescued(path)[1]) == ["a", "d", "g"]


def test_ids_come_from_wherever_they_still_are(path):
    for name in "samples.parquet", "ids.json.gz":
        (path / name).unlink()
    said, labels = rescued(path)
    assert (labels, f"Ids were taken from {path / 'columns.parquet'}" in said) == (HUMAN, True)
    shutil.rmtree(path / "batches")
    said, labels = rescued(path)
    assert (list(labels), "1 label has a row number" in said) == (["007", "=1+1", "5"], True)


def test_a_damaged_log_is_mended_whole_beside_a_lost_batch(path):
    for name in "labels.sqlite", "batches/2/project.json", "batches/2/samples.parquet":
        (path / name).unlink()
    said, labels = rescued(path)
    assert (labels, "Nothing was lost." in said) == (HUMAN, True)


@pytest.mark.parametrize("ending", ["csv", "tsv", "parquet", "xlsx", "jsonl"])
def test_an_export_warns_and_restores_the_labels_in_a_new_project(path, tmp_path, ending):
    (path / "project.json").unlink()
    done = run("export", path, "-o", out := tmp_path / f"labels.{ending}", "--columns")
    assert done.exit_code == 0
    assert f"{path / 'project.json'} is missing. The export has no predictions" in done.stderr
    samples = pd.DataFrame({"id": IDS[::-1], "x": np.arange(6.0)})
    with Project.create(tmp_path / "new", samples, labels=out, model="lgc") as project:
        table = project.predictions()
    assert dict(table[table.source == "human"][["id", "label"]].to_numpy()) == HUMAN


def test_a_rescue_keeps_authors_and_times(path, tmp_path):
    cut(path / "views/0.npy")
    run("export", path, "-o", tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert list(table) == ["id", "label", "source", "author", "time"]
    assert list(table.author) == ["", "ann", "ann"]
    assert pd.to_datetime(table.time).is_monotonic_increasing


def test_a_rescue_writes_only_tables_and_over_no_source(tmp_path):
    (source := tmp_path / "data.csv").write_text("x,y\n1,2\n3,4\n5,7\n")
    Project.create(path := tmp_path / "work", source).close()
    cut(path / "views/0.npy")
    for target, why in [
        (source, "one of the sources"),
        (path / "samples.parquet", "a part of the project"),
        (tmp_path / "model.npz", "0.npy is cut short"),
    ]:
        done = run("export", path, "-o", target)
        assert (done.exit_code, why in done.stderr) == (2, True)


def test_the_page_lists_a_damaged_project_and_says_the_same(path):
    (path / "project.json").unlink()
    with closing(Library(None, path)) as library:
        reply = (
            create_app(library).server.test_client().post("/data/open", json={"project": "work"})
        )
    assert reply.json["error"] == refusal(path.resolve())


def test_labeling_goes_on_without_the_zoom_copies_and_the_page_says_so(path):
    change(path / "large.npy")
    with closing(Workspace(path)) as workspace:
        workspace.book.label({"cat": [2]}, Origin())
        pictures = workspace.dataset.pictures
        assert [thumbnail(pictures, row, large=True)[0] for row in (2, 3)] == [b"small", b"large"]
        assert "large.npy is damaged" in PageService(workspace).model_form("")["warnings"][0]


def test_zoom_copies_that_were_cut_before_the_seal_are_still_told_of(path):
    (path / "checksums.json").unlink()
    for name in "large.npy", "large.offsets.npy":
        cut(path / name)
    ProjectFolder(path).close()
    with closing(ProjectFolder(path)) as folder:
        assert ["zooming" in warning for warning in folder.warnings] == [True, True]


def test_large_zoom_copies_are_checked_beside_the_work(path, monkeypatch):
    monkeypatch.setattr(folders, "_ZOOM_BYTES_AT_ONCE", 0)
    change(path / "batches/2/large.npy")
    with closing(ProjectFolder(path)) as folder:
        for thread in threading.enumerate():
            if "zoom check" in thread.name:
                thread.join()
        [warning] = folder.warnings
    assert f"{path / 'batches/2/large.npy'} is damaged" in warning


@pytest.mark.parametrize("name", ["checksums.json", "ids.json.gz"])
def test_a_writer_renews_a_safeguard(path, name):
    sound = (path / name).read_bytes()
    cut(path / name)
    ProjectFolder(path).close()
    with closing(ProjectFolder(path)) as folder:
        assert folder.warnings == []
    assert len((path / name).read_bytes()) == len(sound)
