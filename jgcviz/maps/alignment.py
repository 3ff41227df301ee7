"""A series of maps of the same samples, laid out so that they can be compared."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import orthogonal_procrustes

from jgcviz.arrays import Array
from jgcviz.maps import tsne
from jgcviz.progress import Progress, silent

_SHAKE = ((30, 4.0),)
_SPREAD = ((40, 1.0), (40, 1.0))  # without exaggeration, clusters open up in a small map


def aligned(layout: Array, reference: Array) -> Array:
    """Centre the layout, give it a unit root mean square, and turn or mirror it to fit."""
    layout = layout - layout.mean(axis=0)
    layout = layout / (np.sqrt((layout**2).mean()) or 1)
    turn = orthogonal_procrustes(layout, reference - reference.mean(axis=0))[0]
    return np.asarray(layout @ turn)


def aligned_maps(inputs: Sequence[Array], progress: Progress = silent) -> list[Array]:
    """A t-SNE of each input, (n, 2). Each starts from the next, so clusters keep their places.

    The last input comes first, as it is expected to have the clearest clusters.
    """
    maps: list[Array] = []
    layout = tsne.first_layout(inputs[-1])
    for done, points in enumerate(reversed(inputs)):
        runs = (*(_SHAKE if maps else tsne.FRESH[:-2]), *_SPREAD)
        for run, improved in enumerate(tsne.optimise(points, layout, runs, reseed=bool(maps))):
            progress("Drawing the maps", (done + run / len(runs)) / len(inputs))
            layout = improved
        maps.append(aligned(layout, maps[-1] if maps else layout).astype(np.float32))
    return maps[::-1]
