"""The default model's parts, each against brute force."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import blobs, first_of_each
from scipy.optimize import approx_fprime
from scipy.special import softmax
from scipy.stats import multivariate_normal

from jgcviz.evidence import Evidence
from jgcviz.progress import silent
from jgcviz.queries.influence import influential
from jgcviz.solvers.default import constants, kernel
from jgcviz.solvers.default.calibration import Judge
from jgcviz.solvers.default.folds import NEVER_HELD, Folds, stratified_subset
from jgcviz.solvers.default.learners import GraphLearner
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.default.relevance import log_loss
from jgcviz.solvers.default.shares import fit_shares
from jgcviz.solvers.default.training import Training
from jgcviz.solvers.disputes import leave_one_out
from jgcviz.solvers.fixed_graphs import Fme, Gfhf, Lgc, Relish
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.system import classes_of, one_hot

VIEWS, TRUTH = blobs(per_class=20, spread=1.5)
LABELS = first_of_each(TRUTH, 5)
GEOMETRY = Default().geometry(VIEWS)
LEARNED = Default(mu=1e-4).learn(
    GEOMETRY, Evidence.of_labels(LABELS)
)  # so small a mu is solved in double precision
GRAPH, KERNEL, *_ = LEARNED.members
EVERY = np.arange(60)
K = KERNEL.system.kernel.between(KERNEL.system.inputs, KERNEL.system.inputs).astype(float)


def ridge(labels, classes):
    given = labels >= 0
    among = K[given][:, given] + constants.KERNEL_NOISE * np.eye(given.sum())
    return K[:, given] @ np.linalg.solve(among, one_hot(labels[given], classes))


def without(labels, nodes):
    return np.where(np.isin(EVERY, nodes), -1, labels)


@given(st.lists(st.tuples(st.sampled_from(range(0, 60, 4)), st.integers(-1, 3)), max_size=15))
def test_both_members_follow_any_labels_exactly(actions):
    labels, follower = LABELS.copy(), Follower(GEOMETRY, LEARNED, LABELS)
    for node, label in actions:
        labels[node] = label
        classes = follower.follow(labels).classes
        graph, ridged, *_ = follower.members()
        fresh = GRAPH.system.inverse(labels).soft_labels(one_hot(labels, classes, GRAPH.weights))
        np.testing.assert_allclose(graph.soft_labels, fresh, atol=1e-5)
        np.testing.assert_allclose(ridged.soft_labels, ridge(labels, classes), atol=1e-3)


def test_the_kernels_held_out_scores_are_those_of_a_refit():
    folds = LEARNED.fitted.folds
    found, by_fold = KERNEL.system.inverse(LABELS).cross_validated(folds, EVERY)
    for held, of_all in zip(folds.held(), by_fold, strict=True):
        refitted = ridge(without(LABELS, folds.nodes[held]), LEARNED.classes)
        np.testing.assert_allclose(found[held], refitted[folds.nodes[held]], atol=1e-4)
        np.testing.assert_allclose(of_all, refitted, atol=1e-4)


def test_a_held_out_label_has_no_say_in_its_own_score():
    training, flipped = Training.of(Default(), GEOMETRY, LABELS, silent), LABELS.copy()
    flipped[training.folds.nodes[1]] = 1
    before, after = (
        GraphLearner().fit(replace(training, labels=y)).held_out for y in (LABELS, flipped)
    )
    np.testing.assert_array_equal(before[1], after[1])
    assert not np.allclose(before, after, atol=1e-3)


@pytest.mark.parametrize("method", [Fme(), Relish(), Lgc(), Gfhf(label_weight=100)], ids=repr)
def test_leave_one_out_equals_leaving_each_one_out(method):
    learned, nodes = (
        method.learn(method.geometry(VIEWS), Evidence.of_labels(LABELS)),
        np.flatnonzero(LABELS >= 0),
    )
    found = leave_one_out(learned.system, LABELS, learned.soft_labels, nodes)
    for node, row in zip(nodes, found, strict=True):
        rest = without(LABELS, [node])
        refitted = learned.system.inverse(rest).soft_labels(one_hot(rest, learned.classes))
        np.testing.assert_allclose(row, refitted[node], atol=1e-5)


def test_influential_picks_are_those_of_inverting_anew_after_each():
    u, uncertainty = 1 / constants.KERNEL_NOISE, np.random.default_rng(0).random(60)
    given, pool, eligible = LABELS >= 0, np.flatnonzero(LABELS < 0), LABELS < 0

    def inverse():
        return np.linalg.inv(np.linalg.inv(K) + u * np.diag(given))

    first = inverse()
    picks = influential(pool, uncertainty, lambda a, b: (first[np.ix_(a, b)], 1 / u), eligible)
    priority = np.sqrt(uncertainty)
    for _ in range(6):
        now = inverse()
        moves = now / (now.diagonal() + 1 / u)  # column k: how an answer at k moves every score
        overlap = moves.T @ (uncertainty[:, None] * moves)
        best = int(np.where(eligible, priority * overlap.diagonal(), -1).argmax())
        assert next(picks) == best
        given[best], eligible[best] = True, False
        cosines = overlap[best] / np.sqrt(overlap.diagonal() * overlap[best, best])
        priority = priority * (1 - cosines.clip(0, 0.99))


def test_a_covariance_that_rounding_has_spoiled_still_gives_picks():
    spoiled = np.random.default_rng(0).normal(size=(60, 60))
    spoiled, eligible = spoiled + spoiled.T, np.ones(60, bool)
    for pick in influential(EVERY, np.ones(60), lambda a, b: (spoiled[a][:, b], 0.01), eligible):
        eligible[pick] = False
    assert not eligible.any()


def test_the_log_loss_is_the_marginal_likelihood_and_its_gradient_is_right():
    rng = np.random.default_rng(0)
    blocks, targets = rng.normal(size=(3, 12, 4)) / 2, np.eye(2)[np.arange(12) % 2]
    grams, around = blocks @ blocks.transpose(0, 2, 1), np.eye(12)

    def by_density(logits):
        shares, (linear, rbf, other) = softmax(logits[:3]), softmax(logits[3:])
        points = np.hstack(
            [block * share**0.5 for block, share in zip(blocks, shares, strict=True)]
        )
        gaussian = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 2)
        cover = (
            linear * points @ points.T + rbf * gaussian + other * around + constants.KERNEL_CONSTANT
        )
        cover, y = cover + constants.KERNEL_NOISE * np.eye(12), targets[:, 0] - 0.5
        return -multivariate_normal.logpdf(y, cov=cover * (y @ np.linalg.solve(cover, y)) / 12)

    one, other = rng.normal(size=(2, 6))
    (value, slope), (base, _) = (log_loss(at, grams, around, targets) for at in (one, other))
    assert value - base == pytest.approx(by_density(one) - by_density(other))
    np.testing.assert_allclose(slope, approx_fprime(one, by_density), atol=1e-4)


def test_the_member_that_predicts_held_out_labels_gets_the_share():
    folds, rng = Folds.of(np.arange(200) % 2, 200), np.random.default_rng(0)
    members = np.array([rng.normal(size=(200, 2)), folds.targets + rng.normal(0, 0.3, (200, 2))])
    assert fit_shares(np.array([0.8, 0.2]), members, Judge.of(folds, members[1]))[1] > 0.75


def test_sharpness_is_recovered_from_hard_cases_alone():
    rng = np.random.default_rng(0)
    scores = np.column_stack([rng.uniform(-0.3, 0.3, 4000), np.zeros(4000)])
    labels = (rng.random(4000) > softmax(5 * scores, axis=1)[:, 0]).astype(int)
    folds = Folds.of(labels, 4000)
    assert (scores.argmax(axis=1) == labels).mean() < 0.7
    held_out = scores[:, classes_of(labels)]
    assert Judge.of(folds, held_out).sharpness(held_out) == pytest.approx(5, rel=0.2)


def test_every_fold_leaves_each_class_a_label():
    labels = np.array([0, 1, 1, 2, 2, 2, 2, 2, 2, -1])
    folds = Folds.of(labels, 99)
    assert folds.fold[0] == NEVER_HELD
    assert folds.is_held_out[1:].all()
    assert all(np.delete(folds.targets, held, axis=0).any(axis=0).all() for held in folds.held())


def test_thinning_keeps_small_classes_and_the_order_of_classes():
    labels = np.array([5] * 300 + [2] * 4 + [9] * 100)[np.random.default_rng(0).permutation(404)]
    thinned = stratified_subset(labels, 44)
    assert np.bincount(thinned[thinned >= 0])[[2, 5, 9]].tolist() == [4, 20, 20]
    assert classes_of(thinned).tolist() == classes_of(labels).tolist()


def test_with_more_labels_than_the_kernel_takes_it_still_follows(monkeypatch):
    monkeypatch.setattr(kernel, "_MOST_LABELS", 10)
    monkeypatch.setattr(kernel, "_LEAST_LABELS", 10)
    learned, labels = Default().learn(GEOMETRY, Evidence.of_labels(LABELS)), first_of_each(TRUTH, 8)
    follower = Follower(GEOMETRY, learned, LABELS)
    classes, system = follower.follow(labels).classes, learned.members[1].system
    training_subset = system.training_subset(labels)
    assert (training_subset >= 0).sum() == 10
    fresh = system.inverse(training_subset).soft_labels(one_hot(training_subset, classes))
    np.testing.assert_allclose(follower.members()[1].soft_labels, fresh, atol=1e-3)


def test_after_labels_in_bulk_only_the_graph_follows(monkeypatch):
    monkeypatch.setattr("jgcviz.solvers.follower._BULK", 5)
    follower, labels = Follower(GEOMETRY, LEARNED, LABELS), first_of_each(TRUTH, 15)
    classes = follower.follow(labels).classes
    assert (classes[follower.members()[0].soft_labels.argmax(axis=1)] == labels)[labels >= 0].all()
    np.testing.assert_array_equal(follower.members()[1].soft_labels, KERNEL.soft_labels)


def test_trees_are_left_out_when_a_class_appears_that_they_have_not_seen():
    geometry = Default().geometry([np.hstack(VIEWS)])
    follower = Follower(geometry, Default().learn(geometry, Evidence.of_labels(LABELS)), LABELS)
    assert [member.name for member in follower.members()] == ["graph", "trees", "kernel"]
    assert follower.follow(np.where(EVERY == 59, 7, LABELS)).predicted[59] == 7
    assert [member.name for member in follower.members()] == ["graph", "kernel"]


def test_only_a_method_with_a_linear_term_lets_alpha_shape_the_projection():
    def coefficients(method):
        learned = method.learn(method.geometry(VIEWS), Evidence.of_labels(LABELS))
        return learned.linear_term.projection(one_hot(TRUTH, np.arange(3)) * 1.0).coef

    for method, same in (Lgc(), True), (Relish(), True), (Fme(), False):
        assert np.allclose(coefficients(method), coefficients(replace(method, alpha=0.1))) == same


def test_a_large_graphs_shortcuts_cost_no_accuracy(monkeypatch):
    views, truth = blobs(per_class=400, spread=1.5)
    labels, found = first_of_each(truth, 5), []
    later = np.where(np.arange(len(truth)) % 150 == 99, truth, labels)
    for cells_from in 10**9, 0:
        monkeypatch.setattr("jgcviz.solvers.geometry._CELLS_FROM", cells_from)
        geometry = Default().geometry(views)
        follower = Follower(geometry, Default().learn(geometry, Evidence.of_labels(labels)), labels)
        found.append(follower.follow(later).predicted)
    assert geometry.cells is not None
    assert np.mean(np.equal(*found)) > 0.97
    assert np.mean(found[1] == truth) > np.mean(found[0] == truth) - 0.01
