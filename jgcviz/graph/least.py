"""Find the smallest values of each row, which is most of the work of a search for neighbours."""

import numpy as np

from jgcviz.arrays import Array

_COLUMN_BITS = 2**29 - 1  # those that a float64 has beyond a float32


def least_columns(values: Array, count: int) -> Array:
    """The columns of each row's ``count`` smallest values, in no order.

    Only the groups of columns with the smallest minima are partitioned, which is much faster.
    """
    rows, width = values.shape
    depth = max(1, int((width / count) ** 0.5))
    if depth == 1 or values.dtype != np.float32:
        return np.argpartition(values, count - 1, axis=1)[:, :count]
    groups = width // depth
    minima = values[:, : depth * groups].reshape(rows, depth, groups).min(axis=1)
    best = _of_least(minima, np.arange(groups), count)[:, None, :]
    members = (best + groups * np.arange(depth)[:, None]).reshape(rows, -1)
    places = np.hstack([members, np.tile(np.arange(depth * groups, width), (rows, 1))])
    return _of_least(values.take(places + width * np.arange(rows)[:, None]), places, count)


def _of_least(values: Array, columns: Array, count: int) -> Array:
    """Each value carries its column in its lowest bits, as `partition` beats `argpartition`."""
    keys = np.minimum(values, np.finfo(np.float32).max, dtype=np.float64)  # else inf becomes NaN
    bits = keys.view(np.int64)
    bits |= columns
    keys.partition(count - 1, axis=1)
    return np.asarray(bits[:, :count] & _COLUMN_BITS)
