"""Hand-made image descriptors, each computed for a whole batch at once.

Images are float32 from 0 to 1, of shape (n, 32, 32), or (n, 3, 32, 32) for `colour`.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Final

import numpy as np
from PIL import Image

from jgcviz.arrays import Array

SIDE: Final = 32
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_ROUNDING = 1e-5  # what resizing leaves in a flat area; far below one grey level
_CLOCKWISE = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))


def resized(images: Array) -> Array:
    """Stretch the last two axes to 32 x 32, averaging where they shrink."""
    height, width = images.shape[-2:]
    return np.asarray(_resampling(height) @ images @ _resampling(width).T)


def grey(planes: Array) -> Array:
    return np.asarray(np.einsum("nchw,c->nhw", planes, _LUMA))


def pixels(images: Array) -> Array:
    """The 1024 grey values."""
    return images.reshape(len(images), -1)


def lbp(images: Array) -> Array:
    """The 30 x 30 image of 8-neighbour codes: 900 values, not a histogram."""
    inner = SIDE - 2
    centres = images[:, 1:-1, 1:-1] - _ROUNDING
    codes = np.zeros(centres.shape, np.uint8)
    for row, column in _CLOCKWISE:
        codes <<= 1
        codes |= images[:, row : row + inner, column : column + inner] >= centres
    return codes.reshape(len(images), -1)


def gabor(images: Array) -> Array:
    """Magnitudes at 5 scales and 8 orientations, as z-scored 8 x 8 maps: 2560 values."""
    down, across = _gabor_bank()
    count = len(images)
    half = across.reshape(-1, SIDE) @ images.transpose(2, 1, 0).reshape(SIDE, -1)
    responses = down[:, None] @ half.reshape(len(down), 8, SIDE, count)
    maps = np.abs(responses).transpose(3, 0, 2, 1).reshape(count, len(down), -1)
    maps -= maps.mean(axis=2, keepdims=True)
    maps /= np.maximum(maps.std(axis=2, keepdims=True), _ROUNDING)
    return np.asarray(maps.reshape(count, -1))


def covariance(images: Array) -> Array:
    """The upper triangle of a 9 x 9 log-covariance in each of 3 x 3 blocks: 405 values.

    The channels are x, y, I, |Ix|, |Iy|, the gradient's length, |Ixx|, |Iyy| and its angle.
    """
    dy, dx = np.gradient(images, axis=(1, 2))
    dyy, dxx = np.abs(np.gradient(dy, axis=1)), np.abs(np.gradient(dx, axis=2))
    dy, dx = np.abs(dy), np.abs(dx)
    y, x = np.indices((SIDE, SIDE), np.float32) / SIDE
    angle = np.arctan2(dy, dx + 100 * _ROUNDING)
    parts = np.broadcast_arrays(x, y, images, dx, dy, np.hypot(dx, dy), dxx, dyy, angle)
    channels = np.stack(parts, axis=1)
    thirds = [slice(0, 11), slice(11, 21), slice(21, SIDE)]
    matrices = []
    for block in (channels[:, :, rows, columns] for rows in thirds for columns in thirds):
        cells = block.reshape(len(images), 9, -1)
        cells = cells - cells.mean(axis=2, keepdims=True)
        matrices.append(cells @ cells.mT / (cells.shape[2] - 1))
    values, vectors = np.linalg.eigh(np.stack(matrices, axis=1))
    logarithms = (vectors * np.log(values.clip(0) + 1e-5)[..., None, :]) @ vectors.mT
    rows, columns = np.triu_indices(9)
    return np.asarray(logarithms[..., rows, columns].reshape(len(images), -1))


def hog(images: Array) -> Array:
    """Gradients in 9 directions, 4 x 4 pixels a cell, 2 x 2 cells a block, L2-Hys: 1764 values."""
    count, size, bins = len(images), 4, 9
    cells = SIDE // size
    dy, dx = np.zeros((2, *images.shape), np.float32)
    dy[:, 1:-1] = images[:, 2:] - images[:, :-2]
    dx[:, :, 1:-1] = images[:, :, 2:] - images[:, :, :-2]
    for slope in (dy, dx):
        slope[np.abs(slope) < _ROUNDING] = 0  # else a level edge falls in the first or last bin
    angles = np.arctan2(dy, dx) / np.float32(np.pi)
    direction = np.floor(angles * bins).astype(int) % bins
    row, column = np.indices((SIDE, SIDE)) // size
    cell = (np.arange(count)[:, None, None] * cells + row) * cells + column
    sums = np.bincount(
        (cell * bins + direction).ravel(), np.hypot(dx, dy).ravel(), count * cells**2 * bins
    )
    means = sums.astype(np.float32).reshape(count, cells, cells, bins) / size**2
    spans = (slice(None, -1), slice(1, None))
    blocks = np.concatenate([means[:, down, across] for down in spans for across in spans], axis=3)
    return _normalised(np.minimum(_normalised(blocks), 0.2)).reshape(count, -1)


def colour(planes: Array) -> Array:
    """The root of a 4 x 4 x 4 RGB histogram, and the hue of 4 x 4 regions: 96 values."""
    count = len(planes)
    red, green, blue = np.moveaxis((planes * 4).astype(int).clip(0, 3), 1, 0)
    boxes = np.arange(count)[:, None, None] * 64 + red * 16 + green * 4 + blue
    shares = np.bincount(boxes.ravel(), minlength=count * 64).reshape(count, 64) / SIDE**2
    regions = planes.reshape(count, 3, 4, SIDE // 4, 4, SIDE // 4).mean(axis=(3, 5))
    red, green, blue = np.moveaxis(regions.reshape(count, 3, -1), 1, 0)
    return np.hstack([np.sqrt(shares), red - green, (red + green) / 2 - blue]).astype(np.float32)


OF_GREY: Final[dict[str, Callable[[Array], Array]]] = {
    describe.__name__: describe for describe in (pixels, hog, lbp, gabor, covariance)
}
NAMES: Final = (*OF_GREY, "colour")


def _normalised(blocks: Array) -> Array:
    return np.asarray(blocks / np.sqrt(np.square(blocks).sum(axis=-1, keepdims=True) + 1e-10))


@lru_cache(maxsize=1024)
def _resampling(length: int) -> Array:
    """Pillow's bilinear filter as a matrix, (32, length)."""
    identity = Image.fromarray(np.eye(length, dtype=np.float32))
    return np.asarray(identity.resize((length, SIDE), Image.Resampling.BILINEAR))


@cache
def _gabor_bank() -> tuple[Array, Array]:
    """A round Gabor filter is separable, so each is two (8, 32) matrices: down and across."""
    down, across = [], []
    for frequency in 0.25 / np.sqrt(2) ** np.arange(5):
        sigma = 3 * np.sqrt(np.log(2) / 2) / np.pi / frequency  # a bandwidth of one octave
        for angle in np.arange(8) * np.pi / 8:
            reach = int(np.ceil(3 * sigma * max(abs(np.cos(angle)), abs(np.sin(angle)))))
            down.append(_sampled_wave(frequency * np.sin(angle), sigma, reach))
            across.append(_sampled_wave(frequency * np.cos(angle), sigma, reach))
    return np.array(down, np.complex64), np.array(across, np.complex64)


def _sampled_wave(frequency: float, sigma: float, reach: int) -> Array:
    """Convolution with mirrored borders, at every fourth position."""
    steps = np.arange(-reach, reach + 1)
    wave = np.exp(-0.5 * (steps / sigma) ** 2 + 2j * np.pi * frequency * steps)
    mirrored = np.pad(np.eye(SIDE), ((reach, reach), (0, 0)), "symmetric")
    taps = mirrored[np.arange(0, SIDE, 4)[:, None] + reach - steps]
    return np.asarray(wave @ taps / np.abs(wave).sum())
