"""How much each source counts before any answer, from how well the samples predict its labels."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.special import expit, logit

from jgcviz.arrays import UNLABELED, Array, sample_rows
from jgcviz.evidence import WeakLabels
from jgcviz.late_imports import late
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.calibration import noisy_loss


@dataclass(frozen=True)
class Opinion:
    """One source, in the terms of the model's columns."""

    said: Array  # each node's column, or -1
    sureness: Array  # the z-score of its confidence's rank; 0 where it has none
    weight: float  # the log odds that its label adds to that class
    spread: Array  # (nodes, classes): the log odds by its labels of other samples

    def silenced(self) -> "Opinion":
        return Opinion(np.full_like(self.said, -1), self.sureness, 0.0, 0 * self.spread)


@dataclass(frozen=True)
class NoiseModel:
    """A label is drawn from ``softmax(slope * z + offsets)``, or by chance, at a low rate."""

    slope: float
    noise: float
    offsets: Array

    @classmethod
    def of(cls, z_scores: Array, said: Array) -> "NoiseModel":
        nodes = _surveyed(said)
        z_scores, said = z_scores[nodes].astype(np.float64), said[nodes]
        worth = min(1, constants.WEAK_LABELS_COUNTED / len(nodes))

        def noise_at(step: float) -> float:
            return float(expit(logit(constants.WEAK_RANDOM) + constants.WEAK_RANDOM_SPREAD * step))

        def cost(unknowns: Array) -> tuple[float, Array]:
            slope, step, offsets = unknowns[0], unknowns[1], unknowns[2:]
            noise = noise_at(step)
            loss, by_logit, by_noise = noisy_loss(slope * z_scores + offsets, said, noise)
            by_step = by_noise * noise * (1 - noise) * constants.WEAK_RANDOM_SPREAD
            slopes = np.r_[(by_logit * z_scores).sum(), by_step, by_logit.sum(axis=0)]
            pull = np.r_[0, step, offsets / constants.WEAK_OFFSET_SPREAD**2]
            return worth * loss + pull @ unknowns / 2, worth * slopes + pull

        start = np.r_[1.0, np.zeros(1 + z_scores.shape[1])]
        bounds = [(0, constants.STEEPEST_SPREAD)] + [(None, None)] * (len(start) - 1)
        found = optimize.minimize(cost, start, jac=True, bounds=bounds).x
        return cls(float(found[0]), noise_at(found[1]), found[2:] - found[2:].mean())

    def slope_of(self, logits: Array, said: Array) -> float:
        """How far other log odds hold for these labels, from 0 to 1."""
        nodes = _surveyed(said)

        def cost(slope: float) -> float:
            return noisy_loss(slope * logits[nodes] + self.offsets, said[nodes], self.noise)[0]

        return float(optimize.minimize_scalar(cost, bounds=(0, 1), options={"xatol": 0.01}).x)

    @property
    def weight(self) -> float:
        by_chance = self.noise / len(self.offsets)
        return constants.WEAK_OWN * float(np.log1p((1 - self.noise) / by_chance))


def sureness_of(source: WeakLabels) -> Array:
    """Only the order of the confidences counts, since few sources are calibrated."""
    sureness = np.zeros(len(source.classes), np.float32)
    if source.confidence is not None:
        known = (source.classes != UNLABELED) & ~np.isnan(source.confidence)
        ranks = late("scipy.stats").rankdata(source.confidence[known])
        sureness[known] = ((ranks - 0.5) / max(len(ranks), 1) - 0.5) * 12**0.5
    return sureness


def _surveyed(said: Array) -> Array:
    nodes = np.flatnonzero(said >= 0)
    return np.asarray(nodes[sample_rows(len(nodes), constants.SURVEYED)])
