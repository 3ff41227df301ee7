"""Baselines that fuse one sparse graph a view: SNF, MLGC, SMGI and AMGL.

``targets`` is Y: one-hot, with zero rows for unlabeled samples.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import norm

from jgcviz.graph.adaptive import project_to_simplex
from jgcviz.graph.laplacian import degrees, normalised, symmetric
from jgcviz.solvers.conjugate_gradients import column_dots, conjugate_gradients

_MOST_ROUNDS = 10
_SETTLED_WEIGHTS = 1e-3


def snf(graphs, rounds=20):
    """Similarity network fusion, ``P_v <- S_v mean(P_others) S_v'``. Returns the mean of the P's.

    Each product is cut down to the edges that some view has, which keeps it sparse.
    """
    kept = (sum(graphs) + sparse.eye_array(graphs[0].shape[0])).astype(bool)
    steps = [_stochastic(graph) for graph in graphs]
    states = [_half_on_diagonal(graph) for graph in graphs]
    for _ in range(rounds):
        others = [sum(states[:view] + states[view + 1 :]) for view in range(len(states))]
        states = [
            _half_on_diagonal(((step @ other).multiply(kept) @ step.T).multiply(kept))
            for step, other in zip(steps, others, strict=True)
        ]
    return symmetric(sum(states) / len(states))


def mlgc(graphs, targets, alpha=0.99):
    """LGC on the mean of the normalised affinities. Returns F."""
    mean = sum(map(normalised, graphs)) / len(graphs)
    return _solve(sparse.eye_array(len(targets)) - alpha * mean, (1 - alpha) * targets)


def smgi(graphs, targets, fit=0.01, evenness=0.1):
    """Sparse multiple graph integration, with lambda_1 and lambda_2. Returns F and view weights."""
    laplacians = [one / norm(one) for one in map(_normalised_laplacian, graphs)]
    anchor = fit * sparse.eye_array(len(targets))
    return _weigh_views(
        laplacians,
        propagate=lambda fused: _solve(anchor + fused, fit * targets),
        weigh=lambda roughness: project_to_simplex(-roughness[None] / evenness)[0],
    )


def amgl(graphs, targets):
    """Auto-weighted multiple graph learning. Returns F and view weights, scaled to sum to one."""
    free = np.flatnonzero(~targets.any(axis=1))

    def harmonic(fused):
        scores, rows = targets.astype(float), fused[free]
        scores[free] = _solve(rows[:, free], -(rows @ scores))
        return scores

    return _weigh_views(
        [_normalised_laplacian(graph) for graph in graphs],
        propagate=harmonic,
        weigh=lambda roughness: roughness**-0.5 / (roughness**-0.5).sum(),
    )


def _weigh_views(laplacians, propagate, weigh):
    """Alternate F with the weights, which follow from each view's ``tr(F' L_v F)``."""
    weights = np.full(len(laplacians), 1 / len(laplacians))
    for _ in range(_MOST_ROUNDS):
        scores = propagate(sum(w * one for w, one in zip(weights, laplacians, strict=True)))
        roughness = np.array([(scores * (one @ scores)).sum() for one in laplacians])
        before, weights = weights, weigh(roughness)
        if np.abs(weights - before).max() < _SETTLED_WEIGHTS:
            break
    return scores, weights


def _solve(matrix, right):
    return conjugate_gradients(matrix.tocsr().__matmul__, right, 1e-16 * column_dots(right, right))


def _normalised_laplacian(graph):
    return (sparse.eye_array(graph.shape[0]) - normalised(graph)).tocsr()


def _stochastic(graph):
    return (sparse.diags_array(1 / np.maximum(degrees(graph), 1e-300)) @ graph).tocsr()


def _half_on_diagonal(graph):
    between = graph - sparse.diags_array(graph.diagonal())
    return ((_stochastic(between) + sparse.eye_array(graph.shape[0])) / 2).tocsr()
