"""The rows that are the graph's nodes, and their geometry.

Empty rows are no nodes. Large data has a fixed sample of its rows in the graph, and every labeled
row beside them.
"""

import weakref
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jgcviz.arrays import Array, Matrix, Sparse, fingerprint, sample_rows
from jgcviz.core.model.cache import Cache
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.new_categories import between_known_categories
from jgcviz.errors import InputError
from jgcviz.graph.neighbours import Searcher
from jgcviz.progress import Progress, silent
from jgcviz.queries.coverage import Coverage
from jgcviz.schema import Dataset
from jgcviz.solvers.default.remoteness import mean_distance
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
        data_key: str,
        choice: ModelChoice,
        cache: Cache,
        progress: Progress,
        *,
        whole: bool,
    ) -> None:
        self.data_key, self.key = data_key, _fixed_key(dataset, data_key, choice, whole)
        self.row_count, used = len(dataset), choice.views_used(dataset)
        self.views_used = [dataset.views[at] for at in used]  # all that a model gets of the data
        self.described = dataset.described(used) | whole
        rows = np.flatnonzero(self.described)
        if len(rows) == 0:
            raise InputError("Every sample is empty in the views that are on.")
        self.rows = rows if whole else rows[sample_rows(len(rows), choice.method.graph_size)]
        self.is_sampled = len(self.rows) < len(rows)
        self.distances = np.zeros(self.row_count, np.float32)  # of added rows, to their neighbours
        self._present, self._cache = dataset.presence()[:, used], cache
        self._attachments: Sparse | None = None
        self._batches: dict[int, Sparse] = {}  # of the attachments, while they are made
        self._grown: tuple[weakref.ref[Dataset], FixedNodes] | None = None

        def prepare() -> Geometry:
            views = self.views(self.rows if len(self.rows) < self.row_count else slice(None))
            kinds = [view.kind for view in self.views_used]
            pairs = zip(self.views_used, views[0], strict=True)
            placed = [
                between_known_categories(dataset, view, self.rows, one) for view, one in pairs
            ]
            return choice.method.geometry(*views, kinds, progress, placed)

        self.geometry = cache.fetch(prepare, "geometry", self.key)

    def views(self, rows: Array | slice) -> tuple[list[Matrix], Array]:
        """The values of the views that are on, and which row has which."""
        return [view.values[rows] for view in self.views_used], self._present[rows]

    def has_views_of(self, inputs: Inputs) -> bool:
        chosen = [inputs.dataset.views[at] for at in inputs.views_used]
        return [view.identity for view in chosen] == [view.identity for view in self.views_used]

    def grown(self, dataset: Dataset) -> "FixedNodes":
        """The same nodes, with the rows that ``dataset`` has gained attached to them."""
        if (prepared := self._grown) and prepared[0]() is dataset:
            return prepared[1]
        start, count = self.row_count, len(dataset) - self.row_count
        more = copy(self)
        more.key, more.row_count, more._grown = f"{self.key} grown", len(dataset), None  # noqa: SLF001
        more.is_sampled = more.is_provisional = True
        places = {view.identity: at for at, view in enumerate(dataset.views)}
        used = [places.get(view.identity, -1) for view in self.views_used]
        if -1 in used:  # an encoder has gone, so the new rows wait for the next fit
            described, distances = np.zeros(count, bool), np.zeros(count, np.float32)
            weights = sparse.csr_array((count, len(self.rows)), dtype=np.float32)
        else:
            described = dataset.described(used)[start:]
            more.views_used = [dataset.views[at] for at in used]
            more._present = dataset.presence()[:, used]  # noqa: SLF001
            points = self.geometry.preparation.transform(*more.views(slice(start, None)))[0]
            nodes = Searcher(self.geometry.points, exact=count <= _FEW)
            attacher = Attacher(nodes, self.geometry.n_neighbors)
            around = attacher.around(points)
            weights, distances = attacher.weights_to(around), mean_distance(around)
        more.distances = np.concatenate([self.distances, distances])
        more.described = np.concatenate([self.described, described])
        more._attachments = sparse.vstack([self.attachments(), weights], "csr")  # noqa: SLF001
        self._grown = weakref.ref(dataset), more
        return more

    @property
    def is_attached(self) -> bool:
        """Whether `attachments` returns at once."""
        return not self.is_sampled or self._attachments is not None

    def attachments(self, progress: Progress = silent) -> Sparse:
        """Every row's weights on these nodes."""
        if not self.is_sampled:
            return sparse.csr_array((self.row_count, len(self.rows)), dtype=np.float32)

        def attach() -> Sparse:
            attacher = Attacher.of(self.geometry)
            for start in range(0, self.row_count, _BATCH):
                progress("Placing the samples outside the graph", start / self.row_count)
                if start not in batches:  # another thread may have got there first
                    views = self.views(slice(start, start + _BATCH))
                    points = self.geometry.preparation.transform(*views)[0]
                    batches[start] = attacher.weights(points)
            return sparse.vstack([batches[start] for start in sorted(batches)], "csr")

        batches = self._batches
        if self._attachments is None:
            self._attachments = self._cache.fetch(attach, "attachments", self.key)
            self._batches = {}
        return self._attachments


def _fixed_key(dataset: Dataset, data_key: str, choice: ModelChoice, whole: bool) -> str:
    shaping = choice.method.shape, choice.method.graph_size, whole
    return fingerprint(data_key, choice.views_used(dataset), shaping)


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
    def outside(self) -> int:
        """How many rows have features, but no node."""
        return int(self.fixed.described.sum()) - len(self.rows)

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
    fixed_key = _fixed_key(dataset, data_key, choice, whole)
    if previous and previous.fixed.key == fixed_key:
        fixed = previous.fixed
    else:
        fixed = FixedNodes(dataset, data_key, choice, cache, progress, whole=whole)
    added = fixed.rows[:0]
    if fixed.is_sampled and labeled_rows is not None:
        described = labeled_rows[fixed.described[labeled_rows]]
        added = np.setdiff1d(described, fixed.rows, assume_unique=True)
    key = fingerprint(fixed_key, added)
    if previous and previous.key == key:
        return previous
    geometry = fixed.geometry.extended(*fixed.views(added)) if len(added) else fixed.geometry
    return NodeSet(key, fixed, geometry, np.concatenate([fixed.rows, added]))
