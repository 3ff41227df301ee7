"""The loss after 50 to 300 answers on raw data: jgcviz against the best peer in hindsight.

python -m benchmarks.real_work --data FOLDER

The peers' losses are the committed ones. `benchmarks.real_work_peers` measures them again.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.processes import Job, committed_results, report_failures, run_jobs
from benchmarks.projects import ProjectLearner, class_numbers, real_work_project
from benchmarks.real_work_protocol import (
    CALIBRATED_AT,
    DEVELOPMENT,
    EVERY_SET,
    FRESH,
    HARD_TABLES,
    MARKS,
    PROTOCOL,
    SETS,
    calibration_error,
    curve,
    load_set,
)
from benchmarks.report import markdown, mean_and_median, series

OURS = "jgcviz"


def project_result(data, name, seeds, options):
    runs = np.array([_run(data, name, seed, options) for seed in seeds])
    *losses, error = runs.mean(axis=0).round(3).tolist()
    return {"losses": losses, "by_seed": runs[:, :-1].round(3).tolist(), "calibration": error}


def _run(data, name, seed, options):
    truth, errors = load_set(data, name)[2], []
    with real_work_project(data, name, **options) as project:

        def judge(mark, labeled):
            if mark == CALIBRATED_AT:
                table = project.predictions(probabilities=True)[~labeled]
                top = table.filter(like="probability:").max(axis=1).fillna(0).to_numpy()
                errors.append(calibration_error(top, class_numbers(table.label) == truth[~labeled]))

        return curve(ProjectLearner(project), truth, seed, judge) + errors


def ratio_to_best(results, name, protocol=PROTOCOL):
    """jgcviz's mean loss over that of the best peer, with that peer and its loss."""
    losses = {
        key[2]: np.mean(result["losses"])
        for key, result in results.items()
        if key[:2] == (protocol, name) and isinstance(result, dict)
    }
    ours = losses.pop(OURS)
    best = min(losses, key=losses.get)
    return ours / losses[best], best, losses[best]


def comparison(results, sets):
    rows, ratios = [], []
    for name in sets:
        ours, (ratio, best, loss) = results[PROTOCOL, name, OURS], ratio_to_best(results, name)
        marks = series(ours["losses"])
        rows.append(
            [name, marks, best, f"{loss:.1f}", f"{ratio:.2f}", f"{ours['calibration']:.3f}"]
        )
        ratios.append(ratio)
    rows.append(["**Mean (median)**", "", "", "", mean_and_median(ratios), ""])
    marks = " / ".join(map(str, MARKS))
    header = ["Set", f"Loss at {marks}", "Best peer", "Its mean loss", "Ratio", "Calibration error"]
    return markdown(header, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, required=True, help="as built by benchmarks.sets")
    add("--sets", nargs="+", choices=EVERY_SET, help="only these sets")
    add("--development", action="store_true", help="the other sets that shaped defaults")
    add("--held-out", action="store_true", help="the sets that shaped no default")
    add("--encoder", action="append", default=[], help="as for the commands")
    add("--model", type=json.loads, help="as for a `Project`, in JSON")
    add("--seeds", type=int, default=3, help="how many starts to average over")
    add("--jobs", type=int, default=2, help="processes, of one thread each")
    add("--results", type=Path, help="a file that keeps finished runs, to resume from")
    options = parser.parse_args()
    others = [*HARD_TABLES, *DEVELOPMENT] * options.development + [*FRESH] * options.held_out
    sets = options.sets or others or list(SETS)
    chosen = {"encoders": options.encoder, "model": options.model}
    jobs = {
        (PROTOCOL, name, OURS): Job(
            project_result, (options.data, name, range(options.seeds), chosen)
        )
        for name in sets
    }
    results = run_jobs(jobs, options.jobs, options.results)
    if report_failures(results):
        raise SystemExit(1)
    print(comparison(committed_results("peers_*") | results, sets))


if __name__ == "__main__":
    main()
