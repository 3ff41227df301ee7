"""A project keeps one model for its whole life, and leaves nothing behind."""

import gc
import os
import re
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from internals import serve
from PIL import Image
from samples import blobs, first_of_each, named

from jgcviz import JgcvizError, Project
from jgcviz.core.inspection.frames import Marking
from jgcviz.core.model.live_model import LiveModel
from jgcviz.solvers.default.method import Default
from jgcviz.store import folder as folders

VIEWS, TRUTH = blobs(per_class=60)
POINTS, SEEDS = np.hstack(VIEWS), named(first_of_each(TRUTH))
PATIENCE = 60


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "work", POINTS, labels=SEEDS) as project:
        project.wait()
        yield project


@pytest.mark.parametrize(
    ("owner", "step"), [(folders, "write_dataset"), (LiveModel, "prepare_for")]
)
def test_nothing_waits_for_an_addition_that_is_held_up(project, monkeypatch, owner, step):
    reached, released, original = threading.Event(), threading.Event(), getattr(owner, step)

    def held(*arguments):
        reached.set()
        assert released.wait(PATIENCE)
        original(*arguments)

    monkeypatch.setattr(owner, step, held)
    page = serve(project)
    action = {"kind": "label", "client": "a", "seq": 1, "groups": [{"name": "c1", "rows": [2]}]}
    with ThreadPoolExecutor(1) as pool:
        adding = pool.submit(project.add, POINTS[:20] + 0.1)
        assert reached.wait(PATIENCE)
        project.label({project.suggest()[0]: "c0"})
        assert "refused" not in page.deliver([action])["results"][0]
        assert len(project.start_audit(5)) == 5
        assert len(project.ids) == 180
        released.set()
        assert len(adding.result(PATIENCE)) == 20
    assert (project.predictions().source == "human").sum() == 5


@pytest.mark.skipif(not hasattr(os, "getpriority"), reason="Threads have no niceness here.")
def test_learning_keeps_the_usual_priority_after_an_addition(project, monkeypatch):
    priorities, learn = set(), Default.learn

    def noting(*arguments):
        priorities.add(os.getpriority(os.PRIO_PROCESS, 0))
        return learn(*arguments)

    monkeypatch.setattr(Default, "learn", noting)
    project.add(POINTS[:20] + 0.1)
    project.wait()
    assert priorities == {os.getpriority(os.PRIO_PROCESS, 0)}


def test_closing_in_the_middle_of_everything_leaves_no_thread(tmp_path, monkeypatch):
    monkeypatch.setattr("tqdm.tqdm.monitor", None)  # as in a new process
    before = set(threading.enumerate())
    with Project.create(tmp_path / "work", POINTS, labels=SEEDS) as project:
        page = serve(project)
        project.serve()
        project.add(POINTS[:20] + 0.1)
        project.suggest()
        page.frame("", "a", Marking("labels"), ("", ""))
        page.clusters("")
        page.studies.start(["default"])
        assert set(threading.enumerate()) > before
    assert set(threading.enumerate()) <= before


def test_an_addition_frees_the_data_and_the_graph_before_it(project):
    project.add(POINTS[:5] + 0.1)
    snapshot = project._workspace.model.settled()
    earlier = [weakref.ref(snapshot.geometry.points), weakref.ref(snapshot.dataset.views[0].values)]
    del snapshot
    project.add(POINTS[:5] + 0.2)
    project.wait()
    project._workspace.model.solver.prefetching.wait()
    gc.collect()
    assert [one() for one in earlier] == [None, None]


@pytest.mark.skipif(os.name == "nt", reason="It counts file descriptors.")
def test_batches_of_photos_keep_few_files_open(tmp_path):
    def photos(number):
        (folder := tmp_path / f"photos{number}").mkdir()
        for at, pixels in enumerate(np.random.default_rng(number).integers(0, 255, (3, 300, 300))):
            Image.fromarray(pixels.astype("B")).save(folder / f"{number}-{at}.png")
        return folder

    def open_files_after_showing_all(project):
        page = serve(project)
        assert all(page.picture(row, large=True) for row in range(len(project.ids)))
        return sum("batches" in one.path for one in psutil.Process().open_files())

    with Project.create(tmp_path / "work", photos(0)) as project:
        for number in range(1, 13):
            project.add(photos(number))
        assert open_files_after_showing_all(project) <= 6
    with Project.open(tmp_path / "work") as project:
        assert open_files_after_showing_all(project) <= 6


def test_a_lack_of_file_handles_is_not_called_damage(project, monkeypatch):
    def exhausted(*_, **__):
        raise OSError(24, "Too many open files")

    monkeypatch.setattr(folders, "read_dataset", exhausted)
    with pytest.raises(JgcvizError, match="cannot be read: Too many open files"):
        Project.open(project.folder, read_only=True)


def test_a_project_shows_only_what_is_documented(project):
    manual = (Path(__file__).parents[2] / "docs/reference/python.md").read_text("utf-8")
    public = [name for name in dir(project) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"`(Project\.)?{name}[`(]", manual)] == []
