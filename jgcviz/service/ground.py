"""What a model stands on: the rows that are the graph's nodes, and their geometry.

Large data has a fixed sample of its rows in the graph, and every labeled row beside them.
"""

import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, Sparse, fingerprint, sample_rows
from jgcviz.progress import Progress, silent
from jgcviz.queries.coverage import Coverage
from jgcviz.schema import Dataset
from jgcviz.service.cache import Cache
from jgcviz.service.model_choice import ModelChoice
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.linear_term import LinearTerm
from jgcviz.solvers.unseen import Attacher

_BATCH = 20_000
_LINEAR_CELLS = 1_000_000


class Core:
    """The part of a ground that no label changes."""

    def __init__(
        self, dataset: Dataset, key: str, choice: ModelChoice, cache: Cache, progress: Progress
    ) -> None:
        self.key, self.row_count = key, len(dataset)
        self.rows = sample_rows(len(dataset), choice.settings.graph_size)
        self._dataset, self._used, self._cache = dataset, choice.views_used(dataset), cache
        self._present = dataset.presence()[:, self._used]
        self._attachments: Sparse | None = None
        self._attaching = threading.Lock()

        def prepare() -> Geometry:
            views, present = self._views(self.rows if self.is_sampled else slice(None))
            return Geometry.of(views, choice.settings, present, progress)

        self.geometry = cache.fetch(prepare, "geometry", key)

    @property
    def is_sampled(self) -> bool:
        return len(self.rows) < self.row_count

    def spaces_of(self, rows: Array | slice) -> list[Array]:
        return self.geometry.preparation.transform(*self._views(rows))

    def attachments(self, progress: Progress = silent) -> Sparse:
        """Every row's weights on the core's nodes."""

        def attach() -> Sparse:
            attacher, batches = Attacher.of(self.geometry), []
            for start in range(0, self.row_count, _BATCH):
                progress("Placing the samples outside the graph", start / self.row_count)
                batches.append(attacher.weights(self.spaces_of(slice(start, start + _BATCH))))
            return sparse.vstack(batches, "csr")

        with self._attaching:
            if self._attachments is None:
                self._attachments = self._cache.fetch(attach, "attachments", self.key)
            return self._attachments

    def _views(self, rows: Array | slice) -> tuple[list[Matrix], Array]:
        views = [self._dataset.views[view].values[rows] for view in self._used]
        return views, self._present[rows]


@dataclass(frozen=True)
class Ground:
    key: str
    core: Core
    geometry: Geometry
    rows: Array  # the row of each node; the core's come first
    linear_term: LinearTerm
    linear_key: tuple[float, int]

    @cached_property
    def node_of(self) -> Array:
        """Each row's node, or -1 for a row outside the graph."""
        nodes = np.full(self.core.row_count, -1)
        nodes[self.rows] = np.arange(len(self.rows))
        return nodes

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.geometry.points)


def ground_for(
    dataset: Dataset,
    data_key: str,
    choice: ModelChoice,
    previous: Ground | None,
    cache: Cache,
    progress: Progress,
    labeled_rows: Array | None = None,
) -> Ground:
    """Reuse as much of the previous ground, or of the cache, as the choice allows."""
    settings = choice.settings
    shaping = settings.preprocess, settings.weigh_views, settings.n_neighbors, settings.graph_size
    core_key = fingerprint(data_key, choice.views_used(dataset), shaping)
    if previous and previous.core.key == core_key:
        core = previous.core
    else:
        core = Core(dataset, core_key, choice, cache, progress)
    added = core.rows[:0]
    if core.is_sampled and labeled_rows is not None:
        added = np.setdiff1d(labeled_rows, core.rows, assume_unique=True)
    key = fingerprint(core_key, added)
    linear_key = settings.alpha, _rank(settings.linear_rank, core)
    if previous and (previous.key, previous.linear_key) == (key, linear_key):
        return previous
    geometry = core.geometry.extended(core.spaces_of(added)) if len(added) else core.geometry
    linear_term = LinearTerm.of(geometry.points, *linear_key)
    return Ground(key, core, geometry, np.concatenate([core.rows, added]), linear_term, linear_key)


def _rank(wanted: int | None, core: Core) -> int:
    """Each component of the linear term costs one solve for every new graph."""
    affordable = max(16, _LINEAR_CELLS // len(core.rows))
    return min(affordable, wanted or affordable)
