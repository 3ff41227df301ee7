"""The methods that take a Gaussian graph as given: FME, ReLISH, LGC and GFHF."""

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.gaussian import gaussian_graph, typical_width
from jgcviz.graph.laplacian import degrees, laplacian, normalised, reached
from jgcviz.solvers.centring import Centring
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.settings import Settings
from jgcviz.solvers.system import Inverse, System, classes_of, one_hot

DEGREE_FLOOR = 1e-8  # keeps 1/degree finite on an isolated sample


def solve_on_fixed_graph(
    geometry: Geometry, labels: Array, settings: Settings, linear_term: LinearTerm
) -> Learned:
    weights = gaussian_affinity(geometry, settings)
    system = fixed_system(weights, settings, linear_term)
    targets = one_hot(labels, classes_of(labels))
    soft_labels = Inverse(system, labels).soft_labels(targets)
    centring = None
    if settings.centre:
        centring = Centring(weights, targets, reached(geometry.component, labels)).weights(
            soft_labels
        )
    objective = (system.energy(soft_labels, targets),)
    return Learned(system, soft_labels, (weights,), objective, centring, linear_term)


def kernel_width(geometry: Geometry, settings: Settings) -> float:
    return settings.sigma or typical_width(geometry.candidates[0].first(settings.n_neighbors))


def gaussian_affinity(geometry: Geometry, settings: Settings) -> Sparse:
    neighbours = geometry.candidates[0].first(settings.n_neighbors)
    return gaussian_graph(neighbours, kernel_width(geometry, settings))


def local_smoothness(geometry: Geometry, settings: Settings) -> Array | None:
    """ReLISH's ``beta / degree``. The degrees of an adaptive S could not tell an outlier."""
    if not settings.beta:
        return None
    return _inverse_degrees(gaussian_affinity(geometry, settings), settings.beta)


def fixed_system(weights: Sparse, settings: Settings, linear_term: LinearTerm | None) -> System:
    match settings.method:
        case "lgc":
            spread = sparse.eye_array(weights.shape[0]) - settings.alpha * normalised(weights)
            return System(spread.tocsr(), 1 - settings.alpha, clamps=False)
        case "relish":
            shrinkage = _inverse_degrees(weights, settings.beta) if settings.beta else None
            return System(settings.alpha * laplacian(weights), 1.0, shrinkage)
        case "fme" if linear_term:
            return System(
                settings.lam * laplacian(weights),
                settings.label_weight,
                linear_weight=settings.mu * settings.alpha,
                basis=linear_term.basis,
            )
        case _:
            return System(laplacian(weights), settings.label_weight)


def _inverse_degrees(weights: Sparse, beta: float) -> Array:
    return np.asarray(beta / np.maximum(degrees(weights), DEGREE_FLOOR))
