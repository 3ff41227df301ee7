"""Time the image descriptors beside a scikit-image loop, then whole folders and stacks.

python -m benchmarks.descriptor_speed
"""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.feature import hog, local_binary_pattern
from skimage.filters import gabor

from benchmarks.report import print_table
from jgcviz.datasets.demos import read_demo
from jgcviz.datasets.images.stacks import describe_stack
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.features import descriptors

# Each peer, and how many images it is timed on.
PEERS = {
    "hog": (lambda image: hog(image, 9, (4, 4), (2, 2)), 256),
    "lbp": (lambda image: local_binary_pattern((image * 255).astype(np.uint8), 8, 1), 256),
    "gabor": (
        lambda image: [
            gabor(image, 0.25 / 2 ** (scale / 2), turn * np.pi / 8)
            for scale, turn in np.ndindex(5, 8)
        ],
        2,
    ),
}


def seconds_of(function, items):
    start = time.process_time()
    for item in items:
        function(item)
    return time.process_time() - start


def compare(garments):
    images = descriptors.resized(garments[:2048].astype(np.float32) / 255)
    rows = []
    for name, (peer, count) in PEERS.items():
        ours = seconds_of(descriptors.OF_GREY[name], np.split(images, 16)) / len(images)
        theirs = seconds_of(peer, images[:count]) / count
        rows.append([name, f"{ours * 1000:.3f}", f"{theirs * 1000:.3f}"])
    print_table("descriptors", ["Descriptor", "jgcviz, CPU ms an image", "scikit-image"], rows)


def time_folder(garments, count=10_000):
    with tempfile.TemporaryDirectory() as folder:
        for row in range(count):
            Image.fromarray(garments[row % len(garments)]).save(Path(folder, f"{row}.png"))
        start = time.perf_counter()
        used = seconds_of(lambda source: read_dataset(source, ReadOptions()), [folder])
        return [f"{count:,} PNG files", f"{time.perf_counter() - start:.0f}", f"{used:.0f}", ""]


def time_stack(garments, count=70_000):
    stack = garments[np.arange(count) % len(garments)]
    tracemalloc.start()
    start, cpu = time.perf_counter(), time.process_time()
    views, pictures, _ = describe_stack(stack, "garments", ReadOptions())
    times = [f"{time.perf_counter() - start:.0f}", f"{time.process_time() - cpu:.0f}"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    result = pictures.data.nbytes + sum(view.values.nbytes for view in views)
    return [f"{count:,} in a stack", *times, f"{peak / 1e6:.0f} ({result / 1e6:.0f})"]


if __name__ == "__main__":
    garments = read_demo("fashion").pictures.data
    compare(garments)
    print_table(
        "describing-images",
        ["Images", "Seconds", "CPU seconds", "Peak MB (of which the result)"],
        [time_folder(garments), time_stack(garments)],
    )
