"""The peers that need only scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from samples import blobs

from benchmarks import peers, real_work_peers
from benchmarks.labeling_protocol import mean_error
from jgcviz.schema import View

TABLE_PEERS = [
    *("logistic regression", "random forest", "RBF SVM"),
    *("balanced forest", "balanced extra trees", "gradient boosting"),
]


@pytest.fixture
def data(tmp_path):
    """A folder whose set `credit` has numbers, a gap and a category."""
    (numbers, _), truth = blobs(spread=0.8)
    table = pd.DataFrame(numbers).add_prefix("x").assign(kind="a", truth=truth)
    table.loc[0, "x0"] = np.nan
    (tmp_path / "real-work").mkdir()
    table.to_csv(tmp_path / "real-work/credit.csv", index_label="id")
    return tmp_path


@pytest.mark.parametrize("preparation", peers.PREPARATIONS)
@pytest.mark.parametrize("peer", ["LabelSpreading", "shrinkage LDA"])
def test_a_few_label_peer_learns_three_blobs(peer, preparation):
    views, truth = blobs(spread=0.8)
    features = peers.Features.of([View("view", values) for values in views], preparation)
    learner = peers.MarginLearner(peers.PEERS[peer], features)
    assert mean_error(learner, truth, 0) < 20  # chance is 67


def test_a_missing_view_gets_the_mean_and_views_are_balanced():
    (narrow, wide), _ = blobs()
    present = np.arange(len(wide)) > 0
    wide[0] = np.nan
    views = [View("narrow", narrow), View("wide", 1000 * wide, present)]
    points = peers.Features.of(views, "view-balanced").points
    assert not points[0, 5:].any()
    assert points[:, :5].var(axis=0).sum() == pytest.approx(points[1:, 5:].var(axis=0).sum())


def test_a_table_gets_the_usual_peers_and_the_balanced_trees(data):
    assert set(real_work_peers.peers_for(data, "credit")) == {*TABLE_PEERS, "Laplace"}


@pytest.mark.parametrize("peer", TABLE_PEERS)
def test_a_table_peer_learns_three_blobs_and_asks_about_other_rows(data, peer):
    _, truth = blobs()
    learner, rows = real_work_peers.learner(data, "credit", peer), np.arange(0, len(truth), 2)
    learner.teach(rows, truth[rows])
    assert np.mean(learner.predict() == truth) > 0.8
    assert (learner.ask(10) % 2).all()


@pytest.mark.parametrize("taught", [[2], [0, 2]])
def test_a_peer_names_the_right_classes_when_some_have_no_label(data, taught):
    _, truth = blobs()
    learner = real_work_peers.learner(data, "credit", "logistic regression")
    rows = np.flatnonzero(np.isin(truth, taught))
    learner.teach(rows, truth[rows])
    np.testing.assert_array_equal(learner.predict()[rows], truth[rows])


@pytest.mark.parametrize(
    "peer", ["logistic regression, both encoders", "RBF SVM, both encoders and words"]
)
def test_an_equal_text_peer_learns_from_the_second_encoder(peer):
    (telling, _), truth = blobs(spread=0.8)
    noise = np.random.default_rng(0).normal(size=(len(truth), 50))
    features = real_work_peers.TextFeatures(["same words"] * len(truth), [noise, telling])
    learner = peers.MarginLearner(real_work_peers.PEERS[peer], features)
    assert mean_error(learner, truth, 0, least_batch=5) < 35  # the first alone would give 67


def test_a_missing_library_or_file_stops_the_run_with_advice(tmp_path):
    with pytest.raises(SystemExit, match=r"need no_such_library\. Run pip install"):
        peers.require("numpy", "no_such_library")
    with pytest.raises(SystemExit, match=r"benchmarks\.sets"):
        peers.require_files(tmp_path, ["keel/iris.dat"])
