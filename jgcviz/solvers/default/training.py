"""The training data of the ensemble, and the work that its members share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from jgcviz.arrays import Array
from jgcviz.progress import Progress
from jgcviz.solvers.alternation import Alternation
from jgcviz.solvers.default import relevance, trees
from jgcviz.solvers.default.crowding import label_weights
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.inputs import Inputs
from jgcviz.solvers.default.kernel import most_labels
from jgcviz.solvers.default.relevance import Relevance
from jgcviz.solvers.default.survey import Survey
from jgcviz.solvers.default.trees import Forest
from jgcviz.solvers.geometry import Geometry

if TYPE_CHECKING:
    from jgcviz.solvers.default.method import Default


@dataclass(frozen=True)
class Training:
    method: "Default"
    geometry: Geometry
    labels: Array  # of every node
    survey: Survey
    folds: Folds  # the training subset, and its folds for cross-validation
    inputs: Inputs  # of every node
    alternation: Alternation
    forest: Forest | None  # grown here, because the feature weights use its column importances
    relevance: Relevance

    @property
    def points(self) -> Array:
        """The weighted features, without the columns of tables."""
        return self.inputs.features[:, : self.geometry.points.shape[1]]

    @property
    def is_table(self) -> bool:
        """Then no discriminant is fitted: it would suit the queue's labels, but not the rest."""
        return self.relevance.tabular > 0.5

    @classmethod
    def of(
        cls, method: "Default", geometry: Geometry, labels: Array, progress: Progress
    ) -> "Training":
        progress("Spreading the labels", 0)
        folds = Folds.of(labels, most_labels(geometry.size))
        alternation = Alternation(method, geometry, labels, weights=label_weights(geometry, labels))

        progress("Growing trees", 1 / 3)
        columns, forest = geometry.columns, None
        if method.trees and columns.shape[1] and 1 < folds.targets.shape[1] <= trees.MOST_CLASSES:
            forest = Forest.grow(columns, folds)

        progress("Weighing the features", 2 / 3)
        subset = Folds.of(labels, relevance.MOST_LABELS)
        importance = forest.importance if forest else None
        weights = relevance.weigh(geometry, subset, importance, free=method.weigh_views)
        features = weights.feature_weights.features(geometry.points, columns)
        inputs = Inputs(features, columns, geometry.smoothed_points)
        survey = Survey.of(labels, geometry.reached(labels))
        return cls(method, geometry, labels, survey, folds, inputs, alternation, forest, weights)
