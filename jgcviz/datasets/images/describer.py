"""Choose the descriptors and encoders, and fill their views a batch of images at a time."""

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
from PIL import Image

from jgcviz.arrays import Array
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError
from jgcviz.features import descriptors, encoders
from jgcviz.schema import View

DEFAULT: Final = ("pixels", "hog", "gabor", "colour")
_TINT = 0.04  # a scan or a JPEG of something grey has channels that differ by less


class Describer:
    """The views of ``count`` images. Rows that are never added lack them."""

    def __init__(self, count: int, options: ReadOptions) -> None:
        self._options = options
        self._names = _chosen(options)
        self._encoders = [
            (encoders.view_name(model), encoders.ImageEncoder(model))
            for model in options.encoder_models
            if encoders.reads_images(model)
        ]
        self._values: list[Array] = []
        self._present = np.zeros(count, bool)
        self._has_colour = False

    @property
    def needs_images(self) -> bool:
        return bool(self._encoders)

    @property
    def batch(self) -> int:
        return 16 if self._encoders else 128

    def add(
        self,
        rows: Sequence[int] | Array,
        small: Array,
        images: Sequence[Image.Image],
        units: tuple[float, float] = (0, 255),
    ) -> None:
        """``small`` is (n, 1 or 3, 32, 32), from 0 to 1; ``units`` is what those two stood for."""
        planes = np.broadcast_to(small, (len(small), 3, *small.shape[2:]))
        grey = descriptors.grey(planes)
        self._has_colour = self._has_colour or bool(np.ptp(small, axis=1).max() > _TINT)
        blocks = []
        for name in self._names:
            block = (
                descriptors.colour(planes) if name == "colour" else descriptors.OF_GREY[name](grey)
            )
            # In the source's units, new samples compare whatever range they happen to span.
            blocks.append(block * (units[1] - units[0]) + units[0] if name == "pixels" else block)
        blocks += [encode(images) for _, encode in self._encoders]
        self._values = self._values or [
            np.zeros((len(self._present), block.shape[1]), block.dtype) for block in blocks
        ]
        for values, block in zip(self._values, blocks, strict=True):
            values[rows] = block
        self._present[rows] = True

    def finish(self, title: str) -> tuple[list[View], list[str]]:
        """The views, and a note if the descriptors were a guess."""
        names = [*self._names, *(name for name, _ in self._encoders)]
        if not self._values:
            return [], []
        present = None if self._present.all() else self._present
        views = [View(*named, present) for named in zip(names, self._values, strict=True)]
        if self._options.descriptors or self._options.like is not None:
            return views, []
        views = [view for view in views if view.name != "colour" or self._has_colour]
        used = ", ".join(view.name for view in views)
        return views, [f"{title}: the images are described by {used}. See --descriptors."]


def _chosen(options: ReadOptions) -> list[str]:
    asked = [name.lower().replace("color", "colour") for name in options.descriptors]
    if asked == ["none"]:
        if not options.encoders:
            raise InputError("--descriptors none leaves the images no view. Add an --encoder.")
        return []
    if unknown := [name for name in asked if name not in descriptors.NAMES]:
        raise InputError(
            f"--descriptors: there is no {unknown[0]!r}. Choose from "
            f"{', '.join(descriptors.NAMES)}, or give `none` alone beside an --encoder."
        )
    if asked or options.like is None:
        return list(dict.fromkeys(asked or DEFAULT))
    # A view's name may have gained its source's name before it, or a number after it.
    had = [re.sub(r".*/| \(\d+\)$", "", view.name) for view in options.like.views]
    return [name for name in dict.fromkeys(had) if name in descriptors.NAMES] or list(DEFAULT)
