"""JGC-MFME: learn the graph S and the soft labels F in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array, Sparse, unit_rows
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.laplacian import laplacian, reached, symmetric
from jgcviz.graph.neighbours import Neighbours, nearest, pair_distances, rerank, without_hubs
from jgcviz.progress import Progress, silent
from jgcviz.solvers.centring import Centring
from jgcviz.solvers.fixed_graphs import local_smoothness
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.metric import Metric, learn_metric
from jgcviz.solvers.settings import Settings
from jgcviz.solvers.system import Inverse, System, classes_of, one_hot

_SEARCH_AGAIN_UP_TO = 5000  # nodes; beyond, the learned metric only reorders known candidates


@dataclass(frozen=True)
class _Part:
    """One space's graph, and its share of S."""

    graph: AdaptiveGraph
    share: float
    weights: Array


def alternate(
    geometry: Geometry,
    labels: Array,
    settings: Settings,
    linear_term: LinearTerm,
    progress: Progress = silent,
) -> Learned:
    """Start from the graph of the features alone, so the result never depends on history."""
    targets = one_hot(labels, classes_of(labels))
    within_reach = reached(geometry.component, labels)
    shrinkage = local_smoothness(geometry, settings)
    single = (
        geometry.points.dtype == np.float32 and settings.mu * settings.alpha >= 1e-3 * settings.lam
    )

    def label_step(parts: Sequence[_Part], start: Array | None) -> tuple[Sparse, System, Array]:
        affinity = _affinity(parts).astype(np.float32 if single else np.float64)
        system = System(
            smoothness=laplacian(symmetric(affinity)) * settings.lam,
            label_weight=settings.label_weight,
            shrinkage=shrinkage,
            linear_weight=settings.mu * settings.alpha,
            basis=linear_term.basis,
            tolerance=1e-4 if single else 1e-12,
        )
        return affinity, system, Inverse(system, labels).soft_labels(targets, start)

    parts = _feature_parts(geometry, settings)
    affinity, system, soft_labels = label_step(parts, None)
    graphs, objective = [affinity], [_graph_cost(parts) + system.energy(soft_labels, targets)]
    centring = Centring(affinity, targets, within_reach)
    rounds = settings.max_iter if targets.shape[1] > 1 else 0
    metric = None
    if rounds and settings.learn_metric:
        metric = learn_metric(geometry.points, labels, geometry.preparation.sphericity)
    for done in range(rounds):
        progress("Learning the graph", (done + 1) / (rounds + 1))
        if metric and done == 0:
            parts = _with_metric(parts, metric, geometry, settings)
        elif settings.feedback:
            parts = _graph_step(parts, _directions(soft_labels, within_reach, centring), settings)
        else:
            parts = _graph_step(parts, soft_labels, settings)
        affinity, system, soft_labels = label_step(parts, soft_labels)
        graphs.append(affinity)
        objective.append(_graph_cost(parts) + system.energy(soft_labels, targets))
        if abs(objective[-2] - objective[-1]) < settings.tol * abs(objective[-2]):
            break
    weights = centring.weights(soft_labels) if settings.centre else None
    return Learned(
        system, soft_labels, tuple(graphs), tuple(objective), weights, linear_term, metric
    )


def _adaptive(candidates: Neighbours, geometry: Geometry, settings: Settings) -> AdaptiveGraph:
    # Hubs arise in many dimensions. In few, a crowded spot is simply the heart of a cluster.
    discount = settings.hub_discount * geometry.preparation.sphericity
    return AdaptiveGraph.keeping(settings.n_neighbors, without_hubs(candidates, discount))


def _feature_parts(geometry: Geometry, settings: Settings) -> list[_Part]:
    graphs = [_adaptive(table, geometry, settings) for table in geometry.candidates]
    return [_Part(graph, 1 / len(graphs), graph.weights()) for graph in graphs]


def _with_metric(
    parts: Sequence[_Part], metric: Metric, geometry: Geometry, settings: Settings
) -> list[_Part]:
    width = geometry.candidates[0].indices.shape[1]
    points = metric.transform(geometry.points)
    if geometry.size <= _SEARCH_AGAIN_UP_TO:
        candidates = nearest(points, width)
    else:
        candidates = rerank(points, np.hstack([t.indices for t in geometry.candidates]), width)
    graph = _adaptive(candidates, geometry, settings)
    others = [_Part(part.graph, part.share * (1 - metric.share), part.weights) for part in parts]
    return [*others, _Part(graph, metric.share, graph.weights())]


def _directions(soft_labels: Array, within_reach: Array, centring: Centring) -> Array:
    """Which classes each node leans to, however near or far the labels are."""
    scores = soft_labels - centring.weights(soft_labels) @ soft_labels
    return np.asarray(
        unit_rows(scores - scores.mean(axis=1, keepdims=True)) * within_reach[:, None]
    )


def _graph_step(parts: Sequence[_Part], soft_labels: Array, settings: Settings) -> list[_Part]:
    stepped = []
    for part in parts:
        candidates = part.graph.candidates
        scale = settings.lam
        if settings.feedback:
            # As published, the label term is dwarfed by feature distances and moves almost nothing.
            scale = settings.feedback * abs(
                float(np.median(candidates.distances[:, : part.graph.k]))
            )
        weights = part.graph.weights(scale * pair_distances(soft_labels, candidates.indices))
        stepped.append(_Part(part.graph, part.share, weights))
    return stepped


def _affinity(parts: Sequence[_Part]) -> Sparse:
    first, *others = (part.graph.candidates.to_sparse(part.weights * part.share) for part in parts)
    return sum(others, first)


def _graph_cost(parts: Sequence[_Part]) -> float:
    cost = 0.0
    for part in parts:
        row_costs = part.graph.candidates.distances + part.graph.gamma[:, None] * part.weights
        cost += part.share * float((row_costs * part.weights).sum(dtype=np.float64)) / 2
    return cost
