"""The model's answer for one revision of the labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jgcviz.arrays import UNLABELED, Array
from jgcviz.service.ground import Ground
from jgcviz.service.model_choice import ModelChoice
from jgcviz.solvers.disputes import Dispute, disputed_labels
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.linear_term import Projection
from jgcviz.solvers.scores import Scores
from jgcviz.store.ledger import Labels


@dataclass(frozen=True)
class Fit:
    """A learned graph. Its number grows with each one that takes over."""

    number: int
    choice: ModelChoice
    ground: Ground
    learned: Learned
    learned_from: Array  # the nodes' labels
    final: bool  # False for the quick start on the initial graph


@dataclass(frozen=True)
class Snapshot:
    """Never changed, so any thread may hold one. Its arrays have one entry a node."""

    labels: Labels
    fit: Fit
    given: Array
    scores: Scores

    @property
    def ground(self) -> Ground:
        return self.fit.ground

    @property
    def soft_labels(self) -> Array:
        return np.asarray(self.scores.values + self.scores.offset)

    @property
    def row_scores(self) -> Scores:
        """The scores of every row. Rows outside the graph take them from their neighbours in it."""
        core, scores = self.ground.core, self.scores
        if len(core.rows) == core.row_count:
            return scores
        weights = core.attachments()
        parts = weights.data, weights.indices, weights.indptr
        weights = sparse.csr_array(parts, (core.row_count, len(self.given)))
        spread = scores.through(weights, core.described)
        for name in "values", "reached", "support":
            getattr(spread, name)[self.ground.rows] = getattr(scores, name)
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

    @cached_property
    def disputes(self) -> list[Dispute]:
        """The human labels that the other labels speak against, the clearest case first."""
        return disputed_labels(self.fit.learned, self.given)

    def rivals(self, nodes: Array) -> Array:
        """The two classes with the highest scores, shape (len(nodes), 2); fewer if fewer exist."""
        order = np.argsort(-self.scores.values[nodes], axis=1, kind="stable")[:, :2]
        return np.asarray(self.scores.classes[order])
