"""How much each view, each column and each term of the kernel counts.

They maximise the kernel's marginal likelihood: how well each label is predicted from the labels
before it, in any order. Unlike leave-one-out, that is not misled by how the queue chose them.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default import kernel as kernels
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.kernel import Kernel
from jgcviz.solvers.geometry import Geometry

MOST_LABELS = 400
_TERMS = np.array([0.2, 0.4, 0.4])  # linear, curved and surroundings, before any label
_TABLE_TERMS = np.array([0.25, 0.65, 0.1])
# A table counts by its principal components, and with more labels a class by its single columns.
_LABELS_FOR_COLUMNS, _AS_COLUMNS = (3, 10), (0.05, 0.8)
_AS_WEIGHED = 0.7  # of the columns' weight goes to them as the trees weigh them
_VIEW_SPREAD, _TERM_SPREAD = 1.0, 0.7  # of the prior on the logarithms
_MOST_OUTPUTS = 4  # the columns of Y are far from independent
_FLOOR = 3  # over the root of the labels: the importance that any column has, in mean importances
_MOST_STEPS = 12


@dataclass(frozen=True)
class FeatureWeights:
    """Scales the prepared points and the columns of tables by how much each matters."""

    points: Array
    columns: Array
    centre: Array

    def features(self, points: Array, columns: Array) -> Array:
        return np.asarray(
            np.hstack([points * self.points, columns * self.columns], dtype=np.float32)
            - self.centre
        )


@dataclass(frozen=True)
class Relevance:
    feature_weights: FeatureWeights
    kernel: Kernel
    view_shares: Array
    tabular: float  # the share of the views that are tables


def weigh(geometry: Geometry, folds: Folds, importance: Array | None, *, free: bool) -> Relevance:
    """``importance`` is what trees found for each column. Unless ``free``, the priors stand."""
    blocks, prior, owners = _blocks(geometry, importance, folds)
    is_table = np.isin(owners, list(geometry.preparation.column_scales))
    tabular = float(prior[is_table].sum())
    terms = (1 - tabular) * _TERMS + tabular * _TABLE_TERMS
    shares, centre = prior, geometry.moments[0]
    if free and folds.judged.any() and folds.targets.shape[1] > 1:
        nodes = folds.nodes
        known = np.hstack([geometry.points[nodes], geometry.columns[nodes]]) - centre
        grams = np.array(
            [(known * block)[:, block > 0] @ known[:, block > 0].T for block in blocks]
        )
        around = geometry.surroundings[nodes]
        shares, terms = _likeliest(grams, _gaussian(around @ around.T), folds.targets, prior, terms)
    scale = np.sqrt(shares @ blocks).astype(np.float32)
    of_points, of_columns = np.split(scale, [geometry.points.shape[1]])
    feature_weights = FeatureWeights(of_points, of_columns, (centre * scale).astype(np.float32))
    view_shares = np.bincount(owners, shares, len(geometry.view_widths))
    tabular = float(shares[is_table].sum())
    return Relevance(feature_weights, Kernel(*terms.tolist()), view_shares, tabular)


def _blocks(
    geometry: Geometry, importance: Array | None, folds: Folds
) -> tuple[Array, Array, Array]:
    """Ways to look at a view: squared scales that give unit variance, their prior, their view."""
    preparation, variance = geometry.preparation, geometry.moments[1]
    of_points = np.repeat(np.arange(len(geometry.view_widths)), geometry.view_widths)
    view_of = np.concatenate([of_points, preparation.column_views])
    is_column = np.arange(len(view_of)) >= len(of_points)
    weighed = is_column.astype(float)
    if importance is not None:
        weighed[is_column] = importance + importance.mean() * _FLOOR / np.sqrt(len(folds.nodes))
    ways, readiness = [], float(np.interp(folds.labels_per_class, _LABELS_FOR_COLUMNS, _AS_COLUMNS))
    for view, trust in enumerate(preparation.view_weights.tolist()):
        own = view_of == view
        as_columns = readiness * (own & is_column).any()
        ways += [
            (own & ~is_column, trust * (1 - as_columns), view),
            (own & is_column, trust * as_columns * (1 - _AS_WEIGHED), view),
            (own * weighed, trust * as_columns * _AS_WEIGHED, view),
        ]
    kept = [(scale / max(scale @ variance, 1e-12), *rest) for scale, *rest in ways if rest[0] > 0]
    blocks, prior, owners = map(np.array, zip(*kept, strict=True))
    return blocks.astype(np.float32), prior / prior.sum(), owners


def _likeliest(
    grams: Array, around: Array, targets: Array, shares: Array, terms: Array
) -> tuple[Array, Array]:
    start = np.log(np.concatenate([shares, terms]))
    spread = np.repeat([_VIEW_SPREAD, _TERM_SPREAD], [len(shares), len(terms)])

    def cost(steps: Array) -> tuple[float, Array]:
        value, slope = log_loss(start + spread * steps, grams, around, targets)
        return value + steps @ steps / 2, spread * slope + steps

    options = {"maxfun": _MOST_STEPS, "ftol": 1e-4}
    steps = optimize.minimize(cost, 0 * start, method="L-BFGS-B", jac=True, options=options).x
    shares, terms = map(softmax, np.split(start + spread * steps, [len(shares)]))
    return shares, terms


def log_loss(logits: Array, grams: Array, around: Array, targets: Array) -> tuple[float, Array]:
    """The negative log marginal likelihood at the best overall scale, and its gradient."""
    count, class_count = targets.shape
    shares, terms = map(softmax, np.split(logits, [len(grams)]))
    inner = np.tensordot(shares, grams, 1)
    parts = np.array([inner, _gaussian(inner), around])
    covariance = np.tensordot(terms, parts, 1) + kernels.CONSTANT + kernels.NOISE * np.eye(count)
    factor = linalg.cho_factor(covariance, check_finite=False)
    precision = linalg.cho_solve(factor, np.eye(count), check_finite=False)
    centred = targets - 1 / class_count
    solved = precision @ centred
    misfit, outputs = float((solved * centred).sum()), min(class_count - 1, _MOST_OUTPUTS)
    value = outputs * (np.log(factor[0].diagonal()).sum() + count * np.log(misfit) / 2)
    by_cell = outputs / 2 * (precision - count / misfit * solved @ solved.T)
    bent = terms[1] * by_cell * parts[1]
    by_inner = terms[0] * by_cell + bent - np.diag(bent.sum(axis=1))
    slopes = (shares, np.tensordot(grams, by_inner, 2)), (terms, np.tensordot(parts, by_cell, 2))
    return float(value), np.concatenate([one * (slope - one @ slope) for one, slope in slopes])


def _gaussian(inner: Array) -> Array:
    halves = inner.diagonal() / 2
    return np.asarray(np.exp(inner - halves - halves[:, None]))
