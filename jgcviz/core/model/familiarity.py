"""Find unfamiliar samples: outliers with respect to the samples that labels reach."""

from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, sample_rows
from jgcviz.graph.neighbours import Neighbours, Searcher, nearest
from jgcviz.schema import View, ViewKind
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.scores import TagScores

_DISTANCE_NEIGHBOURS, _NEIGHBOURS = 5, 10
_QUANTILE: Final = 0.9  # this share of the known samples passes as familiar
_MOST_ASKED, _MOST_SCORED = 10, 2000  # of a batch


@dataclass(frozen=True)
class Familiarity:
    """An outlier is far from its neighbours for their density, more so where they disagree."""

    nodes: Searcher
    local_scale: Array  # each node's squared distance to its own neighbours
    shares: Array
    limit: float

    @classmethod
    def of(cls, geometry: Geometry, scores: Scores) -> "Familiarity":
        table = geometry.candidates[0].first(_NEIGHBOURS)
        local_scale = table.distances[:, :_DISTANCE_NEIGHBOURS].sum(axis=1) / _DISTANCE_NEIGHBOURS
        local_scale += 1e-3 * local_scale.mean() + 1e-30  # it is zero among duplicates
        shares = scores.shares().astype(np.float32) * scores.reached[:, None]
        if isinstance(scores, TagScores):  # neighbours with other tags do not disagree
            shares = np.ones((geometry.size, 1), np.float32)
        judged = sample_rows(geometry.size, _MOST_SCORED)
        usual = _outlier_scores(
            Neighbours(table.indices[judged], table.distances[judged]), local_scale, shares
        )
        usual = usual[scores.reached[judged] | ~scores.reached[judged].any()]
        return cls(
            Searcher(geometry.points), local_scale, shares, float(np.quantile(usual, _QUANTILE))
        )

    def flags(self, points: Array) -> Array:
        return self.are_outliers(self.nodes.nearest(_NEIGHBOURS, points))

    def are_outliers(self, around: Neighbours) -> Array:
        return np.asarray(_outlier_scores(around, self.local_scale, self.shares) > self.limit)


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
    new = new[sample_rows(len(new), _MOST_SCORED)]
    around = nearest(geometry.points[earlier], _NEIGHBOURS, geometry.points[new])
    around = Neighbours(earlier[around.indices], around.distances)
    outliers = new[Familiarity.of(geometry, scores).are_outliers(around)]
    neighbours = geometry.candidates[0].indices[outliers, :_NEIGHBOURS]
    similar_count = np.isin(neighbours, outliers).sum(axis=1) + is_new[neighbours].mean(axis=1)
    is_open = ~human[outliers] & ~(human & is_new)[neighbours[:, :_DISTANCE_NEIGHBOURS]].any(axis=1)
    ranked = outliers[is_open][np.argsort(-similar_count[is_open], kind="stable")]
    return list(ranked[: max(0, _MOST_ASKED - int(human[outliers].sum()))].tolist())


def _outlier_scores(around: Neighbours, local_scale: Array, shares: Array) -> Array:
    count = max(1, around.indices.shape[1])
    distance = around.distances[:, :_DISTANCE_NEIGHBOURS].sum(axis=1) / _DISTANCE_NEIGHBOURS
    agreement = shares[around.indices].sum(axis=1).max(axis=1, initial=0) / count
    usual = local_scale[around.indices].sum(axis=1) / count + 1e-30
    return np.asarray(distance / np.sqrt(usual) / (agreement + 1e-6) ** 0.25)
