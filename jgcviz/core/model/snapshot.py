"""The model's answer for one revision of the labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.node_set import NodeSet
from jgcviz.solvers.engine import MOST_AT_ONCE
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.linear_term import Projection
from jgcviz.solvers.names import NamePrior
from jgcviz.solvers.scores import Scores
from jgcviz.store.ledger import Labels

_LARGE = 8000  # nodes

Named = tuple[tuple[int, str], ...]  # the classes whose words say something, with those words


@dataclass(frozen=True)
class Fit:
    """A learned graph. Its number grows with each one that takes over."""

    number: int
    choice: ModelChoice
    node_set: NodeSet
    learned: Learned
    learned_from: Array  # the nodes' labels
    final: bool  # False for the quick start on the initial graph
    named: Named = ()
    names: NamePrior | None = None  # of those
    newcomers: tuple[int, ...] = ()  # the unfamiliar nodes of the last added batch


@dataclass(frozen=True)
class Snapshot:
    """Never changed, so any thread may hold one. Its arrays have one entry a node."""

    labels: Labels
    fit: Fit
    given: Array
    own: Scores  # by the labels alone
    scores: Scores  # with the classes' names

    @classmethod
    def of(
        cls, fit: Fit, follower: Follower, labels: Labels, steps: int = MOST_AT_ONCE
    ) -> "Snapshot":
        given = labels.of_row[fit.node_set.rows]
        own = follower.follow(given, steps)
        scores = fit.names.beside(own, given, list(labels.classes.living)) if fit.names else own
        return cls(labels, fit, given, own, scores)

    @property
    def rows(self) -> Array:
        return self.fit.node_set.rows

    @property
    def node_of(self) -> Array:
        return self.fit.node_set.node_of

    @property
    def geometry(self) -> Geometry:
        return self.fit.node_set.geometry

    @property
    def is_large(self) -> bool:
        """Whether learning takes longer than anybody should wait."""
        return len(self.given) > _LARGE

    def nodes_of(self, rows: Array | list[int]) -> Array:
        """Without the rows that are outside the graph."""
        nodes = self.node_of[np.asarray(rows, int)]
        return np.asarray(nodes[nodes >= 0])

    @property
    def soft_labels(self) -> Array:
        return np.asarray(self.own.values + self.own.offset)

    @cached_property
    def row_scores(self) -> Scores:
        """The scores of every row. Rows outside the graph take them from their neighbours in it."""
        fixed, scores = self.fit.node_set.fixed, self.scores
        if len(fixed.rows) == fixed.row_count:
            return scores
        weights = fixed.attachments()
        parts = weights.data, weights.indices, weights.indptr
        weights = sparse.csr_array(parts, (fixed.row_count, len(self.given)))
        spread = scores.through(weights, fixed.described)
        for name in "values", "reached", "support":
            getattr(spread, name)[self.rows] = getattr(scores, name)
        return spread

    @cached_property
    def human(self) -> Array:
        return np.asarray(self.given != UNLABELED)

    @cached_property
    def assigned(self) -> Array:
        """The human label, else the prediction."""
        return np.where(self.human, self.given, self.scores.predicted)

    @cached_property
    def projection(self) -> Projection:
        return self.fit.learned.linear_term.projection(self.soft_labels)

    def borders(self, share: float) -> Array:
        """The reached, unlabeled nodes with the smallest margins, smallest first."""
        if len(self.scores.classes) < 2:
            return np.zeros(0, int)
        nodes = np.flatnonzero(self.scores.reached & ~self.human)
        count = min(len(nodes), int(np.ceil(share * len(nodes))))
        margins = self.scores.margin[nodes]
        narrowest = np.argpartition(margins, count - 1)[:count] if count else nodes[:0]
        return np.asarray(nodes[narrowest[np.argsort(margins[narrowest], kind="stable")]])

    def between(self, one: int, other: int) -> Array:
        """Whether each node's two best classes are these."""
        best, second = self.scores.predicted, self.scores.runner_up
        return np.asarray((best == one) & (second == other) | (best == other) & (second == one))

    def rivals(self, nodes: Array) -> Array:
        """The two classes with the highest scores, shape (len(nodes), 2)."""
        return np.column_stack([self.scores.predicted[nodes], self.scores.runner_up[nodes]])
