"""The one decoder behind features and thumbnails."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from typing import IO, Final

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.errors import InputError
from jgcviz.schema import Pictures

ENDINGS: Final = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif"),
    *(".pgm", ".ppm", ".pbm", ".pnm"),
)
THUMBNAIL_SIDE: Final = 256
LOSSLESS_SIDE: Final = 96
# A file's content picks its decoder, and some of Pillow's others start outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF")


def decode(file: IO[bytes], side: int) -> Image.Image:
    """Upright and opaque, in mode L or RGB, and at most ``side`` pixels each way.

    The error's text is the cause alone, for the caller to put after the file's name.
    """
    Image.init()
    formats = [name for name in _FORMATS if name in Image.OPEN]
    try:
        # Pillow warns of odd metadata, and of sizes that the limit covers.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as opened:
            limits.PIXELS.check(opened.width * opened.height, "it")
            opened.draft(None, (side, side))
            image = _plain(ImageOps.exif_transpose(opened) or opened)
            image.thumbnail((side, side))
            return image
    except UnidentifiedImageError as error:
        raise InputError("not an image") from error
    except Image.DecompressionBombError as error:  # Pillow's own, higher limit is met on opening
        most = limits.PIXELS.most
        raise InputError(f"it is too large, and the limit is {most:,} pixels") from error
    except Exception as error:  # decoders raise a dozen kinds on damaged data
        raise InputError(str(error).rstrip(".") or "damaged") from error


def value_range(values: Array) -> tuple[float, float]:
    """Black and white: a usual range if one fits, so that like images are scaled alike."""
    low, high = float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))
    if not np.isfinite([low, high]).all():
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 1)
    for black, white in ((0, 1), (0, 16), (0, 255), (0, 4095), (0, 65535), (-1, 1)):
        if black <= low and high <= white:
            return black, white
    return low, high if high > low else low + 1


def unit_scaled(values: Array, black: float, white: float) -> Array:
    """As float32 from 0 to 1. Gaps are black."""
    exact = values.astype(np.result_type(values.dtype, np.float32))
    scaled = np.nan_to_num((exact - black) / (white - black), copy=False)
    return np.asarray(scaled.clip(0, 1), np.float32)


def eight_bit(scaled: Array) -> Array:
    return np.asarray(np.rint(scaled * 255), np.uint8)


def thumbnail_file(image: Image.Image) -> bytes:
    buffer = BytesIO()
    small = image.copy()
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    small.info = {}  # a profile or a transparent colour describes the file, not these pixels
    if max(small.size) <= LOSSLESS_SIDE:
        small.save(buffer, "PNG", compress_level=3)
    else:
        small.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def pictures_of(files: Sequence[bytes]) -> Pictures:
    offsets = np.cumsum([0, *map(len, files)], dtype=np.int64)
    return Pictures(np.frombuffer(b"".join(files), np.uint8), offsets)


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these at 255
        values = np.asarray(image)
        return Image.fromarray(eight_bit(unit_scaled(values, *value_range(values))))
    if image.has_transparency_data:
        return _on_paper(image.convert("RGBA"))
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


def _on_paper(image: Image.Image) -> Image.Image:
    """On white, unless all that shows is white."""
    counts = image.convert("L").histogram(image.getchannel("A"))
    paper = Image.new("RGB", image.size, "white" if any(counts[:240]) else "black")
    paper.paste(image, mask=image)
    return paper
