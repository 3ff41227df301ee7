"""The one decoder behind features and thumbnails."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import IO, Final

import numpy as np
import tifffile
from PIL import ExifTags, Image, UnidentifiedImageError

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.datasets.images import tiff
from jgcviz.errors import InputError
from jgcviz.schema import Pictures

SHALLOW: Final = (".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".webp", ".avif", ".heic", ".heif")
ENDINGS: Final = (*SHALLOW, ".png", ".tif", ".tiff", ".pgm", ".ppm", ".pbm", ".pnm")
THUMBNAIL_SIDE: Final = 256
LOSSLESS_SIDE: Final = 96
# A file's content picks its decoder, and some of Pillow's others start outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF", "HEIF")
_TRANSPOSES = dict(enumerate(map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), 2))  # by EXIF orientation
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
_NO_HEIC = 'HEIC needs the extra `heic`: run `pip install ".[heic]"` in a clone of jgcviz'

Ranges = dict[str, tuple[float, float]]  # black and white, by the kind of number

with suppress(ImportError):  # an extra, as its wheels are under the GPL
    from pillow_heif import register_heif_opener

    register_heif_opener()


def decode(file: IO[bytes], side: int, ranges: Ranges) -> Image.Image:
    """Upright and opaque, in mode L or RGB, and at most ``side`` pixels each way.

    The error's text is the cause alone, for the caller to put after the file's name.
    """
    with _opened(file) as (opened, is_cut):
        if isinstance(opened, tiff.Deep):
            image = _scaled(opened, ranges)
        else:
            opened.draft(None, (side, side))
            is_clear = opened.has_transparency_data
            image = opened.convert(
                "RGBA" if is_clear else "L" if opened.mode in ("1", "L") else "RGB"
            )
            image = _flattened(image) if is_clear else image
        if (turn := _TRANSPOSES.get(_orientation(opened))) is not None:
            image = image.transpose(turn)
        image.thumbnail((side, side))
        image.info = {"is_cut": is_cut}
        return image


def deep_values(file: IO[bytes]) -> Array | None:
    with _opened(file) as (opened, _):
        return opened.values if isinstance(opened, tiff.Deep) and opened.has_units else None


def _scaled(deep: tiff.Deep, ranges: Ranges) -> Image.Image:
    units = (0.0, 1.0)
    if deep.has_units:
        units = ranges.get(deep.values.dtype.kind) or value_range(deep.values)
    scaled = unit_scaled(deep.values, *units)
    image = Image.fromarray(eight_bit(1 - scaled if deep.is_negative else scaled))
    if deep.opacity is None:
        return image
    image = image.convert("RGB")
    image.putalpha(Image.fromarray(eight_bit(unit_scaled(deep.opacity, 0, 1))))
    return _flattened(image)


def _orientation(opened: Image.Image | tiff.Deep) -> int:
    with suppress(Exception):  # a damaged tag must not cost the picture
        if isinstance(opened, tiff.Deep):
            return int(opened.orientation)
        return int(opened.getexif()[ExifTags.Base.Orientation])
    return 1


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[tuple[Image.Image | tiff.Deep, bool]]:
    """Pillow's image or the numbers that Pillow would clip, and whether part is left out."""
    Image.init()
    try:
        # They are of odd metadata, and of sizes within the limit.
        with warnings.catch_warnings(action="ignore"):
            start, is_cut = file.read(12), False
            file.seek(0)
            if start.startswith(_TIFF_STARTS):
                with tifffile.TiffFile(file, name="image") as whole:
                    page = whole.pages.first
                    limits.PIXELS.check(page.size // min(3, page.samplesperpixel), "it")
                    is_cut = len(whole.pages) > 1 or tiff.has_more_bands(page)
                    if tiff.is_deep(page):
                        yield tiff.read_deep(page), is_cut
                        return
                file.seek(0)
            formats = [name for name in _FORMATS if name in Image.OPEN]
            with Image.open(file, formats=formats) as opened:
                limits.PIXELS.check(opened.width * opened.height, "it")
                if opened.mode.startswith(("I", "F")):
                    yield tiff.Deep(np.asarray(opened), orientation=_orientation(opened)), is_cut
                else:
                    yield opened, is_cut
    except UnidentifiedImageError as error:
        lacks_extra = start[4:].startswith(_HEIC_BRANDS) and "HEIF" not in Image.OPEN
        raise InputError(_NO_HEIC if lacks_extra else "not an image") from error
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
