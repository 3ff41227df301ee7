"""One figure over every set that shaped the defaults, and one over those that did not.

python -m benchmarks.overall FILE, where both benchmarks have kept their --results
"""

import sys
from pathlib import Path

from scipy.stats import gmean

from benchmarks import label_efficiency, labeling_protocol, real_work, real_work_protocol
from benchmarks.processes import kept_results
from benchmarks.report import print_table

_BENCHMARKS = (real_work, real_work_protocol), (label_efficiency, labeling_protocol)


def main(path):
    results, rows = kept_results(Path(path)), []
    for title, groups in (
        ("shaped the defaults", ["SETS", "DEVELOPMENT", "HARD_TABLES"]),
        ("held out", ["FRESH"]),
    ):
        ratios = {
            f"{name} ({benchmark.PROTOCOL})": benchmark.ratio_to_best(results, name)[0]
            for benchmark, protocol in _BENCHMARKS
            for group in groups
            for name in getattr(protocol, group, ())
        }
        behind = ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items() if ratio > 1)
        rows.append([title, len(ratios), f"{gmean(list(ratios.values())):.2f}", behind])
    print_table(["Sets", "Count", "Geometric mean of the ratios", "Behind on"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
