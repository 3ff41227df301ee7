"""Group samples that are the same, or nearly."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Sparse
from jgcviz.graph.laplacian import components
from jgcviz.graph.neighbours import Neighbours


@dataclass(frozen=True)
class Copies:
    group: Array  # see `copies_within`
    pairs: Sparse  # symmetric; a close pair counts even if it is in no group

    @classmethod
    def within(cls, radius: float, points: Array, table: Neighbours) -> "Copies":
        close = table.to_sparse((table.distances <= radius).astype(np.float32))
        return cls(copies_within(radius, points, table), (close + close.T).tocsr())

    def of(self, nodes: Array) -> Array:
        """Marks the nodes and their copies."""
        is_copy = in_groups_of(nodes, self.group)
        is_copy[self.pairs[nodes].indices] = True
        return is_copy


def in_groups_of(nodes: Array, group: Array) -> Array:
    marked = np.zeros(len(group), bool)
    marked[group[nodes]] = True
    return np.asarray(marked[group])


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
