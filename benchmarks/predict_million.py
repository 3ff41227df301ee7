"""Time `jgcviz predict` on a million rows of Parquet, beside pandas and scikit-learn.

Run it as ``python -m benchmarks.predict_million``.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.report import print_table
from jgcviz import Project

_CLASSES = 10
_LATENT = 12
_TURNS = 3
_GROUP_ROWS = 100_000
_PEER = """
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.semi_supervised import LabelSpreading

known = pd.read_parquet("project.parquet").set_index("id")
spread = LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.9, max_iter=1000)
spread.fit(known, pd.read_parquet("given.parquet").label)
new = pd.read_parquet("new.parquet").set_index("id")
labels = KNeighborsClassifier(10).fit(known, spread.transduction_).predict(new)
pd.DataFrame({"id": new.index, "label": labels}).to_parquet("peer.parquet")
"""


def draw(start, count, features):
    """Overlapping Gaussian classes in a subspace, with noise. Row ``i`` has class ``i % 10``."""
    world, rng = np.random.default_rng(0), np.random.default_rng([1, start])
    centres, axes = world.normal(size=(_CLASSES, _LATENT)), world.normal(size=(_LATENT, features))
    rows = np.arange(start, start + count)
    latent = centres[rows % _CLASSES] + rng.normal(size=(count, _LATENT))
    values = (latent @ axes + rng.normal(size=(count, features))).astype(np.float32)
    columns = {f"f{at}": column for at, column in enumerate(values.T)}
    return pa.table({"id": [f"sample-{row}" for row in rows], **columns})


def prepare(folder, rows, samples, features, labels_a_class):
    known = draw(0, samples, features)
    pq.write_table(known, folder / "project.parquet")
    labeled = range(labels_a_class * _CLASSES)
    given = [row % _CLASSES if row in labeled else -1 for row in range(samples)]
    pq.write_table(pa.table({"label": given}), folder / "given.parquet")
    with Project.create(folder / "project", folder / "project.parquet") as project:
        project.label({f"sample-{row}": str(given[row]) for row in labeled})
        project.wait()
    with pq.ParquetWriter(folder / "new.parquet", known.schema) as writer:
        for start in range(0, rows, _GROUP_ROWS):
            writer.write_table(draw(samples + start, min(_GROUP_ROWS, rows - start), features))


def measure(arguments, folder):
    """Seconds, and the peak of resident bytes, looked at every 10 ms."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, *arguments], cwd=folder) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return time.perf_counter() - start, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in ("rows", 1_000_000), ("samples", 2000), ("features", 64), ("labels", 5):
        parser.add_argument(f"--{name}", type=int, default=default)
    sizes = parser.parse_args()
    ours = ["-m", "jgcviz", "predict", "project", "new.parquet", "-o", "ours.parquet"]
    runs = [
        ("`jgcviz predict`", ours, "ours.parquet"),
        ("pandas and scikit-learn", ["-c", _PEER], "peer.parquet"),
    ]
    truth = (np.arange(sizes.rows) + sizes.samples) % _CLASSES
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        prepare(folder, sizes.rows, sizes.samples, sizes.features, sizes.labels)
        turns = [[measure(arguments, folder) for _, arguments, _ in runs] for _ in range(_TURNS)]
        rows = []
        for (title, _, output), (seconds, peak) in zip(runs, np.median(turns, 0), strict=True):
            right = pd.to_numeric(pd.read_parquet(folder / output).label) == truth
            rows.append([title, f"{seconds:.1f} s", f"{peak / 1e9:.2f} GB", f"{right.mean():.1%}"])
    print_table("predict-million", ["Program", "Time", "Peak memory", "Accuracy"], rows)


if __name__ == "__main__":
    main()
