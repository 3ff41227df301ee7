"""Tell the queue what it may know of a model."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.queries.coverage import Coverage
from jgcviz.queries.queue import QueueState, Strategy, candidate_pool
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.scores import Scores

POOL: Final = 96  # candidates whose influence is worked out


@dataclass(frozen=True)
class QueueRequest:
    """How somebody wants to be asked."""

    strategy: Strategy
    pair: tuple[int, int] | None  # only between these classes
    seeking: int | None  # the likeliest members of this class

    @classmethod
    def of(
        cls, strategy: str, pair: tuple[int, int] | None = None, seeking: int | None = None
    ) -> "QueueRequest":
        return cls(Strategy.parse(strategy), pair, seeking)


def wanted_pool(scores: Scores, askable: Array, count: int = POOL) -> Array:
    """The nodes whose columns the queue would like to have at hand."""
    if not scores.has_borders:
        return np.zeros(0, int)
    return candidate_pool(scores.weighted_uncertainty, askable & scores.reached, count)


def situation_of(
    geometry: Geometry,
    coverage: Coverage,
    follower: Follower,
    scores: Scores,
    askable: Array,
    held: Array | None = None,
    explores: bool = True,
) -> QueueState:
    """The pool keeps to the columns at hand, unless too few of them are still of interest."""
    wanted = wanted_pool(scores, askable, 8 * POOL)
    at_hand = wanted[np.isin(wanted, follower.prepared())]
    return QueueState(
        labeled=follower.labels != UNLABELED,
        askable=askable,
        has_borders=scores.has_borders,
        reached=scores.reached,
        component=geometry.component,
        held=np.zeros(0, int) if held is None else held,
        original=geometry.original,
        near_copies=geometry.near_copies,
        neighbours=geometry.candidates[0].indices,
        margin=scores.margin,
        uncertainty=scores.weighted_uncertainty,
        entropy=scores.entropy,
        explores=explores,
        coverage=coverage,
        pool=at_hand[:POOL] if len(at_hand) >= POOL // 8 else wanted[: POOL // 4],
        covariance=follower.covariance,
    )
