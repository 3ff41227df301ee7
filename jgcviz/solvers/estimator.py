"""What the estimators share: scikit-learn's conventions around a `Method`."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from jgcviz.arrays import UNLABELED, Array, Matrix
from jgcviz.evidence import Evidence
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.method import Method
from jgcviz.solvers.scores import Scores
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
        The scores as rows that sum to one. Only `AutoJGC` calibrates them.
    affinity_ : sparse array of shape (n, n)
    """

    _kind: ClassVar[type[Method]]
    _takes_gaps: ClassVar[bool] = False

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to an array or a list of views, whose rows are samples. -1 in y means unlabeled."""
        self._method = self._kind(**self._parameters())
        views = self._views(X, reset=True)
        labels = self._encode(y, views[0].shape[0])
        self._geometry = self._geometry_of(views)
        learned = self._method.learn(self._geometry, Evidence.of_labels(labels))
        self.affinity_ = sparse.csr_array(learned.affinity, copy=True)
        self._scores = self._finish(learned, labels)
        self.label_distributions_ = _distributions(self._scores)
        self.transduction_ = self._decode(
            np.where(labels != UNLABELED, labels, self._scores.predicted)
        )
        return self

    def predict(self, X: Any) -> Array:
        """The classes of unseen samples. For the fitted samples, read ``transduction_``."""
        check_is_fitted(self)
        return self._decode(self._unseen(self._views(X, reset=False)).predicted)

    def predict_proba(self, X: Any) -> Array:
        """Unseen samples' scores as rows that sum to one. Only `AutoJGC` calibrates them."""
        check_is_fitted(self)
        return _distributions(self._unseen(self._views(X, reset=False)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self._takes_gaps
        return tags

    def _parameters(self) -> dict[str, Any]:
        known = self._kind.words()
        return {name: value for name, value in self.get_params().items() if name in known}

    def _geometry_of(self, views: list[Matrix]) -> Geometry:
        return Geometry.of(views, self._method.shape)

    def _finish(self, learned: Learned, labels: Array) -> Scores:
        """Keep F and what the method adds, and return the scores."""
        order = np.argsort(learned.classes)
        self.soft_labels_ = self._own_soft_labels(learned, learned.soft_labels[:, order], labels)
        self._attacher, self._offset = Attacher.of(self._geometry), learned.members[0].offset[order]
        reached = self._geometry.reached(labels)
        return Scores(self.soft_labels_ - self._offset, learned.classes[order], reached)

    def _own_soft_labels(self, learned: Learned, soft_labels: Array, labels: Array) -> Array:
        return soft_labels

    def _unseen_scores(self, points: Array) -> tuple[Array, Array]:
        """Scores for prepared samples, and whether a label reaches each."""
        scores = self._scores.through(self._attacher.weights(points))
        return scores.values, scores.reached

    def _unseen(self, views: list[Matrix]) -> Scores:
        points = self._geometry.preparation.transform(views)[0]
        return self._scores.for_others(*self._unseen_scores(points))

    def _views(self, X: Any, *, reset: bool) -> list[Matrix]:
        form: dict[str, Any] = {"accept_sparse": "csr", "dtype": [np.float64, np.float32]}
        form["ensure_all_finite"] = "allow-nan" if self._takes_gaps else True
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

    def _own_soft_labels(self, learned: Learned, soft_labels: Array, labels: Array) -> Array:
        projection = learned.linear_term.projection(soft_labels)
        self.coef_, self.intercept_ = projection.coef, projection.intercept
        return soft_labels

    def _unseen_scores(self, points: Array) -> tuple[Array, Array]:
        return points @ self.coef_ + self.intercept_ - self._offset, np.ones(len(points), bool)


def _distributions(scores: Scores) -> Array:
    return np.where(scores.reached[:, None], scores.shares(), 1 / len(scores.classes))
