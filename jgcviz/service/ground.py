"""What a model stands on: the rows that are the graph's nodes, and their geometry.

Empty rows are no nodes. Large data has a fixed sample of its rows in the graph, and every labeled
row beside them.
"""

import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, Sparse, fingerprint, sample_rows
from jgcviz.errors import InputError
from jgcviz.progress import Progress, silent
from jgcviz.queries.coverage import Coverage
from jgcviz.schema import Dataset
from jgcviz.service.cache import Cache
from jgcviz.service.model_choice import ModelChoice
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.unseen import Attacher

_BATCH = 20_000


class Core:
    """The part of a ground that no label changes."""

    def __init__(
        self,
        dataset: Dataset,
        key: str,
        choice: ModelChoice,
        cache: Cache,
        progress: Progress,
        *,
        whole: bool,
    ) -> None:
        self.key, self.row_count = key, len(dataset)
        self._dataset, self._used, self._cache = dataset, choice.views_used(dataset), cache
        self.described = dataset.described(self._used) | whole
        rows = np.flatnonzero(self.described)
        if len(rows) == 0:
            raise InputError("Every sample is empty in the views that are on.")
        self.rows = rows if whole else rows[sample_rows(len(rows), choice.method.graph_size)]
        self.is_sampled = len(self.rows) < len(rows)
        self._present = dataset.presence()[:, self._used]
        self._attachments: Sparse | None = None
        self._attaching = threading.Lock()

        def prepare() -> Geometry:
            views = self.views(self.rows if len(self.rows) < self.row_count else slice(None))
            kinds = [dataset.views[view].kind for view in self._used]
            return choice.method.geometry(*views, kinds, progress)

        self.geometry = cache.fetch(prepare, "geometry", key)

    def views(self, rows: Array | slice) -> tuple[list[Matrix], Array]:
        """The values of the views that are on, and which row has which."""
        views = [self._dataset.views[view].values[rows] for view in self._used]
        return views, self._present[rows]

    def attachments(self, progress: Progress = silent) -> Sparse:
        """Every row's weights on the core's nodes."""
        if not self.is_sampled:
            return sparse.csr_array((self.row_count, len(self.rows)), dtype=np.float32)

        def attach() -> Sparse:
            attacher, batches = Attacher.of(self.geometry), []
            for start in range(0, self.row_count, _BATCH):
                progress("Placing the samples outside the graph", start / self.row_count)
                views = self.views(slice(start, start + _BATCH))
                batches.append(attacher.weights(self.geometry.preparation.transform(*views)[0]))
            return sparse.vstack(batches, "csr")

        with self._attaching:
            if self._attachments is None:
                self._attachments = self._cache.fetch(attach, "attachments", self.key)
            return self._attachments


@dataclass(frozen=True)
class Ground:
    key: str
    core: Core
    geometry: Geometry
    rows: Array  # the row of each node; the core's come first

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
    *,
    whole: bool = False,
) -> Ground:
    """Reuse as much of the previous ground, or of the cache, as the choice allows."""
    method = choice.method
    shaping = method.shape, method.graph_size, whole
    core_key = fingerprint(data_key, choice.views_used(dataset), shaping)
    if previous and previous.core.key == core_key:
        core = previous.core
    else:
        core = Core(dataset, core_key, choice, cache, progress, whole=whole)
    added = core.rows[:0]
    if core.is_sampled and labeled_rows is not None:
        described = labeled_rows[core.described[labeled_rows]]
        added = np.setdiff1d(described, core.rows, assume_unique=True)
    key = fingerprint(core_key, added)
    if previous and previous.key == key:
        return previous
    geometry = core.geometry.extended(*core.views(added)) if len(added) else core.geometry
    return Ground(key, core, geometry, np.concatenate([core.rows, added]))
