"""Data that breaks solvers."""

import numpy as np
import pytest
from samples import blobs, first_of_each, islands, named

from jgcviz.core.model.maps import Space


def drawn(project, space=Space.LABELS):
    snapshot, maps = project._workspace.model.settled(), project._workspace.maps
    maps.current(space, snapshot)
    maps.drawing.wait()
    assert maps.drawing.status.failure is None
    found = maps.current(space, snapshot)
    assert found.positions.shape == (len(project.ids), 2)
    assert np.isfinite(found.positions).all()
    return found


@pytest.mark.parametrize("labels", [{}, {"0": "c0"}], ids=["no labels", "one class"])
def test_below_two_classes_the_features_are_shown_and_the_queue_explores(make, labels):
    points, y = islands()
    project = make([points], labels)
    assert drawn(project).shown is Space.FEATURES
    assert {y[int(sample)] for sample in [*labels, *project.suggest(3)]} == {0, 1, 2}
    assert project.predictions().label.notna().sum() == 30 * len(labels)


def test_one_label_a_class_is_enough(make):
    views, y = blobs(spread=0.6)
    project = make(views, named(first_of_each(y)))
    assert [drawn(project, space).shown for space in Space] == list(Space)
    assert (project.predictions().label == [f"c{value}" for value in y]).mean() > 0.9


def test_the_scale_of_a_view_does_not_matter(make):
    (first, second), y = blobs(spread=1.5)
    projects = [make([first * scale, second], named(first_of_each(y, 2))) for scale in (1, 1000)]
    for project in projects:
        project.wait()
    assert projects[0].predictions().label.equals(projects[1].predictions().label)


def test_identical_rows_with_different_labels(make):
    views, y = blobs()
    for view in views:
        view[:12] = view[0]
    project = make(views, {"20": "c0", "30": "c1", "60": "c2"})
    assert sum(int(sample) < 12 for sample in project.suggest(len(y))) == 1
    project.label({"0": "c0", "1": "c1"})
    drawn(project)
    for graph in project._workspace.model.settled().fit.learned.graphs:
        assert np.isfinite(graph.data).all()
        assert not graph.diagonal().any()
    table = project.predictions()
    assert table.label[:2].tolist() == ["c0", "c1"]
    assert np.isfinite(table[["confidence", "margin"]].to_numpy()).all()


@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("spread", [1, 0], ids=["varied", "constant"])
@pytest.mark.parametrize("count", [1, 2, 5, 30])
def test_tiny_data_works(make, count, spread, width):
    project = make([spread * np.random.default_rng(0).normal(size=(count, width))])
    assert len(project.suggest()) == 1
    labels = dict(zip(project.ids, "ab", strict=False))
    project.label(labels)
    for space in Space:
        drawn(project, space)
    table = project.predictions()
    assert table.label[:2].tolist() == list(labels.values())
    assert np.isfinite(table[["confidence", "margin"]].to_numpy()).all()
    project.label(dict.fromkeys(project.ids, "a"))
    assert project.suggest(5) == []


def test_two_hundred_classes(make):
    views, y = blobs(per_class=3, classes=200, spread=0.1)
    project = make(views, named(first_of_each(y)))
    assert drawn(project).class_count == 200
    assert (project.predictions().label == [f"c{value}" for value in y]).mean() > 0.9
