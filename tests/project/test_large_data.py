"""What changes on large data, tried on small data with the thresholds lowered."""

import numpy as np
import pytest
from samples import blobs, first_of_each, named

from jgcviz import Project
from jgcviz.graph import neighbours
from jgcviz.solvers.system import Inverse

VIEWS, TRUTH = blobs(per_class=300, spread=0.7)
NAMES = np.char.add("c", TRUTH.astype(str))
SAMPLED = {"graph_size": 150}


def test_approximate_neighbours_find_nearly_all_and_never_the_sample_itself(monkeypatch):
    points = np.hstack(blobs(per_class=500, classes=6)[0]).astype(np.float32)
    points[:50] = points[0]
    exact = neighbours.nearest(points, 10)
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    found = neighbours.nearest(points, 10)
    assert (found.distances <= exact.distances[:, -1:]).mean() > 0.95
    assert (found.indices != np.arange(len(points))[:, None]).all()
    assert (neighbours.nearest(points, 2000).indices >= 0).all()


def test_a_sampled_graph_holds_every_label_and_predicts_every_row(tmp_path):
    labels = named(first_of_each(TRUTH, 4))
    with Project.create(tmp_path / "work", VIEWS, model=SAMPLED) as project:
        project.wait()
        project.label(labels)
        assert (project.predictions().source == "human").sum() == 12
        rows = project._workspace.model.settled().rows
        table = project.predictions()
        assert int(project.suggest(1)[0]) in rows
    assert set(map(int, labels)) <= set(rows)
    assert 150 < len(rows) <= 162
    assert (table.label == NAMES).mean() > 0.95
    with Project.create(tmp_path / "other", VIEWS, labels=labels, model=SAMPLED) as project:
        project.wait()
        assert project.predictions().equals(table)


def test_labeling_a_suggestion_needs_no_solve(tmp_path, monkeypatch):
    with Project.create(tmp_path / "work", VIEWS, labels=named(first_of_each(TRUTH))) as project:
        project.wait()
        model = project._workspace.model
        project._workspace.workers.learning.close()
        suggestions = project.suggest(5)
        model.solver.prefetching.wait()
        monkeypatch.setattr(Inverse, "columns", lambda *_: pytest.fail("A column was solved."))
        for sample in suggestions:
            project.label({sample: NAMES[int(sample)]})
        assert model.current().human.sum() == 8
