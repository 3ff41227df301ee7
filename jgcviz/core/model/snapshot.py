"""The model's answer at one moment, and the one path to the final scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from scipy import sparse

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.fit import Fit
from jgcviz.core.model.inputs import Inputs
from jgcviz.evidence import Evidence
from jgcviz.schema import Dataset
from jgcviz.solvers.engine import MOST_AT_ONCE
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.linear_term import Projection
from jgcviz.solvers.names import NameBlend
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.model import TagModel
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.solvers.tags.unseen import TagScorer
from jgcviz.solvers.unseen import Extension
from jgcviz.solvers.weak.model import WeakBlend
from jgcviz.store.ledger import Labels

_LARGE = 8000  # nodes


@dataclass(frozen=True)
class Snapshot:
    """Never changed, so any thread may hold one. Its arrays have one entry a node."""

    inputs: Inputs
    fit: Fit
    evidence: Evidence  # of the nodes
    own: Scores  # by the labels alone, for the solver's own use
    scores: Scores  # the final ones: for the page, the queue and the exports
    blend: NameBlend | None  # this and then the next turn `own` into `scores`
    weak_blend: WeakBlend | None

    @classmethod
    def of(
        cls, fit: Fit, follower: Follower, inputs: Inputs, steps: int = MOST_AT_ONCE
    ) -> "Snapshot":
        fit = fit.covering(inputs.dataset)
        evidence = inputs.labels.evidence.at(fit.node_set.rows)
        own = follower.scores_for(evidence, steps)
        living = list(inputs.labels.classes.living)
        blend = fit.names.blend(own, evidence, living) if fit.names else None
        scores = blend.scores(own, fit.names.fit) if fit.names and blend else own
        weak = fit.weak if evidence.weak else None  # its sources may just have been removed
        weak_blend = weak.blend(scores, living) if weak else None
        if weak and weak_blend:
            scores = weak_blend.scores(scores, weak.of_nodes())
        if not np.isfinite(scores.values.sum()):  # NaN would pass for a sure prediction
            raise FloatingPointError("some scores are not numbers")
        return cls(inputs, fit, evidence, own, scores, blend, weak_blend)

    def for_unseen(self) -> "UnseenScorer | TagScorer":
        """The same path, for samples that are not in the project."""
        if self.tags and isinstance(model := self.fit.learned, TagModel):
            return TagScorer.of(self.geometry, model, self.tags)
        extension = Extension.of(self.geometry, self.fit.learned, self.own)
        names, weak = self.fit.names, self.fit.weak
        name_fit, shared = names.fit if names else None, weak.shared if weak else None
        return UnseenScorer(extension, self.blend, name_fit, self.weak_blend, shared)

    @property
    def tags(self) -> TagScores | None:
        """The scores, if this is a project of tags."""
        return self.scores if isinstance(self.scores, TagScores) else None

    @property
    def row_tags(self) -> TagScores | None:
        """Likewise, of every row."""
        return cast(TagScores, self.row_scores) if self.tags else None

    @property
    def asked_by(self) -> Scores:
        """The scores that the queue goes by."""
        return self.scores if self.weak_blend else self.own

    @property
    def knows_classes(self) -> bool:
        """Whether any label, weak or not, tells it what a class is like."""
        has_weak = self.weak_blend is not None or bool(self.tags and self.evidence.weak)
        return len(self.evidence.samples) > 0 or has_weak

    @property
    def dataset(self) -> Dataset:
        return self.inputs.dataset

    @property
    def labels(self) -> Labels:
        return self.inputs.labels

    @property
    def given(self) -> Array:
        """The nodes' labels."""
        return self.evidence.labels

    @property
    def has_all_features(self) -> bool:
        """False from a change of the samples or the views until it has been learned from."""
        return self.fit.node_set.fixed.data_key == self.inputs.data_key

    @property
    def is_learned(self) -> bool:
        """Whether the fit was learned from just these labels."""
        return self.evidence.key == self.fit.learned_from.key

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
        if (weak := self.fit.weak) and (blend := self.weak_blend):
            # A row's own weak labels count in place of its neighbours'.
            change = weak.by_own_labels(self.labels.evidence.weak) - weights @ weak.own
            spread = replace(spread, values=spread.values + blend.placed(change) / blend.margin)
        elif (fitted := self.fit.learned.fitted) and fitted.remoteness:
            spread = replace(spread, remote=fitted.remoteness.of(fixed.distances))
        for name in (
            ("values", "reached") if self.tags else ("values", "reached", "support", "remote")
        ):
            getattr(spread, name)[self.rows] = getattr(scores, name)
        return spread.answered_by(self.labels.evidence)

    @cached_property
    def human(self) -> Array:
        """Whether nothing of each node is left to predict."""
        return self.evidence.is_answered

    @cached_property
    def assigned(self) -> Array:
        """The human label, else the prediction. Of tags, the strongest."""
        return np.where(self.given != UNLABELED, self.given, self.scores.predicted)

    @cached_property
    def projection(self) -> Projection:
        return self.fit.learned.linear_term.projection(self.soft_labels)

    def borders(self, share: float) -> Array:
        """The reached, unlabeled nodes with the smallest margins, smallest first."""
        if not self.scores.has_borders:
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


@dataclass(frozen=True)
class UnseenScorer:
    extension: Extension
    blend: NameBlend | None
    name_fit: Array | None  # of the nodes; an unseen sample takes it from its neighbours
    weak_blend: WeakBlend | None
    weak_logits: Array | None  # likewise

    def scores(self, points: Array, columns: Array, described: Array) -> Scores:
        around = self.extension.around(points)
        scores = self.extension.scores(points, columns, described, around)
        for blend, of_nodes in (self.blend, self.name_fit), (self.weak_blend, self.weak_logits):
            if blend is not None and of_nodes is not None:
                weights = self.extension.attacher.weights_to(around)
                scores = blend.scores(scores, np.asarray(weights @ of_nodes), described)
        return scores
