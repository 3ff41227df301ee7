"""Learn from people's answers how far to trust each source, class by class and place by place.

It is a multinomial logistic model with normal priors, of which the most probable weights are
taken. The queue chooses by what the model sees, so its hard cases do not bias such a model.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

from jgcviz.arrays import Array
from jgcviz.solvers.default import constants
from jgcviz.solvers.default.calibration import noisy_loss
from jgcviz.solvers.members import subsample
from jgcviz.solvers.weak.opinion import Opinion

_TERMS = 4  # of a source: all that it says, its own label, its confidence and its spread


@dataclass(frozen=True)
class Trust:
    """The log odds are ``gain`` times the labels' own, plus these parts."""

    gain: float
    offsets: Array  # one a class
    by_label: list[Array]  # for each source, (what it said, class)
    by_sureness: Array  # one a source, as is the next
    by_spread: Array
    coefficients: Array  # of the kernel between a sample and the answers

    @classmethod
    def of(
        cls,
        opinions: list[Opinion],
        gain: float,
        base: Array,
        nodes: Array,
        answers: Array,
        kernel: Array,
    ) -> "Trust":
        """``base`` has the answered ``nodes``' held-out log odds, and ``gain`` is their prior."""
        count, width = len(opinions), base.shape[1]
        said = [np.eye(width + 1)[one.said[nodes], :width] for one in opinions]
        factor = linalg.cholesky(kernel + 1e-2 * np.eye(len(nodes)), lower=True)
        design = np.hstack([
            *(constants.CONFUSION_SPREAD * one for one in said),
            np.full((len(nodes), 1), constants.WEAK_BIAS_SPREAD),
            constants.REGION_SPREAD * factor,
        ])  # fmt: skip
        terms = [base]
        for one, labels in zip(opinions, said, strict=True):
            terms += [labels, labels * one.sureness[nodes, None], one.spread[nodes]]
        usual, directions = _prior(opinions, gain)
        steps, free = _most_probable(np.array(terms), usual, directions, design, answers)
        weights = usual + steps @ directions
        own, by_sureness, by_spread = weights[1:].reshape(count, -1).T
        confusions = constants.CONFUSION_SPREAD * free[: count * width].reshape(count, width, width)
        regional = constants.REGION_SPREAD * free[count * width + 1 :]
        return cls(
            gain=float(weights[0]),
            offsets=constants.WEAK_BIAS_SPREAD * free[count * width],
            by_label=[*(own[:, None, None] * np.eye(width) + confusions)],
            by_sureness=by_sureness,
            by_spread=by_spread,
            coefficients=linalg.solve_triangular(factor.T, regional),
        )

    def is_useless(self, at: int, opinion: Opinion, nodes: Array, answers: Array) -> bool:
        """Whether the answers have left little of that source, and go with it only by chance.

        What is left of it is then noise, which costs more than it gives.
        """
        width, covered = len(self.offsets), subsample(np.flatnonzero(opinion.said >= 0))
        said, spread = opinion.said[covered], opinion.spread[covered]
        first = opinion.weight * np.eye(width)[said] + spread
        now = self.by_label[at][said] + self.by_spread[at] * spread
        if len(said) == 0 or _strength(now) >= constants.LEAST_STRENGTH * _strength(first):
            return False
        said = opinion.said[nodes]
        return _is_chance(said[said >= 0], answers[said >= 0])


def _is_chance(said: Array, answers: Array) -> bool:
    """A permutation test of how often two samples share both a weak label and an answer.

    It also sees a source that always takes one class for another.
    """

    def pairs(classes: Array) -> int:
        return int(
            np.square(
                np.unique(said * (answers.max(initial=0) + 1) + classes, return_counts=True)[1]
            ).sum()
        )

    rng = np.random.default_rng(0)
    return pairs(answers) <= max(pairs(rng.permutation(answers)) for _ in range(constants.SHUFFLES))


def _strength(logits: Array) -> float:
    return float((logits - logits.mean(axis=1, keepdims=True)).std())


def _prior(opinions: list[Opinion], gain: float) -> tuple[Array, Array]:
    """The terms' usual weights, and the directions in which answers move them by one deviation.

    Distrust of a source takes all its terms down at once, and gives the labels' scores back.
    """
    count = len(opinions)
    usual, directions = np.zeros(1 + 3 * count), np.zeros((1 + _TERMS * count, 1 + 3 * count))
    usual[0], directions[0, 0] = gain, constants.GAIN_SPREAD
    for at, one in enumerate(opinions):
        own, moves = slice(1 + 3 * at, 4 + 3 * at), directions[1 + _TERMS * at :]
        usual[own] = one.weight, one.weight * constants.WEAK_SURENESS, 1
        moves[0, own] = constants.TRUST_SPREAD * usual[own]
        moves[0, 0] = -constants.TRUST_SPREAD * (1 - gain) / count
        moves[1:_TERMS, own] = np.diag(np.array([one.weight, 1, 1]) * constants.WEAK_TERM_SPREADS)
    return usual, directions


def _most_probable(
    terms: Array, usual: Array, directions: Array, design: Array, answers: Array
) -> tuple[Array, Array]:
    """The steps along the directions, and a weight for each column of the design and each class."""
    count, shape = len(directions), (design.shape[1], terms.shape[2])

    def cost(unknowns: Array) -> tuple[float, Array]:
        logits = np.tensordot(usual + unknowns[:count] @ directions, terms, 1)
        logits += design @ unknowns[count:].reshape(shape)
        loss, by_logit, _ = noisy_loss(logits, answers, constants.SLIPS)
        slopes = directions @ np.tensordot(terms, by_logit, 2), (design.T @ by_logit).ravel()
        return loss + unknowns @ unknowns / 2, np.concatenate(slopes) + unknowns

    found = np.zeros(count + shape[0] * shape[1])
    if len(answers):
        options = {"maxiter": 200}
        found = optimize.minimize(
            cost, found, jac=True, method="L-BFGS-B", tol=1e-6, options=options
        ).x
    return found[:count], found[count:].reshape(shape)
