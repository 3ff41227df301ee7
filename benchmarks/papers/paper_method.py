"""JGC-MFME as published: its label step on a given graph, and the search over its grid."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from benchmarks.papers.protocol import accuracy
from jgcviz.arrays import UNLABELED
from jgcviz.evidence import Evidence
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.laplacian import laplacian, symmetric
from jgcviz.solvers.alternation import JgcMfme
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.system import Inverse, System, classes_of, one_hot

PUBLISHED = JgcMfme()
_PROJECTION_VALUES = (0.0001, 0.001, 0.01, 0.1, 2, 5, 10, 100, 1000)
GRID = {
    "mu": _PROJECTION_VALUES,
    "alpha": _PROJECTION_VALUES,
    "lam": (0.0001, 0.001, 0.01, 0.1, 2, 5, 10, 20),
}
_START = replace(PUBLISHED, mu=2, alpha=0.01, lam=2)  # the default's mu alpha, within the grid
_MOST_DENSE = 3000


def targets_of(labels):
    """Y, with the classes in the order of their numbers."""
    return one_hot(labels, np.arange(labels.max() + 1)).astype(float)


def adaptive_graph(geometry, n_neighbors):
    """The symmetric part of the initial S."""
    candidates = geometry.candidates[0]
    return symmetric(candidates.to_sparse(AdaptiveGraph.keeping(n_neighbors, candidates).weights()))


def fme_solver(graph, term, settings):
    """A function from labels to FME's F on a symmetric graph.

    The graph is scaled to S's mean degree of one, so that ``lam`` means the same on every graph.
    """
    smoothness = laplacian(graph.astype(float))
    smoothness *= settings.lam / smoothness.diagonal().mean()
    u, weight = settings.label_weight, settings.mu * settings.alpha
    if graph.shape[0] > _MOST_DENSE:
        system = System(smoothness.astype(np.float32), u, None, weight, term.basis, tolerance=1e-5)
        return lambda labels: Inverse(system, labels).soft_labels(targets_of(labels))
    basis = term.basis.astype(float)
    shared = smoothness.toarray() + weight * (np.eye(len(basis)) - basis @ basis.T)

    def by_cholesky(labels):
        matrix = shared.copy()
        matrix[np.diag_indices_from(matrix)] += u * (labels != UNLABELED)
        factor = cho_factor(matrix.T, overwrite_a=True, check_finite=False)
        return cho_solve(factor, u * targets_of(labels), check_finite=False)

    return by_cholesky


def jgc_soft_labels(geometry, labels, settings):
    """The whole alternation, by jgcviz's own solver."""
    return settings.learn(geometry, Evidence.of_labels(labels)).soft_labels[
        :, np.argsort(classes_of(labels))
    ]


def best_settings(geometry, labels, truth, full_grid):
    """The most accurate grid point on one split, judged by a label step on the initial graph."""
    graph = adaptive_graph(geometry, PUBLISHED.n_neighbors)
    exact = geometry.size <= _MOST_DENSE  # rounding would cost Cholesky its positive pivots
    points = geometry.points.astype(float) if exact else geometry.points
    term_for = cache(lambda alpha: LinearTerm.of(points, alpha))

    @cache
    def score(settings):
        scores = fme_solver(graph, term_for(settings.alpha), settings)(labels)
        return accuracy(scores.argmax(axis=1), truth, labels)

    if full_grid:
        every = (dict(zip(GRID, values, strict=True)) for values in product(*GRID.values()))
        return max((replace(PUBLISHED, **point) for point in every), key=score)
    best, before = _START, None
    while best != before:
        before = best
        for name, values in GRID.items():
            best = max([best, *(replace(best, **{name: value}) for value in values)], key=score)
    return best


def settings_text(settings):
    return f"{settings.lam:g}, {settings.mu:g}, {settings.alpha:g}"
