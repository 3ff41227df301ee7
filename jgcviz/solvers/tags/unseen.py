"""Score the tags of samples that are outside the graph."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array, Matrix
from jgcviz.solvers.default.kernel import KernelFit, KernelInputs
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.tags.model import TagModel, moments_of, scaled_points
from jgcviz.solvers.tags.names import NameReader
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.solvers.unseen import Attacher


@dataclass(frozen=True)
class TagScorer:
    """Scores unseen samples as the nodes are. Their weak labels are their neighbours'."""

    attacher: Attacher
    moments: tuple[Array, Array]
    smoothed_points: Array
    kernel: KernelFit
    reader: NameReader
    name_weights: Array
    levels: Array
    by_weak_labels: Array | None
    like: TagScores

    @classmethod
    def of(cls, geometry: Geometry, model: TagModel, scores: TagScores) -> "TagScorer":
        system = model.kernel_system
        coefficients = model.gain * model.inverse().coefficients(model.targets)
        return cls(
            Attacher.of(geometry),
            moments_of(geometry),
            geometry.smoothed_points,
            KernelFit(system.kernel, system.inputs[model.nodes], coefficients),
            model.reader,
            model.name_weights,
            model.levels,
            model.by_weak_labels,
            replace(scores, values=scores.values[:0], reached=scores.reached[:0], answers=None),
        )

    def scores(self, points: Array, views: Mapping[str, Matrix], described: Array) -> TagScores:
        weights, fit = self.attacher.weights(points), self.kernel
        inputs = KernelInputs(scaled_points(points, *self.moments), weights @ self.smoothed_points)
        values = fit.kernel.between(inputs, fit.labeled) @ fit.coefficients + self.levels
        values += np.tensordot(self.name_weights, self.reader.terms(views), 1)
        if self.by_weak_labels is not None:
            values += weights @ self.by_weak_labels
        return self.like.for_others(values, described)
