"""What a model stands on: the rows that are the graph's nodes, and their geometry."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jgcviz.arrays import Array, fingerprint
from jgcviz.progress import Progress
from jgcviz.queries.coverage import Coverage
from jgcviz.schema import Dataset
from jgcviz.service.cache import Cache
from jgcviz.service.model_choice import ModelChoice
from jgcviz.solvers.geometry import Geometry
from jgcviz.solvers.linear_term import LinearTerm


@dataclass(frozen=True)
class Ground:
    key: str
    geometry: Geometry
    rows: Array  # the row of each node
    row_count: int
    linear_term: LinearTerm
    linear_key: tuple[float, int | None]

    @cached_property
    def node_of(self) -> Array:
        """Each row's node, or -1 for a row outside the graph."""
        nodes = np.full(self.row_count, -1)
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
) -> Ground:
    """Reuse as much of the previous ground, or of the cache, as the choice allows."""
    settings = choice.settings
    used = choice.views_used(dataset)
    key = fingerprint(
        data_key, used, settings.preprocess, settings.weigh_views, settings.n_neighbors
    )
    linear_key = settings.alpha, settings.linear_rank

    def prepare() -> Geometry:
        views = [dataset.views[view].values for view in used]
        return Geometry.of(views, settings, dataset.presence()[:, used], progress)

    if previous and previous.key == key:
        if previous.linear_key == linear_key:
            return previous
        geometry = previous.geometry
    else:
        geometry = cache.fetch(prepare, "geometry", key)
    linear_term = LinearTerm.of(geometry.points, *linear_key)
    return Ground(key, geometry, np.arange(len(dataset)), len(dataset), linear_term, linear_key)
