"""What a blind random check says about the accuracy of frozen predictions."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from jgcviz.arrays import UNLABELED, Array

_RISK = 0.05


def draw(predicted: Array, size: int, rng: np.random.Generator) -> Array:
    """``size`` different rows, uniformly from those that have a prediction."""
    return rng.choice(np.flatnonzero(predicted != UNLABELED), size, replace=False)


def lower_bound(successes: int, trials: int, risk: float) -> float:
    """Clopper and Pearson's exact bound, which the true rate is below with at most this risk."""
    return float(betaincinv(successes, trials - successes + 1, risk)) if successes else 0.0


@dataclass(frozen=True)
class AuditResult:
    right: int
    wrong: int
    skipped: int
    population: int  # the predictions that were frozen
    changed: int  # those of them whose label is another one now
    uncovered: int  # predictions for samples that had none then

    @classmethod
    def of(
        cls, frozen: Array, rows: Array, answers: Array, now: Array, human: Array
    ) -> "AuditResult":
        """``frozen`` and ``now`` are every row's class; ``answers`` are those of the drawn rows.

        Unlabeled stands for no prediction in ``frozen``, and for a skip in ``answers``.
        """
        answered, covered = answers != UNLABELED, frozen != UNLABELED
        right = int((answered & (answers == frozen[rows])).sum())
        return cls(
            right=right,
            wrong=int(answered.sum()) - right,
            skipped=int((~answered).sum()),
            population=int(covered.sum()),
            changed=int((covered & (now != frozen)).sum()),
            uncovered=int((~covered & ~human & (now != UNLABELED)).sum()),
        )

    @property
    def size(self) -> int:
        return self.right + self.wrong + self.skipped

    @property
    def drift(self) -> float:
        return self.changed / self.population

    @property
    def interval(self) -> tuple[float, float]:
        """Each end takes the worst case for every skip and for every label that has changed."""
        low = lower_bound(self.right, self.size, _RISK / 2)
        high = 1 - lower_bound(self.wrong, self.size, _RISK / 2)
        return max(0.0, low - self.drift), min(1.0, high + self.drift)

    @property
    def at_least(self) -> float:
        """The one-sided bound."""
        return max(0.0, lower_bound(self.right, self.size, _RISK) - self.drift)

    def span(self) -> tuple[str, str]:
        """The interval in percent, rounded outwards."""
        low, high = self.interval
        return _rounded_down(low), f"{math.ceil(1000 * high) / 10:g}%"

    def sentence(self) -> str:
        low, high = self.span()
        return (
            f"With 95% confidence, between {low} and {high} of the {self.population:,} labels "
            "that the model gave are right."
        )

    def grounds(self) -> str:
        parts = [
            f"A blind audit of {self.size:,} drawn at random found {self.right:,} right, "
            f"{self.wrong:,} wrong and {self.skipped:,} skipped.",
            f"The one-sided 95% bound is {_rounded_down(self.at_least)}.",
        ]
        if self.changed:
            parts.append(f"The bounds allow for the {self.changed:,} changed since it began.")
        if self.uncovered:
            parts.append(f"They do not cover the {self.uncovered:,} that the model added later.")
        return " ".join(parts)


def _rounded_down(share: float) -> str:
    return f"{math.floor(1000 * share) / 10:g}%"
