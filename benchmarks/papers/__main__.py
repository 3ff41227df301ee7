"""Rerun the experiments of the JGC-MFME and ReLISH papers.

python -m benchmarks.papers --data FOLDER [EXPERIMENT...]
"""

import argparse
import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from benchmarks.papers import default_model, faces, mnist, relish

# The file that each experiment reads, and the function that runs it.
EXPERIMENTS = {
    "default-feret": ("FERET.mat", partial(default_model.run_faces, "FERET")),
    "default-pie": ("PIE.mat", partial(default_model.run_faces, "PIE")),
    "default-mnist": ("mnist.npz", default_model.run_mnist),
    "feret": ("FERET.mat", partial(faces.run_descriptors, "FERET")),
    "pie": ("PIE.mat", partial(faces.run_descriptors, "PIE")),
    "mnist": ("mnist.npz", mnist.run_fusion),
    "ablations-feret": ("FERET.mat", partial(faces.run_ablations, "FERET")),
    "ablations-pie": ("PIE.mat", partial(faces.run_ablations, "PIE")),
    "relish": ("seeds_dataset.txt", relish.run_curves),
}


def parse_options(arguments):
    parser = argparse.ArgumentParser("benchmarks.papers", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("experiments", nargs="*", metavar="EXPERIMENT", help=f"of {', '.join(EXPERIMENTS)}")
    add("--data", type=Path, default=Path(), help="holds the data files, or papers/ with them")
    add("--splits", type=int, default=10, help="label draws; ReLISH's curves take twice as many")
    add("--full-grid", action="store_true", help="try all 648 settings, not one axis at a time")
    add("--figure", type=Path, help="save ReLISH's curves as this picture")
    options = parser.parse_args(arguments)
    if options.splits < 1:
        parser.error("--splits must be above 0.")
    if options.figure and not find_spec("matplotlib"):
        parser.error('--figure needs matplotlib. Run pip install ".[benchmarks]".')
    if (options.data / "papers").is_dir():
        options.data /= "papers"
    options.experiments = options.experiments or list(EXPERIMENTS)
    for name in options.experiments:
        if name not in EXPERIMENTS:
            parser.error(f"There is no experiment {name!r}. Choose from {', '.join(EXPERIMENTS)}.")
        if not (path := options.data / EXPERIMENTS[name][0]).is_file():
            parser.error(f"There is no file {path}. Check --data.")
    return options


def main(arguments=None):
    options = parse_options(arguments)
    with TemporaryDirectory() as cache, threadpool_limits(1):
        os.environ["JGCVIZ_CACHE"] = cache  # so that nothing comes from an earlier run
        for name in options.experiments:
            print(f"## {name}\n", flush=True)
            EXPERIMENTS[name][1](options)


if __name__ == "__main__":
    main()
