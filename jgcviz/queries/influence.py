"""Ask where doubt and influence meet.

With ``K = A^-1`` and doubt ``w``, a candidate k scores
``sqrt(w_k) sum_i w_i K_ik^2 / (K_kk + 1/u)^2``: how far its answer would move doubtful samples.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from jgcviz.arrays import Array

Covariance: TypeAlias = Callable[[Array, Array], tuple[Array, float]]
"""K between some nodes and others, and ``1/u``."""

_MOST_WITNESSES = 4000


def by_priority(weights: Array, count: int) -> Array:
    """A draw by weight, best first. Its random keys are fixed, so a label changes it little."""
    keys = weights * _random_tie_break(len(weights))
    count = min(count, int(np.count_nonzero(keys)))
    if count == 0:
        return np.zeros(0, int)
    top = np.argpartition(-keys, count - 1)[:count]
    return np.asarray(top[np.argsort(-keys[top], kind="stable")])


def influential(
    pool: Array,
    doubt: Array,
    covariance: Covariance,
    eligible: Array,
) -> Iterator[int]:
    """Greedy picks from the pool, each scored as if the earlier ones had been answered."""
    if len(pool) == 0:
        return
    witnesses, weights = _witnesses(doubt)
    block, noise = covariance(pool, np.concatenate([pool, witnesses]))
    among = block[:, : len(pool)].astype(np.float64)
    weighted = block[:, len(pool) :] * np.sqrt(weights)
    overlap = (weighted @ weighted.T).astype(np.float64)
    appeal = np.sqrt(doubt[pool].astype(np.float64))
    while (free := eligible[pool]).any():
        variance = np.maximum(among.diagonal(), 0) + noise
        reach = np.maximum(overlap.diagonal(), 1e-30)
        best = int(np.where(free, appeal * reach / variance**2, -1).argmax())
        yield int(pool[best])
        # The answer will also lift the doubt of the samples that this candidate would move.
        scale = np.sqrt(reach * reach[best])
        appeal *= 1 - np.clip(overlap[best] / scale, 0, 0.99)
        # Many removals in single precision leave correlations beyond 1, which would explode here.
        bound = np.sqrt(variance * variance[best])
        covaried, shared = among[best].clip(-bound, bound), overlap[best].clip(-scale, scale)
        explained = covaried / variance[best]
        among -= np.outer(explained, covaried)
        overlap -= np.outer(explained, shared - explained * reach[best])
        overlap -= np.outer(shared, explained)


def _witnesses(doubt: Array) -> tuple[Array, Array]:
    """A priority sample of the nodes, with weights that keep sums over doubt unbiased."""
    if len(doubt) <= _MOST_WITNESSES:
        return np.arange(len(doubt)), doubt
    drawn = by_priority(doubt, _MOST_WITNESSES)
    threshold = doubt[drawn[-1]] * _random_tie_break(len(doubt))[drawn[-1]]
    drawn = np.sort(drawn)
    return drawn, np.maximum(doubt[drawn], threshold)


@lru_cache(maxsize=4)
def _random_tie_break(count: int) -> Array:
    return np.asarray(1 / (1 - np.random.default_rng(0).random(count, np.float32)))
