"""Time the reading of wide CSV files, beside pandas.

python -m benchmarks.wide_table
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import print_table
from benchmarks.scale_steps import seconds
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset


def main():
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for count, width in (50, 100_000), (500, 10_000), (5000, 1000):
            header = ",".join(f"gene{at}" for at in range(width))
            values = np.random.default_rng(0).normal(size=(count, width))
            np.savetxt(
                path := Path(scratch, "wide.csv"), values, "%.4f", ",", header=header, comments=""
            )
            own, peer = seconds(read_dataset, path, ReadOptions()), seconds(pd.read_csv, path)
            rows.append(
                [f"{count:,} x {width:,}", f"{own:.1f}", f"{peer:.1f}", f"{own / peer:.1f}"]
            )
    print_table("wide-tables", ["Rows x columns", "jgcviz, s", "pandas.read_csv, s", "Ratio"], rows)


if __name__ == "__main__":
    main()
