"""Turn views into spaces: arrays in which Euclidean distance means dissimilarity."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, dense, sample_rows, unit_rows
from jgcviz.features.reduction import Reduction, fit_reduction, is_skewed, scalings_by_kind
from jgcviz.features.spaces import Space, tempered_space, whitened_space
from jgcviz.features.view_weights import agreement_weights
from jgcviz.graph.neighbours import nearest
from jgcviz.progress import Progress, silent

Recipe: TypeAlias = Literal["pca", "kind", "ensemble"] | None
"""None: as given. ``pca``: the paper's. ``kind``: by kind. ``ensemble``: also standardised."""

_FIT_ROWS = 8000
_MOST_COMPONENTS = 160
_TOPICS = 40  # the components of counts in the second space, which looks at broad themes
_DONORS = 5


@dataclass(frozen=True)
class Preparation:
    """The fitted preparation. The first space also serves the linear term and the maps."""

    view_of: tuple[int, ...]  # for each reduction
    reductions: tuple[Reduction, ...]
    spaces: tuple[Space, ...]
    view_weights: Array
    donors: tuple[Array, ...]  # reduced rows that lend a view to samples that lack it
    donors_have: Array

    @property
    def sphericity(self) -> float:
        return self.spaces[0].sphericity if self.spaces else 0.0

    def transform(self, views: Sequence[Matrix], present: Array | None = None) -> list[Array]:
        """One array of points a space. ``present`` (n, views) marks the views a sample has."""
        if not self.spaces:
            return [np.hstack([dense(view) for view in views]).astype(np.float64)]
        reduced = [
            reduction.transform(views[view])
            for view, reduction in zip(self.view_of, self.reductions, strict=True)
        ]
        present = _having(views, present, self.view_of, self.reductions)
        if not present.all():
            self._borrow_missing_views(reduced, present)
        return [space.points(reduced) for space in self.spaces]

    def _borrow_missing_views(self, reduced: list[Array], present: Array) -> None:
        """Give a sample the mean view of the samples that resemble it in the views it has."""
        for view, block in zip(self.view_of, reduced, strict=True):
            block[~present[:, view]] = 0
        lenders, borrowers = self.spaces[0].blocks(self.donors), self.spaces[0].blocks(reduced)
        patterns, pattern_of = np.unique(present, axis=0, return_inverse=True)
        for number, pattern in enumerate(patterns):
            rows = np.flatnonzero(pattern_of.ravel() == number)
            shared = np.flatnonzero(pattern)
            for view in np.flatnonzero(~pattern).tolist() if len(shared) else ():
                has = self.donors_have
                able = np.flatnonzero(has[:, view] & has[:, shared].any(axis=1))
                known = np.hstack([lenders[other][able] for other in shared])
                if known.size == 0:
                    continue
                asked = np.hstack([borrowers[other][rows] for other in shared])
                if known.shape[1] > 8:
                    known, asked = unit_rows(known), unit_rows(asked)
                alike = able[nearest(known, _DONORS, asked).indices]
                for at in np.flatnonzero(np.equal(self.view_of, view)):
                    reduced[at][rows] = self.donors[at][alike].mean(axis=1)


def fit_preparation(
    views: Sequence[Matrix],
    recipe: Recipe,
    *,
    present: Array | None = None,
    weigh_views: bool = False,
    progress: Progress = silent,
) -> Preparation:
    """Fit a recipe on a seeded sample of the rows."""
    count = views[0].shape[0]
    present = np.ones((count, len(views)), bool) if present is None else present
    weights = np.ones(len(views))
    if recipe is None:
        return Preparation((), (), (), weights, (), present[:0])
    fitted: list[tuple[int, Reduction]] = []
    for view, values in enumerate(views):
        progress("Preparing views", view / len(views))
        having = np.flatnonzero(present[:, view])
        sample = values[having[sample_rows(len(having), _FIT_ROWS)]]
        fitted += [(view, reduction) for reduction in _reductions(sample, recipe)]
    view_of, reductions = tuple(view for view, _ in fitted), tuple(one for _, one in fitted)
    present = _having(views, present, view_of, reductions)
    rows = sample_rows(count, _FIT_ROWS)
    reduced = [
        reduction.transform(views[view][rows]) * present[rows, view, None]
        for view, reduction in zip(view_of, reductions, strict=True)
    ]
    if weigh_views and len(views) > 1:
        unweighted = _spaces(recipe, view_of, reductions, reduced, weights)[0]
        weights = agreement_weights(unweighted.blocks(reduced), present[rows])
    spaces = _spaces(recipe, view_of, reductions, reduced, weights)
    return Preparation(view_of, reductions, spaces, weights, tuple(reduced), present[rows])


def _having(
    views: Sequence[Matrix],
    present: Array | None,
    view_of: Sequence[int],
    reductions: Sequence[Reduction],
) -> Array:
    """An empty row of counts says nothing, and would make all such samples look alike."""
    having = np.ones((views[0].shape[0], len(views)), bool) if present is None else present.copy()
    counted = {view for view, one in zip(view_of, reductions, strict=True) if one.unit_length}
    for view in counted:
        having[:, view] &= np.asarray((views[view] != 0).sum(axis=1)).ravel() > 0
    return having


def _reductions(sample: Matrix, recipe: Recipe) -> list[Reduction]:
    """The view's reduction for the first space, and for the second if that differs."""
    if sparse.issparse(sample) and sample.nnz > 0.4 * sample.shape[0] * sample.shape[1]:
        sample = sample.toarray()
    if recipe == "pca":
        most = 1000 if sparse.issparse(sample) else None
        return [fit_reduction(sample, "plain", 0.9, most, rooted=False)]
    # A narrow view has no noise floor to cut off, and its last component may be the telling one.
    variance, rooted = 0.95 if sample.shape[1] > 16 else 1, is_skewed(sample)
    scalings = scalings_by_kind(sample, rooted=rooted)[: 2 if recipe == "ensemble" else 1]
    found = [fit_reduction(sample, s, variance, _MOST_COMPONENTS, rooted=rooted) for s in scalings]
    if recipe == "ensemble" and scalings == ["counts"]:
        found.append(replace(found[0], axes=found[0].axes[:, :_TOPICS]))
    return found


def _spaces(
    recipe: Recipe,
    view_of: Sequence[int],
    reductions: Sequence[Reduction],
    reduced: Sequence[Array],
    weights: Array,
) -> tuple[Space, ...]:
    first = [view_of.index(view) for view in range(len(weights))]
    if recipe == "pca":
        return (whitened_space(first, reduced, weights),)
    by_kind = tempered_space(first, reduced, weights)
    if recipe == "kind":
        return (by_kind,)
    last = [at + view_of.count(view) - 1 for view, at in enumerate(first)]
    widths = np.array([max(1, len(reductions[at].columns)) for at in last])
    return by_kind, tempered_space(last, reduced, weights * np.sqrt(widths))
