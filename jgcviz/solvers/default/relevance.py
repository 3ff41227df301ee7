"""How much each view, each column and each term of the kernel counts.

These weights maximise the kernel's marginal likelihood. Unlike leave-one-out, it is not biased by
the order in which the queue chose the labels.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize
from scipy.special import softmax

from jgcviz.arrays import Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.kernel import Kernel
from jgcviz.solvers.geometry import Geometry

MOST_LABELS = 400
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
    """``importance`` is the trees', for each column. Without ``free``, the priors are returned."""
    blocks, prior, owners = _blocks(geometry, importance, folds)
    is_table = np.isin(owners, list(geometry.preparation.column_scales))
    tabular = float(prior[is_table].sum())
    terms = (1 - tabular) * np.array(constants.KERNEL_TERMS) + tabular * np.array(
        constants.KERNEL_TERMS_ON_TABLES
    )
    shares, centre = prior, geometry.moments[0]
    if free and folds.is_held_out.any() and folds.targets.shape[1] > 1:
        nodes = folds.nodes
        known = np.hstack([geometry.points[nodes], geometry.columns[nodes]]) - centre
        grams = np.array(
            [(known * block)[:, block > 0] @ known[:, block > 0].T for block in blocks]
        )
        smoothed = geometry.smoothed_points[nodes]
        shares, terms = _maximise_likelihood(
            grams, _gaussian(smoothed @ smoothed.T), folds.targets, prior, terms
        )
    scale = np.sqrt(shares @ blocks).astype(np.float32)
    of_points, of_columns = np.split(scale, [geometry.points.shape[1]])
    feature_weights = FeatureWeights(of_points, of_columns, (centre * scale).astype(np.float32))
    view_shares = np.bincount(owners, shares, len(geometry.view_widths))
    tabular = float(shares[is_table].sum())
    return Relevance(feature_weights, Kernel(*terms.tolist()), view_shares, tabular)


def _blocks(
    geometry: Geometry, importance: Array | None, folds: Folds
) -> tuple[Array, Array, Array]:
    """Up to three blocks per view: its components, its columns, and its columns by importance.

    Returns each block's squared scales, which give it unit variance, its prior weight and its view.
    """
    preparation, variance = geometry.preparation, geometry.moments[1]
    of_points = np.repeat(np.arange(len(geometry.view_widths)), geometry.view_widths)
    view_of = np.concatenate([of_points, preparation.column_views])
    is_column = np.arange(len(view_of)) >= len(of_points)
    weighed = is_column.astype(float)
    if importance is not None:
        weighed[is_column] = importance + importance.mean() * constants.IMPORTANCE_FLOOR / np.sqrt(
            len(folds.nodes)
        )
    column_share = float(
        np.interp(folds.labels_per_class, constants.LABELS_FOR_COLUMNS, constants.AS_COLUMNS)
    )
    candidates = []
    for view, weight in enumerate(preparation.view_weights.tolist()):
        own = view_of == view
        as_columns = column_share * (own & is_column).any()
        candidates += [
            (own & ~is_column, weight * (1 - as_columns), view),
            (own & is_column, weight * as_columns * (1 - constants.BY_IMPORTANCE), view),
            (own * weighed, weight * as_columns * constants.BY_IMPORTANCE, view),
        ]
    kept = [
        (scale / max(scale @ variance, 1e-12), *rest) for scale, *rest in candidates if rest[0] > 0
    ]
    blocks, prior, owners = map(np.array, zip(*kept, strict=True))
    return blocks.astype(np.float32), prior / prior.sum(), owners


def _maximise_likelihood(
    grams: Array, smoothed: Array, targets: Array, shares: Array, terms: Array
) -> tuple[Array, Array]:
    start = np.log(np.concatenate([shares, terms]))
    spread = np.repeat([constants.VIEW_SPREAD, constants.TERM_SPREAD], [len(shares), len(terms)])

    def cost(steps: Array) -> tuple[float, Array]:
        value, slope = log_loss(start + spread * steps, grams, smoothed, targets)
        return value + steps @ steps / 2, spread * slope + steps

    options = {"maxfun": _MOST_STEPS, "ftol": 1e-4}
    steps = optimize.minimize(cost, 0 * start, method="L-BFGS-B", jac=True, options=options).x
    shares, terms = map(softmax, np.split(start + spread * steps, [len(shares)]))
    return shares, terms


def log_loss(logits: Array, grams: Array, smoothed: Array, targets: Array) -> tuple[float, Array]:
    """The negative log marginal likelihood at the best overall scale, and its gradient."""
    count, class_count = targets.shape
    shares, terms = map(softmax, np.split(logits, [len(grams)]))
    inner = np.tensordot(shares, grams, 1)
    parts = np.array([inner, _gaussian(inner), smoothed])
    covariance = (
        np.tensordot(terms, parts, 1)
        + constants.KERNEL_CONSTANT
        + constants.KERNEL_NOISE * np.eye(count)
    )
    factor = linalg.cho_factor(covariance, check_finite=False)
    precision = linalg.cho_solve(factor, np.eye(count), check_finite=False)
    centred = targets - 1 / class_count
    solved = precision @ centred
    residual, outputs = (
        float((solved * centred).sum()),
        min(class_count - 1, constants.MOST_OUTPUTS),
    )
    value = outputs * (np.log(factor[0].diagonal()).sum() + count * np.log(residual) / 2)
    by_cell = outputs / 2 * (precision - count / residual * solved @ solved.T)
    by_rbf = terms[1] * by_cell * parts[1]
    by_inner = terms[0] * by_cell + by_rbf - np.diag(by_rbf.sum(axis=1))
    slopes = (shares, np.tensordot(grams, by_inner, 2)), (terms, np.tensordot(parts, by_cell, 2))
    return float(value), np.concatenate([one * (slope - one @ slope) for one, slope in slopes])


def _gaussian(inner: Array) -> Array:
    halves = inner.diagonal() / 2
    return np.asarray(np.exp(inner - halves - halves[:, None]))
