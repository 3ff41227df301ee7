"""The rows that are the graph's nodes, and their geometry.

Empty rows are no nodes. Large data has a fixed sample of its rows in the graph, and every labeled
row beside them.
"""

import threading
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, Sparse, fingerprint, sample_rows
from jgcviz.core.model.cache import Cache
from jgcviz.core.model.choice import ModelChoice
from jgcviz.errors import InputError
from jgcviz.graph.neighbours import Searcher
from jgcviz.progress import Progress, silent
from jgcviz.queries.coverage import Coverage
from jgcviz.schema import Dataset
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.unseen import Attacher

_BATCH = 20_000
_FEW = 3000  # added rows, for which an index would cost more than it saves


class FixedNodes:
    """The nodes that no label changes."""

    is_provisional = False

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

    def grown(self, dataset: Dataset) -> "FixedNodes":
        """The same nodes, with the rows that ``dataset`` has gained attached to them."""
        more, added = copy(self), slice(self.row_count, None)
        more._dataset, more.row_count, more.is_sampled = dataset, len(dataset), True  # noqa: SLF001
        more.key, more.described = f"{self.key} grown", dataset.described(self._used)
        more.is_provisional = True
        more._present = dataset.presence()[:, self._used]  # noqa: SLF001
        points = self.geometry.preparation.transform(*more.views(added))[0]
        nodes = Searcher(self.geometry.points, exact=len(points) <= _FEW)
        weights = Attacher(nodes, self.geometry.n_neighbors).weights(points)
        more._attachments = sparse.vstack([self.attachments(), weights], "csr")  # noqa: SLF001
        return more

    def attachments(self, progress: Progress = silent) -> Sparse:
        """Every row's weights on these nodes."""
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
class NodeSet:
    key: str
    fixed: FixedNodes
    geometry: Geometry
    rows: Array  # the row of each node; the fixed ones come first

    @cached_property
    def node_of(self) -> Array:
        """Each row's node, or -1 for a row outside the graph."""
        nodes = np.full(self.fixed.row_count, -1)
        nodes[self.rows] = np.arange(len(self.rows))
        return nodes

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.geometry.points)


def node_set_for(
    dataset: Dataset,
    data_key: str,
    choice: ModelChoice,
    previous: NodeSet | None,
    cache: Cache,
    progress: Progress,
    labeled_rows: Array | None = None,
    *,
    whole: bool = False,
) -> NodeSet:
    """Reuse as much of the previous set, or of the cache, as the choice allows."""
    method = choice.method
    shaping = method.shape, method.graph_size, whole
    fixed_key = fingerprint(data_key, choice.views_used(dataset), shaping)
    if previous and previous.fixed.key == fixed_key:
        fixed = previous.fixed
    else:
        fixed = FixedNodes(dataset, fixed_key, choice, cache, progress, whole=whole)
    added = fixed.rows[:0]
    if fixed.is_sampled and labeled_rows is not None:
        described = labeled_rows[fixed.described[labeled_rows]]
        added = np.setdiff1d(described, fixed.rows, assume_unique=True)
    key = fingerprint(fixed_key, added)
    if previous and previous.key == key:
        return previous
    geometry = fixed.geometry.extended(*fixed.views(added)) if len(added) else fixed.geometry
    return NodeSet(key, fixed, geometry, np.concatenate([fixed.rows, added]))
