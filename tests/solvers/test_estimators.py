import numpy as np
import pytest
from samples import blobs, first_of_each, islands
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from jgcviz import FME, GFHF, JGCMFME, LGC, AutoJGC

VIEWS, TRUTH = blobs(spread=1.2)
X = np.hstack(VIEWS)
LABELS = first_of_each(TRUTH, 2)
GIVEN = LABELS >= 0
Y = np.eye(3)[LABELS] * GIVEN[:, None]
N = len(X)
SQUARED = cdist(X, X, "sqeuclidean") + np.diag(np.full(N, np.inf))


def gaussian_graph(k, sigma):
    near = np.sort(SQUARED, axis=1)[:, [k - 1]] >= SQUARED
    return np.exp(-SQUARED / (2 * sigma**2)) * (near | near.T)


def laplacian(W):
    return np.diag(W.sum(axis=1)) - W


def fme(W, lam, mu, alpha, u):
    H = np.eye(N) - 1 / N
    Xc, U = H @ X, u * np.diag(GIVEN)
    G = alpha * np.linalg.inv(alpha * Xc.T @ Xc + np.eye(X.shape[1]))
    F = np.linalg.solve(U + lam * laplacian(W) + mu * alpha * (H - Xc @ G @ Xc.T), U @ Y)
    Q = G @ Xc.T @ F
    return F, Q, F.mean(axis=0) - Q.T @ X.mean(axis=0)


def initial_graph(k):
    ordered = np.sort(SQUARED, axis=1)
    gamma = (k * ordered[:, k] - ordered[:, :k].sum(axis=1)) / 2
    return np.maximum(ordered[:, [k]] - SQUARED, 0) / (2 * gamma[:, None]), gamma


def test_gfhf_is_the_harmonic_function():
    W = gaussian_graph(7, 3.0)
    model = GFHF(n_neighbors=7, sigma=3.0).fit(VIEWS, LABELS)
    harmonic = np.linalg.solve(laplacian(W)[~GIVEN][:, ~GIVEN], W[~GIVEN][:, GIVEN] @ Y[GIVEN])
    np.testing.assert_allclose(model.affinity_.toarray(), W, atol=1e-12)
    np.testing.assert_allclose(model.soft_labels_[~GIVEN], harmonic, atol=1e-8)
    np.testing.assert_allclose(model.soft_labels_[GIVEN], Y[GIVEN], atol=1e-8)


def test_lgc_matches_its_closed_form():
    W = gaussian_graph(7, 3.0)
    root = W.sum(axis=1) ** -0.5
    expected = 0.1 * np.linalg.solve(np.eye(N) - 0.9 * root[:, None] * W * root, Y)
    model = LGC(alpha=0.9, n_neighbors=7, sigma=3.0).fit(VIEWS, LABELS)
    np.testing.assert_allclose(model.soft_labels_, expected, atol=1e-9)


@pytest.mark.parametrize("mu", [0, 0.3, 50])
def test_fme_matches_its_closed_form(mu):
    F, Q, b = fme(gaussian_graph(7, 3.0), 2, mu, 0.5, 10)
    model = FME(7, 2, mu, 0.5, 10, sigma=3.0).fit(VIEWS, LABELS)
    for found, expected in (model.soft_labels_, F), (model.coef_, Q), (model.intercept_, b):
        np.testing.assert_allclose(found, expected, atol=1e-7)


def test_jgcmfme_starts_from_the_adaptive_graph_and_ends_on_a_label_step():
    model = JGCMFME(7, 20, 0.3, 0.5, 100, preprocess=None).fit(VIEWS, LABELS)
    S = model.affinity_.toarray()
    F, Q, b = fme((S + S.T) / 2, 20, 0.3, 0.5, 100)
    np.testing.assert_allclose(model.initial_affinity_.toarray(), initial_graph(7)[0], atol=1e-9)
    np.testing.assert_allclose(model.soft_labels_, F, atol=1e-7)
    np.testing.assert_allclose(model.coef_, Q, atol=1e-7)
    unseen, _ = blobs(seed=1)
    np.testing.assert_array_equal(model.predict(unseen), (np.hstack(unseen) @ Q + b).argmax(axis=1))


def test_a_graph_step_meets_the_optimality_conditions():
    S0, gamma = initial_graph(7)
    F = fme((S0 + S0.T) / 2, 20, 0.3, 0.5, 100)[0]
    S = JGCMFME(7, 20, 0.3, 0.5, 100, None, max_iter=1).fit(VIEWS, LABELS).affinity_.toarray()
    gradient = SQUARED + 20 * cdist(F, F, "sqeuclidean") + 2 * gamma[:, None] * S
    candidate = np.sort(SQUARED, axis=1)[:, [29]] >= SQUARED
    least = np.where(candidate, gradient, np.inf).min(axis=1, keepdims=True)
    assert np.abs(S - S0).max() > 0.01
    assert np.abs(gradient - least)[S > 0].max() < 1e-6


def test_the_papers_objective_falls():
    model = JGCMFME(7, 20, 0.3, 0.5, 100, preprocess=None, tol=0).fit(VIEWS, LABELS)
    S, F, Q = model.affinity_.toarray(), model.soft_labels_, model.coef_
    objective = (
        (S * cdist(X, X, "sqeuclidean")).sum() / 2
        + initial_graph(7)[1] @ (S**2).sum(axis=1) / 2
        + 20 * np.trace(F.T @ laplacian((S + S.T) / 2) @ F)
        + 100 * ((F - Y)[GIVEN] ** 2).sum()
        + 0.3 * ((Q**2).sum() + 0.5 * ((X @ Q + model.intercept_ - F) ** 2).sum())
    )
    assert model.n_iter_ == 10
    assert model.objective_[-1] == pytest.approx(objective)
    assert (np.diff(model.objective_) <= 1e-9).all()
    assert model.objective_[-1] < model.objective_[0] - 1


@pytest.mark.parametrize(
    "extras", [{}, {"preprocess": "ensemble", "feedback": 1, "learn_metric": True}]
)
def test_rows_of_s_lie_on_the_simplex_even_with_copies(extras):
    views = [np.vstack([view, np.repeat(view[:1], 12, axis=0)]) for view in VIEWS]
    model = JGCMFME(**extras).fit(views, np.r_[LABELS, np.full(12, -1)])
    for S in model.initial_affinity_, model.affinity_:
        np.testing.assert_allclose(S.sum(axis=1), 1, atol=1e-5)
        assert S.min() >= 0
        assert not S.diagonal().any()


@pytest.mark.parametrize("estimator", [JGCMFME(preprocess=None), FME(), LGC(), GFHF()])
def test_a_sample_that_no_label_reaches_has_no_class(estimator):
    points, truth = islands()
    expected = np.where(truth < 2, truth, -1)
    np.testing.assert_array_equal(
        estimator.fit(points, np.where(truth < 2, first_of_each(truth), -1)).transduction_, expected
    )


def test_sparse_views_and_named_classes():
    names = np.array(["b", "c", "a", -1], object)
    model = JGCMFME().fit([sparse.csr_array(VIEWS[0]), VIEWS[1]], names[LABELS])
    expected = JGCMFME().fit(VIEWS, LABELS).transduction_
    assert list(model.classes_) == ["a", "b", "c"]
    np.testing.assert_array_equal(model.transduction_, names[expected])


@pytest.mark.parametrize(
    ("estimator", "views", "labels", "message"),
    [
        (JGCMFME(), [X, X[:5]], LABELS, r"\[90, 5\]"),
        (JGCMFME(), X, LABELS[:5], "90 samples but y has 5"),
        (JGCMFME(), X, np.full(N, -1), "no labeled sample"),
        (JGCMFME(lam=-1), X, LABELS, "lam must be"),
        (LGC(alpha=1), X, LABELS, "below 1"),
    ],
)
def test_bad_input_names_its_cause(estimator, views, labels, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(views, labels)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [AutoJGC(), JGCMFME(), FME(), LGC(), GFHF()],
    expected_failed_checks=lambda estimator: (
        {"check_classifiers_classes": "-1 means unlabeled"}
        | ({"check_methods_subset_invariance": "float32"} if isinstance(estimator, AutoJGC) else {})
    ),
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
