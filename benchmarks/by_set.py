"""The command of a benchmark that takes one measure on each of some sets."""

import argparse
from pathlib import Path

from benchmarks.report import mean_and_median, print_table


def run(description, measures, example, take):
    """``take(measure, path)`` gives a set's figures. The measure "peers" has a "Ratio"."""
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("sets", nargs="+", metavar="SET", help=f"such as {example}")
    options = parser.parse_args()
    places = [options.data / name for name in options.sets]
    paths = [
        path for one in places for path in sorted(one.glob("*.csv")) or [one.with_suffix(".csv")]
    ]
    found = {path.stem: take(measures[options.measure], path) for path in paths}
    rows = [[name, *figures.values()] for name, figures in found.items()]
    print_table(["Set", *found[paths[0].stem]], rows)
    if options.measure == "peers":
        print("Mean ratio (median):", mean_and_median([one["Ratio"] for one in found.values()]))
