import numpy as np
import pytest
from PIL import Image
from scipy import linalg, signal
from skimage.feature import hog
from skimage.filters import gabor_kernel

from jgcviz.features import descriptors

IMAGES = np.random.default_rng(0).random((3, 32, 32), np.float32)
SIZES = {"pixels": 1024, "hog": 1764, "lbp": 900, "gabor": 2560, "covariance": 405}


@pytest.mark.parametrize(("name", "size"), SIZES.items())
def test_sizes_are_fixed_and_rows_do_not_depend_on_the_batch(name, size):
    describe = descriptors.OF_GREY[name]
    together = describe(np.concatenate([IMAGES, np.zeros_like(IMAGES), np.ones_like(IMAGES)]))
    assert together.shape == (9, size)
    assert np.isfinite(together).all()
    assert np.allclose(together[1], describe(IMAGES[1:2])[0], atol=1e-3)


def test_hog_is_scikit_images():
    expected = [hog(image, 9, (4, 4), (2, 2)) for image in IMAGES]
    assert np.allclose(descriptors.hog(IMAGES), expected, atol=1e-4)


def test_gabor_is_scikit_images_filter_sampled_and_standardised():
    maps = descriptors.gabor(IMAGES)[0].reshape(5, 8, 64)
    for scale, turn in np.ndindex(5, 8):
        kernel = gabor_kernel(0.25 / 2 ** (scale / 2), turn * np.pi / 8)
        padded = np.pad(IMAGES[0].astype(float), len(kernel) // 2, "symmetric")
        sizes = np.abs(signal.fftconvolve(padded, kernel, "valid"))[::4, ::4].ravel()
        assert np.allclose(maps[scale, turn], (sizes - sizes.mean()) / sizes.std(), atol=1e-2)


def test_lbp_has_a_bit_for_each_neighbour_that_is_no_darker():
    image = np.zeros((1, 32, 32), np.float32)
    image[0, :3, :3] = np.array([[9, 1, 5], [1, 5, 1], [1, 1, 7]]) / 10
    codes = descriptors.lbp(image)[0]
    assert (codes[0], codes[-1]) == (0b10101000, 255)


def test_covariance_is_the_logarithm_of_a_covariance_matrix():
    logarithm = np.zeros((9, 9))
    logarithm[np.triu_indices(9)] = descriptors.covariance(IMAGES)[0, :45]
    matrix = linalg.expm(logarithm + np.triu(logarithm, 1).T)
    y, x = np.indices((11, 11)) / 32
    expected = np.cov([x.ravel(), y.ravel(), IMAGES[0, :11, :11].ravel()])
    assert np.allclose(matrix[:3, :3], expected, atol=1e-4)


def test_colour_counts_pixels_and_places_hues():
    planes = np.zeros((1, 3, 32, 32), np.float32)
    planes[0, 0, :8] = 1
    values = descriptors.colour(planes)[0]
    assert np.allclose(values[[0, 48]] ** 2, [0.75, 0.25])
    assert list(values[64:80]) == [1] * 4 + [0] * 12


def test_resizing_is_pillows():
    image = np.random.default_rng(0).random((21, 90), np.float32)
    expected = Image.fromarray(image).resize((32, 32), Image.Resampling.BILINEAR)
    assert np.allclose(descriptors.resized(image), expected, atol=1e-5)
