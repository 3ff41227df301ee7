"""Results as Markdown, ready for the docs."""

import numpy as np
from scipy.stats import gmean


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in lines)


def print_table(header, rows):
    print(markdown(header, rows), flush=True)


def mean_and_median(ratios):
    return f"{gmean(ratios):.2f} ({np.median(ratios):.2f})"


def series(figures, form=".1f"):
    return " / ".join(format(figure, form) for figure in figures)
