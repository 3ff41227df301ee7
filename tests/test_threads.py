"""Work that is shared among threads, and background work that gives way to a label."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from internals import serve

from jgcviz import AutoJGC, Project, parallel, pauses
from jgcviz.graph import pool
from jgcviz.graph.least import least_columns
from jgcviz.graph.neighbours import nearest, rerank


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setattr(parallel, "_threads", 3)


def test_results_keep_their_order_and_few_items_are_read_ahead():
    read = []
    results = parallel.in_threads(abs, (read.append(one) or -one for one in range(20)))
    assert next(results) == 0
    assert len(read) == 4
    assert list(results) == list(range(1, 20))


def test_an_error_reaches_the_caller_and_leaves_no_thread():
    before = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        list(parallel.in_threads(lambda one: 1 / one, [2, 1, 0, 1, 2, 3]))
    assert threading.active_count() <= before


def test_a_large_model_is_the_same_on_one_thread_as_on_three(monkeypatch):
    rng = np.random.default_rng(0)
    truth = np.arange(5200) % 3
    points = rng.normal(size=(3, 8))[truth] + rng.normal(size=(5200, 8))
    given = np.where(np.arange(5200) < 24, truth, -1)
    shared = AutoJGC().fit(points, given).label_distributions_
    monkeypatch.setattr(parallel, "_threads", 1)
    assert np.array_equal(AutoJGC().fit(points, given).label_distributions_, shared)


def test_the_pool_finds_what_a_search_of_all_its_candidates_does(monkeypatch):
    monkeypatch.setattr(pool, "_ROWS", 50)
    points = np.random.default_rng(0).normal(size=(400, 6)).astype(np.float32)
    tables = nearest(points[:, :5], 10), nearest(points[:, 1:], 10)
    wanted = rerank(points, np.hstack([one.indices for one in tables]), 10, points)
    found = pool.Pool(tables, np.arange(400) % 7).nearest(points, 10)
    assert np.array_equal(found.indices, wanted.indices)


def test_negative_and_infinite_values_keep_their_order():
    values = np.full((1, 400), np.inf, np.float32)
    values[0, [399, 3, 200]] = -1, 0, np.nextafter(np.float32(-1), np.float32(0))
    assert set(least_columns(values, 1)[0]) == {399}
    assert set(least_columns(values, 5)[0]) > {399, 3, 200}


def test_only_background_threads_pause_and_a_stream_of_labels_leaves_them_time(monkeypatch):
    clock, slept = [0.0], []

    class Time:
        monotonic = staticmethod(lambda: clock[0])
        sleep = staticmethod(slept.append)

    monkeypatch.setattr(pauses, "time", Time)
    monkeypatch.setattr(pauses, "_until", -1.0)
    with ThreadPoolExecutor(1, initializer=pauses.mark_as_background) as background:
        pauses.begin_pause()
        pauses.heed_pause()
        assert not slept
        for clock[0] in np.arange(0, 1, 0.01):
            pauses.begin_pause()
            background.submit(pauses.heed_pause).result()
    assert 20 < len(slept) < 50


def test_a_sample_that_is_selected_by_hand_is_made_ready_for_its_label(tmp_path):
    points = np.random.default_rng(0).normal(size=(600, 4))
    with Project.create(tmp_path / "work", points, labels={"0": "a", "1": "b"}) as project:
        project.wait()
        solver = project._workspace.model.solver
        solver.prefetching.wait()
        row = int(np.setdiff1d(range(2, 600), solver._follower.prepared())[0])
        serve(project).select([row])
        solver.prefetching.wait()
        assert row in solver._follower.prepared()
