"""The papers' baselines, against their definitions in dense form."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from benchmarks.papers import fusion, paper_method
from benchmarks.papers.inductive import LNP, LapRLS, LapSVM
from benchmarks.papers.paper_method import PUBLISHED, targets_of
from benchmarks.papers.protocol import accuracy, draw_labels
from jgcviz import LGC
from jgcviz.graph.gaussian import gaussian_graph
from jgcviz.graph.neighbours import nearest
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.linear_term import LinearTerm

POINTS, TRUTH = make_blobs(60, 4, centers=3, cluster_std=3, random_state=0)
LABELS = draw_labels(TRUTH, 3, seed=0)
TARGETS = targets_of(LABELS)
SIGMA = 4.0


def graph_of(points, n_neighbors=8):
    return gaussian_graph(nearest(points, n_neighbors), SIGMA)


def normalised_laplacian(graph):
    weights = graph.toarray()
    degree = weights.sum(axis=1)
    return np.eye(len(weights)) - weights / np.sqrt(np.outer(degree, degree))


GOOD, NOISE = graph_of(POINTS), graph_of(np.random.default_rng(0).permutation(POINTS))


def test_snf_on_complete_graphs_is_the_dense_iteration():
    def halved(state):
        between = state - np.diag(np.diag(state))
        return (between / between.sum(axis=1, keepdims=True) + np.eye(len(state))) / 2

    graphs = [graph_of(POINTS[:, :2], 59), graph_of(POINTS[:, 2:], 59)]
    S, T = (graph.toarray() / graph.sum(axis=1)[:, None] for graph in graphs)
    P, Q = halved(S), halved(T)
    for _ in range(2):
        P, Q = halved(S @ Q @ S.T), halved(T @ P @ T.T)
    np.testing.assert_allclose(fusion.snf(graphs, rounds=2).toarray(), (P + Q + P.T + Q.T) / 4)


def test_snf_adds_no_edge_that_no_view_has():
    fused = fusion.snf([GOOD, NOISE]).toarray()
    allowed = (GOOD + NOISE + sparse.eye_array(60)).toarray() > 0
    assert not fused[~allowed].any()
    assert fused.sum() == pytest.approx(60)


def test_mlgc_is_lgc_on_the_mean_graph():
    single = LGC(n_neighbors=8, sigma=SIGMA).fit(POINTS, LABELS).soft_labels_
    np.testing.assert_allclose(fusion.mlgc([GOOD, GOOD], TARGETS), single, atol=1e-7)
    mean = np.eye(60) - (normalised_laplacian(GOOD) + normalised_laplacian(NOISE)) / 2
    expected = 0.01 * np.linalg.solve(np.eye(60) - 0.99 * mean, TARGETS)
    np.testing.assert_allclose(fusion.mlgc([GOOD, NOISE], TARGETS), expected, atol=1e-7)


def test_smgi_drops_a_view_of_noise():
    scores, weights = fusion.smgi([GOOD, NOISE], TARGETS, evenness=1e-3)
    np.testing.assert_allclose(weights, [1, 0])
    L = normalised_laplacian(GOOD)
    expected = 0.01 * np.linalg.solve(0.01 * np.eye(60) + L / np.linalg.norm(L), TARGETS)
    np.testing.assert_allclose(scores, expected, atol=1e-7)


def test_amgl_is_harmonic_on_the_weighted_views():
    scores, weights = fusion.amgl([GOOD, NOISE], TARGETS)
    laplacians = [normalised_laplacian(GOOD), normalised_laplacian(NOISE)]
    good, noise = (np.trace(scores.T @ L @ scores) for L in laplacians)
    assert weights[0] / weights[1] == pytest.approx(np.sqrt(noise / good))
    assert weights[0] > weights[1]
    np.testing.assert_array_equal(scores[LABELS >= 0], TARGETS[LABELS >= 0])
    imbalance = np.tensordot(weights, laplacians, 1) @ scores
    np.testing.assert_allclose(imbalance[LABELS < 0], 0, atol=1e-3)


def test_lnp_rebuilds_a_point_from_its_neighbours_or_comes_closest():
    triangle = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [9.0, 9.0]])
    weights = LNP(triangle, 3).weights(np.array([[0.2, 0.3], [1.0, 1.0]])).toarray()
    np.testing.assert_allclose(weights, [[0.5, 0.2, 0.3, 0], [0, 0.5, 0.5, 0]], atol=1e-9)


def test_lnp_is_the_fixed_point_of_its_propagation():
    model = LNP(POINTS, 8)
    scores = model.scores(LABELS)
    np.testing.assert_allclose(scores, 0.99 * model.weights() @ scores + 0.01 * TARGETS, atol=1e-12)


def test_laprls_minimises_its_objective():
    K, W = rbf_kernel(POINTS, gamma=0.5 / SIGMA**2), GOOD.toarray()
    L, given = np.diag(W.sum(axis=1)) - W, LABELS >= 0

    def objective(coefficients):
        f = K @ coefficients
        misfit = np.mean((f - 2 * TARGETS[:, 0] + 1)[given] ** 2)
        return misfit + 0.1 * coefficients @ f + 500 / 60**2 * f @ L @ f

    best = K @ minimize(objective, np.zeros(60), tol=1e-9).x
    scores = LapRLS(POINTS, 8, SIGMA, intrinsic=500).scores(LABELS)
    np.testing.assert_allclose(scores[:, 0], best, atol=1e-3)


def test_lapsvm_without_its_graph_is_an_svm():
    given, unseen = LABELS >= 0, POINTS + 0.5
    plain = SVC(C=1 / (2 * 0.1 * given.sum()), gamma=0.5 / SIGMA**2)
    expected = plain.fit(POINTS[given], LABELS[given] == 0).decision_function(unseen)
    scores = LapSVM(POINTS, 8, SIGMA, intrinsic=0).scores(LABELS, unseen)
    np.testing.assert_allclose(scores[:, 0], expected, atol=1e-2)


@pytest.mark.parametrize("baseline", [LapRLS, LapSVM])
def test_the_graph_carries_one_label_along_each_moon(baseline):
    points, truth = make_moons(200, noise=0.05, random_state=0)
    unseen, unseen_truth = make_moons(100, noise=0.05, random_state=1)
    labels = draw_labels(truth, 1, seed=0)

    def on_unseen(intrinsic):
        model = baseline(points, 6, 0.25, ambient=1e-4, intrinsic=intrinsic)
        return accuracy(model.scores(labels, unseen).argmax(axis=1), unseen_truth)

    assert on_unseen(intrinsic=0) < 95
    assert on_unseen(intrinsic=1e4) == 100


def test_the_grids_dense_label_step_is_jgcvizs_own():
    settings = replace(PUBLISHED, lam=2, mu=5, alpha=0.1, max_iter=0)
    geometry = Geometry.of([POINTS], settings.shape)
    term = LinearTerm.of(geometry.points, settings.alpha)
    graph = paper_method.adaptive_graph(geometry, settings.n_neighbors)
    np.testing.assert_allclose(
        paper_method.fme_solver(graph, term, settings)(LABELS),
        paper_method.jgc_soft_labels(geometry, LABELS, settings),
        atol=1e-3,
    )
