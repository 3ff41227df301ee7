"""A test of whether a search has found enough, which may be looked at after every answer.

Let the class have R members in all, of which K are the fewest whose loss breaks the target. Over
draws without replacement, the likelihood ratio of "there are R - K" against "there are R" is a
martingale if R is the truth. By Ville's inequality it ever reaches 1 / risk with at most that risk.
The search may stop once every R that would break the target has been rejected in this way.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from jgcviz.arrays import Array

_ROUNDING = 1e-9  # so that 19 of 20 meets 0.95


@dataclass(frozen=True)
class Draws:
    """The answered start of a uniformly random order of a pool."""

    pool: int
    found_outside: int  # the members that are not in the pool, all of which must be known
    is_hit: Array


def fewest_missed(total: Array | int, recall: float) -> Array:
    """How many of so many members must be missed for the recall to fall short."""
    return np.asarray(total - np.ceil(recall * total - _ROUNDING).astype(int) + 1)


def totals_at_odds(found: int, unread: int, recall: float) -> Array:
    """The totals that would break the target. Rejecting these rejects all such totals.

    For one K the ratio grows with R, so only the smallest R is kept.
    """
    totals = np.arange(found + 1, found + unread + 1)
    totals = totals[totals - found >= fewest_missed(totals, recall)]
    return np.asarray(totals[np.diff(fewest_missed(totals, recall), prepend=0) > 0])


@dataclass(frozen=True)
class RecallTest:
    found: int
    unread: int
    recall: float
    confidence: float
    rounds: Sequence[Draws] = ()  # each must have ended by a rule that was fixed before it began

    @property
    def is_passed(self) -> bool:
        return len(self._standing[0]) == 0

    def misses_needed(self, left: int, found_elsewhere: int) -> int:
        """How many further draws pass the test if none is a hit.

        They are of ``left`` samples, and ``found_elsewhere`` members are not among those.
        """
        totals, log_ratio = self._standing
        low, high = 0, left
        while low < high:
            middle = (low + high) // 2
            gain = self._of_misses(totals, left, found_elsewhere, middle)
            if (stands := log_ratio + gain < self._threshold).any():
                low, totals, log_ratio = middle + 1, totals[stands], log_ratio[stands]
            else:
                high = middle
        return low

    @property
    def _threshold(self) -> float:
        return float(-np.log1p(-self.confidence))

    @cached_property
    def _standing(self) -> tuple[Array, Array]:
        """The totals that have never been rejected, and the logarithm of the ratio of each."""
        totals = totals_at_odds(self.found, self.unread, self.recall)
        log_ratio = np.zeros(len(totals))
        for draws in self.rounds:
            hits, done = np.flatnonzero(draws.is_hit).tolist(), 0
            for found, end in enumerate([*hits, len(draws.is_hit)], draws.found_outside):
                log_ratio += self._of_misses(totals, draws.pool - done, found, end - done)
                stands = log_ratio < self._threshold
                totals, log_ratio, done = totals[stands], log_ratio[stands], end + 1
                if end < len(draws.is_hit):
                    log_ratio += np.log1p(-fewest_missed(totals, self.recall) / (totals - found))
        return totals, log_ratio

    def _of_misses(self, totals: Array, left: int, found: int, misses: int) -> Array:
        """With m members among N samples, each miss multiplies by (N - m + K) / (N - m)."""
        others = left - (totals - found)
        is_possible = others >= misses
        others = np.maximum(others, misses)
        more = others + fewest_missed(totals, self.recall)
        gain = _log_falling(more, misses) - _log_falling(others, misses)
        return np.where(is_possible, gain, np.inf)


def _log_falling(start: Array, factors: int) -> Array:
    """Of start * (start - 1) * ..., with so many factors."""
    return np.asarray(gammaln(start + 1) - gammaln(start - factors + 1))
