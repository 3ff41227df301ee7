"""The result of learning: a graph, and the members that make the soft labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.laplacian import degrees, walk
from jgcviz.solvers.default.blend import Blend
from jgcviz.solvers.default.calibration import unseen_share
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.members import Member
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
        return self.blend.soft_labels(self.members)

    @cached_property
    def blend(self) -> Blend:
        return self._blend_of(self.members, self.classes)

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
        best = (self.soft_labels - self.blend.offset).argmax(axis=1)
        members = sparse.csr_array((np.ones(size, np.float32), (nodes, best)))
        once = step @ members
        return degrees((once + step @ once).multiply(members)).astype(np.float32) / 2

    def scores(self, reached: Array) -> Scores:
        """For the labels that it was learned from."""
        return self.scores_of(self.members, self.classes, reached)

    def scores_of(
        self, members: Sequence[Member], classes: Array, reached: Array, labels: Array | None = None
    ) -> Scores:
        """From the learned members, or from a `Follower`'s and its newer ``labels``."""
        blend = self._blend_of(members, classes, labels)
        values = blend.soft_labels(members)
        values -= blend.offset
        calibration, remote = self._calibration, self.fitted.remote if self.fitted else 0.0
        return Scores(
            values, classes, reached, self.support, None, blend.offset, calibration, remote
        )

    def _blend_of(
        self, members: Sequence[Member], classes: Array, labels: Array | None = None
    ) -> Blend:
        if self.fitted is None or len(classes) < 2 or len(self.fitted.survey.nodes) == 0:
            total = sum(member.share for member in members)
            ones = np.ones(len(classes), members[0].soft_labels.dtype)
            return Blend([ones * (member.share / total) for member in members], members[0].offset)
        survey = self.fitted.survey if labels is None else self.fitted.survey.with_labels(labels)
        known = dict(zip(self.classes.tolist(), self.fitted.sizes.tolist(), strict=True))
        smallest = min(known.values(), default=1.0)  # a class that turns up late is seldom large
        sizes = np.array([known.get(one, smallest) for one in classes.tolist()], np.float32)
        return Blend.of(members, survey, sizes / sizes.sum())

    @cached_property
    def _calibration(self) -> Calibration | None:
        if self.fitted is None:
            return None
        unseen = unseen_share(self.fitted.folds.targets.sum(axis=0))
        return Calibration(self.fitted.sharpness, float(self.support.mean()), unseen)
