"""Turn views into spaces: arrays in which Euclidean distance means dissimilarity."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, dense, sample_rows, unit_rows
from jgcviz.features.columns import ColumnScale, fits_columns, scaled_columns
from jgcviz.features.reduction import Reduction, fit_reduction, is_skewed, scaling_by_kind
from jgcviz.features.spaces import Space, tempered_space, whitened_space
from jgcviz.features.view_weights import agreement_weights, weights_by_kind
from jgcviz.graph.neighbours import nearest
from jgcviz.progress import Progress, silent
from jgcviz.schema import ViewKind

Recipe: TypeAlias = Literal["pca", "kind", "ensemble"] | None
"""None: as given. ``pca``: the paper's. ``kind``: by kind. ``ensemble``: also coarsely."""

_FIT_ROWS = 8000
_LEAST_COMPONENTS = 64  # a few correlated columns can hold 95% of the variance, but not the classes
_MOST_COMPONENTS = 160
_COARSE_COMPONENTS = 30
_FINE_POWER, _COARSE_POWER = 0.5, 0.25
_DONORS = 5
_EMBEDDING_FROM = 256  # columns


@dataclass(frozen=True)
class Preparation:
    """The fitted preparation. The first space also serves the linear term and the maps."""

    reductions: tuple[Reduction, ...]  # one a view
    spaces: tuple[Space, ...]
    view_weights: Array
    donors: tuple[Array, ...]  # reduced rows that lend a view to samples that lack it
    donors_have: Array
    column_scales: dict[int, ColumnScale] = field(default_factory=dict)  # of views that are tables

    @property
    def column_views(self) -> Array:
        """The view behind each of the `columns`."""
        widths = [len(scale.sources) for scale in self.column_scales.values()]
        return np.repeat(np.array(list(self.column_scales), int), widths)

    @property
    def is_table(self) -> bool:
        """Whether views that are tables have most of the weight."""
        return bool(self.view_weights[list(self.column_scales)].sum() > self.view_weights.sum() / 2)

    def columns(self, views: Sequence[Matrix], present: Array | None = None) -> Array:
        """The columns of tables, scaled but not mixed."""
        return scaled_columns(self.column_scales, views, _presence(views, present, ()))

    @property
    def sphericity(self) -> float:
        return self.spaces[0].sphericity if self.spaces else 0.0

    def transform(self, views: Sequence[Matrix], present: Array | None = None) -> list[Array]:
        """One array of points a space. ``present`` (n, views) marks the views a sample has."""
        if not self.spaces:
            return [np.hstack([dense(view) for view in views]).astype(np.float64)]
        reduced = [one.transform(view) for one, view in zip(self.reductions, views, strict=True)]
        present = _presence(views, present, self.reductions)
        if not present.all():
            self._impute_missing_views(reduced, present)
        return [space.points(reduced) for space in self.spaces]

    def _impute_missing_views(self, reduced: list[Array], present: Array) -> None:
        """Give a sample the mean view of the samples that resemble it in the views it has."""
        for view, block in enumerate(reduced):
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
                reduced[view][rows] = self.donors[view][alike].mean(axis=1)


def fit_preparation(
    views: Sequence[Matrix],
    recipe: Recipe,
    *,
    present: Array | None = None,
    weigh_views: bool = False,
    kinds: Sequence[ViewKind] | None = None,
    progress: Progress = silent,
) -> Preparation:
    """Fit a recipe on a seeded sample of the rows. Without ``kinds``, all views are alike."""
    count = views[0].shape[0]
    present = np.ones((count, len(views)), bool) if present is None else present
    weights = np.ones(len(views))
    if recipe is None:
        return Preparation((), (), weights, (), present[:0])
    rows, reductions, scales = sample_rows(count, _FIT_ROWS), [], {}
    for view, values in enumerate(views):
        progress("Preparing views", view / len(views))
        having = np.flatnonzero(present[:, view])
        sample = values[having[sample_rows(len(having), _FIT_ROWS)]]
        if kinds and _is_table(sample, kinds[view], alone=len(views) == 1):
            gappy = np.where(present[rows][:, [view]], values[rows], np.nan)
            scales[view] = ColumnScale.of(gappy if present[rows, view].any() else sample)
        reductions.append(_reduction(sample, recipe, scales.get(view)))
    sampled = [values[rows] for values in views]
    present = _presence(sampled, present[rows], reductions)
    reduced = [
        reduction.transform(values) * has[:, None]
        for reduction, values, has in zip(reductions, sampled, present.T, strict=True)
    ]
    by_kind = weights_by_kind(kinds) if kinds and weigh_views else None
    if by_kind is not None:
        weights = by_kind
    elif weigh_views and len(views) > 1:
        weights = agreement_weights(_main_space(recipe, reduced, weights).blocks(reduced), present)
    spaces = [_main_space(recipe, reduced, weights)]
    if recipe == "ensemble":
        widths = np.array([max(1, len(reduction.columns)) for reduction in reductions])
        # Where nothing else is known, a wide view is likelier to hold the broad clusters.
        trust = weights * np.sqrt(widths) if by_kind is None else weights
        spaces.append(_coarse_space(reduced, trust))
    return Preparation(tuple(reductions), tuple(spaces), weights, tuple(reduced), present, scales)


def _is_table(sample: Matrix, kind: ViewKind, *, alone: bool) -> bool:
    """A plain array is a table if it is the only view. An embedding never is, even in a CSV."""
    if kind not in (ViewKind.TABLE, ViewKind.SIDE) and not (kind is ViewKind.ARRAY and alone):
        return False
    if not fits_columns(sample) or len(sample) == 0:
        return False
    flags = ((sample == 0) | (sample == 1) | np.isnan(sample)).all(axis=0)
    return bool((~flags).sum() < _EMBEDDING_FROM)


def _presence(
    views: Sequence[Matrix], present: Array | None, reductions: Sequence[Reduction]
) -> Array:
    """Which views each sample has. An empty row of counts is missing, or all would look alike."""
    having = np.ones((views[0].shape[0], len(views)), bool) if present is None else present.copy()
    for view, reduction in enumerate(reductions):
        if reduction.unit_length:
            having[:, view] &= np.asarray((views[view] != 0).sum(axis=1)).ravel() > 0
    return having


def _reduction(sample: Matrix, recipe: Recipe, scale: ColumnScale | None = None) -> Reduction:
    if scale and scale.is_mixed and recipe != "pca":
        # As z-scores, each rare category would cut its samples off from the rest of the graph.
        scaled = scale.transform(sample)
        fitted = fit_reduction(
            scaled, "plain", 0.95, least=_LEAST_COMPONENTS, most=_MOST_COMPONENTS
        )
        return replace(fitted, first=scale)
    if sparse.issparse(sample) and sample.nnz > 0.4 * sample.shape[0] * sample.shape[1]:
        sample = sample.toarray()
    if recipe == "pca":
        return fit_reduction(sample, "plain", 0.9, most=1000 if sparse.issparse(sample) else None)
    rooted = is_skewed(sample)
    scaling = scaling_by_kind(sample, rooted=rooted)
    return fit_reduction(
        sample, scaling, 0.95, least=_LEAST_COMPONENTS, most=_MOST_COMPONENTS, rooted=rooted
    )


def _main_space(recipe: Recipe, reduced: Sequence[Array], weights: Array) -> Space:
    if recipe == "pca":
        return whitened_space(reduced, weights)
    return tempered_space(reduced, weights, _FINE_POWER)


def _coarse_space(reduced: Sequence[Array], weights: Array) -> Space:
    """Only the leading components, which keep broad clusters that finer ones can hide."""
    leading = [view[:, :_COARSE_COMPONENTS] for view in reduced]
    return tempered_space(leading, weights, _COARSE_POWER)
