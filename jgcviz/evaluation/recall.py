"""A test of whether a search has found enough, which may be looked at after every answer.

Let the class have R members in all, of which K are the fewest whose loss breaks the target. For any
K fixed samples, "none is drawn yet", divided by its chance, is a martingale, and so is the mean of
that over several such sets. By Ville's inequality it ever reaches 1 / risk with at most that risk.
The search may stop once that has happened for every R that would break the target.

The mean is over all sets of K members in the tail of a frozen ranking, or, if the tail has fewer,
just of the K lowest members. So a hit in the tail sets the test back, and one in the head does not.
Either way, all of the head that is ranked above a hit must be read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from jgcviz.arrays import Array

_ROUNDING = 1e-9  # so that 19 of 20 meets 0.95


@dataclass(frozen=True, eq=False)
class Draws:
    """A uniformly random order of a pool, as far as it is answered. The arrays follow that order.

    An answer beyond a gap counts once the gap closes, so nobody can pick what counts.
    """

    ranks: Array  # in the head, from 0; the tail's samples all have the head's size
    head: int
    is_read: Array
    is_found: Array
    most_hits: int  # end the round

    @cached_property
    def is_by_rank(self) -> Array:
        """Whether an earlier hit has already called for each sample."""
        return np.asarray(self.ranks < self._depths[:-1])

    @cached_property
    def _hits(self) -> Array:
        return np.flatnonzero((self.is_found & ~self.is_by_rank)[: self._answered])

    @property
    def is_over(self) -> bool:
        return len(self._hits) >= self.most_hits

    @property
    def counted(self) -> int:
        return int(self._hits[self.most_hits - 1]) + 1 if self.is_over else self._answered

    @cached_property
    def owed(self) -> Array:
        """The places of the unread samples that are ranked above a hit, the best first."""
        places = np.flatnonzero(~self.is_read & (self.ranks < self._depths[self.counted]))
        return np.asarray(places[np.argsort(self.ranks[places])])

    def log_ratio(self, unfound: Array, missed: Array) -> Array:
        """If ``unfound`` members are left, and a loss of ``missed`` breaks the target."""
        in_tail = self.is_found & (self.ranks == self.head)
        members, hits = unfound + int(in_tail.sum()), int(in_tail[: self.counted].sum())
        kept = _log_falling(members - hits, missed) - _log_falling(members, missed)
        return np.asarray(kept + _of_misses(len(self.ranks), self.counted, missed))

    @cached_property
    def _answered(self) -> int:
        return int(np.append(self.is_read, False).argmin())

    @cached_property
    def _depths(self) -> Array:
        """The lowest rank of a hit, before each draw and after the last."""
        return np.asarray(np.maximum.accumulate(np.append(0, self.ranks * self.is_found)))


@dataclass(frozen=True)
class RecallTest:
    """It holds only once nothing is owed, and every unread sample is in each round's pool."""

    found: int
    unread: int
    recall: float
    confidence: float
    rounds: Sequence[Draws] = ()

    @property
    def is_passed(self) -> bool:
        return len(self._standing[0]) == 0

    def misses_needed(self, left: int) -> int:
        """How many further draws from ``left`` samples pass the test, if none is a hit."""
        missed, lacking = self._standing
        low, high = 0, left
        while low < high:
            middle = (low + high) // 2
            if (stands := _of_misses(left, middle, missed) < lacking).any():
                low, missed, lacking = middle + 1, missed[stands], lacking[stands]
            else:
                high = middle
        return low

    @cached_property
    def _standing(self) -> tuple[Array, Array]:
        """For each total that is not rejected: its K, and what its ratio's logarithm lacks."""
        totals = np.arange(self.found + 1, self.found + self.unread + 1)
        totals = totals[totals - self.found >= fewest_missed(totals, self.recall)]
        # For one K the ratio grows with the total, so the smallest speaks for all.
        missed, first = np.unique(fewest_missed(totals, self.recall), return_index=True)
        lacking = np.full(len(missed), -np.log1p(-self.confidence))
        for draws in self.rounds:
            lacking -= draws.log_ratio(totals[first] - self.found, missed)
        return missed[lacking > 0], lacking[lacking > 0]


def fewest_missed(total: Array | int, recall: float) -> Array:
    """How many of so many members must be missed for the recall to fall short."""
    return np.asarray(total - np.ceil(recall * total - _ROUNDING).astype(int) + 1)


def _of_misses(pool: int, draws: int, missed: Array) -> Array:
    """Minus the logarithm of the chance that the draws pass over so many fixed samples."""
    fitting = np.minimum(missed, pool - draws)
    gain = _log_falling(pool, fitting) - _log_falling(pool - draws, fitting)
    return np.where(missed > fitting, np.inf, gain)


def _log_falling(start: Array | int, factors: Array) -> Array:
    """Of start * (start - 1) * ..., with so many factors."""
    return np.asarray(gammaln(start + 1) - gammaln(start - factors + 1))
