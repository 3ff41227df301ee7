"""A new member needs only a class and a place in the list."""

from dataclasses import dataclass

import numpy as np
import pytest
from samples import blobs, first_of_each
from sklearn.metrics.pairwise import euclidean_distances

from jgcviz import AutoJGC
from jgcviz.evidence import Evidence
from jgcviz.solvers.default.learners import LEARNERS, MemberFit
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.follower import Follower

VIEWS, TRUTH = blobs(per_class=30, spread=0.8)
LABELS = first_of_each(TRUTH, 12)


@dataclass
class Centroids:
    means: np.ndarray

    def scores(self, inputs):
        return -euclidean_distances(inputs.features, self.means)


@dataclass
class NearestCentroid:
    shift: int = 0  # other than 0, it mistakes every class for another
    weight: float = 0.5
    has_predictor: bool = True
    name, title = "centroids", "the nearest class mean"

    def fit(self, training):
        folds = training.folds
        known = training.inputs.features[folds.nodes]

        def fitted(rows):
            means = [known[rows & of_class].mean(axis=0) for of_class in folds.targets.T]
            return Centroids(np.roll(means, self.shift, axis=0))

        held_out = np.zeros(folds.targets.shape)
        for held in folds.held():
            without = fitted(folds.fold != folds.fold[held[0]])
            held_out[held] = without.scores(training.inputs)[folds.nodes[held]]
        model = fitted(True)
        predictor = model if self.has_predictor else None
        return MemberFit(model.scores(training.inputs), held_out, predictor)

    def prior(self, training):
        return self.weight


@pytest.fixture
def add(monkeypatch):
    def add(learner):
        monkeypatch.setattr("jgcviz.solvers.default.method.LEARNERS", [*LEARNERS, learner])

    return add


def test_a_new_member_is_weighed_by_its_held_out_scores(add):
    add(NearestCentroid())
    right = AutoJGC().fit(VIEWS, LABELS)
    add(NearestCentroid(shift=1))
    wrong = AutoJGC().fit(VIEWS, LABELS)

    assert list(right.shares_) == ["graph", "kernel", "discriminant", "centroids", "student"]
    assert sum(right.shares_.values()) == pytest.approx(1)
    assert right.shares_["centroids"] > 1.5 * wrong.shares_["centroids"]
    assert np.mean(wrong.transduction_ == TRUTH) > 0.9


@pytest.mark.parametrize("has_predictor", [True, False])
def test_a_new_member_counts_for_the_nodes_and_for_unseen_samples(add, has_predictor):
    add(NearestCentroid(shift=1, weight=1e9, has_predictor=has_predictor))
    model, mistaken = AutoJGC(self_training=False).fit(VIEWS, LABELS), (TRUTH + 1) % 3

    assert np.mean((model.transduction_ == mistaken)[LABELS < 0]) > 0.9
    assert np.mean(model.predict(VIEWS) == mistaken) > 0.9


def test_a_new_member_keeps_its_title_while_the_model_follows_labels(add):
    add(NearestCentroid())
    geometry = Default().geometry(VIEWS)
    follower = Follower(geometry, Default().learn(geometry, Evidence.of_labels(LABELS)), LABELS)
    follower.follow(first_of_each(TRUTH, 13))

    assert "the nearest class mean" in [member.title for member in follower.members()]
