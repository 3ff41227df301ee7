"""How far apart the classes lie in the scores."""

import numpy as np

from jgcviz.arrays import Array, sample_rows, unit_rows
from jgcviz.late_imports import importing

_MOST_SAMPLES = 2000  # the silhouette compares every pair


def separation(scores: Array, classes: Array) -> float:
    """The mean silhouette of the rows of ``scores`` (n, C), from -1 to 1; NaN if it has none.

    Rows are centred and scaled to unit length first, so that it says which classes a sample
    leans to, and not how near a label is or on what scale a model works.
    """
    rows = sample_rows(len(classes), _MOST_SAMPLES)
    if not 1 < len(np.unique(classes[rows])) < len(rows):
        return float("nan")
    chosen = scores[rows].astype(np.float64)
    directions = unit_rows(chosen - chosen.mean(axis=1, keepdims=True))
    with importing:
        from sklearn.metrics import silhouette_score

    return float(silhouette_score(directions, classes[rows]))
