"""How much each view counts before there are labels."""

from collections.abc import Sequence

import numpy as np

from jgcviz.arrays import Array, sample_rows, unit_rows
from jgcviz.graph.neighbours import nearest, pair_distances
from jgcviz.schema import ViewKind

_ROWS = 2000
_NEIGHBOURS = 5
_NO_AGREEMENT = 0.03  # about the sampling error of an agreement
_BESIDE_ENCODER = {ViewKind.WORDS: 0.15, ViewKind.DESCRIPTOR: 0.02}
_SIDE = 0.05  # of the other views together


def weights_by_kind(kinds: Sequence[ViewKind]) -> Array | None:
    """Weights with mean 1, or None where the kinds give no reason to prefer a view.

    Agreement cannot judge these: weak descriptors agree with each other, and not with an encoder.
    """
    is_raw = {ViewKind.ENCODED, ViewKind.WORDS, ViewKind.DESCRIPTOR} & {*kinds}
    side = np.isin(kinds, [ViewKind.SIDE, ViewKind.TABLE] if is_raw else [ViewKind.SIDE])
    lesser = _BESIDE_ENCODER if ViewKind.ENCODED in kinds else {}
    if side.all() or not (lesser or side.any()):
        return None
    weights = np.array([lesser.get(kind, 1.0) for kind in kinds])
    weights[side] = _SIDE * weights[~side].sum() / max(1, side.sum())
    return np.asarray(weights / weights.mean())


def agreement_weights(blocks: Sequence[Array], present: Array) -> Array:
    """Weights with mean 1, by how close the other views' neighbours are in each view's points.

    The neighbours come from the other views only, or a noise view would agree with itself.
    """
    agreement = np.array([_agreement(view, blocks, present) for view in range(len(blocks))])
    if agreement.max() < 2 * _NO_AGREEMENT:
        return np.ones(len(blocks))  # unrelated views give no reason to prefer one
    beyond_chance = np.clip(agreement / (3 * _NO_AGREEMENT), 0, 1)
    weights = np.maximum(agreement / agreement.max() * beyond_chance**2, 1e-3)
    return np.asarray(weights / weights.mean())


def _agreement(view: int, blocks: Sequence[Array], present: Array) -> float:
    """1 minus the ratio of the view's distance between neighbours to that between any two."""
    shared = np.flatnonzero(present[:, view] & (present.sum(axis=1) > 1))
    rows = shared[sample_rows(len(shared), _ROWS)]
    own = blocks[view][rows]
    others = np.hstack([block[rows] for at, block in enumerate(blocks) if at != view])
    if len(rows) <= 2 * _NEIGHBOURS or others.size == 0 or not own.var(axis=0).any():
        return 0.0
    neighbours = nearest(unit_rows(others) if others.shape[1] > 8 else others, _NEIGHBOURS)
    return float(1 - pair_distances(own, neighbours.indices).mean() / (2 * own.var(axis=0).sum()))
