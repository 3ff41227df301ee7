"""What the labels have changed: which edges, views and features gained or lost."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, Sparse, dense, sample_rows
from jgcviz.core.inspection.view_graphs import view_shares
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.visibility import Visible
from jgcviz.schema import View, ViewKind

_SURVEYED = 2000  # nodes
_MOST = 3  # of each kind
_NOTICEABLE = 0.03
_MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Changes:
    moved: float  # the share of the weight that lies on other edges
    added: int
    cut: int
    edges: list[tuple[str, str, float, float]]  # two ids, and the weight before and after
    views: list[tuple[str, float, float]]  # the share before and after
    features: list[tuple[str, float]]  # how much more alike neighbours have become in it


def changes(visible: Visible, snapshot: Snapshot, before: Sparse, after: Sparse) -> Changes:
    dataset, change = visible.dataset, (after - before).tocoo()
    kept = before.multiply(after).nnz
    is_shown = visible.shows(snapshot.rows)
    shifts = change.data * (is_shown[change.row] & is_shown[change.col])
    ids = [dataset.ids[row] for row in snapshot.rows.tolist()]
    pairs = [(int(change.row[at]), int(change.col[at])) for at in _extremes(shifts, 0)]
    views = snapshot.fit.node_set.fixed.views_used
    prior, shares = snapshot.geometry.preparation.view_weights, view_shares(snapshot)
    prior = prior / prior.sum()
    return Changes(
        moved=float(np.abs(change.data).sum() / max(2 * before.sum(), 1e-30)),
        added=after.nnz - kept,
        cut=before.nnz - kept,
        edges=[(ids[a], ids[b], float(before[a, b]), float(after[a, b])) for a, b in pairs],
        views=[
            (views[at].name, float(prior[at]), float(shares[at]))
            for at in _extremes(shares - prior, 0.005)
        ],
        features=_features(views, snapshot.rows, before, after) if change.nnz else [],
    )


def _features(
    views: list[View], rows: Array, before: Sparse, after: Sparse
) -> list[tuple[str, float]]:
    """Only columns with names. A feature counts as far as neighbours agree on it."""
    nodes, names, gains = sample_rows(len(rows), _SURVEYED), list[str](), list[float]()
    for view in views:
        if view.columns and view.kind in (ViewKind.TABLE, ViewKind.SIDE, ViewKind.ARRAY):
            some = nodes[sample_rows(len(nodes), _MOST_CELLS // (40 * view.features) + 1)]
            first, last = (_gaps(view.values, rows, graph, some) for graph in (before, after))
            # An almost constant column changes by many times its size for no reason.
            spread = np.abs(dense(view.values[rows[some]]) - dense(view.values[rows[some[::-1]]]))
            floor = 0.2 * np.nan_to_num(spread).mean(axis=0) + 1e-30
            names += view.columns
            gains += ((first - last) / (np.maximum(first, last) + floor)).tolist()
    return [(names[at], gains[at]) for at in _extremes(np.array(gains), _NOTICEABLE)]


def _gaps(values: Matrix, rows: Array, graph: Sparse, nodes: Array) -> Array:
    """For each column, the mean gap between these nodes and their neighbours."""
    edges = sparse.coo_array(graph[nodes])
    ends = (dense(values[rows[end]]).astype(np.float32) for end in (nodes[edges.row], edges.col))
    return np.asarray(edges.data @ np.nan_to_num(np.abs(np.subtract(*ends))) / len(nodes))


def _extremes(values: Array, least: float) -> list[int]:
    """The largest gains, and then the largest losses."""
    found = []
    for signed in values, -values:
        best = (
            np.argpartition(-signed, _MOST)[:_MOST] if len(values) > _MOST else range(len(values))
        )
        found += sorted((int(at) for at in best if signed[at] > least), key=lambda at: -signed[at])
    return found
