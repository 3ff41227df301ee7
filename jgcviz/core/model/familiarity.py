"""Tell the samples that are unlike anything which the labels speak of."""

from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, sample_rows
from jgcviz.graph.neighbours import Neighbours, Searcher, nearest
from jgcviz.schema import View, ViewKind
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.scores import Scores

_NEAR, _AROUND = 5, 10  # neighbours
_USUAL: Final = 0.9  # of the known samples pass as familiar
_MOST_ASKED, _MOST_JUDGED = 10, 2000  # of a batch


@dataclass(frozen=True)
class Familiarity:
    """A sample is strange if it lies far out for its region, more so between classes."""

    nodes: Searcher
    room: Array  # each node's squared distance to its own neighbours
    shares: Array
    limit: float

    @classmethod
    def of(cls, geometry: Geometry, scores: Scores) -> "Familiarity":
        table = geometry.candidates[0].first(_AROUND)
        room = table.distances[:, :_NEAR].sum(axis=1) / _NEAR
        room += 1e-3 * room.mean() + 1e-30  # copies have none
        shares = scores.shares().astype(np.float32) * scores.reached[:, None]
        judged = sample_rows(geometry.size, _MOST_JUDGED)
        usual = _strangeness(
            Neighbours(table.indices[judged], table.distances[judged]), room, shares
        )
        usual = usual[scores.reached[judged] | ~scores.reached[judged].any()]
        return cls(Searcher(geometry.points), room, shares, float(np.quantile(usual, _USUAL)))

    def flags(self, points: Array) -> Array:
        return self.are_strange(self.nodes.nearest(_AROUND, points))

    def are_strange(self, around: Neighbours) -> Array:
        return np.asarray(_strangeness(around, self.room, self.shares) > self.limit)


def usual_range(view: View) -> tuple[Array, Array] | None:
    """Of a table's columns, with half as much again on each side.

    The preparation draws far values inwards, so the prepared points no longer show them.
    """
    if view.kind is not ViewKind.TABLE or sparse.issparse(view.values):
        return None
    low, high = (pick.reduce(view.values).astype(float) for pick in (np.fmin, np.fmax))
    return low - (high - low) / 2, high + (high - low) / 2


def unfamiliar_nodes(geometry: Geometry, scores: Scores, is_new: Array, human: Array) -> list[int]:
    """The new nodes to ask first: unlike the earlier ones, and like many others of their kind."""
    earlier, new = np.flatnonzero(~is_new), np.flatnonzero(is_new)
    if not (len(earlier) and len(new) and len(scores.classes)):
        return []
    new = new[sample_rows(len(new), _MOST_JUDGED)]
    around = nearest(geometry.points[earlier], _AROUND, geometry.points[new])
    around = Neighbours(earlier[around.indices], around.distances)
    strange = new[Familiarity.of(geometry, scores).are_strange(around)]
    neighbours = geometry.candidates[0].indices[strange, :_AROUND]
    company = np.isin(neighbours, strange).sum(axis=1) + is_new[neighbours].mean(axis=1)
    is_open = ~human[strange] & ~(human & is_new)[neighbours[:, :_NEAR]].any(axis=1)
    ranked = strange[is_open][np.argsort(-company[is_open], kind="stable")]
    return list(ranked[: max(0, _MOST_ASKED - int(human[strange].sum()))].tolist())


def _strangeness(around: Neighbours, room: Array, shares: Array) -> Array:
    count = max(1, around.indices.shape[1])
    distance = around.distances[:, :_NEAR].sum(axis=1) / _NEAR
    agreement = shares[around.indices].sum(axis=1).max(axis=1, initial=0) / count
    usual = room[around.indices].sum(axis=1) / count + 1e-30
    return np.asarray(distance / np.sqrt(usual) / (agreement + 1e-6) ** 0.25)
