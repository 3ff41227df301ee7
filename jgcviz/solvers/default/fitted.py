"""What the labels have decided in the default model, besides S and F."""

from dataclasses import dataclass

from jgcviz.arrays import Array
from jgcviz.solvers.default.calibration import handicap_at
from jgcviz.solvers.default.folds import Folds
from jgcviz.solvers.default.kernel import KernelFit, Sites
from jgcviz.solvers.default.relevance import Relevance
from jgcviz.solvers.default.trees import Forest


@dataclass(frozen=True)
class FittedModel:
    relevance: Relevance
    kernel: KernelFit | None
    forest: Forest | None
    folds: Folds
    held_out: Array  # the blended scores of each label in `folds`, from the other labels
    sharpness: float  # see `sharpness_of`

    @property
    def handicap(self) -> float:
        return handicap_at(self.sharpness)

    def scores(self, points: Array, columns: Array, surroundings: Array) -> dict[str, Array]:
        """The soft labels of unseen samples, from each member that needs no graph."""
        scores = {}
        if self.kernel:
            sites = Sites(self.relevance.feature_weights.features(points, columns), surroundings)
            scores["kernel"] = self.kernel.scores(sites)
        if self.forest:
            scores["trees"] = self.forest.scores(columns)
        return scores
