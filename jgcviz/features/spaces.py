"""Join reduced views into a space: an array in which Euclidean distance means dissimilarity."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array, rounded_rows

_MOST_DIMENSIONS = 30  # tempering stops here, as more would mostly lift noise


@dataclass(frozen=True)
class Block:
    """How the leading components of one view enter a space."""

    scale: Array
    sphericity: float = 0.0
    size: float = 1.0

    def points(self, reduced: Array) -> Array:
        scaled = reduced[:, : len(self.scale)] * self.scale
        return rounded_rows(scaled, self.sphericity) * self.size


@dataclass(frozen=True)
class Space:
    parts: tuple[Block, ...]  # one a view
    sphericity: float = 0.0  # 1 scales rows to unit length, 0 leaves them

    def blocks(self, reduced: Sequence[Array]) -> list[Array]:
        return [part.points(view) for part, view in zip(self.parts, reduced, strict=True)]

    def points(self, reduced: Sequence[Array]) -> Array:
        points = np.hstack(self.blocks(reduced), dtype=np.float32)
        if points.shape[1] == 0:
            return np.zeros((len(points), 1), np.float32)
        return rounded_rows(points, self.sphericity)

    @property
    def widths(self) -> list[int]:
        return [len(part.scale) for part in self.parts]


def whitened_space(reduced: Sequence[Array], weights: Array) -> Space:
    """The paper's: every component has unit variance."""
    pairs = zip(reduced, weights.tolist(), strict=True)
    return Space(tuple(Block(1 / _spread(view), size=weight**0.5) for view, weight in pairs))


def tempered_space(reduced: Sequence[Array], weights: Array, most_power: float) -> Space:
    """Components are divided by a power of their spread. A view's variance is its weight."""
    parts = []
    powers = np.arange(0, most_power + 0.01, 0.05).tolist()
    for view, share in zip(reduced, (weights / weights.sum()).tolist(), strict=True):
        spread = _spread(view)
        allowed = (p for p in powers if _dimensions(spread ** (1 - p)) <= _MOST_DIMENSIONS)
        scale = spread ** -max(allowed, default=0.0)
        block = Block(scale, _sphericity(spread * scale))
        variance = float((_spread(block.points(view)) ** 2).sum())
        parts.append(replace(block, size=(share / max(variance, 1e-30)) ** 0.5))
    flat = Space(tuple(parts))
    return replace(flat, sphericity=_sphericity(_spread(flat.points(reduced))))


def _spread(points: Array) -> Array:
    """Each column's root mean square, leaving out the zero rows of samples that lack the view."""
    rows = max(1, int(points.any(axis=1).sum()))
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", points, points) / rows) + np.float32(1e-15))


def _dimensions(spread: Array) -> float:
    """The participation ratio: how many directions really carry variance."""
    variances = spread.astype(np.float64) ** 2
    return float(variances.sum() ** 2 / max((variances**2).sum(), 1e-300))


def _sphericity(spread: Array) -> float:
    """How far to normalise rows, from 0 to 1. In few dimensions their length is informative."""
    return float(np.clip((_dimensions(spread) - 4) / 6, 0, 1))
