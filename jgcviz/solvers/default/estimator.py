"""The default model of a `Project`, as a scikit-learn estimator."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix
from jgcviz.errors import InputError
from jgcviz.schema import ViewKind
from jgcviz.solvers.default.method import Default
from jgcviz.solvers.estimator import GraphClassifier
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.unseen import Extension


class AutoJGC(GraphClassifier):
    """JGC-MFME, a kernel and, for tables, trees, each counting as far as the labels show.

    On the same views and labels it gives what a `Project` gives once it has settled.

    Parameters
    ----------
    n_neighbors : int
    kinds : list of str or None
        What each view is: "array", "table", "side", "encoded", "words" or "descriptor".
        It sets a view's weight before there are labels. None takes each as an "array".
    kernel, trees, learn_metric, feedback, hub_discount, weigh_views, centre
        Turn off or tune one part. Without ``centre``, the labels' counts are taken for the
        classes' sizes. The last five are otherwise as in `JGCMFME`.
    self_training : bool
        Add a linear model that learns from the other members' predictions.

    Attributes
    ----------
    shares_ : dict
        How much "graph", "kernel", "trees" and "student" count.
    view_weights_ : ndarray of shape (V,)
        How much each view counts. They sum to one.
    initial_affinity_ : sparse array of shape (n, n)

    The others are those of `GraphClassifier`, with calibrated ``label_distributions_``.
    """

    _kind = Default
    _takes_gaps = True

    def __init__(
        self,
        n_neighbors: int = Default.n_neighbors,
        *,
        kinds: Sequence[str] | None = None,
        kernel: bool = Default.kernel,
        trees: bool = Default.trees,
        learn_metric: bool = Default.learn_metric,
        feedback: float = Default.feedback,
        hub_discount: float = Default.hub_discount,
        weigh_views: bool = Default.weigh_views,
        centre: bool = Default.centre,
        self_training: bool = Default.self_training,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.kinds = kinds
        self.kernel = kernel
        self.trees = trees
        self.learn_metric = learn_metric
        self.feedback = feedback
        self.hub_discount = hub_discount
        self.weigh_views = weigh_views
        self.centre = centre
        self.self_training = self_training

    def _geometry_of(self, views: list[Matrix]) -> Geometry:
        kinds = ["array"] * len(views) if self.kinds is None else list(self.kinds)
        if len(kinds) != len(views) or not set(kinds) <= set(ViewKind):
            choices = ", ".join(ViewKind)
            raise InputError(f"kinds must name one of {choices} for each view, not {self.kinds!r}.")
        present = _presence(views)
        if not present.any(axis=1).all():
            raise InputError(f"Row {present.any(axis=1).argmin()} of X is empty. Leave it out.")
        return self._method.geometry(views, present, list(map(ViewKind, kinds)))

    def _finish(self, learned: Learned, labels: Array) -> Scores:
        assert learned.fitted is not None
        self._order = np.argsort(learned.classes)
        self.soft_labels_ = learned.soft_labels[:, self._order]
        self.initial_affinity_ = sparse.csr_array(learned.initial_affinity, copy=True)
        self.shares_ = {member.name: member.share for member in learned.members}
        self.view_weights_ = learned.fitted.relevance.view_shares
        scores = learned.scores(self._geometry.reached(labels))
        self._extension = Extension.of(self._geometry, learned, scores)
        return self._sorted(scores)

    def _unseen(self, views: list[Matrix]) -> Scores:
        preparation, present = self._geometry.preparation, _presence(views)
        points = preparation.transform(views, present)[0]
        columns = preparation.columns(views, present)
        described = np.asarray(present.any(axis=1))
        return self._sorted(self._extension.scores(points, columns, described))

    def _sorted(self, scores: Scores) -> Scores:
        values, classes = scores.values[:, self._order], scores.classes[self._order]
        return replace(scores, values=values, classes=classes)


def _presence(views: list[Any]) -> Array:
    """A row of nothing but NaN lacks its view."""
    everywhere = np.ones(views[0].shape[0], bool)
    has = [everywhere if sparse.issparse(one) else ~np.isnan(one).all(axis=1) for one in views]
    return np.column_stack(has)
