"""The rules that always hold, as a user of `Project` sees them."""

import gc
import pickle
import shutil
import subprocess
import sys
import weakref
from contextlib import closing

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from samples import blobs, first_of_each, islands, named

from jgcviz import Project
from jgcviz.core.truth import Truth
from jgcviz.errors import InputError, ProjectError
from jgcviz.store.folder import ProjectFolder
from jgcviz.store.log import Kind, Origin

VIEWS, Y = blobs(spread=1.5)
SEEDS = named(first_of_each(Y))


def settled(project):
    project.wait()
    return project.predictions()


def human(project):
    table = project.predictions().query("source == 'human'")
    return dict(zip(table.id, table.label, strict=True))


def test_an_acknowledged_label_survives_a_crash_and_can_be_undone(make):
    with make(VIEWS, SEEDS) as project:
        folder = project.folder
    script = "import os, sys, jgcviz; jgcviz.Project.open(sys.argv[1]).label({'5': 'owl'})"
    subprocess.run([sys.executable, "-c", f"{script}; os._exit(0)", folder], check=True)
    with Project.open(folder) as project:
        assert human(project) == SEEDS | {"5": "owl"}
        assert project.undo()
    with Project.open(folder) as project:
        assert (human(project), project.classes) == (SEEDS, ["c0", "c1", "c2"])
        assert project.redo()
        assert not project.redo()
        assert human(project) == SEEDS | {"5": "owl"}


def test_the_settled_result_does_not_depend_on_history(make):
    winding = make(VIEWS)
    for labels in {"7": "owl", "60": "c2"}, {"30": "c0", "8": "c1"}, {"7": None, "8": None}, SEEDS:
        winding.label(labels)
        winding.wait()
    winding.label({"9": "c2"})
    winding.undo()
    assert_frame_equal(settled(winding), settled(make(VIEWS, SEEDS)), atol=1e-3)


def test_the_truth_reaches_neither_the_model_nor_the_queue(make):
    blind, knowing = make(VIEWS, SEEDS), make(VIEWS, SEEDS, truth=[f"c{y}" for y in Y])
    assert_frame_equal(settled(blind), settled(knowing))
    assert blind.suggest(10) == knowing.suggest(10)


def test_a_human_label_stands_against_all_its_neighbours(make):
    points, y = islands()
    labels = named(first_of_each(y, 20)) | {"5": "c2"}
    project = make([points], labels)
    assert set(settled(project).source) == {"human", "model"}
    assert human(project) == labels


def test_an_unreached_cluster_has_no_class_and_heads_the_queue(make):
    points, y = islands()
    project = make([points], {"0": "c0", "30": "c1"})
    table = settled(project)
    assert table.label[y < 2].tolist() == [f"c{value}" for value in y[y < 2]]
    assert table.label[y == 2].isna().all()
    assert set(table.source[y == 2]) == {"none"}
    assert y[int(project.suggest()[0])] == 2
    project.label({"60": "c2"})
    assert set(project.predictions().label[y == 2]) == {"c2"}
    project.undo()
    assert project.predictions().label[y == 2].isna().all()


def test_a_sample_is_its_id_exactly_as_written(make):
    ids = ["007", "7", "7.0", " 7", "NA", "é/1.png"]
    project = make([np.arange(6.0)[:, None]], {"007": "01", "NA": "None"}, ids=ids)
    assert project.ids == project.predictions().id.tolist() == ids
    with pytest.raises(InputError, match="'07'"):
        project.label({"7": "01", "07": "01"})
    assert human(project) == {"007": "01", "NA": "None"}


def test_a_moved_folder_opens_without_the_cache_or_a_pickle(make, tmp_path, monkeypatch):
    with make(VIEWS, SEEDS) as project:
        before = settled(project)
    moved = project.folder.rename(tmp_path / "moved #1 é?")
    shutil.rmtree(tmp_path / "cache")
    unpickled = []
    for name in "load", "loads":
        monkeypatch.setattr(pickle, name, lambda *args, **_: unpickled.append(args))
    with Project.open(moved) as project:
        assert_frame_equal(settled(project), before)
    assert not unpickled


def test_a_closed_project_refuses_labels(make):
    project = make(VIEWS)
    project.close()
    with pytest.raises(ProjectError, match="closed"):
        project.label(SEEDS)


def test_a_closed_project_frees_its_memory_without_the_garbage_collector(tmp_path):
    gc.disable()
    try:
        with Project.create(tmp_path / "work", VIEWS, labels=SEEDS) as project:
            project.suggest(5)
            points = weakref.ref(project._workspace.model.settled().geometry.points)
        assert points() is None
        assert human(project) == SEEDS
    finally:
        gc.enable()


def test_a_failed_opening_leaves_no_lock(make):
    (project := make(VIEWS)).close()
    with closing(ProjectFolder(project.folder)) as folder:
        folder.book.commit(Kind.MODEL, Origin(), {"name": "unheard of"})
    errors = []  # kept, so that no garbage collection frees the lock
    for _ in range(2):
        with pytest.raises(InputError, match="no model") as error:
            Project.open(project.folder)
        errors.append(error)


def test_the_truth_follows_a_merge(make):
    workspace = make([np.eye(4)], truth=["a", " b ", "c", None])._workspace
    truth = Truth.of(workspace.dataset, workspace.book.labels)
    assert truth.of_row(workspace.book.labels.classes).tolist() == [1, 0, 2, -1]
    workspace.book.rename_class(2, "a", Origin())
    assert truth.of_row(workspace.book.labels.classes).tolist() == [1, 0, 1, -1]
