import numpy as np
import pytest
from samples import blobs, first_of_each, islands
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.utils.estimator_checks import parametrize_with_checks

from jgcviz import JGCMFME, ReLISH

VIEWS, TRUTH = blobs(spread=1.2)
X = np.hstack(VIEWS)
LABELS = first_of_each(2 - TRUTH, 2)  # so that the classes do not appear in sorted order
GIVEN = LABELS >= 0
ONE_HOT = np.eye(3)[LABELS] * GIVEN[:, None]
Y = np.where(ONE_HOT, 1, -1) * GIVEN[:, None]
N = len(X)


def kernel(left, right, sigma):
    return np.exp(-cdist(left, right, "sqeuclidean") / (2 * sigma**2))


def graph(points, k, sigma):
    apart = cdist(points, points) + np.diag(np.full(len(points), np.inf))
    near = apart <= np.sort(apart, axis=1)[:, [k - 1]]
    return kernel(points, points, sigma) * (near | near.T)


def system(W, given, alpha, beta):
    degree = W.sum(axis=1)
    return np.diag(given + alpha * degree + beta / degree) - alpha * W


def arc(count, radius, turn=2 * np.pi):
    angles = np.linspace(0, turn, count, endpoint=False)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize("beta", [0, 0.3, 10])
def test_the_transductive_form(beta):
    W = graph(X, 7, 3.0)
    F = np.linalg.solve(system(W, GIVEN, 0.5, beta), Y)
    model = ReLISH(0.5, beta, 0, 7, 3.0).fit(VIEWS, LABELS)
    np.testing.assert_allclose(model.affinity_.toarray(), W, atol=1e-12)
    np.testing.assert_allclose(model.soft_labels_, F, atol=1e-9)
    assert (model.transduction_ == np.where(GIVEN, LABELS, F.argmax(axis=1))).all()


@pytest.mark.parametrize(("width", "sigma"), [(13, 3.0), (200, 15.0)])
def test_the_linear_form(width, sigma):
    points, unseen = np.split(blobs(60, widths=(width,))[0][0][np.r_[:180:2, 1:180:2]], 2)
    A = system(graph(points, 7, sigma), GIVEN, 0.5, 2)
    omega = np.linalg.solve(0.7 * np.eye(width) + points.T @ A @ points, points.T @ Y)
    model = ReLISH(0.5, 2, 0.7, 7, sigma, "linear").fit(points, LABELS)
    np.testing.assert_allclose(model.coef_, omega, atol=1e-9)
    np.testing.assert_allclose(model.soft_labels_, points @ omega, atol=1e-9)
    assert (model.predict(unseen) == (unseen @ omega).argmax(axis=1)).all()


@pytest.mark.parametrize("name", ["rbf", "gaussian"])
def test_the_kernel_form(name):
    K = kernel(X, X, 3.0)
    s = np.linalg.solve(system(graph(X, 7, 3.0), GIVEN, 0.5, 2) @ K + 0.7 * np.eye(N), Y)
    model = ReLISH(0.5, 2, 0.7, 7, 3.0, name).fit(X, LABELS)
    np.testing.assert_allclose(model.dual_coef_, s, atol=1e-8)
    np.testing.assert_allclose(model.soft_labels_, K @ s, atol=1e-8)
    unseen = X + np.random.default_rng(1).normal(size=X.shape)
    assert (model.predict(unseen) == (kernel(unseen, X, 3.0) @ s).argmax(axis=1)).all()
    assert model.predict(X[:1] + 1e4).tolist() == [-1]


@pytest.mark.parametrize(("beta", "expected"), [(0, [1, 1, 1]), (1, [0.4, 0.2, 0.1])])
def test_a_path_of_three_nodes(beta, expected):
    model = ReLISH(1, beta, n_neighbors=1, sigma=1e6).fit([[0.0], [1.0], [2.1]], [0, -1, -1])
    np.testing.assert_allclose(model.soft_labels_[:, 0], expected, atol=1e-9)


def test_a_bridge_point_gets_a_far_weaker_label_than_its_neighbours():
    upper = arc(20, 1, np.pi) + np.array([0, 0.4])
    points = np.vstack([upper, np.array([2, 0]) - upper, [[1, 0]]])
    labels = np.full(41, -1)
    labels[[2, 30]] = 1, 0
    passed = {}
    for beta in 0, 1:
        model = ReLISH(1, beta, n_neighbors=2, sigma=0.15).fit(points, labels)
        assert model.affinity_[[40]].indices.tolist() in ([0, 20], [20, 0])
        f = model.soft_labels_[:, 1]
        passed[beta] = f[40] / f[[0, 20]].mean()
    assert passed[0] == pytest.approx(1)
    assert 0 < passed[1] < 0.01


def double_moon(rng):
    return *make_moons(400, noise=0.05, random_state=rng.integers(1000)), 9


def double_ring(rng):
    points = np.vstack([arc(200, 0.5), arc(400, 1.5)]) + rng.normal(0, 0.03, (600, 2))
    return points, np.repeat([0, 1], [200, 400]), 9


def square_and_ring(rng):
    ring = arc(629, 1.3) + 0.5 + rng.normal(0, 0.01, (629, 2))
    return np.vstack([rng.random((200, 2)), ring]), np.repeat([0, 1], [200, 629]), 10


@pytest.mark.parametrize("gamma", [0, 1])
@pytest.mark.parametrize("shape", [double_moon, double_ring, square_and_ring])
def test_one_label_a_class_is_enough_for_the_toy_shapes(shape, gamma):
    rng = np.random.default_rng(0)
    points, truth, k = shape(rng)
    unseen, unseen_truth, _ = shape(rng)
    model = ReLISH(1, 1, gamma, k, sigma=0.07).fit(points, first_of_each(truth))
    assert (model.transduction_ == truth).all()
    assert model.score(unseen, unseen_truth) >= 0.99


def test_scores_far_from_every_label_keep_their_digits():
    points = np.arange(200.0)[:, None] ** 1.001
    labels = np.r_[1, np.full(198, -1), 0]
    A = system(graph(points, 2, 1.0), labels >= 0, 1, 1)
    f = np.linalg.solve(A, np.r_[1, np.zeros(198), -1])
    assert np.abs(f).min() < 1e-30
    model = ReLISH(n_neighbors=2, sigma=1.0).fit(points, labels)
    np.testing.assert_allclose(model.soft_labels_[:, 1], f, rtol=1e-3)


def test_an_island_without_a_label_has_no_class():
    points, truth = islands()
    model = ReLISH().fit(points, np.where(truth < 2, first_of_each(truth), -1))
    assert (model.transduction_ == np.where(truth < 2, truth, -1)).all()


def test_a_refit_forgets_the_earlier_form():
    model = ReLISH(gamma=1, kernel="linear").fit(X, LABELS).set_params(gamma=0).fit(X, LABELS)
    np.testing.assert_allclose(model.predict_proba(X), ReLISH().fit(X, LABELS).predict_proba(X))


def test_the_local_term_is_an_option_of_jgcmfme():
    model = JGCMFME(7, 2, 0.3, 0.5, 10, preprocess=None, beta=4).fit(VIEWS, LABELS)
    sigma = np.sqrt(np.median(np.sort(cdist(X, X, "sqeuclidean"), axis=1)[:, 1:8]))
    S, H = model.affinity_.toarray(), np.eye(N) - 1 / N
    Xc = H @ X
    G = 0.5 * np.linalg.inv(0.5 * Xc.T @ Xc + np.eye(X.shape[1]))
    A = system((S + S.T) / 2, 10 * GIVEN, 2, 0) + 0.3 * 0.5 * (H - Xc @ G @ Xc.T)
    A += np.diag(4 / graph(X, 7, sigma).sum(axis=1))
    np.testing.assert_allclose(model.soft_labels_, np.linalg.solve(A, 10 * ONE_HOT), atol=1e-7)


@pytest.mark.parametrize(
    ("name", "value"),
    [("gamma", -1), ("gamma", np.nan), ("gamma", "1"), ("kernel", "poly"), ("beta", -1)],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ReLISH(**{name: value}).fit(X, LABELS)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [ReLISH(), ReLISH(gamma=1), ReLISH(gamma=1, kernel="linear")],
    expected_failed_checks=lambda _: {"check_classifiers_classes": "-1 means unlabeled"},
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
