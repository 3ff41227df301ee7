"""The result of learning: a graph, and the members that make the soft labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.laplacian import degrees, walk
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.members import Member, gains_of, subsample, weighted_sum
from jgcviz.solvers.metric import Metric
from jgcviz.solvers.scores import Calibration, Scores
from jgcviz.solvers.system import System

if TYPE_CHECKING:
    from jgcviz.solvers.default.fitted import FittedModel


@dataclass(frozen=True)
class Learned:
    """A model for one set of labels."""

    members: tuple[Member, ...]  # the graph's comes first
    classes: Array  # of the columns of F
    graphs: tuple[Sparse, ...]  # from the initial one to the final one
    objective: tuple[float, ...]
    linear_term: LinearTerm
    metric: Metric | None = None
    fitted: "FittedModel | None" = None  # only in the default model

    @property
    def system(self) -> System:
        """The linear system of the graph."""
        system = self.members[0].system
        assert isinstance(system, System)
        return system

    @property
    def initial_affinity(self) -> Sparse:
        return self.graphs[0]

    @property
    def affinity(self) -> Sparse:
        return self.graphs[-1]

    @property
    def soft_labels(self) -> Array:
        return self.blend(self.members)[0]

    @cached_property
    def support(self) -> Array:
        """The chance that a random walk of one or two steps ends in the node's predicted class.

        It is taken on the graph before feedback. The final graph has lost the edges between
        classes, so its margins alone overlook many errors.
        """
        size = self.system.size
        if len(self.classes) < 2:
            return np.ones(size, np.float32)
        step, nodes = walk(self.graphs[1 if self.metric else 0]), np.arange(size)
        best = np.subtract(*self.blend(self.members)).argmax(axis=1)
        members = sparse.csr_array((np.ones(size, np.float32), (nodes, best)))
        once = step @ members
        return degrees((once + step @ once).multiply(members)).astype(np.float32) / 2

    def blend(self, members: Sequence[Member]) -> tuple[Array, Array]:
        """F and each class's offset, from the learned members or from a `Follower`'s."""
        gains = gains_of(members)
        soft_labels = weighted_sum(gains, [member.soft_labels for member in members])
        offset = weighted_sum(gains, [member.offset for member in members])
        if self.fitted and len(offset) > 1:
            best = (subsample(soft_labels) - offset).argmax(axis=1)
            offset += (
                self.fitted.size_penalty * np.bincount(best, minlength=len(offset)) / len(best)
            )
        return soft_labels, offset

    def scores(self, reached: Array) -> Scores:
        """For the labels that it was learned from."""
        return self.scores_of(self.members, self.classes, reached)

    def scores_of(self, members: Sequence[Member], classes: Array, reached: Array) -> Scores:
        soft_labels, offset = self.blend(members)
        soft_labels -= offset
        return Scores(soft_labels, classes, reached, self.support, None, offset, self._calibration)

    @cached_property
    def _calibration(self) -> Calibration | None:
        if self.fitted is None:
            return None
        return Calibration(self.fitted.sharpness, float(self.support.mean()))
