import numpy as np
import pytest
from samples import blobs, first_of_each, named
from scipy import sparse

from jgcviz import Project
from jgcviz.core.inspection.explanation import explain, label_influence
from jgcviz.core.inspection.heatmaps import Show, heatmaps
from jgcviz.core.visibility import Visible
from jgcviz.evaluation.graph_measures import GraphFigures, class_summary
from jgcviz.solvers.members import weighted_sum


@pytest.fixture
def workspace(tmp_path):
    views, truth = blobs(per_class=70, spread=0.6)
    views.append(np.random.default_rng(1).normal(size=(210, 6)))
    with Project.create(tmp_path / "work", views, labels=named(first_of_each(truth, 3))) as project:
        project.wait()
        yield project._workspace


def test_the_labels_parts_add_up_to_the_scores(workspace):
    snapshot = workspace.model.settled()
    influence = label_influence(snapshot, 100)
    parts = [influence[snapshot.given == class_id].sum() for class_id in snapshot.scores.classes]
    learned = snapshot.fit.learned
    linear = [member.soft_labels for member in learned.members if member.system]
    centred = [one[100] - one[learned.fitted.survey.nodes].mean(axis=0) for one in linear]
    scores = weighted_sum(learned.blend.gains[: len(linear)], centred)
    assert len(linear) == 2
    np.testing.assert_allclose(parts, scores, atol=5e-3)


def test_an_explanation_names_neighbours_labels_and_the_view_that_disagrees(workspace):
    why = explain(Visible.everything(workspace, workspace.model.settled()), 100)
    assert why.neighbours[0].row // 70 == why.labels[0].row // 70 == why.label == 1
    assert min(why.views, key=lambda view: view.agreement).name == "view3"


def test_excerpts_show_linked_samples_in_class_order(workspace):
    snapshot = workspace.model.settled()
    visible = Visible.everything(workspace, snapshot)
    found = heatmaps(visible, snapshot)
    assert len(set(found.side.rows)) == 100
    assert found.side.names == sorted(found.side.names)
    assert (found.graphs[1].sum(axis=1) > 0).mean() > 0.95
    chosen = heatmaps(visible, snapshot, Show.CLASSES, classes=[0, 2])
    assert chosen.side.names == ["c0"] * 50 + ["c2"] * 50


def test_figures_of_a_small_graph():
    graph = sparse.csr_array([[0, 1, 0, 0], [0.5, 0, 0.5, 0], [0, 1, 0, 0], [0, 0, 0, 0]])
    classes = np.array([0, 0, 1, 1])
    assert GraphFigures.of(graph, classes) == GraphFigures(0.5, 2, (0, 1, 2))
    assert GraphFigures.of(graph, np.arange(len(classes))).distance == 1
    assert GraphFigures.of_ideal(classes) == GraphFigures(1.0, 2, (1, 1, 1))
    assert class_summary(graph, classes, classes, 2).tolist() == [[0.75, 0.25], [1, 0]]
