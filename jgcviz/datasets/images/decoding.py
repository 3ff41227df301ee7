"""The one decoder behind features and thumbnails."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import IO, Final

import numpy as np
import tifffile
from PIL import ExifTags, Image, UnidentifiedImageError
from pillow_heif import register_heif_opener

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.errors import InputError
from jgcviz.schema import Pictures

SHALLOW: Final = (".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".webp", ".avif", ".heic", ".heif")
ENDINGS: Final = (*SHALLOW, ".png", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".pnm")
THUMBNAIL_SIDE: Final = 256
LOSSLESS_SIDE: Final = 96
# A file's content picks its decoder, and some of Pillow's others start outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF", "HEIF")
_TRANSPOSES = dict(enumerate(map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), 2))  # by EXIF orientation

Ranges = dict[str, tuple[float, float]]  # black and white, by the kind of number

register_heif_opener()


def decode(file: IO[bytes], side: int, ranges: Ranges) -> Image.Image:
    """Upright and opaque, in mode L or RGB, and at most ``side`` pixels each way.

    The error's text is the cause alone, for the caller to put after the file's name.
    """
    with _opened(file) as (opened, values, is_cut):
        if values is not None:
            units = ranges.get(values.dtype.kind) or value_range(values)
            image = Image.fromarray(eight_bit(unit_scaled(values, *units)))
        elif opened:
            opened.draft(None, (side, side))
            is_clear = opened.has_transparency_data
            image = opened.convert(
                "RGBA" if is_clear else "L" if opened.mode in ("1", "L") else "RGB"
            )
            image = _flattened(image) if is_clear else image
        with suppress(Exception):  # a damaged tag must not cost the picture
            image = (
                image.transpose(_TRANSPOSES[opened.getexif()[ExifTags.Base.Orientation]])
                if opened
                else image
            )
        image.thumbnail((side, side))
        image.info = {"is_cut": is_cut}
        return image


def deep_values(file: IO[bytes]) -> Array | None:
    with _opened(file) as (_, values, _):
        return values


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[tuple[Image.Image | None, Array | None, bool]]:
    """Pillow's image, the numbers that Pillow would clip, and whether part is left out."""
    Image.init()
    try:
        with warnings.catch_warnings(
            action="ignore"
        ):  # of odd metadata, and sizes within the limit
            is_tiff, is_cut = file.read(4) in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), False
            file.seek(0)
            if is_tiff:
                with tifffile.TiffFile(file, name="image") as tiff:
                    page = tiff.pages.first
                    limits.PIXELS.check(page.size // min(3, page.samplesperpixel), "it")
                    bands = page.samplesperpixel
                    is_cut = len(tiff.pages) > 1 or bands > 4
                    if (
                        bands > 4
                        or page.bitspersample > 32
                        or (bands > 1 and page.bitspersample > 8)
                    ):
                        values = (
                            np.moveaxis(page.asarray(), page.axes.index("S"), -1)
                            if bands > 1
                            else page.asarray()[..., None]
                        )
                        yield None, values[..., :3] if bands > 2 else values[..., 0], is_cut
                        return
                file.seek(0)
            with Image.open(
                file, formats=[name for name in _FORMATS if name in Image.OPEN]
            ) as opened:
                limits.PIXELS.check(opened.width * opened.height, "it")
                yield (
                    opened,
                    np.asarray(opened) if opened.mode.startswith(("I", "F")) else None,
                    is_cut,
                )
    except UnidentifiedImageError as error:
        raise InputError("not an image") from error
    except Image.DecompressionBombError as error:  # Pillow's own, higher limit is met on opening
        most = limits.PIXELS.most
        raise InputError(f"it is too large, and the limit is {most:,} pixels") from error
    except Exception as error:  # decoders raise a dozen kinds on damaged data
        raise InputError(str(error).rstrip(".") or "damaged") from error


def value_range(values: Array) -> tuple[float, float]:
    """The values of black and white. A standard range is preferred, so that images compare."""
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


def _flattened(image: Image.Image) -> Image.Image:
    """Flatten transparency onto white, or onto black if the visible pixels are all white."""
    counts = image.convert("L").histogram(image.getchannel("A"))
    paper = Image.new("RGB", image.size, "white" if any(counts[:240]) else "black")
    paper.paste(image, mask=image)
    return paper
