"""Images that come as an array."""

import math
import re

import numpy as np
from PIL import Image

from jgcviz import limits
from jgcviz.arrays import Array, Matrix, dense, sample_rows
from jgcviz.datasets.images import decoding
from jgcviz.datasets.images.describer import SAMPLED_IMAGES, Describer
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import InputError
from jgcviz.features.descriptors import resized
from jgcviz.progress import Progress, silent, with_time_left
from jgcviz.schema import Pictures, View

_BATCH_CELLS = 2**23
_LONGEST_SIDE = 1024


def describe_stack(
    stack: Array, name: str, options: ReadOptions, progress: Progress = silent
) -> tuple[list[View], Pictures, list[str]]:
    """Views, thumbnails and notes for (n, height, width[, channels]) numbers of any type."""
    stack = _with_channels(stack, name)
    count, units = len(stack), decoding.value_range(stack)

    def sample_images() -> list[Image.Image]:
        few = (
            decoding.unit_scaled(stack[row], *units) for row in sample_rows(count, SAMPLED_IMAGES)
        )
        return [_image(decoding.eight_bit(one)) for one in few]

    describer, report = Describer(count, sample_images, options, progress), with_time_left(progress)
    as_files = max(stack.shape[1:3]) > decoding.LOSSLESS_SIDE
    shown = np.zeros((0 if as_files else count, *stack.shape[1:]), np.uint8)
    files: list[bytes] = []
    step = max(1, min(describer.batch, _BATCH_CELLS // stack[0].size))
    for start in range(0, count, step):
        report(describer.step, start / count)
        batch = stack[start : start + step]
        scaled = decoding.unit_scaled(batch, *units)
        visible = decoding.eight_bit(scaled)
        images = [_image(one) for one in visible] if as_files or describer.needs_images else []
        if as_files:
            files += map(decoding.thumbnail_file, images)
        else:
            shown[start : start + step] = visible
        if len(rows := np.flatnonzero(np.isfinite(batch).any(axis=(1, 2, 3)))):
            kept = [images[row] for row in rows] if images else []
            describer.add(start + rows, _small(scaled[rows]), kept, units)
    views, notes = describer.finish(name)
    pictures = Pictures(shown[..., 0] if shown.shape[3] == 1 else shown)
    return views, decoding.pictures_of(files) if as_files else pictures, notes


def unflatten(matrix: Matrix, options: ReadOptions) -> Array | None:
    """Each row as an image of ``options.image_shape``, or None if that is not the rows' size.

    The smoothest layout wins. A square image is as smooth as its transpose; there C order wins.
    """
    shape = _shape(options.image_shape) if options.image_shape else None
    if shape is None or matrix.ndim != 2 or matrix.shape[1] != math.prod(shape):
        return None
    limits.UNPACKED.check(math.prod(matrix.shape) * matrix.dtype.itemsize, "The stack of images")
    rows = dense(matrix)
    height, width, channels = shape
    layouts = []
    if options.image_order != "F":
        layouts.append(rows.reshape(-1, height, width, channels))
        layouts.append(rows.reshape(-1, channels, height, width).transpose(0, 2, 3, 1))
    if options.image_order == "F" or (options.image_order is None and height != width):
        layouts.append(rows.reshape(-1, channels, width, height).transpose(0, 3, 2, 1))
    stack = min(layouts, key=_roughness)
    return stack[..., 0] if channels == 1 else stack


def _shape(text: str) -> tuple[int, int, int]:
    side = r"\s*([1-9][0-9]{0,5})\s*"
    if not (match := re.fullmatch(rf"{side}[x,]{side}(?:[x,]\s*([13]))?", text.lower())):
        raise InputError(f"--image-shape must be like 28x28 or 32x32x3, not {text!r}.")
    return int(match[1]), int(match[2]), int(match[3] or 1)


def _roughness(stack: Array) -> float:
    sample = stack[sample_rows(len(stack), max(1, min(200, _BATCH_CELLS // stack[:1].size)))]
    sample = np.nan_to_num(sample.astype(float), posinf=0, neginf=0)
    return float(sum(np.abs(np.diff(sample, axis=axis)).sum() for axis in (1, 2)))


def _with_channels(stack: Array, name: str) -> Array:
    """One channel or three; a fourth is opacity, and is left out."""
    shaped = stack[..., None] if stack.ndim == 3 else stack
    fits = shaped.ndim == 4 and shaped.size and shaped.shape[3] in (1, 3, 4)
    if not fits or stack.dtype.kind not in "biuf":
        raise InputError(
            f"{name} holds {stack.dtype} in the shape {stack.shape}. "
            "Images are real numbers in the shape (samples, height, width[, 3])."
        )
    limits.PIXELS.check(shaped.shape[1] * shaped.shape[2], f"Each image of {name}")
    return shaped[..., :3]


def _small(scaled: Array) -> Array:
    planes = scaled.transpose(0, 3, 1, 2)
    for axis in (2, 3):  # resizing builds a square matrix as long as the side
        if (step := math.ceil(planes.shape[axis] / _LONGEST_SIDE)) > 1:
            planes = np.add.reduceat(planes, range(0, planes.shape[axis], step), axis) / step
    return resized(planes)


def _image(pixels: Array) -> Image.Image:
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
