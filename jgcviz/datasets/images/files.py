"""Images that come as one file a sample."""

import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from jgcviz.arrays import Array, sample_rows
from jgcviz.datasets.images import decoding
from jgcviz.datasets.images.describer import GLIMPSED, Describer
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError
from jgcviz.features.descriptors import SIDE, resized
from jgcviz.progress import Progress, silent, with_time_left
from jgcviz.schema import Pictures, View

_ENCODER_SIDE = 512
_MOST_LISTED = 20
_UNREADABLE = (OSError, ValueError, RuntimeError, zipfile.BadZipFile)


@dataclass(frozen=True)
class ImageFile:
    name: str  # for messages; in a folder or an archive, its path there
    open: Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Described:
    views: list[View]
    thumbnails: list[bytes]  # empty where there is no readable file
    notes: list[str]
    failures: list[str]  # each a name and a cause


def describe_files(
    paths: Sequence[Path | None], options: ReadOptions, progress: Progress = silent, *, views: bool
) -> tuple[list[View], Pictures, list[str]]:
    """Views, thumbnails and notes. A sample without a readable file keeps its row."""
    files = [on_disk(path, path.name, options) if path else None for path in paths]
    found = describe(files, "Image files", options, progress, views=views)
    if views and not any(found.thumbnails):
        raise InputError(f"No image can be read: {failures_text(found.failures) or 'none named'}.")
    unread = [f"Unreadable images: {failures_text(found.failures)}."] if found.failures else []
    return found.views, decoding.pictures_of(found.thumbnails), found.notes + unread


def on_disk(path: Path, name: str, options: ReadOptions) -> ImageFile:
    return ImageFile(name, partial(_open_regular, options.allowed(path)))


def describe(
    files: Sequence[ImageFile | None],
    title: str,
    options: ReadOptions,
    progress: Progress,
    *,
    views: bool,
) -> Described:
    describer = None
    if views:
        describer = Describer(len(files), partial(_glimpse, files), options, progress)
    report = with_time_left(progress)
    side = _ENCODER_SIDE if describer and describer.needs_images else decoding.THUMBNAIL_SIDE
    step = describer.batch if describer else 64
    thumbnails, failures = [b""] * len(files), []
    for start in range(0, len(files), step):
        report(describer.step if describer else "Reading images", start / len(files))
        images = {}
        for row, file in enumerate(files[start : start + step], start):
            if file is None:
                continue
            try:
                with file.open() as content:
                    images[row] = decoding.decode(content, side)
            except _UNREADABLE as error:
                failures.append(f"{file.name!r} ({getattr(error, 'strerror', None) or error})")
            else:
                thumbnails[row] = decoding.thumbnail_file(images[row])
        if describer and images:
            small = np.array([_small(image) for image in images.values()])
            describer.add(list(images), small, list(images.values()))
    described, notes = describer.finish(title) if describer else ([], [])
    return Described(described, thumbnails, notes, failures)


def failures_text(failures: Sequence[str]) -> str:
    rest = len(failures) - _MOST_LISTED
    return ", ".join(failures[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def _glimpse(files: Sequence[ImageFile | None]) -> list[Image.Image]:
    named, images = [file for file in files if file], []
    for row in sample_rows(len(named), GLIMPSED):
        with suppress(*_UNREADABLE), named[row].open() as content:
            images.append(decoding.decode(content, decoding.THUMBNAIL_SIDE))
    return images


def _open_regular(path: Path) -> IO[bytes]:
    if not path.is_file():  # opening a pipe would wait for ever
        raise InputError("no such file")
    return path.open("rb")


def _small(image: Image.Image) -> Array:
    planes = np.atleast_3d(np.asarray(image, np.float32) / 255).transpose(2, 0, 1)
    return np.broadcast_to(resized(planes), (3, SIDE, SIDE))
