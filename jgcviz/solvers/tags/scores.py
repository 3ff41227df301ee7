"""From each tag's log odds to the tags of a sample, and how sure they are."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import entr, expit

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evidence import Evidence, TagEvidence
from jgcviz.solvers.scores import Scores
from jgcviz.tags import GIVEN, OPEN

_RAREST = 1e-3  # added to each tag's share before its rarity is taken


@dataclass(frozen=True)
class TagScores(Scores):
    """The ``values`` are the model's log odds. In all that follows from them, an answer wins."""

    thresholds: Array = field(default_factory=lambda: np.zeros(0))  # of each tag's log odds
    answers: TagEvidence | None = None  # of the same samples
    is_behind: bool = False  # whether they must be learned again to reflect the answers

    def for_others(
        self,
        values: Array,
        reached: Array,
        support: Array | float = 1.0,
        remote: Array | float = 0.0,
    ) -> "TagScores":
        return replace(self, values=values, reached=reached, answers=None)

    def answered_by(self, evidence: Evidence) -> "TagScores":
        assert isinstance(evidence, TagEvidence)
        return replace(self, answers=evidence)

    @property
    def has_borders(self) -> bool:
        return len(self.classes) > 0 and bool(self.reached.any())

    @property
    def is_calibrated(self) -> bool:
        return True

    @property
    def typical_margin(self) -> float:
        return 1.0

    @cached_property
    def has_tag(self) -> Array:
        """Shape (samples, tags)."""
        return self._with_answers((self.values > self.thresholds) & self.reached[:, None])

    @cached_property
    def probabilities(self) -> Array:
        return self._with_answers(expit(self.values) * self.reached[:, None])

    def probability_of(self, tag: int) -> Array:
        return np.asarray(self.probabilities[:, self.classes == tag][:, 0])

    def shares(self) -> Array:
        return self.probabilities

    @cached_property
    def predicted(self) -> Array:
        """The strongest of a sample's tags; unlabeled where it has none."""
        if len(self.classes) == 0:
            return np.full(len(self.values), UNLABELED)
        strongest = np.where(self.has_tag, self.values, -np.inf).argmax(axis=1)
        return np.where(self.has_tag.any(axis=1), self.classes.take(strongest), UNLABELED)

    @cached_property
    def runner_up(self) -> Array:
        """The open tag that is the closest call."""
        if len(self.classes) == 0:
            return np.full(len(self.values), UNLABELED)
        return np.where(self.reached, self.classes.take(self._gaps.argmin(axis=1)), UNLABELED)

    @cached_property
    def margin(self) -> Array:
        """How far that tag's log odds are from its threshold."""
        closest = self._gaps.min(axis=1, initial=np.inf)
        return np.where(self.reached & np.isfinite(closest), closest, 0)

    @cached_property
    def confidence(self) -> Array:
        """The probability that every tag of a sample is right."""
        right = np.where(self.has_tag, self.probabilities, 1 - self.probabilities)
        return np.asarray(right.prod(axis=1) * self.reached)

    @cached_property
    def uncertainty(self) -> Array:
        """The variance of a sample's open tags. Rare ones count more."""
        chances = self.probabilities
        rarity = 1 / np.sqrt(chances.mean(axis=0) + _RAREST)
        return np.asarray((chances * (1 - chances)) @ rarity, np.float32)

    @property
    def weighted_uncertainty(self) -> Array:
        return self.uncertainty

    def entropy(self) -> Array:
        return np.asarray((entr(self.probabilities) + entr(1 - self.probabilities)).sum(axis=1))

    @cached_property
    def _gaps(self) -> Array:
        gaps = np.abs(self.values - self.thresholds)
        if answers := self.answers:
            gaps[answers.samples] += np.where(answers.classes == OPEN, 0, np.inf)
        return np.asarray(gaps)

    def _with_answers(self, modelled: Array) -> Array:
        if answers := self.answers:
            rows, cells = answers.samples, answers.classes
            modelled[rows] = np.where(cells == OPEN, modelled[rows], cells == GIVEN)
        return modelled
