"""Embed landmarks only, and place every other sample among them."""

import numpy as np

from jgcviz.arrays import Array, sample_rows
from jgcviz.graph.neighbours import nearest

MOST_LANDMARKS = 3000
_ANCHORS = 4


class Placement:
    """Turns the landmarks' layout into positions for all samples, at a steady scale."""

    def __init__(self, points: Array, lasting: int | None = None) -> None:
        """Landmarks come from the first ``lasting`` points, if the later ones come and go."""
        self.landmarks = sample_rows(lasting or len(points), MOST_LANDMARKS)
        self._others = np.setdiff1d(np.arange(len(points)), self.landmarks, assume_unique=True)
        self._anchors = nearest(points[self.landmarks], _ANCHORS, points[self._others])

    def positions(self, layout: Array) -> Array:
        """Centred, with a root mean square of one, so that a zoom stays where it was."""
        layout = layout - layout.mean(axis=0)
        layout /= np.sqrt((layout**2).mean()) or 1
        positions = np.empty((len(self.landmarks) + len(self._others), 2), np.float32)
        positions[self.landmarks] = layout
        if len(self._others):
            anchors = layout[self._anchors.indices]
            # Only anchors beside the nearest one count, or samples would land between clusters.
            beside = np.linalg.norm(anchors - anchors[:, :1], axis=2) < 0.2
            weights = beside / (self._anchors.distances + 1e-12)
            placed = (anchors * weights[:, :, None]).sum(axis=1) / weights.sum(axis=1)[:, None]
            positions[self._others] = placed + np.random.default_rng(0).normal(
                0, 0.01, placed.shape
            )
        return positions
