"""What the estimators share: scikit-learn's conventions around `learn`."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from jgcviz.arrays import UNLABELED, Array, Matrix
from jgcviz.graph.laplacian import components, reached
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.learning import learn
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.settings import Settings
from jgcviz.solvers.system import classes_of
from jgcviz.solvers.unseen import Attacher


class GraphClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Base of the semi-supervised estimators.

    Attributes
    ----------
    classes_ : ndarray of shape (C,)
    transduction_ : ndarray of shape (n,)
        The given label, else the predicted one, else -1 where no label reaches the sample.
    soft_labels_ : ndarray of shape (n, C)
        The raw F.
    label_distributions_ : ndarray of shape (n, C)
        The scores as rows that sum to one. They rank classes and are not calibrated.
    affinity_ : sparse array of shape (n, n)
    """

    _method: ClassVar[str]

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to an array or a list of views, whose rows are samples. -1 in y means unlabeled."""
        self._settings = Settings.of(self._method, self.get_params())
        views = self._views(X, reset=True)
        labels = self._encode(y, views[0].shape[0])
        self._geometry = Geometry.of(views, self._settings)
        learned = learn(self._geometry, labels, self._settings)
        self.affinity_ = sparse.csr_array(learned.affinity, copy=True)
        self.soft_labels_ = self._finish(
            learned, learned.soft_labels[:, np.argsort(classes_of(labels))], labels
        )
        self._attacher = Attacher.of(self._geometry, learned.metric)
        self._offset = learned.offset(self.soft_labels_)
        self._scores = Scores(
            self.soft_labels_ - self._offset,
            np.arange(len(self.classes_)),
            reached(components(self.affinity_), labels),
        )
        self.label_distributions_ = self._scores.shares()
        self.label_distributions_[~self._scores.reached] = 1 / len(self.classes_)
        self.transduction_ = self._decode(
            np.where(labels != UNLABELED, labels, self._scores.predicted)
        )
        return self

    def predict(self, X: Any) -> Array:
        """The classes of unseen samples. For the fitted samples, read ``transduction_``."""
        scores, within_reach = self._checked_scores(X)
        return self._decode(np.where(within_reach, scores.argmax(axis=1), UNLABELED))

    def predict_proba(self, X: Any) -> Array:
        """Unseen samples' scores as rows that sum to one. They are not calibrated."""
        scores, within_reach = self._checked_scores(X)
        return self._scores.shares(scores * within_reach[:, None])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _finish(self, learned: Learned, soft_labels: Array, labels: Array) -> Array:
        """Keep what the method adds, and return its F."""
        return soft_labels

    def _unseen_scores(self, points: Array) -> tuple[Array, Array]:
        """Scores for prepared samples, and whether a label reaches each."""
        scores = self._scores.through(self._attacher.weights([points]))
        return scores.values, scores.reached

    def _checked_scores(self, X: Any) -> tuple[Array, Array]:
        check_is_fitted(self)
        views = self._views(X, reset=False)
        return self._unseen_scores(self._geometry.preparation.transform(views)[0])

    def _views(self, X: Any, *, reset: bool) -> list[Matrix]:
        form: dict[str, Any] = {"accept_sparse": "csr", "dtype": [np.float64, np.float32]}
        if isinstance(X, Sequence) and len(X) and np.ndim(X[0]) == 2:
            views = [check_array(view, **form) for view in X]
            if len({view.shape[0] for view in views}) > 1:
                counts = [view.shape[0] for view in views]
                raise ValueError(f"The views must have the same number of rows, not {counts}.")
            if reset:
                self.n_features_in_ = sum(view.shape[1] for view in views)
        else:
            views = [validate_data(self, X, reset=reset, **form)]
        widths = [view.shape[1] for view in views]
        if reset:
            self._widths = widths
        elif widths != self._widths:
            raise ValueError(f"X has views of {widths} features, but was fitted on {self._widths}.")
        return views

    def _encode(self, y: Any, count: int) -> Array:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        y = column_or_1d(y, warn=True)
        if len(y) != count:
            raise ValueError(f"X has {count} samples but y has {len(y)}.")
        # NumPy turns the -1 in a list of names into text.
        given = y != (str(UNLABELED) if y.dtype.kind == "U" else UNLABELED)
        if not given.any():
            raise ValueError("y has no labeled sample: every entry is -1.")
        check_classification_targets(y[given])
        labels = np.full(count, UNLABELED)
        self.classes_, labels[given] = np.unique(y[given], return_inverse=True)
        return labels

    def _decode(self, labels: Array) -> Array:
        decoded = self.classes_[labels]
        if (labels == UNLABELED).any():
            decoded = decoded.astype(decoded.dtype if decoded.dtype.kind in "if" else object)
            decoded[labels == UNLABELED] = UNLABELED
        return np.asarray(decoded)


class ProjectingClassifier(GraphClassifier):
    """An estimator with FME's linear term, which scores unseen samples by equation 16."""

    def _finish(self, learned: Learned, soft_labels: Array, labels: Array) -> Array:
        projection = learned.linear_term.projection(soft_labels)
        self.coef_, self.intercept_ = projection.coef, projection.intercept
        return soft_labels

    def _unseen_scores(self, points: Array) -> tuple[Array, Array]:
        return points @ self.coef_ + self.intercept_ - self._offset, np.ones(len(points), bool)
