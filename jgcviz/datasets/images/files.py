"""Images that come as one file a sample."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Final, cast

import numpy as np
from PIL import Image

from jgcviz.arrays import Array, sample_rows
from jgcviz.datasets import first_portion
from jgcviz.datasets.cells import listed
from jgcviz.datasets.files import UNREADABLE, File
from jgcviz.datasets.images import decoding
from jgcviz.datasets.images.describer import SAMPLED_IMAGES, Describer
from jgcviz.datasets.images.large_copies import LargeCopies
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError
from jgcviz.features.descriptors import SIDE, resized
from jgcviz.progress import Progress, with_time_left
from jgcviz.schema import Pictures, View

ENCODER_SIDE: Final = 512
_MOST_LISTED = 20


@dataclass(frozen=True)
class Described:
    views: list[View]
    pictures: Pictures
    notes: list[str]
    waiting: list[int]
    awaits_encoders: bool


def describe_files(
    files: Sequence[File | None],
    title: str,
    ranges: decoding.Ranges,
    options: ReadOptions,
    progress: Progress,
    *,
    views: bool,
    needs_one: bool = True,
) -> Described:
    """A sample without a readable file keeps its row.

    Missing value ranges are added to ``ranges``, so that new samples can be scaled alike.
    """
    ranges |= _ranges(files) | ranges
    describer = (
        Describer(len(files), lambda: _sample_images(files, ranges), options, progress)
        if views
        else None
    )
    waiting = []
    if options.defers and not options.is_dry and describer and describer.needs_images:
        waiting = first_portion.later_rows(
            [file is not None for file in files], first_portion.FIRST_PHOTOS
        )
    rows = np.setdiff1d([row for row, file in enumerate(files) if file], waiting).astype(int)
    report = with_time_left(progress)
    side = ENCODER_SIDE if describer and describer.needs_images else decoding.THUMBNAIL_SIDE
    step = describer.batch if describer else 64
    large = LargeCopies(len(files), ranges, options)
    thumbnails, failures, cut = [b""] * len(files), [], []
    for start in range(0, len(rows), step):
        report(describer.step if describer else "Reading images", start / len(rows))
        images = {}
        for row in rows[start : start + step].tolist():
            file = cast(File, files[row])
            try:
                with file.open() as content:
                    images[row] = decoding.decode(content, side, ranges)
                    large.add(row, images[row], content, side)
            except UNREADABLE as error:
                failures.append(f"{file.name!r} ({getattr(error, 'strerror', None) or error})")
            else:
                thumbnails[row] = decoding.thumbnail_file(images[row])
                cut += [file.name] * images[row].info["is_cut"]
        if describer and images:
            small = np.array([_small(image) for image in images.values()])
            describer.add(list(images), small, list(images.values()))
    rest = len(failures) - _MOST_LISTED
    causes = ", ".join(failures[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
    if views and needs_one and not any(thumbnails):
        raise InputError(f"{title}: no image can be read: {causes or 'none is named'}.")
    described, notes = describer.finish(title) if describer else ([], [])
    notes += [f"{title}: skipped, as unreadable: {causes}."] * bool(failures)
    notes += [f"{title}: only the first page, and three bands, are read of {listed(cut)}."] * bool(
        cut
    )
    copies = large.finish(notes, 1 + len(waiting) / max(1, len(rows)))
    pictures = replace(decoding.pictures_of(thumbnails), large=copies)
    return Described(
        described, pictures, notes, waiting, bool(describer and describer.awaits_encoders)
    )


def _ranges(files: Sequence[File | None]) -> decoding.Ranges:
    """One range for all images of more than 8 bits, or a dark one would look like a bright one."""
    extremes: dict[str, list[float]] = {}
    for file in files:
        if file and not file.name.lower().endswith(decoding.SHALLOW):
            with suppress(*UNREADABLE), file.open() as content:
                if (values := decoding.deep_values(content)) is not None:
                    finite = values[np.isfinite(values)]
                    extremes.setdefault(values.dtype.kind, []).extend([finite.min(), finite.max()])
    return {kind: decoding.value_range(np.array(found, float)) for kind, found in extremes.items()}


def _sample_images(files: Sequence[File | None], ranges: decoding.Ranges) -> list[Image.Image]:
    named, images = [file for file in files if file], []
    for row in sample_rows(len(named), SAMPLED_IMAGES):
        with suppress(*UNREADABLE), named[row].open() as content:
            images.append(decoding.decode(content, decoding.THUMBNAIL_SIDE, ranges))
    return images


def _small(image: Image.Image) -> Array:
    planes = np.atleast_3d(np.asarray(image, np.float32) / 255).transpose(2, 0, 1)
    return np.broadcast_to(resized(planes), (3, SIDE, SIDE))
