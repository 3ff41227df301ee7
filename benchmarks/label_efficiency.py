"""The error that is left after a few labels: jgcviz's default against the best peer in hindsight.

python -m benchmarks.label_efficiency --data FOLDER

The peers' errors are the committed ones. `benchmarks.peers` measures them again.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import gmean

from benchmarks.labeling_protocol import (
    DEVELOPMENT,
    EVERY_SET,
    PROTOCOL,
    SETS,
    TIME_LIMIT,
    load_set,
    mean_error,
)
from benchmarks.processes import Job, committed_results, report_failures, run_jobs
from benchmarks.projects import ProjectLearner, scratch_project
from benchmarks.report import markdown, mean_and_median

OURS = "the default"
# A title, the model and the queue's strategy. The others are compared with the first.
VARIANTS = [
    (OURS, {}, "influence"),
    ("one preparation", {"preprocess": "kind"}, "influence"),
    ("no hub discount", {"hub_discount": 0}, "influence"),
    ("no learned metric", {"learn_metric": False}, "influence"),
    ("no view weights", {"weigh_views": False}, "influence"),
    ("no label feedback", {"feedback": 0, "max_iter": 1}, "influence"),
    ("no class sizes", {"centre": False}, "influence"),
    ("no self-training", {"self_training": False}, "influence"),
    ("no kernel", {"kernel": False}, "influence"),
    ("margin queue", {}, "margin"),
]
_SMALL = ("bbcsport", "msrc", "prok")  # noisy and quick, so the extensions get five times the seeds
_LEAST_ERROR = 0.1  # percent; about one sample, and a ratio of zero would decide any geometric mean


def project_error(data, name, seeds, limit, model, strategy, wait_every):
    labeled_set, errors = load_set(data, name), []
    for seed in seeds:
        with scratch_project(labeled_set.source, model=model) as project:
            learner = ProjectLearner(project, strategy)
            errors.append(mean_error(learner, labeled_set.truth, seed, wait_every, limit))
    return float(np.mean(errors))


def plan(options, variants):
    jobs = {}
    for name in options.sets:
        seeds = range(options.seeds * (5 if options.extensions and name in _SMALL else 1))
        common = (options.data, name, seeds, options.time_limit)
        for title, *variant in variants:
            jobs[PROTOCOL, name, title] = Job(
                project_error, (*common, *variant, options.wait_every)
            )
    return jobs


def ratio_to_best(results, name):
    """jgcviz's error over that of the best peer that finished, with that peer and its error."""
    errors = {
        key[2]: error
        for key, error in results.items()
        if key[:2] == (PROTOCOL, name) and isinstance(error, float | int)
    }
    ours = errors.pop(OURS)
    best = min(errors, key=errors.get)
    return _ratio(ours, errors[best]), best, errors[best]


def comparison(results, sets):
    rows, ratios = [], []
    for name in sets:
        ratio, best, error = ratio_to_best(results, name)
        rows.append([name, _cell(results[PROTOCOL, name, OURS]), best, _cell(error), _cell(ratio)])
        ratios.append(ratio)
    rows.append(["**Mean (median)**", "", "", "", mean_and_median(ratios)])
    return markdown(["Set", "jgcviz's error, %", "Best peer", "Its error, %", "Ratio"], rows)


def by_variant(results):
    sets = [name for name in EVERY_SET if (PROTOCOL, name, OURS) in results]
    titles = [title for title, *_ in VARIANTS if (PROTOCOL, sets[0], title) in results]
    rows, usual = [], np.array([results[PROTOCOL, name, OURS] for name in sets])
    for title in titles:
        errors = np.array([results[PROTOCOL, name, title] for name in sets])
        rows.append([title, *map(_cell, errors), _cell(gmean(_ratio(errors, usual)))])
    return markdown(["Error, %", *sets, "Ratio to the default (geometric mean)"], rows)


def _ratio(error, reference):
    return np.maximum(error, _LEAST_ERROR) / np.maximum(reference, _LEAST_ERROR)


def _cell(number):
    return f"{number:.2f}"


def parse_options(arguments):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, default=Path(), help="holds the files that the protocol names")
    add("--sets", nargs="+", choices=EVERY_SET, help="only these sets")
    add("--development", action="store_true", help="the other sets that shaped defaults")
    add("--seeds", type=int, default=3, help="how many starts to average over")
    add("--jobs", type=int, default=2, help="processes, of one BLAS thread each")
    add("--no-peers", action="store_true", help="measure jgcviz alone")
    add("--time-limit", type=float, default=TIME_LIMIT, help="CPU seconds a seed, for each learner")
    add("--results", type=Path, help="a file that keeps finished runs, to resume from")
    add("--extensions", action="store_true", help="take each extension away in turn; no peers")
    add("--wait-every", type=int, default=1, metavar="K", help="ask K samples between re-learnings")
    options = parser.parse_args(arguments)
    if min(options.seeds, options.jobs, options.wait_every, options.time_limit) <= 0:
        parser.error("--seeds, --jobs, --wait-every and --time-limit must be above 0.")
    if options.wait_every > 1 and not (options.extensions or options.no_peers):
        parser.error("--wait-every changes the protocol, so it needs --extensions or --no-peers.")
    options.sets = options.sets or list(DEVELOPMENT if options.development else SETS)
    for where in map(EVERY_SET.get, options.sets):
        if not callable(where) and not (options.data / where).is_file():
            parser.error(f"There is no file {options.data / where}. Check --data.")
    return options


def main(arguments=None):
    options = parse_options(arguments)
    variants = VARIANTS if options.extensions else VARIANTS[:1]
    with TemporaryDirectory() as cache:
        os.environ["JGCVIZ_CACHE"] = cache  # so that nothing comes from an earlier run
        results = run_jobs(plan(options, variants), options.jobs, options.results)
    if report_failures(results):
        return 1
    if options.extensions or options.no_peers:
        print(by_variant(results))
    else:
        print(comparison(committed_results("peers_*") | results, options.sets))
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
