"""When to turn from reading by rank to random draws. It decides the cost, and never the promise.

A member that the draws meet calls for more reading, so ranking pays while it still finds some.
"""

from math import ceil, isqrt
from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.evaluation.recall import fewest_missed

MOST_HITS: Final = 3  # end a round of draws: so many show that the ranking has something to learn
_DRY = 2.0  # times K: the members that the recent rate of finds would put among the unread
_FEWEST_READS = 10
_PATIENCE = 2  # of a later turn by rank, in times the reads up to its last find


def reads_until_dry(is_find: Array, found: int, unread: int, recall: float, *, again: bool) -> int:
    """How many more reads with no find end this turn by rank, whose answers ``is_find`` holds.

    A turn that comes ``again`` only looks for more like those that the draws have met.
    """
    missed = int(fewest_missed(found + 1, recall))
    recent = isqrt(missed)  # finds, from which the rate is taken
    finds = np.concatenate([np.zeros(recent, int), np.flatnonzero(is_find) + 1])
    share = recent / (_DRY * missed)
    # Each further read widens the gap, and takes one from the unread.
    reads = ceil((share * unread - (len(is_find) - finds[-recent])) / (1 + share))
    if again:
        reads = min(reads, _FEWEST_READS + _PATIENCE * finds[-1] - len(is_find))
    return int(min(unread, max(0, reads, _FEWEST_READS - len(is_find))))


def head_size(found: int, unread: int, recall: float) -> int:
    """Of the ranking that the first round freezes. Reading it all costs as much as one hit."""
    missed = int(fewest_missed(found + 1, recall))
    return int(unread * (1 - (missed + 1) ** (-1 / missed)))
