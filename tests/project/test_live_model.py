import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock, create_autospec

import numpy as np
import pytest
from internals import project_of
from pandas.testing import assert_frame_equal
from samples import blobs, first_of_each, named

from jgcviz import Project
from jgcviz.datasets.demos import read_demo
from jgcviz.errors import ProjectError
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.engine import Engine
from jgcviz.solvers.geometry import Geometry

VIEWS, Y = blobs(spread=1.5)
SEEDS = named(first_of_each(Y))
PATIENCE = 60
learn = Default.learn


def test_labels_given_during_a_relearn_are_not_overwritten(make, monkeypatch):
    project = make(VIEWS, SEEDS)
    model = project._workspace.model
    first = model.settled().fit.number
    begun, allowed = threading.Semaphore(0), threading.Semaphore(0)

    def held(*arguments):
        begun.release()
        assert allowed.acquire(timeout=PATIENCE)
        return learn(*arguments)

    monkeypatch.setattr(Default, "learn", held)
    project.label({"1": "c0"})
    assert begun.acquire(timeout=PATIENCE)
    project.label({"1": "c1", "2": "owl"})
    allowed.release()
    assert begun.acquire(timeout=PATIENCE)  # so the stale graph has taken over
    stale = model.current()
    allowed.release()
    assert stale.fit.number > first
    assert stale.fit.learned_from.labels[1] == 0
    assert stale.given[1:3].tolist() == stale.scores.predicted[1:3].tolist() == [1, 3]
    assert model.settled().fit.learned_from.labels[1:3].tolist() == [1, 3]


def test_labels_from_many_threads_all_arrive(make):
    project = make(VIEWS)
    labels = named(first_of_each(Y, 8))

    def answer(item):
        project.label(dict([item]))
        assert item[0] not in project.suggest(3)
        return project.predictions().label[int(item[0])]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, labels.items())) == list(labels.values())
    assert (project._workspace.model.settled().fit.learned_from.labels >= 0).sum() == len(labels)


def test_labeling_goes_on_when_learning_fails(make, monkeypatch):
    monkeypatch.setattr(Default, "first_guess", lambda *_: None)
    monkeypatch.setattr(Default, "learn", Mock(side_effect=MemoryError("no room")))
    project = make(VIEWS, SEEDS)
    with pytest.raises(ProjectError, match="no room"):
        project.wait()
    assert project.predictions().label.dropna().tolist() == list(SEEDS.values())
    monkeypatch.setattr(Default, "learn", learn)
    project.label({"1": "c0"})
    project.wait()
    assert project.predictions().label.notna().all()


def test_a_failed_update_is_followed_by_a_new_fit(make, monkeypatch):
    project = make(VIEWS, SEEDS)
    before = project._workspace.model.settled().fit.number
    update, errors = Engine.update, [FloatingPointError()]

    def failing_once(*arguments):
        if errors:
            raise errors.pop()
        update(*arguments)

    monkeypatch.setattr(Engine, "update", failing_once)
    project.label({"1": "c0"})
    assert project.predictions().label.notna().all()
    assert project._workspace.model.settled().fit.number > before  # or the map would not follow


@pytest.mark.parametrize("damaged", [False, True])
def test_a_second_opening_uses_the_cache_unless_it_is_damaged(make, tmp_path, monkeypatch, damaged):
    with make(VIEWS, SEEDS) as project:
        project.wait()
        before = project.predictions()
    for file in (tmp_path / "cache/results").iterdir() if damaged else ():
        file.write_bytes(file.read_bytes()[:200])
    monkeypatch.setattr(Geometry, "of", prepare := Mock(wraps=Geometry.of))
    monkeypatch.setattr(Default, "learn", relearn := create_autospec(learn, side_effect=learn))
    with Project.open(project.folder) as project:
        project.wait()
        assert_frame_equal(project.predictions(), before)
    assert prepare.called == relearn.called == damaged


def test_the_final_graph_differs_from_the_initial_one(make):
    learned = make(VIEWS, named(first_of_each(Y, 5)))._workspace.model.settled().fit.learned
    initial, final = learned.initial_affinity.toarray(), learned.affinity.toarray()
    across = Y[:, None] != Y
    assert np.abs(final - initial).sum() > 0.1 * initial.sum()
    assert final[across].sum() < initial[across].sum()


def test_the_queue_leads_to_98_percent_on_digits_within_50_labels(tmp_path):
    digits = read_demo("digits")
    with project_of(tmp_path / "digits", digits) as project:
        for _ in range(50 - sum(map(bool, digits.labels))):
            project.wait()
            [sample] = project.suggest()
            project.label({sample: digits.truth[int(sample)]})
        project.wait()
        table = project.predictions()
    rest = table.source != "human"
    assert (~rest).sum() == 50
    assert (table.label == digits.truth)[rest].mean() >= 0.98
