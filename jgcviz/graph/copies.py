"""Group samples that are the same, or nearly."""

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array
from jgcviz.graph.laplacian import components
from jgcviz.graph.neighbours import Neighbours


def copies_within(radius: float, points: Array, table: Neighbours) -> Array:
    """For each point, the first of its group. ``radius`` is a squared distance.

    Close pairs can chain across a whole cluster, so a point must be near its group's mean too.
    """
    close, own = table.distances <= radius, np.arange(len(points))
    if not close.any():
        return own
    group = components(table.to_sparse(close.astype(np.float32)))
    members = sparse.csr_array((1 / np.bincount(group)[group], (group, own)))
    grouped = np.flatnonzero(np.bincount(group)[group] > 1)
    offsets = points[grouped] - (members @ points)[group[grouped]]
    strays = grouped[np.einsum("ij,ij->i", offsets, offsets) > radius + 1e-30]
    group[strays] = len(points) + strays
    _, first, codes = np.unique(group, return_index=True, return_inverse=True)
    return np.asarray(first[codes])
