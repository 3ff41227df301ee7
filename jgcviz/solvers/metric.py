"""Learn a metric from the labels: shrink the directions in which a class varies within itself."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from jgcviz.arrays import UNLABELED, Array, rounded_rows, sample_rows, unit_rows
from jgcviz.parallel import by_spans

_ROWS = 4096
_MOST_LABELS = 3000
_FOLDS = 4
BASE_SHARE, _MOST_SHARE = 0.25, 0.9


@dataclass(frozen=True)
class Metric:
    """``x -> x - (x axes * shrink) axes'``, and the share of the graph that it should build."""

    axes: Array
    shrink: Array
    sphericity: float
    share: float = BASE_SHARE

    def transform(self, points: Array) -> Array:
        width, rank = self.axes.shape
        factors = [self.axes * self.shrink, self.axes.T]
        if min(2 * rank, len(points)) > width:  # then one product with a square matrix is cheaper
            factors = [factors[0] @ factors[1]]
        moved = np.empty(points.shape, np.result_type(points, self.axes))

        def move(span: slice) -> None:
            removed = reduce(np.matmul, factors, points[span])
            rounded_rows(np.subtract(points[span], removed, out=moved[span]), self.sphericity)

        by_spans(move, len(points), _ROWS)
        return moved


def learn_metric(points: Array, labels: Array, sphericity: float) -> Metric | None:
    """None while the labels say too little about variation within classes."""
    given = np.flatnonzero(labels != UNLABELED)
    given = given[sample_rows(len(given), _MOST_LABELS)]
    known = points[given]
    _, first, classes = np.unique(labels[given], return_index=True, return_inverse=True)
    classes = np.argsort(np.argsort(first))[classes]
    metric = whitening(known, classes, sphericity)
    if metric is None or len(first) < 2:
        return None
    plain, learned = _held_out(known, classes, sphericity)
    share = BASE_SHARE + (_MOST_SHARE - BASE_SHARE) * clear_lead(learned, plain)
    return replace(metric, share=share)


def clear_lead(is_right: Array, rival_is_right: Array) -> float:
    """From 0 to 1, how surely one classifier beats another on the same labels, by McNemar's z."""
    wins, losses = (is_right & ~rival_is_right).sum(), (rival_is_right & ~is_right).sum()
    return float(np.interp((wins - losses) / np.sqrt(max(1, wins + losses)), [1.5, 3.5], [0, 1]))


def whitening(
    points: Array, classes: Array, sphericity: float, least_shrinkage: float = 0.1
) -> Metric | None:
    """Whiten by the within-class covariance, with oracle approximating shrinkage (OAS)."""
    counts = np.bincount(classes)
    sums = np.zeros((len(counts), points.shape[1]), points.dtype)
    np.add.at(sums, classes, points)
    repeated = counts[classes] > 1
    residuals = (points - (sums / np.maximum(counts, 1)[:, None])[classes])[repeated]
    freedom, width = len(points) - np.count_nonzero(counts), points.shape[1]
    if freedom < 3 or width < 2 or not residuals.any():
        return None
    energy: Array
    axes: Array
    if len(residuals) < width:
        energy, rows = np.linalg.eigh(residuals @ residuals.T)
        axes = unit_rows(rows.T @ residuals).T
    else:
        energy, axes = np.linalg.eigh(residuals.T @ residuals)
    kept = energy > 1e-6 * energy[-1]
    energy, axes = energy[kept], axes[:, kept]
    total, squares = energy.sum(), (energy**2).sum()
    spread = max(squares - total**2 / width, 1e-12 * squares)
    shrinkage = float(np.clip((squares + total**2) / ((freedom + 1) * spread), least_shrinkage, 1))
    stretch = 1 + (1 - shrinkage) / shrinkage * energy * width / total
    return Metric(axes.astype(points.dtype), (1 - stretch**-0.5).astype(points.dtype), sphericity)


def _held_out(points: Array, classes: Array, sphericity: float) -> tuple[Array, Array]:
    """Whether each label's nearest other label is right: without the metric, and with it."""
    fold = np.empty(len(points), int)
    fold[np.argsort(classes, kind="stable")] = np.arange(len(points)) % _FOLDS
    plain, learned = np.zeros((2, len(points)), bool)
    for held in (fold == number for number in range(_FOLDS)):
        metric = whitening(points[~held], classes[~held], sphericity)
        if metric is not None:
            plain[held] = _nearest_is_right(points, classes, held)
            learned[held] = _nearest_is_right(metric.transform(points), classes, held)
    return plain, learned


def _nearest_is_right(points: Array, classes: Array, held: Array) -> Array:
    kept = points[~held]
    closest = ((kept**2).sum(axis=1) - 2 * points[held] @ kept.T).argmin(axis=1)
    return np.asarray(classes[~held][closest] == classes[held])
