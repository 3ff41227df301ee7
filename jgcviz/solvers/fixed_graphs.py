"""The methods that take a Gaussian graph W as given: FME, ReLISH, LGC and GFHF."""

from abc import abstractmethod
from dataclasses import dataclass, replace

from scipy import sparse

from jgcviz.arrays import Sparse
from jgcviz.evidence import Evidence
from jgcviz.graph.gaussian import inverse_degrees
from jgcviz.graph.laplacian import laplacian, normalised
from jgcviz.progress import Progress, silent
from jgcviz.solvers.centring import Centring
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.members import Member
from jgcviz.solvers.method import Method, positive, weight
from jgcviz.solvers.system import System, classes_of, one_hot


@dataclass(frozen=True, kw_only=True)
class FixedGraph(Method):
    sigma: float | None = positive(None, "Reach of an edge")

    def learn(self, geometry: Geometry, evidence: Evidence, progress: Progress = silent) -> Learned:
        labels = evidence.labels
        weights, term = geometry.gaussian(self.sigma), self.linear_term(geometry)
        system = replace(self.system(weights, term), cells=geometry.cells)
        targets = one_hot(labels, classes_of(labels))
        soft_labels = system.inverse(labels).soft_labels(targets)
        centring = None
        if self.centre:
            centring = Centring(weights, targets, geometry.reached(labels)).weights(soft_labels)
        member = Member.of_graph(soft_labels, system, centring)
        objective = (system.energy(soft_labels, targets),)
        return Learned((member,), classes_of(labels), (weights,), objective, term)

    def linear_term(self, geometry: Geometry) -> LinearTerm:
        """A method with no linear term needs one only for the exported Q: a plain ridge fit."""
        return geometry.linear_term(1.0, most_rank=1)

    @abstractmethod
    def system(self, weights: Sparse, term: LinearTerm) -> System: ...


@dataclass(frozen=True, kw_only=True)
class Fme(FixedGraph):
    name, title = "fme", "FME"

    lam: float = positive(1.0, "Smoothness along edges")
    mu: float = weight(0.02, "Weight of the linear fit")
    alpha: float = positive(1.0, "Tightness of the linear fit")
    label_weight: float = positive(100.0, "Trust in human labels")

    def linear_term(self, geometry: Geometry) -> LinearTerm:
        return geometry.linear_term(self.alpha, most_rank=64)

    def system(self, weights: Sparse, term: LinearTerm) -> System:
        smoothness = self.lam * laplacian(weights)
        return System(smoothness, self.label_weight, None, self.mu * self.alpha, term.basis)


@dataclass(frozen=True, kw_only=True)
class Relish(FixedGraph):
    name, title = "relish", "ReLISH"

    alpha: float = positive(1.0, "Smoothness along edges")
    beta: float = weight(0.01, "Distrust of weak samples")

    def system(self, weights: Sparse, term: LinearTerm) -> System:
        shrinkage = self.beta * inverse_degrees(weights) if self.beta else None
        return System(self.alpha * laplacian(weights), 1.0, shrinkage)


@dataclass(frozen=True, kw_only=True)
class Lgc(FixedGraph):
    name, title = "lgc", "LGC"

    alpha: float = positive(0.99, "How far labels spread", below=1)

    def system(self, weights: Sparse, term: LinearTerm) -> System:
        spread = sparse.eye_array(weights.shape[0]) - self.alpha * normalised(weights)
        return System(spread.tocsr(), 1 - self.alpha, clamps=False)


@dataclass(frozen=True, kw_only=True)
class Gfhf(FixedGraph):
    name, title = "gfhf", "GFHF"

    # Large enough to hold the labels, and small enough for a removal to stay exact.
    label_weight: float = positive(1e4, "Trust in human labels")

    def system(self, weights: Sparse, term: LinearTerm) -> System:
        return System(laplacian(weights), self.label_weight)
