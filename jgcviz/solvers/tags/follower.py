"""Keep the tags' scores in step with the answers, by the engine's rank-one steps."""

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evidence import Evidence, TagEvidence
from jgcviz.solvers.engine import MOST_AT_ONCE, MOST_CORRECTIONS, Engine
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.tags.model import TagModel
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.tags import OPEN

_UNKNOWN = -9.0  # the log odds of a tag that is newer than the model


class TagEngine(Engine):
    """A node's row of Y has a cell for each tag. Its label only tells that it has such a row."""

    def __init__(self, model: TagModel) -> None:
        super().__init__(model.kernel_system, model.labels, model.soft_labels)
        self._targets = dict(zip(model.nodes.tolist(), model.targets, strict=True))

    def has_room(self, steps: int) -> bool:
        return len(self._gains) + steps <= MOST_CORRECTIONS

    def answer(self, node: int, targets: Array, is_known: Array) -> None:
        """An open cell's target is its present score, so that it moves nothing."""
        self.is_fresh, nothing = False, np.zeros(len(targets))
        if (before := self._targets.pop(node, None)) is not None:
            self._move(node, UNLABELED, before, nothing)
        if is_known.any():
            self._targets[node] = np.where(is_known, targets, self._by_class[:, node])
            self._move(node, 0, nothing, self._targets[node])


class TagFollower(Follower):
    """Many answers at once, or a change of the tags, are left to the background."""

    def __init__(self, model: TagModel, evidence: TagEvidence) -> None:
        self._learned = self._model = model
        self._graph = self._engine = TagEngine(model)
        self.engines = {model.members[0].name: self._engine}
        self._followed = self._latest = evidence

    @property
    def labels(self) -> Array:
        return np.where(self._latest.is_answered, 0, UNLABELED)

    def scores_for(self, evidence: Evidence, most_steps: int = MOST_AT_ONCE) -> TagScores:
        assert isinstance(evidence, TagEvidence)
        model, followed, self._latest = self._model, self._followed, evidence
        if evidence.tags == followed.tags:
            self._follow(evidence, most_steps)
        values, thresholds = model.gain * self._engine.soft_labels, model.thresholds
        values += model.offset
        if evidence.tags != followed.tags:
            place = {tag: at for at, tag in enumerate(followed.tags)}
            columns = [place.get(tag, -1) for tag in evidence.tags]
            values = np.pad(values, ((0, 0), (0, 1)), constant_values=_UNKNOWN)[:, columns]
            thresholds = np.pad(thresholds, (0, 1))[columns]
        knows_anything = bool(evidence.tags) and (model.has_prior or len(evidence.samples) > 0)
        return TagScores(
            values,
            np.array(evidence.tags, int),
            np.full(len(values), knows_anything),
            thresholds=thresholds,
            answers=evidence,
            is_behind=self._followed is not evidence,
        )

    def _follow(self, evidence: TagEvidence, most_steps: int) -> None:
        changed = np.flatnonzero(evidence.differs_from(self._followed))
        if len(changed) > most_steps or not self._engine.has_room(2 * len(changed)):
            return
        self._engine.remember(self._engine.inverse, changed)
        for node, own in zip(changed.tolist(), evidence.cells(changed), strict=True):
            self._engine.answer(node, own - self._model.frequency, own != OPEN)
        self._followed = evidence
