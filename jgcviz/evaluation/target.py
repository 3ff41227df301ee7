"""Which predictions a person must check, for the labels to reach an accuracy.

After Candès, Ilyas and Zrnic, "Probably Approximately Correct Labels" (2025).
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Final

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evaluation.counting import at_most

RISK: Final = 0.05
_SIZES: Final = (60, 100, 150, 200, 300, 400, 600, 800, 1200, 2000)
_MORE_LABELS: Final = 50
_LEARNING: Final = 0.35  # the exponent of the learning curve: errors ~ labels ** -0.35
_RESERVE: Final = 10  # extra checks, because the answers will change some other predictions


def allowed_errors(accuracy: float, samples: int) -> int:
    return math.floor((1 - accuracy) * samples + 1e-9)


def tolerated(allowed: int, drawn: int, population: int) -> int:
    """The most errors that an audit may find among the unchecked; -1 if even none is too many."""
    counts = range(drawn + 1)
    return (
        bisect_left(counts, True, key=lambda n: at_most(n, drawn, population, RISK) > allowed) - 1
    )


def still_to_check(
    allowed: int,
    frozen: Array,
    confidence: Array,
    drawn: Array,
    bad: Array,
    now: Array,
    human: Array,
) -> Array:
    """Rows to check, least confident first. With none left, at most ``allowed`` labels are wrong.

    ``frozen`` and ``confidence`` are from the audit's start, and ``bad`` are the drawn rows that
    were wrong or skipped. A prediction that has changed since, or is new, counts as wrong.
    """
    order = np.argsort(confidence, kind="stable")
    rank, population = np.argsort(order), int((frozen != UNLABELED).sum())
    is_covered, slack = (frozen != UNLABELED) & (now == frozen), allowed
    if (most := tolerated(allowed, len(drawn), population)) < 0:
        is_covered[:] = False
    else:
        # Go down from the most confident prediction, and stop at the first error beyond `most`.
        surest_first = np.sort(rank[bad])[::-1]
        is_covered &= rank > (surest_first[most] if len(bad) > most else -1)
        slack -= at_most(min(most, len(bad)), len(drawn), population, RISK)
    at_risk: Array = order[(~is_covered & ~human)[order]]
    if len(at_risk) <= slack:
        return at_risk[:0]
    reserve = 0 if most < 0 else _RESERVE + len(at_risk) // 20
    return at_risk[: len(at_risk) - max(0, slack - reserve)]


@dataclass(frozen=True)
class Advice:
    """The expected cost of a target. It rests on the model's probabilities, so it is no bound."""

    size: int  # of the audit
    checks: int  # after it
    saved: int  # the answers saved overall by giving `more` ordinary labels first
    more: int = _MORE_LABELS

    @classmethod
    def of(cls, allowed: int, error_rates: Array, labels: int) -> "Advice":
        """``error_rates`` has each prediction's chance of being wrong."""
        size, checks = _cheapest(allowed, error_rates)
        later = _cheapest(allowed, error_rates * (1 + _MORE_LABELS / max(1, labels)) ** -_LEARNING)
        return cls(size, checks, size + checks - sum(later) - _MORE_LABELS)


def _cheapest(allowed: int, error_rates: Array) -> tuple[int, int]:
    count = len(error_rates)
    errors_among_surest = np.cumsum(np.sort(error_rates))

    def checks(size: int) -> int:
        expected = (tolerated(allowed, size, count) + 0.5) * count / size
        unchecked = max(allowed, int(np.searchsorted(errors_among_surest, expected)))
        return max(0, round((count - unchecked) * (1 - size / count)))

    return min(((size, checks(size)) for size in {min(one, count) for one in _SIZES}), key=sum)
