"""What each way to a target is expected to cost, in answers.

It rests on each label's estimated chance of being wrong. A poor estimate costs answers, and never
weakens the guarantee.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy.special import pdtrc

from jgcviz.arrays import Array
from jgcviz.evaluation.target import more_found, risk_of_round, share_to_draw

_TOP: Final = 40  # the very highest doubts overstate, so so many count as their mean
_MENDED: Final = 0.8  # of the errors found, since each answer also turns a few right predictions
_DRIFT: Final = 0.15  # of the errors: predictions that the audit's answers will change
_MOST_FOUND, _STEPS = 200, 60


@dataclass(frozen=True)
class FreshAudit:
    checks: int  # of doubtful labels, before it
    size: int  # of its first round
    cost: float

    @classmethod
    def cheapest(
        cls, doubts: Array, allowed: int, risk: float, *, at_once: bool = False
    ) -> "FreshAudit":
        """Each error that is mended first makes the proof cheaper, until they get too rare."""
        count, falling = len(doubts), np.sort(doubts)[::-1].astype(float)
        if allowed < 1 or count == 0:
            return cls(count, 0, np.inf)
        checks = np.zeros(1, int)
        if not at_once:
            checks = np.unique(np.r_[0, np.geomspace(10, max(count, 10), _STEPS)].astype(int))
        checks, falling[:_TOP] = checks[checks < count], falling[:_TOP].mean()
        errors = falling.sum() - _MENDED * np.r_[0, np.cumsum(falling)][checks, None]
        room, left = allowed - _DRIFT * np.minimum(errors, allowed), count - checks[:, None]

        def round_for(found: Array, number: int) -> tuple[Array, Array]:
            """Its size, and the chance that it finds more errors than these."""
            share = share_to_draw(found, room, risk_of_round(number, risk))
            return np.ceil(share * left), pdtrc(found, errors * share)

        found = np.arange(_MOST_FOUND)
        (sizes, fails), (later, fails_again) = round_for(found, 0), round_for(more_found(found), 1)
        costs = checks[:, None] + sizes + fails * (later - sizes) + fails_again * later
        costs += fails_again**8 * left  # where it is hopeless
        best = np.unravel_index(costs.argmin(), costs.shape)
        return cls(int(checks[best[0]]), int(sizes[best]), float(costs[best]))


def checks_for(excess: float, gains: Array) -> int | None:
    """How many of the checks with these falling gains bring a bound down by ``excess``."""
    if excess <= 0:
        return 0
    count = int(np.searchsorted(np.cumsum(gains), excess - 1e-9)) + 1
    return count if count <= len(gains) else None
