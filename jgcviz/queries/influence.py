"""Pick the samples whose label would change the uncertain predictions most.

With ``K = A^-1`` and uncertainty ``w``, a candidate k scores
``sqrt(w_k) sum_i w_i K_ik^2 / (K_kk + 1/u)^2``: how far its label would move uncertain samples.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from jgcviz.arrays import Array

Covariance: TypeAlias = Callable[[Array, Array], tuple[Array, float]]
"""K between some nodes and others, and ``1/u``."""

_MOST_SAMPLED = 4000


def by_priority(weights: Array, count: int) -> Array:
    """Priority sampling, best first. The random keys are fixed, so a label changes it little."""
    keys = weights * _priority_keys(len(weights))
    count = min(count, int(np.count_nonzero(keys)))
    if count == 0:
        return np.zeros(0, int)
    top = np.argpartition(-keys, count - 1)[:count]
    return np.asarray(top[np.argsort(-keys[top], kind="stable")])


def influential(
    pool: Array,
    uncertainty: Array,
    covariance: Covariance,
    eligible: Array,
) -> Iterator[int]:
    """Greedy picks from the pool, each scored as if the earlier ones had been answered."""
    if len(pool) == 0:
        return
    sample, weights = _priority_sample(uncertainty)
    block, noise = covariance(pool, np.concatenate([pool, sample]))
    among = block[:, : len(pool)].astype(np.float64)
    weighted = block[:, len(pool) :] * np.sqrt(weights)
    overlap = (weighted @ weighted.T).astype(np.float64)
    priority = np.sqrt(uncertainty[pool].astype(np.float64))
    while (free := eligible[pool]).any():
        variance = np.maximum(among.diagonal(), 0) + noise
        reach = np.maximum(overlap.diagonal(), 1e-30)
        best = int(np.where(free, priority * reach / variance**2, -1).argmax())
        yield int(pool[best])
        # Candidates that would move the same samples as this pick are now worth less.
        scale = np.sqrt(reach * reach[best])
        priority *= 1 - np.clip(overlap[best] / scale, 0, 0.99)
        # Many removals in single precision leave correlations beyond 1, which would explode here.
        bound = np.sqrt(variance * variance[best])
        covaried, shared = among[best].clip(-bound, bound), overlap[best].clip(-scale, scale)
        explained = covaried / variance[best]
        among -= np.outer(explained, covaried)
        overlap -= np.outer(explained, shared - explained * reach[best])
        overlap -= np.outer(shared, explained)


def _priority_sample(uncertainty: Array) -> tuple[Array, Array]:
    """A priority sample of the nodes, with weights that keep sums over uncertainty unbiased."""
    if len(uncertainty) <= _MOST_SAMPLED:
        return np.arange(len(uncertainty)), uncertainty
    drawn = by_priority(uncertainty, _MOST_SAMPLED)
    threshold = uncertainty[drawn[-1]] * _priority_keys(len(uncertainty))[drawn[-1]]
    drawn = np.sort(drawn)
    return drawn, np.maximum(uncertainty[drawn], threshold)


@lru_cache(maxsize=4)
def _priority_keys(count: int) -> Array:
    return np.asarray(1 / (1 - np.random.default_rng(0).random(count, np.float32)))
