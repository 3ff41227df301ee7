"""The TIFFs that Pillow would clip or misread: those with more than 8 bits or 4 bands."""

from dataclasses import dataclass

import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from jgcviz.arrays import Array


@dataclass(frozen=True)
class Deep:
    """A picture's numbers, before they are scaled to 8 bits."""

    values: Array  # (height, width), or with three bands
    has_units: bool = True  # False if they run from 0 to 1 by their nature, as inks do
    is_negative: bool = False
    opacity: Array | None = None  # from 0 to 1
    orientation: int = 1  # as the tag counts


def is_deep(page: tifffile.TiffPage) -> bool:
    return page.samplesperpixel > 4 or page.bitspersample > 8


def has_more_bands(page: tifffile.TiffPage) -> bool:
    return page.samplesperpixel > 4 and page.photometric != PHOTOMETRIC.SEPARATED


def read_deep(page: tifffile.TiffPage) -> Deep:
    bands = page.asarray()
    bands = np.moveaxis(bands, page.axes.index("S"), -1) if "S" in page.axes else bands[..., None]
    full = 1 if bands.dtype.kind == "f" else 2**page.bitspersample - 1
    opacity = None
    # Programs also mark the fourth of many measured bands as alpha.
    if not has_more_bands(page) and _ends_in_alpha(page):
        bands, opacity = bands[..., :-1], np.clip(bands[..., -1] / np.float32(full), 0, 1)
        if page.extrasamples[-1] == EXTRASAMPLE.ASSOCALPHA:
            straight = bands / np.where(opacity > 0, opacity, 1)[..., None]
            bands = np.minimum(straight, max(full, bands.max())).astype(bands.dtype)
    orientation = page.tags.valueof("Orientation", 1)
    if page.photometric == PHOTOMETRIC.SEPARATED and bands.shape[-1] >= 4:
        paper = 1 - bands[..., :4] / np.float32(full)
        return Deep(paper[..., :3] * paper[..., 3:], False, False, opacity, orientation)
    values = bands[..., :3] if bands.shape[-1] > 2 else bands[..., 0]
    return Deep(values, True, page.photometric == PHOTOMETRIC.MINISWHITE, opacity, orientation)


def _ends_in_alpha(page: tifffile.TiffPage) -> bool:
    return page.extrasamples in ((EXTRASAMPLE.ASSOCALPHA,), (EXTRASAMPLE.UNASSALPHA,))
