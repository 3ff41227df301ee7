"""Samples as the members of the ensemble see them."""

from dataclasses import dataclass
from typing import Protocol

from jgcviz.arrays import Array


@dataclass(frozen=True)
class Inputs:
    """Each array has one row a sample."""

    features: Array  # of all the views, scaled by the feature weights
    columns: Array  # of the views that are tables; see `Preparation.columns`
    smoothed_points: Array  # see `Geometry.smoothed_points`


class Predictor(Protocol):
    """A fitted member. It must be picklable, because `jgcviz predict` can send it to a cluster."""

    def scores(self, inputs: Inputs) -> Array:
        """Soft labels, shape (samples, C)."""
