"""The default model's extensions, the other models, and the queue's strategies."""

import numpy as np
import pytest
from samples import blobs, first_of_each, named
from sklearn.metrics import roc_auc_score

from jgcviz import JgcvizError, Project
from jgcviz.core.labeling.review import disputes_of
from jgcviz.solvers.registry import METHODS
from jgcviz.solvers.scores import Scores


@pytest.fixture
def settle(tmp_path):
    """Predicted class numbers and the snapshot, once the model has settled on the labels."""

    def run(views, labels, **model):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        with Project.create(folder, views, labels=named(labels), model=model) as project:
            snapshot = project._workspace.model.settled()
            return project.predictions().label.str[1:].astype(int).to_numpy(), snapshot

    return run


@pytest.mark.parametrize("name", METHODS)
def test_every_model_follows_labels_and_is_saved(tmp_path, name):
    views, truth = blobs(spread=0.8)
    with Project.create(tmp_path / "work", views) as project:
        project.wait()
        project.model = {"name": name, "n_neighbors": 7, "views_off": ["view1"]}
        project.label(named(first_of_each(truth, 3)))
        assert (project.predictions().label == [f"c{c}" for c in truth]).mean() > 0.8
        assert len(set(project.suggest(5))) == 5
    with Project.open(tmp_path / "work") as project:
        assert project.model == {"name": name, "n_neighbors": 7, "views_off": ["view1"]}


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("svm", "no model 'svm'"),
        ({"name": "lgc", "mu": 1}, "no parameter 'mu'"),
        ({"lam": 0}, "lam must be"),
        ({"views_off": ["view1", "view2"]}, "At least one view"),
    ],
)
def test_a_bad_model_changes_nothing(tmp_path, model, cause):
    with Project.create(tmp_path / "work", blobs()[0]) as project:
        with pytest.raises(JgcvizError, match=cause):
            project.model = model
        assert project.model == {"name": "default"}


@pytest.mark.parametrize("width", [2, 60])
def test_a_view_of_noise_gets_the_lowest_weight_and_costs_nothing(settle, width):
    views, truth = blobs(per_class=80, classes=5, widths=(10, 12))
    noisy = [*views, np.random.default_rng(1).normal(size=(len(truth), width))]
    clean, _ = settle(views, first_of_each(truth))
    predicted, snapshot = settle(noisy, first_of_each(truth))
    weights = snapshot.geometry.preparation.view_weights
    assert weights[2] < 0.1 * weights[:2].min()
    assert (predicted == truth).mean() >= (clean == truth).mean() - 0.005


def test_the_metric_learns_to_ignore_what_varies_within_classes(settle):
    [faces], truth = blobs(per_class=8, classes=40, spread=0.3, widths=(40,))
    rng = np.random.default_rng(1)
    faces = faces + 2 * rng.normal(size=(len(truth), 4)) @ rng.normal(size=(4, 40))
    labels = first_of_each(truth, 3)
    plain, learned = (
        settle(faces, labels, learn_metric=on, kernel=False)[0] == truth for on in (False, True)
    )
    assert learned.mean() > plain.mean() + 0.1


def test_centring_does_not_cut_a_large_class_in_two(settle):
    [points], truth = blobs(per_class=500, classes=2, spread=1.2, widths=(12,))
    points, truth = points[:510], truth[:510]
    labels = first_of_each(truth)
    labels[:25] = 0
    default, uncentred = (settle(points, labels, centre=on)[0] == truth for on in (True, False))
    assert default.mean() >= uncentred.mean() - 0.01
    assert default[500:].mean() >= uncentred[500:].mean() - 0.01


@pytest.mark.parametrize("seed", range(3))
def test_one_class_does_not_swallow_another_of_its_size(settle, seed):
    truth = np.arange(1200) % 2
    points = np.random.default_rng(seed).normal(size=(1200, 20)) + 0.9 * truth[:, None]
    labels = np.where(np.arange(1200) < 5, truth, -1)
    assert (settle(points, labels)[0] == truth).mean() > 0.9


def test_classes_that_differ_in_a_faint_direction_are_told_apart(settle):
    [faint], truth = blobs(per_class=80, classes=4, spread=0.2, widths=(24,))
    brightness = np.random.default_rng(1).normal(0, 6, (len(truth), 1))
    assert (settle(faint + brightness, first_of_each(truth, 2))[0] == truth).mean() > 0.95


def test_a_wide_margin_that_the_neighbours_dispute_is_still_in_doubt():
    values, everywhere = np.tile([1.0, 0.0], (3, 1)), np.ones(3, bool)
    uncertainty = Scores(
        values, np.arange(2), everywhere, support=np.array([1, 1, 0.3])
    ).uncertainty
    assert uncertainty[0] < 0.05 < 0.5 < uncertainty[2]


def test_flipped_labels_head_the_disputes_and_confidence_ranks_errors(settle):
    views, truth = blobs(per_class=120, classes=4, spread=0.85)
    labels, flipped = first_of_each(truth, 15), [0, 120, 240]
    labels[flipped] += 1
    predicted, snapshot = settle(views, labels)
    assert {(one.row, one.preferred) for one in disputes_of(snapshot)[:5]} >= {
        (0, 0),
        (120, 1),
        (240, 2),
    }
    right = (predicted == truth)[labels < 0]
    assert roc_auc_score(right, snapshot.scores.confidence[labels < 0]) > 0.85


def test_the_queue_finds_a_class_that_nobody_has_named(tmp_path):
    views, truth = blobs(per_class=60, classes=6, spread=1.2, widths=(10, 10))
    labels = np.where(truth < 5, first_of_each(truth, 3), -1)
    with Project.create(tmp_path / "work", views, labels=named(labels)) as project:
        project.wait()
        assert 5 in truth[np.array(project.suggest(5), int)]


def test_strategies(tmp_path):
    views, truth = blobs(per_class=60, spread=1.5)
    with Project.create(tmp_path / "work", views, labels=named(first_of_each(truth))) as project:
        project.wait()
        margins = project.predictions().query("source == 'model'").set_index("id").margin
        queues = {s: project.suggest(10, strategy=s) for s in ("margin", "entropy", "random")}
        with pytest.raises(JgcvizError, match="no strategy 'best'"):
            project.suggest(strategy="best")
    assert queues["margin"][0] == margins.idxmin()
    assert margins[queues["entropy"]].mean() < margins[queues["random"]].mean() / 2
