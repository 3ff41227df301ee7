"""What learning leaves behind: a graph, its linear system and the soft labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.laplacian import degrees, walk
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.metric import Metric
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.system import System


@dataclass(frozen=True)
class Learned:
    """A model for one set of labels. F has a column for each of ``classes_of(labels)``."""

    system: System
    soft_labels: Array
    graphs: tuple[Sparse, ...]  # from the initial one to the final one
    objective: tuple[float, ...]
    centring: Array | None  # see `Centring`
    linear_term: LinearTerm
    metric: Metric | None = None

    @property
    def initial_affinity(self) -> Sparse:
        return self.graphs[0]

    @property
    def affinity(self) -> Sparse:
        return self.graphs[-1]

    @cached_property
    def support(self) -> Array:
        """How often one or two steps lead a node to its own class, on the graph before feedback.

        The final graph has cut the edges that disagree, so margins alone overlook many errors.
        """
        size, class_count = self.soft_labels.shape
        if class_count == 0:
            return np.zeros(size, np.float32)
        step, nodes = walk(self.graphs[1 if self.metric else 0]), np.arange(size)
        best = (self.soft_labels - self.offset(self.soft_labels)).argmax(axis=1)
        members = sparse.csr_array((np.ones(size, np.float32), (nodes, best)))
        once = step @ members
        return degrees((once + step @ once).multiply(members)).astype(np.float32) / 2

    def scores(self, soft_labels: Array, classes: Array, reached: Array) -> Scores:
        """For these soft labels, or for those that an `Engine` has made of them."""
        return Scores(soft_labels - self.offset(soft_labels), classes, reached, self.support)

    def offset(self, soft_labels: Array) -> Array:
        """What is subtracted from each class's soft labels to give its scores."""
        if self.centring is None:
            return np.zeros(soft_labels.shape[1], soft_labels.dtype)
        return np.asarray(self.centring @ soft_labels)
