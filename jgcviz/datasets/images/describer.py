"""Choose the descriptors and encoders, and fill their views a batch of images at a time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Final

import numpy as np
from PIL import Image

from jgcviz.arrays import Array
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.pretrained import choose_encoders
from jgcviz.errors import InputError
from jgcviz.features import descriptors
from jgcviz.features.encoders import defaults
from jgcviz.progress import Progress
from jgcviz.schema import View, ViewKind

DEFAULT: Final = ("pixels", "hog", "gabor", "colour")
SAMPLED_IMAGES: Final = 16
_TINT = 0.04  # a scan or a JPEG of something grey has channels that differ by less


class Describer:
    """The views of ``count`` images. Rows that are never added lack them."""

    def __init__(
        self,
        count: int,
        sample_images: Callable[[], Sequence[Image.Image]],
        options: ReadOptions,
        progress: Progress,
    ) -> None:
        """``sample_images`` gives a few of the images, to tell whether they are photographs."""
        self._options = options
        self._names = _chosen(options)
        if not self._names:  # there would be no view to start on
            options = replace(options, postpones_encoders=False, is_dry=False)
        chosen = choose_encoders(
            "images", lambda: defaults.for_images(sample_images()), options, progress
        )
        self._encoders, self._notes = chosen.encoders, chosen.notes
        self.awaits_encoders, self.needs_images = chosen.is_postponed, chosen.are_wanted
        if not self._names and not self._encoders:
            raise InputError("--descriptors none leaves the images no view. Add an --encoder.")
        self._values: list[Array] = []
        self._present = np.zeros(count, bool)
        self._has_colour = False

    @property
    def step(self) -> str:
        names = " and ".join(encoder.name for encoder in self._encoders)
        return f"Encoding images with {names}" if names else "Describing images"

    @property
    def batch(self) -> int:
        return 32 if self.needs_images else 128

    def add(
        self,
        rows: Sequence[int] | Array,
        small: Array,
        images: Sequence[Image.Image],
        units: tuple[float, float] = (0, 255),
    ) -> None:
        """``small`` is (n, 1 or 3, 32, 32), from 0 to 1; ``units`` is its range in the source."""
        planes = np.broadcast_to(small, (len(small), 3, *small.shape[2:]))
        grey = descriptors.grey(planes)
        self._has_colour = self._has_colour or bool(np.ptp(small, axis=1).max() > _TINT)
        blocks = []
        for name in self._names:
            block = (
                descriptors.colour(planes) if name == "colour" else descriptors.OF_GREY[name](grey)
            )
            # Pixels keep the source's units, so new samples compare even if their range differs.
            blocks.append(block * (units[1] - units[0]) + units[0] if name == "pixels" else block)
        blocks += [encoder.images(images) for encoder in self._encoders]
        self._values = self._values or [
            np.zeros((len(self._present), block.shape[1]), block.dtype) for block in blocks
        ]
        for values, block in zip(self._values, blocks, strict=True):
            values[rows] = block
        self._present[rows] = True

    def finish(self, title: str) -> tuple[list[View], list[str]]:
        """The views, and notes on what was a guess."""
        if not self._values:
            return [], []
        present = None if self._present.all() else self._present
        plain = zip(self._names, self._values, strict=False)
        views = [View(*named, present, kind=ViewKind.DESCRIPTOR) for named in plain]
        notes = self._notes
        if not self._options.descriptors and self._options.like is None:
            views = [view for view in views if view.name != "colour" or self._has_colour]
            used = ", ".join(view.name for view in views)
            notes = [*notes, f"{title}: the images are described by {used}. See --descriptors."]
        encoded = zip(self._encoders, self._values[len(self._names) :], strict=True)
        return views + [encoder.view(values, present) for encoder, values in encoded], notes


def _chosen(options: ReadOptions) -> list[str]:
    asked = [name.lower().replace("color", "colour") for name in options.descriptors]
    if asked == ["none"]:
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
