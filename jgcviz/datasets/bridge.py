"""The bridge demo: two arches in the plane, joined at one end by a few stray samples."""

from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.schema import Dataset, Pictures, View

# Centring would hide the leak, as it assumes classes of equal size.
MODEL: Final = {"name": "relish", "beta": 0, "n_neighbors": 4, "preprocess": None, "centre": False}

_NOTE: Final = (
    "Two arches with one label each, joined by a bridge of stray samples that belong to neither. "
    "With beta at 0, the class 'outer' leaks over the bridge and takes the near end of the inner "
    "arch. Set beta to 0.01 in the Model panel: the weakly connected bridge passes little on, and "
    "each arch keeps its class. Near 1, beta fades the labels along the arches too, and the leak "
    "returns."
)
# Lengths are in steps between neighbours on an arch.
_INNER_SAMPLES: Final = 150
_BRIDGE_STEP: Final = 4.6
_BRIDGE_LENGTH, _BRIDGE_WIDTH = 4, 6  # in samples
_JITTER: Final = 0.15
_PICTURE_SIZE: Final = 64


def bridge_demo() -> Dataset:
    inner_radius = _INNER_SAMPLES / np.pi
    outer_radius = inner_radius + (_BRIDGE_LENGTH + 1) * _BRIDGE_STEP
    outer = _polar(outer_radius, np.linspace(0, np.pi, round(outer_radius * np.pi)))
    inner = _polar(inner_radius, np.linspace(0, np.pi, _INNER_SAMPLES))
    bridge = _polar(
        inner_radius + _BRIDGE_STEP * np.arange(1, _BRIDGE_LENGTH + 1),
        np.arange(_BRIDGE_WIDTH)[:, None] * _BRIDGE_STEP / inner_radius,
    )
    parts = {"outer": outer, "inner": inner, "bridge": bridge}
    points = np.vstack(list(parts.values()))
    points += np.random.default_rng(0).normal(0, _JITTER, points.shape)
    ids = [f"{name}-{at}" for name, part in parts.items() for at in range(len(part))]
    given = {"outer-13": "outer", "inner-140": "inner"}  # beside the bridge, and far from it
    return Dataset(
        ids=ids,
        views=[View("position", points, columns=("x", "y"))],
        labels=[given.get(sample) for sample in ids],
        truth=[None if name == "bridge" else name for name, part in parts.items() for _ in part],
        pictures=Pictures(_locators(points)),
        notes=[_NOTE],
        reading={"demo": "bridge"},
    )


def _polar(radius: float | Array, angle: Array) -> Array:
    return np.column_stack([(radius * np.cos(angle)).ravel(), (radius * np.sin(angle)).ravel()])


def _locators(points: Array) -> Array:
    """For each sample, a picture of all samples in grey with this one as a red dot."""
    centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
    scaled = centred * [1, -1] / np.abs(centred).max() * (_PICTURE_SIZE / 2 - 4)
    columns, rows = np.rint(scaled + _PICTURE_SIZE / 2).astype(int).T
    pictures = np.full((len(points), _PICTURE_SIZE, _PICTURE_SIZE, 3), 255, np.uint8)
    pictures[:, rows, columns] = 110
    down, across = np.indices((_PICTURE_SIZE, _PICTURE_SIZE))
    dots = np.hypot(down - rows[:, None, None], across - columns[:, None, None]) < 2.9
    pictures[dots] = (213, 40, 30)
    return pictures
