"""The command of a benchmark that takes one measure on each of some sets."""

import argparse
from pathlib import Path

from benchmarks.report import mean_and_median, print_table


def run(title, description, measures, example, take):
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
    rows = [
        [name, *(f"{cell:.2f}" if "Ratio" in column else cell for column, cell in figures.items())]
        for name, figures in found.items()
    ]
    columns = [*found[paths[0].stem]]
    if options.measure == "peers":
        mean = mean_and_median([one["Ratio"] for one in found.values()])
        rows.append(["**Mean (median)**", *(mean * (column == "Ratio") for column in columns)])
    is_fresh = all(name.startswith("fresh") for name in options.sets)
    print_table(f"{title}-{options.measure}{'-fresh' * is_fresh}", ["Set", *columns], rows)
