"""Everything that a model needs and that no label can change."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jgcviz.arrays import Array, Matrix
from jgcviz.features.preparation import Preparation, fit_preparation
from jgcviz.graph.gaussian import gaussian_graph, typical_width
from jgcviz.graph.laplacian import components, degrees
from jgcviz.graph.neighbours import Neighbours, Searcher, nearest
from jgcviz.progress import Progress, silent, within
from jgcviz.solvers.settings import Settings

_LEAST_CANDIDATES = 30
_WEAK_DEGREE = 0.55  # of the median


@dataclass(frozen=True)
class Geometry:
    """The prepared samples and their candidate neighbours, one of each for every space."""

    preparation: Preparation
    spaces: tuple[Array, ...]
    candidates: tuple[Neighbours, ...]
    n_neighbors: int

    @classmethod
    def of(
        cls,
        views: Sequence[Matrix],
        settings: Settings,
        present: Array | None = None,
        progress: Progress = silent,
    ) -> "Geometry":
        preparation = fit_preparation(
            views,
            settings.preprocess,
            present=present,
            weigh_views=settings.weigh_views,
            progress=progress,
        )
        spaces = preparation.transform(views, present)
        width = max(_LEAST_CANDIDATES, 3 * settings.n_neighbors)
        candidates = [
            Searcher(points).nearest(width, progress=within(progress, done, len(spaces)))
            for done, points in enumerate(spaces)
        ]
        return cls(preparation, tuple(spaces), tuple(candidates), settings.n_neighbors)

    def extended(self, spaces: Sequence[Array]) -> "Geometry":
        """With more nodes, which choose their neighbours among the present ones."""
        tables = []
        for points, added, table in zip(self.spaces, spaces, self.candidates, strict=True):
            more = nearest(points, table.indices.shape[1], added)
            indices = np.vstack([table.indices, more.indices])
            tables.append(Neighbours(indices, np.vstack([table.distances, more.distances])))
        joined = tuple(map(np.vstack, zip(self.spaces, spaces, strict=True)))
        return Geometry(self.preparation, joined, tuple(tables), self.n_neighbors)

    @property
    def points(self) -> Array:
        """The main space: X of the linear term, and the input of the feature map."""
        return self.spaces[0]

    @property
    def size(self) -> int:
        return len(self.points)

    @cached_property
    def component(self) -> Array:
        """Each node's component in the graph that the features alone give."""
        near = [table.first(self.n_neighbors) for table in self.candidates]
        return components(sum(table.to_sparse(np.ones(table.indices.shape)) for table in near))

    @cached_property
    def weak(self) -> Array:
        """Whether each node's Gaussian degree is so low that ReLISH's term distrusts it."""
        near = self.candidates[0].first(self.n_neighbors)
        degree = degrees(gaussian_graph(near, typical_width(near)))
        return np.asarray(degree < _WEAK_DEGREE * np.median(degree))

    @cached_property
    def original(self) -> Array:
        """For each node, the first node that has the same features: itself, unless it is a copy."""
        table = self.candidates[0]
        copies = table.distances <= 1e-10 * self.points.var(axis=0).sum()
        if not copies.any():
            return np.arange(self.size)
        group = components(table.to_sparse(copies.astype(np.float32)))
        return np.asarray(np.unique(group, return_index=True)[1][group])
