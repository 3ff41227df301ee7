"""What a blind random check says about the accuracy of frozen labels."""

import math
from dataclasses import dataclass

from scipy.special import betaincinv

from jgcviz.arrays import UNLABELED, Array

_TAIL = 0.025


def lower_bound(successes: int, trials: int, risk: float) -> float:
    """Clopper and Pearson's exact bound, which the true rate is below with at most this risk."""
    return float(betaincinv(successes, trials - successes + 1, risk)) if successes else 0.0


@dataclass(frozen=True)
class AuditResult:
    right: int
    wrong: int
    skipped: int

    @classmethod
    def of(cls, frozen: Array, answers: Array) -> "AuditResult":
        """Both are of the drawn rows. Unlabeled stands for a skip."""
        answered = answers != UNLABELED
        right = int((answered & (answers == frozen)).sum())
        return cls(right, int(answered.sum()) - right, int((~answered).sum()))

    @property
    def size(self) -> int:
        return self.right + self.wrong + self.skipped

    @property
    def interval(self) -> tuple[float, float]:
        """Each end takes the worst case for every skip."""
        return lower_bound(self.right, self.size, _TAIL), 1 - lower_bound(
            self.wrong, self.size, _TAIL
        )

    def span(self) -> tuple[str, str]:
        """The interval in percent, rounded outwards."""
        low, high = self.interval
        return f"{math.floor(1000 * low) / 10:g}%", f"{math.ceil(1000 * high) / 10:g}%"

    def __str__(self) -> str:
        return f"{self.right:,} right, {self.wrong:,} wrong and {self.skipped:,} skipped"
