"""Results as Markdown, ready for the docs."""

import os
from pathlib import Path

import numpy as np
from scipy.stats import gmean

RECORDED = Path(__file__).with_name("results") / "tables"


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in lines)


def print_table(name, header, rows):
    """With RECORD=1 it is also kept, for `benchmarks.tables` to put into the docs."""
    print(table := markdown(header, rows), flush=True)
    if os.environ.get("RECORD") and name:
        (RECORDED / f"{name}.md").write_text(table, "utf-8")


def mean_and_median(ratios):
    return f"{gmean(ratios):.2f} ({np.median(ratios):.2f})"


def series(figures, form=".1f"):
    return " / ".join(format(figure, form) for figure in figures)
