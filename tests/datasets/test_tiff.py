"""Every way to write one picture as a TIFF must give that picture."""

from io import BytesIO

import numpy as np
import pytest
import tifffile

from jgcviz.datasets.images.decoding import decode

GREY = np.add.outer(np.arange(24) * 3, np.arange(40) * 4).astype(np.uint8)
COLOUR = np.dstack([GREY, GREY // 2, 255 - GREY])
# How the rows and columns lie in the file, by the value of the Orientation tag.
STORED = {
    1: lambda pixels: pixels,
    2: np.fliplr,
    3: lambda pixels: np.rot90(pixels, 2),
    4: np.flipud,
    5: lambda pixels: pixels.swapaxes(0, 1),
    6: np.rot90,
    7: lambda pixels: np.rot90(pixels, 2).swapaxes(0, 1),
    8: lambda pixels: np.rot90(pixels, -1),
}


def at_depth(pixels, dtype):
    white = np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else 1
    return (pixels / 255 * white).round(0 if white > 1 else 6).astype(dtype)


def error_of(expected, values, **layout):
    layout.setdefault("photometric", "rgb" if values.ndim == 3 else "minisblack")
    tifffile.imwrite(file := BytesIO(), values, **layout)
    file.seek(0)
    image = decode(file, 256, {})
    assert not image.info["is_cut"]
    found = np.atleast_3d(np.asarray(image, int))
    assert found.shape[:2] == expected.shape[:2]
    return np.abs(found - np.atleast_3d(expected)).max()


@pytest.mark.parametrize("pixels", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize("dtype", ["u1", "u2", ">u2", "f4", ">f4", "f8"])
@pytest.mark.parametrize("compression", [None, "lzw"])
def test_any_depth_is_upright(pixels, dtype, compression):
    for orientation, stored in STORED.items():
        tags = [(274, "H", 1, orientation)]
        values = at_depth(stored(pixels), dtype)
        assert error_of(pixels, values, compression=compression, extratags=tags) == 0, orientation


def test_compressed_colour_keeps_its_low_bits():
    twelve_bits = (COLOUR / 255 * 4095).round().astype(np.uint16)
    assert error_of(COLOUR, twelve_bits, compression="lzw", predictor=True) == 0
    planes = np.moveaxis(twelve_bits, 2, 0)
    assert error_of(COLOUR, planes, compression="lzw", planarconfig="separate") == 0


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
@pytest.mark.parametrize("has_alpha", [False, True])
def test_inks_become_colours(dtype, has_alpha):
    inks = np.dstack([255 - COLOUR, 0 * GREY + 51, *[0 * GREY + 255] * has_alpha])
    layout = {"photometric": "separated", "extrasamples": ["unassalpha"] * has_alpha}
    assert error_of(COLOUR * 0.8, at_depth(inks, dtype), **layout) <= 1


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_zero_may_be_white(dtype):
    assert error_of(GREY, at_depth(255 - GREY, dtype), photometric="miniswhite") == 0


@pytest.mark.parametrize("dtype", ["u1", "u2"])
@pytest.mark.parametrize("alpha", ["unassalpha", "assocalpha"])
def test_what_is_transparent_lies_on_white(dtype, alpha):
    opacity = 255 - GREY[..., None]
    ink = COLOUR * (opacity / 255)
    values = at_depth(np.dstack([ink if alpha == "assocalpha" else COLOUR, opacity]), dtype)
    assert error_of(ink + 255 - opacity, values, extrasamples=[alpha]) <= 2


def test_an_impossible_orientation_does_not_cost_the_picture():
    assert error_of(COLOUR, at_depth(COLOUR, "u2"), extratags=[(274, "H", 1, 9)]) == 0
