"""A member's z-scores under cross-validation: with all labels, and without each fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.survey import Standardised
from jgcviz.solvers.members import weighted_sum


@dataclass(frozen=True)
class Trial:
    whole: Array  # of the surveyed nodes, from all labels
    by_fold: list[Array]  # the same without each of `Folds.held`
    held_out: Array  # of each label, without its fold

    @classmethod
    def of(
        cls, whole: Standardised, by_fold: Sequence[Standardised], held_out: Array, folds: Folds
    ) -> "Trial":
        scores = np.zeros(held_out.shape, np.float32)
        for held, without in zip(folds.held(), by_fold, strict=True):
            scores[held] = without.like(held_out[held])
        return cls(whole.values, [one.values for one in by_fold], scores)

    @classmethod
    def mixed(cls, shares: Sequence[float], trials: Sequence["Trial"], folds: Folds) -> "Trial":
        def mix(parts: Sequence[Array]) -> Standardised:
            return Standardised.of(weighted_sum(shares, parts))

        by_fold = [*map(mix, zip(*(one.by_fold for one in trials), strict=True))]
        held_out = weighted_sum(shares, [one.held_out for one in trials])
        return cls.of(mix([one.whole for one in trials]), by_fold, held_out, folds)
