"""Print results as Markdown, ready for the docs."""

import numpy as np
from scipy.stats import gmean


def print_table(header, rows):
    for cells in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, cells)), "|")
    print(flush=True)


def mean_and_median(ratios):
    return f"{gmean(ratios):.2f} ({np.median(ratios):.2f})"
