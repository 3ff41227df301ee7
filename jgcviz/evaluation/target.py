"""How many labels are wrong at most, by what audits have found.

An audit bounds the errors among the labels that it froze. Each of those errors that a person has
found since, in the audit or by choice, is mended and comes off the bound.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from scipy.special import bdtr, betaincinv

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evaluation.counting import at_most

RISK: Final = 0.05
_FIRST_ROUND: Final = 0.8  # of an audit's risk
_NEARLY: Final = 0.8  # of the fewest draws that could prove a target; checks may do the rest
_LATER_ROUND: Final = 0.75  # of what is left of it


def allowed_errors(accuracy: float, samples: int) -> int:
    return math.floor((1 - accuracy) * samples + 1e-9)


def risk_of_round(number: int, risk: float) -> float:
    """From 0. The rounds' risks add up to the audit's, so it may stop after any of them."""
    if number == 0:
        return risk * _FIRST_ROUND
    return risk * (1 - _FIRST_ROUND) * _LATER_ROUND * (1 - _LATER_ROUND) ** (number - 1)


def share_to_draw(found: Any, allowed: Any, risk: float) -> Any:
    """Of the labels, so that finding this many errors shows that at most ``allowed`` are left."""
    return betaincinv(found + 1, allowed + 1, 1 - risk)


def more_found(found: Any) -> Any:
    """The errors that a round tolerates, after one that tolerated these."""
    return found * 3 // 2 + 2


@dataclass(frozen=True)
class Cover:
    """The unchecked labels that an audit speaks for, and how many of them are wrong at most."""

    rows: Array  # a flag for each row
    errors: int


@dataclass(frozen=True, eq=False)
class Draw:
    """A uniform draw from frozen labels, in rounds whose sizes no answer has influenced."""

    frozen: Array  # unlabeled for the rows that it does not speak of
    rows: Array
    ends: tuple[int, ...]  # of the rounds, in `rows`
    is_bad: Array  # for each of `rows`: wrong, or not known to be right
    risk: float
    allowed: int  # errors, by the target, when the draw began

    @property
    def population(self) -> int:
        return int((self.frozen != UNLABELED).sum())

    @property
    def tests(self) -> list[int]:
        """The ends of the rounds that could prove anything. The others spend no risk."""
        return [end for end in self.ends if end >= self._fewest]

    def end_after(self, end: int, tests: int) -> int:
        """Of the round after that one, by the sizes alone. ``tests`` counts the tests so far."""
        share, found = end / self.population, np.arange(end + 1)
        fits = bdtr(found, found + self.allowed + 1, share) <= risk_of_round(
            max(tests - 1, 0), self.risk
        )
        wanted = more_found(max(int(fits.sum()) - 1, 0)) if tests else 1
        share = share_to_draw(wanted, self.allowed, risk_of_round(tests, self.risk))
        return min(self.population, max(end + 1, math.ceil(float(share) * self.population)))

    @property
    def bound(self) -> int:
        """On the errors among the frozen labels."""
        population = self.population
        bounds = (
            at_most(int(self.is_bad[:end].sum()), end, population, risk_of_round(number, self.risk))
            for number, end in enumerate(self.tests)
        )
        return min(bounds, default=population)

    def found(self, now: Array, checked: Array) -> int:
        return int(((self.frozen != UNLABELED) & checked & (now != self.frozen)).sum())

    def cover(self, now: Array, checked: Array) -> Cover:
        """A label that has changed since, unchecked, is not covered."""
        rows = (self.frozen != UNLABELED) & (now == self.frozen) & ~checked
        left, count = self.bound - self.found(now, checked), int(rows.sum())
        return Cover(rows, min(left, count) if left >= 0 else count)  # below 0, it has misled

    @property
    def _fewest(self) -> int:
        share = float(share_to_draw(0, self.allowed, risk_of_round(0, self.risk)))
        return math.floor(_NEARLY * share * self.population)


def cover_by_cut(draw: Draw, ranks: Array, allowed: int, now: Array, checked: Array) -> Cover:
    """For audits of formats 1 to 4, whose guarantees must stand as they were earned.

    It covers the surest predictions, down to the first error beyond those that the target
    tolerates. After Candès, Ilyas and Zrnic, "Probably Approximately Correct Labels" (2025).
    """
    size, population, bad = len(draw.rows), draw.population, draw.rows[draw.is_bad]
    rows = (draw.frozen != UNLABELED) & (now == draw.frozen) & ~checked
    most = bisect_left(
        range(size + 1), True, key=lambda found: at_most(found, size, population, RISK) > allowed
    )
    if most == 0:
        return Cover(np.zeros_like(rows), 0)
    place = np.argsort(np.argsort(ranks, kind="stable"))
    if len(bad) >= most:
        rows &= place > np.sort(place[bad])[-most]
    return Cover(rows, at_most(min(most - 1, len(bad)), size, population, RISK))


def most_errors(covers: Sequence[Cover], checked: Array) -> int:
    """Among all labels. One that is neither checked nor covered counts as wrong."""
    is_open = ~checked
    for cover in covers:
        is_open = is_open & ~cover.rows
    return int(is_open.sum()) + sum(min(one.errors, int(one.rows.sum())) for one in covers)
