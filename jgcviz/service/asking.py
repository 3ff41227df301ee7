"""Tell the queue what it may know of a model."""

from typing import Final

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.queries.coverage import Coverage
from jgcviz.queries.queue import Situation, candidate_pool
from jgcviz.solvers.engine import Engine
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.scores import Scores

POOL: Final = 96  # candidates whose influence is worked out


def wanted_pool(scores: Scores, askable: Array, count: int = POOL) -> Array:
    """The nodes whose columns the queue would like to have at hand."""
    if len(scores.classes) < 2:
        return np.zeros(0, int)
    return candidate_pool(scores.doubt, askable & scores.reached, count)


def situation_of(
    geometry: Geometry,
    coverage: Coverage,
    engine: Engine,
    scores: Scores,
    askable: Array,
    *,
    explores: bool = True,
) -> Situation:
    """The pool keeps to the columns at hand, unless too few of them are still of interest."""
    wanted = wanted_pool(scores, askable, 8 * POOL)
    at_hand = wanted[np.isin(wanted, engine.known_columns())]
    return Situation(
        labeled=engine.labels != UNLABELED,
        askable=askable,
        class_count=len(scores.classes),
        reached=scores.reached,
        component=geometry.component,
        original=geometry.original,
        neighbours=geometry.candidates[0].indices,
        margin=scores.margin,
        doubt=scores.doubt,
        entropy=scores.entropy,
        explores=explores,
        coverage=coverage,
        pool=at_hand[:POOL] if len(at_hand) >= POOL // 8 else wanted[: POOL // 4],
        columns=engine.columns,
        label_weight=engine.system.label_weight,
    )
