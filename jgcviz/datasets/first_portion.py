"""Which texts or photos are encoded before the first question, where all would take long."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from jgcviz.arrays import Array

# A first portion is a few seconds' work for two cores.
FIRST_CHARACTERS: Final = 20_000
FIRST_PHOTOS: Final = 48
_FEWEST, _FEWEST_DOCUMENTS = 30, 10
_WORTH_WAITING = 4  # times the first portion


def shuffled(rows: Array) -> Array:
    """The order of encoding. It is random because files often come sorted by class."""
    return np.random.default_rng(0).permutation(rows)


def later_rows(costs: Sequence[int], first: int) -> list[int]:
    """The rows left after a first portion that costs ``first``. A cost of 0 marks an empty row."""
    rows = shuffled(np.flatnonzero(costs))
    spent = np.cumsum(np.asarray(costs)[rows])
    if sum(costs) <= _WORTH_WAITING * first:
        return []
    fitting, bearable = np.searchsorted(spent, [first, _WORTH_WAITING * first], "right")
    return sorted(rows[max(fitting, np.clip(bearable, _FEWEST_DOCUMENTS, _FEWEST)) :].tolist())
