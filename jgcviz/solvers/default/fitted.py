"""What the default model learns from the labels, besides S and F."""

from dataclasses import dataclass

from jgcviz.arrays import Array
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.inputs import Inputs, Predictor
from jgcviz.solvers.default.relevance import Relevance
from jgcviz.solvers.default.remoteness import Remoteness
from jgcviz.solvers.default.survey import Survey
from jgcviz.solvers.default.trees import Forest


@dataclass(frozen=True)
class FittedModel:
    relevance: Relevance
    predictors: dict[str, Predictor]  # by the member's name
    forest: Forest | None
    folds: Folds
    held_out: Array  # the blended scores of each label in `folds`, from the other labels
    sharpness: float  # the log odds against the runner-up at a typical margin
    survey: Survey
    sizes: Array  # each class's share of the samples
    carried: Array  # the share of the samples whose class rests on each label in `folds`
    remoteness: Remoteness | None  # not on tables, where a far row is often a clear case
    remote: Array | float  # that of the nodes

    def scores(self, points: Array, columns: Array, smoothed_points: Array) -> dict[str, Array]:
        """The soft labels of unseen samples, from each member that has a predictor."""
        features = self.relevance.feature_weights.features(points, columns)
        inputs = Inputs(features, columns, smoothed_points)
        return {name: one.scores(inputs) for name, one in self.predictors.items()}
