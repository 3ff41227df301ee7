"""The pairs of classes that the model still finds hard to tell apart."""

from dataclasses import dataclass

import numpy as np

from jgcviz.core.model.snapshot import Snapshot

_CLOSE = 0.25  # the least doubt of a close call
_LISTED = 12


@dataclass(frozen=True)
class MixedPair:
    classes: tuple[int, int]
    close_calls: int


def mixed_pairs(snapshot: Snapshot) -> list[MixedPair]:
    """The most mixed first."""
    scores = snapshot.scores
    if len(scores.classes) < 2 or snapshot.tags:
        return []
    close = np.flatnonzero(scores.reached & ~snapshot.human & (scores.uncertainty >= _CLOSE))
    low, high = np.sort(snapshot.rivals(close), axis=1).astype(np.int64).T
    base = snapshot.labels.classes.next_id
    codes, counts = np.unique(low * base + high, return_counts=True)
    return [
        MixedPair(divmod(int(codes[at]), base), int(counts[at]))
        for at in np.argsort(-counts, kind="stable")[:_LISTED]
    ]
