"""scikit-learn takes a second to import, so what needs it imports it late, under this lock.

Two threads that import one package at the same time can deadlock.
"""

import threading
from functools import cache
from importlib import import_module
from typing import Any, Final

importing: Final = threading.RLock()
_OF_LABELING: Final = ("openTSNE", "scipy.stats", "sklearn.feature_extraction", "sklearn.tree")


@cache
def late(module: str) -> Any:
    """Only the first call waits for the lock."""
    with importing:
        return import_module(module)


def import_what_labeling_needs() -> None:
    """Call it before holding the lock for seconds, or the map and the model would stand still."""
    for module in _OF_LABELING:
        late(module)
