"""Everything that a model needs and that no label can change."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from jgcviz.arrays import Array, Matrix, Sparse, rounded_rows
from jgcviz.features.preparation import Preparation, Recipe, fit_preparation
from jgcviz.graph.adaptive import AdaptiveGraph
from jgcviz.graph.cells import cells_of
from jgcviz.graph.copies import Copies, copies_within
from jgcviz.graph.gaussian import gaussian_graph, typical_width
from jgcviz.graph.laplacian import components, degrees, reached, symmetric, walk
from jgcviz.graph.neighbours import Neighbours, Searcher, nearest, without_hubs
from jgcviz.graph.pool import Pool
from jgcviz.progress import Progress, silent, within
from jgcviz.schema import ViewKind
from jgcviz.solvers.linear_term import LinearTerm

HUB_DISCOUNT = 0.4
_LEAST_CANDIDATES = 30
_WEAK_DEGREE = 0.55  # of the median
_LINEAR_CELLS = 1_000_000
_SMOOTHING_STEPS = 3
_CELLS_FROM, _CELL, _MOST_CELLS = 4000, 64, 500  # in nodes, nodes per cell, and cells
_NEAR_COPY, _NEAR_TEXT = 0.08, 0.25  # of the total variance; one word moves a short text far
_NEAR_COPY_IN_FEW = 0.002  # of the typical squared distance to the tenth neighbour


@dataclass(frozen=True)
class Shape:
    """The parameters of a method that decide its geometry."""

    preprocess: Recipe
    weigh_views: bool = False
    n_neighbors: int = 10
    knows_kinds: bool = False


@dataclass(frozen=True)
class Geometry:
    """The prepared samples and their candidate neighbours, one of each for every space."""

    preparation: Preparation
    spaces: tuple[Array, ...]
    candidates: tuple[Neighbours, ...]
    n_neighbors: int
    columns: Array  # see `Preparation.columns`
    view_widths: tuple[int, ...]  # in the main space
    is_live: bool = False
    _terms: dict[tuple[float, int | None], LinearTerm] = field(default_factory=dict, init=False)
    _graphs: dict[float, list[AdaptiveGraph]] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        views: Sequence[Matrix],
        shape: Shape,
        present: Array | None = None,
        kinds: Sequence[ViewKind] | None = None,
        progress: Progress = silent,
        placed: Sequence[Matrix] | None = None,
    ) -> "Geometry":
        """``placed`` are the values that the spaces get, if not those that they are fitted on."""
        preparation = fit_preparation(
            views,
            shape.preprocess,
            present=present,
            weigh_views=shape.weigh_views,
            kinds=(kinds or [ViewKind.ARRAY] * len(views)) if shape.knows_kinds else None,
            progress=progress,
        )
        spaces = preparation.transform(placed or views, present)
        width = max(_LEAST_CANDIDATES, 3 * shape.n_neighbors)
        candidates = tuple(
            Searcher(points).nearest(width, progress=within(progress, done, len(spaces)))
            for done, points in enumerate(spaces)
        )
        columns = preparation.columns(views, present)
        widths = preparation.spaces[0].widths if shape.preprocess else [v.shape[1] for v in views]
        widths[0] += spaces[0].shape[1] - sum(widths)  # constant data gets a column of zeros
        return cls(
            preparation, tuple(spaces), candidates, shape.n_neighbors, columns, tuple(widths)
        )

    def extended(self, views: Sequence[Matrix], present: Array) -> "Geometry":
        """With more nodes, which choose their neighbours among the present ones."""
        spaces, tables = self.preparation.transform(views, present), []
        for points, added, table in zip(self.spaces, spaces, self.candidates, strict=True):
            more = nearest(points, table.indices.shape[1], added)
            indices = np.vstack([table.indices, more.indices])
            tables.append(Neighbours(indices, np.vstack([table.distances, more.distances])))
        return replace(
            self,
            spaces=tuple(map(np.vstack, zip(self.spaces, spaces, strict=True))),
            candidates=tuple(tables),
            columns=np.vstack([self.columns, self.preparation.columns(views, present)]),
        )

    @property
    def points(self) -> Array:
        """The main space: X of the linear term, and the input of the feature map."""
        return self.spaces[0]

    @property
    def size(self) -> int:
        return len(self.points)

    @cached_property
    def cells(self) -> Array | None:
        """Each node's k-means cell, if the graph is large enough for cells to speed up a solve."""
        if self.size < _CELLS_FROM:
            return None
        return cells_of(self.points, min(self.size // _CELL, _MOST_CELLS))

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.candidates, self.cells)

    @cached_property
    def component(self) -> Array:
        """Each node's component in the graph that the features alone give.

        A table with categories counts as one component. Each combination of them may be cut off
        in the graph, but the kernel and the trees still reach it.
        """
        scales = self.preparation.column_scales.values()
        if self.preparation.is_table and any(scale.has_levels for scale in scales):
            return np.zeros(self.size, np.int32)
        near = [table.first(self.n_neighbors) for table in self.candidates]
        return components(sum(table.to_sparse(np.ones(table.indices.shape)) for table in near))

    def reached(self, labels: Array) -> Array:
        """Whether each node's component holds a label. Other nodes have no class, in any method."""
        return reached(self.component, labels)

    def adaptive(self, candidates: Neighbours, hub_discount: float) -> AdaptiveGraph:
        # Hubs arise in many dimensions. In few, a crowded spot is simply the heart of a cluster.
        discount = hub_discount * self.preparation.sphericity
        return AdaptiveGraph.keeping(self.n_neighbors, without_hubs(candidates, discount))

    def first_graphs(self, hub_discount: float) -> list[AdaptiveGraph]:
        """One for each space."""
        if (graphs := self._graphs.get(hub_discount)) is None:
            self._graphs.clear()
            graphs = [self.adaptive(table, hub_discount) for table in self.candidates]
            self._graphs[hub_discount] = graphs
        return graphs

    def gaussian_width(self, sigma: float | None = None) -> float:
        return sigma or typical_width(self.candidates[0].first(self.n_neighbors))

    def gaussian(self, sigma: float | None = None) -> Sparse:
        near = self.candidates[0].first(self.n_neighbors)
        return gaussian_graph(near, self.gaussian_width(sigma))

    def linear_term(self, alpha: float, most_rank: int | None = None) -> LinearTerm:
        """A live model's rank is bounded, as each principal component costs a solve per graph."""
        affordable = max(16, _LINEAR_CELLS // self.size)
        rank = min(affordable, most_rank or affordable) if self.is_live else None
        if (term := self._terms.get((alpha, rank))) is None:
            self._terms.clear()
            term = self._terms[alpha, rank] = LinearTerm.of(self.points, alpha, rank)
        return term

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """The mean and the variance of each column of the points, and then of the `columns`."""
        both = self.points, self.columns
        mean = np.concatenate([one.mean(axis=0, dtype=np.float64) for one in both])
        return mean, np.concatenate([one.var(axis=0, dtype=np.float64) for one in both])

    @cached_property
    def smoothed_points(self) -> Array:
        """The points, averaged over a random walk of a few steps and scaled to total variance 1.

        This keeps what a cluster has in common and removes the noise of single samples.
        """
        graphs = self.first_graphs(HUB_DISCOUNT)
        step = walk(symmetric(sum(one.candidates.to_sparse(one.weights()) for one in graphs)))
        smoothed = self.points - self.points.mean(axis=0)
        for _ in range(_SMOOTHING_STEPS):
            smoothed = step @ smoothed
        smoothed = rounded_rows(smoothed, self.preparation.sphericity)
        smoothed -= smoothed.mean(axis=0)
        return np.asarray(
            smoothed / max(float(smoothed.var(axis=0).sum()), 1e-30) ** 0.5, np.float32
        )

    @cached_property
    def weak(self) -> Array:
        """Whether each node's Gaussian degree is so low that ReLISH's term distrusts it."""
        degree = degrees(self.gaussian())
        return np.asarray(degree < _WEAK_DEGREE * np.median(degree))

    @cached_property
    def original(self) -> Array:
        """For each node, the first node that has the same features: itself, unless it is a copy."""
        return copies_within(1e-10 * self._variance, self.points, self.candidates[0])

    @cached_property
    def near_copies(self) -> Copies:
        """Samples that differ by a word, a number or their compression."""
        preparation, table = self.preparation, self.candidates[0]
        is_text = any(reduction.unit_length for reduction in preparation.reductions)
        in_many = (_NEAR_TEXT if is_text else _NEAR_COPY) * preparation.sphericity**4
        if preparation.is_table:
            in_many = 0  # in a table one cell can decide the class
        spacing = float(np.median(table.distances[:, :10].max(axis=1, initial=0)))
        radius = max(in_many * self._variance, _NEAR_COPY_IN_FEW * spacing)
        return Copies.within(radius, self.points, table)

    @property
    def _variance(self) -> float:
        return float(self.moments[1][: self.points.shape[1]].sum())
