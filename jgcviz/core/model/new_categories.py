"""Keep added samples of a new category, such as another site, among their like in the graph.

They share a value that no label has, which would make them an island that takes one class.
"""

import numpy as np

from jgcviz.arrays import Array, Matrix
from jgcviz.features.columns import fits_columns
from jgcviz.schema import Dataset, View


def between_known_categories(dataset: Dataset, view: View, rows: Array, values: Matrix) -> Matrix:
    """The ``values`` of those rows, with each new category as the mean of the known ones."""
    if len(dataset.starts) < 2 or not view.columns or not fits_columns(values):
        return values
    plans = (part.get("plan", {}) for part in dataset.reading.get("parts", ()))
    values = values.copy()
    for name in (name for plan in plans for name in plan.get("categories", ())):
        own = np.array([column.startswith(f"{name}=") for column in view.columns])
        is_new = (rows >= dataset.starts[1]) & (values[:, own] == 0).all(axis=1)
        if (is_known := (values[:, own] == 1).any(axis=1)).any():
            values[np.ix_(is_new, own)] = values[np.ix_(is_known, own)].mean(axis=0)
    return values
