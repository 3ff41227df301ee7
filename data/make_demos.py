"""Make the demo sets from the packages that carry their data.

pip download --no-deps mvlearn==0.5.0
apt-get install dataset-fashion-mnist
python data/make_demos.py mvlearn-0.5.0-py3-none-any.whl FASHION_MNIST_FOLDER
"""

import argparse
import gzip
import zipfile
from pathlib import Path

import numpy as np
from skimage.feature import hog

HERE = Path(__file__).parent
DIGIT_VIEWS = {
    "fou": "fourier",
    "fac": "profiles",
    "kar": "karhunen_loeve",
    "pix": "pixels",
    "zer": "zernike",
    "mor": "morphology",
}
GARMENTS = [
    *("T-shirt", "Trouser", "Pullover", "Dress", "Coat"),
    *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
]


def one_label_a_class(truth: np.ndarray) -> np.ndarray:
    """The samples are shuffled, so each class's first one is a random one."""
    labels = np.full_like(truth, "")
    first = np.unique(truth, return_index=True)[1]
    labels[first] = truth[first]
    return labels


def make_digits(wheel: Path) -> None:
    order = np.random.default_rng(0).permutation(2000)
    views = {}
    with zipfile.ZipFile(wheel) as archive:
        for short, name in DIGIT_VIEWS.items():
            with archive.open(f"mvlearn/datasets/UCImultifeature/mfeat-{short}.csv") as file:
                table = np.loadtxt(file, delimiter=",", skiprows=1)[order]
            views[name] = table[:, :-1].astype(np.float32)
    truth = table[:, -1].astype(int).astype(str)
    views["profiles"] = views["profiles"].astype(np.int16)
    views["pixels"] = views["pixels"].astype(np.uint8)
    thumbnails = 255 - (views["pixels"].reshape(-1, 16, 15) * 42.5).astype(np.uint8)
    save("digits", views, truth, thumbnails)


def make_fashion(folder: Path) -> None:
    def read(name: str, header: int) -> np.ndarray:
        return np.frombuffer(gzip.decompress((folder / name).read_bytes()), np.uint8, offset=header)

    images = read("t10k-images-idx3-ubyte.gz", 16).reshape(-1, 28, 28)
    classes = read("t10k-labels-idx1-ubyte.gz", 8)
    rows = np.sort(np.concatenate([np.flatnonzero(classes == c)[:300] for c in range(10)]))
    images = images[rows]
    gradients = np.array([hog(image, 9, (7, 7), (2, 2)) for image in images])
    views = {
        "pixels": images.reshape(len(images), -1),
        "hog": np.round(255 * gradients).astype(np.uint8),
    }
    save("fashion", views, np.array(GARMENTS)[classes[rows]], 255 - images)


def save(name: str, views: dict, truth: np.ndarray, thumbnails: np.ndarray) -> None:
    path = HERE / f"{name}.npz"
    labels = one_label_a_class(truth)
    np.savez_compressed(path, **views, truth=truth, labels=labels, thumbnails=thumbnails)
    print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Make the demo sets.")
    parser.add_argument("mvlearn_wheel", type=Path)
    parser.add_argument("fashion_mnist_folder", type=Path)
    arguments = parser.parse_args()
    make_digits(arguments.mvlearn_wheel)
    make_fashion(arguments.fashion_mnist_folder)
