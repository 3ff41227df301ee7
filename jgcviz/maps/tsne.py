"""t-SNE in short runs, so that frames can be shown early and the work can be dropped."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from jgcviz.arrays import Array
from jgcviz.graph.neighbours import nearest
from jgcviz.late_imports import late
from jgcviz.pauses import heed_pause

# Each run is (iterations, exaggeration). A little lasting exaggeration keeps clusters compact,
# and stops the layout from creeping outwards over hundreds of warm starts.
FRESH = ((30, 12.0), (30, 12.0), (30, 4.0), (40, 1.3), (40, 1.3), (40, 1.3), (40, 1.3))
RESHAPE = ((30, 5.0), (30, 1.3), (40, 1.3))
FOLLOW = ((25, 1.3),)
NUDGE = ((6, 1.3),)  # straight after a label, before the graph has been learned from it

_PERPLEXITY = 30
_FEWEST = 4


def first_layout(points: Array) -> Array:
    """The two leading principal components, at the small scale at which t-SNE starts."""
    centred = (points - points.mean(axis=0)).astype(np.float64)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :2]
    layout = np.zeros((len(points), 2))
    layout[:, : axes.shape[1]] = centred @ (axes * np.sign(axes.sum(axis=0) + 1e-12))
    layout /= layout.std() or 1
    return 1e-2 * (layout + 0.02 * np.random.default_rng(0).normal(size=layout.shape))


def optimise(
    points: Array, start: Array, runs: Sequence[tuple[int, float]], *, reseed: bool
) -> Iterator[Array]:
    """Yield a layout after each run. Input that would crash openTSNE yields nothing."""
    if len(points) < _FEWEST or not (_varies(points) and _varies(start)):
        return

    library = late("openTSNE")
    perplexity = min(_PERPLEXITY, (len(points) - 1) / 3)
    neighbours = nearest(points / points.std(), int(3 * perplexity))
    distances = np.sqrt(neighbours.distances, dtype=float)
    index = library.nearest_neighbors.PrecomputedNeighbors(neighbours.indices, distances)
    embedding = library.TSNEEmbedding(
        _reseeded(start, neighbours.indices) if reseed else start.astype(np.float64),
        library.affinity.PerplexityBasedNN(perplexity=perplexity, knn_index=index, n_jobs=1),
        negative_gradient_method=_barnes_hut,
        theta=0.8,
        n_jobs=1,
        random_state=0,
    )
    for iterations, exaggeration in runs:
        embedding.optimize(iterations, exaggeration=exaggeration, inplace=True)
        if not _varies(embedding):
            return
        yield np.array(embedding)


def _barnes_hut(*arguments: Any, **options: Any) -> Any:
    heed_pause()
    return late("openTSNE").tsne.kl_divergence_bh(*arguments, **options)


def _reseeded(layout: Array, neighbours: Array) -> Array:
    """Move displaced points to their new neighbours; gradients alone would leave them stuck."""
    layout = layout.astype(np.float64)
    targets = np.median(layout[neighbours[:, :15]], axis=1)
    far = np.linalg.norm(targets - layout, axis=1) > 0.1 * np.ptp(layout)
    layout[far] = targets[far] + 0.1 * np.random.default_rng(0).normal(size=(far.sum(), 2))
    return layout


def _varies(values: Array) -> bool:
    return bool(np.isfinite(values).all() and np.ptp(np.asarray(values), axis=0).any())
