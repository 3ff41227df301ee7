"""FME's linear term ``mu (|Q|^2 + alpha |XQ + 1b' - F|^2)``, with Q and b minimised out."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array


@dataclass(frozen=True)
class Projection:
    """Equation 16: a sample scores ``x Q + b``."""

    coef: Array  # Q, (d, C)
    intercept: Array  # b, (C,)

    def scores(self, points: Array) -> Array:
        return np.asarray(points @ self.coef + self.intercept)


@dataclass(frozen=True)
class LinearTerm:
    """``H - Xc G Xc' = I - basis basis'``, where ``G = alpha (alpha Xc'Xc + I)^-1``."""

    basis: Array  # (n, rank + 1); the last column is constant
    root: Array  # (d, d), with G = root root'
    points: Array

    @classmethod
    def of(cls, points: Array, alpha: float, most_rank: int | None = None) -> "LinearTerm":
        """With ``most_rank``, only so many principal components shape F; Q still has them all."""
        mean = points.mean(axis=0)
        centred = points - mean
        if centred.shape[1] > len(centred):
            _, singular, rows = np.linalg.svd(centred.astype(np.float64), full_matrices=False)
            energy, axes = singular**2, rows.T
        else:
            energy, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
            energy, axes = np.maximum(energy[::-1], 0), axes[:, ::-1]
        root = (axes * np.sqrt(alpha / (alpha * energy + 1))).astype(points.dtype)
        constant = np.full((len(points), 1), len(points) ** -0.5, points.dtype)
        return cls(np.hstack([centred @ root[:, :most_rank], constant]), root, points)

    def projection(self, soft_labels: Array) -> Projection:
        typical = soft_labels.mean(axis=0)
        coef = self.root @ (self.root.T @ (self.points.T @ (soft_labels - typical)))
        return Projection(coef, typical - self.points.mean(axis=0) @ coef)
