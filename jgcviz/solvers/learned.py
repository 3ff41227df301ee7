"""What learning leaves behind: a graph, its linear system and the soft labels."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array, Sparse
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.metric import Metric
from jgcviz.solvers.system import System


@dataclass(frozen=True)
class Learned:
    """A model for one set of labels. F has a column for each of ``classes_of(labels)``."""

    system: System
    soft_labels: Array
    graphs: tuple[Sparse, ...]  # from the initial one to the final one
    objective: tuple[float, ...]
    centring: Array | None  # see `centring_weights`
    linear_term: LinearTerm
    metric: Metric | None = None

    @property
    def initial_affinity(self) -> Sparse:
        return self.graphs[0]

    @property
    def affinity(self) -> Sparse:
        return self.graphs[-1]

    def offset(self, soft_labels: Array) -> Array:
        """What is subtracted from each class's soft labels to give its scores."""
        if self.centring is None:
            return np.zeros(soft_labels.shape[1], soft_labels.dtype)
        return np.asarray(self.centring @ soft_labels)
