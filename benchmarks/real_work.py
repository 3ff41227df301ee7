"""The loss after 50 to 300 answers on raw data: jgcviz against the best peer in hindsight.

python -m benchmarks.real_work --data FOLDER
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import gmean

from benchmarks.processes import Job, Unfinished, run_jobs
from benchmarks.projects import ProjectLearner, class_numbers, scratch_project
from benchmarks.real_work_protocol import (
    CALIBRATED_AT,
    DEVELOPMENT,
    EVERY_SET,
    FRESH,
    MARKS,
    SETS,
    calibration_error,
    curve,
    load_set,
)
from benchmarks.report import print_table

PROTOCOL, OURS = "real work", "jgcviz"


def project_result(data, name, seeds, options):
    """Through `Project`, from the photos or from the table as a CSV file."""
    path, table, truth = load_set(data, name)
    with TemporaryDirectory() as scratch:
        if not (source := path.with_suffix(".zip")).exists():
            table.to_csv(source := Path(scratch, path.name), index=False)
        runs = [_run(source, list(table.id), truth, seed, options) for seed in seeds]
    *losses, error = np.mean(runs, axis=0).round(3).tolist()
    return {"losses": losses, "calibration": error}


def _run(source, ids, truth, seed, options):
    errors = []
    with scratch_project(source, **options) as project:
        if project.ids != ids:
            raise ValueError("The project's samples are not those of the table.")

        def judge(mark, labeled):
            if mark == CALIBRATED_AT:
                table = project.predictions(probabilities=True)[~labeled]
                top = table.filter(like="probability:").max(axis=1).fillna(0).to_numpy()
                errors.append(calibration_error(top, class_numbers(table.label) == truth[~labeled]))

        return curve(ProjectLearner(project), truth, seed, judge) + errors


def ratio_to_best(results, name):
    """jgcviz's mean loss over that of the best peer, with that peer and its loss."""
    losses = {
        key[2]: np.mean(result["losses"])
        for key, result in results.items()
        if key[:2] == (PROTOCOL, name) and isinstance(result, dict)
    }
    ours = losses.pop(OURS)
    best = min(losses, key=losses.get)
    return ours / losses[best], best, losses[best]


def print_comparison(results, sets):
    rows, ratios, errors = [], [], []
    for name in sets:
        ours, (ratio, best, loss) = results[PROTOCOL, name, OURS], ratio_to_best(results, name)
        marks = " / ".join(f"{one:.1f}" for one in ours["losses"])
        rows.append(
            [name, marks, best, f"{loss:.1f}", f"{ratio:.2f}", f"{ours['calibration']:.3f}"]
        )
        ratios.append(ratio)
        errors.append(ours["calibration"])
    rows.append(["mean", "", "", "", f"{gmean(ratios):.2f}", f"{np.mean(errors):.3f}"])
    marks = " / ".join(map(str, MARKS))
    header = ["Set", f"Loss at {marks}", "Best peer", "Its mean loss", "Ratio", "Calibration error"]
    print_table(header, rows)


def main():
    from benchmarks.real_work_peers import peer_result, peers_for  # needs the extra `benchmarks`

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, required=True, help="holds the files that the protocol names")
    add("--sets", nargs="+", choices=EVERY_SET, help="only these sets")
    add("--development", action="store_true", help="the other sets that shaped defaults")
    add("--held-out", action="store_true", help="the sets that shaped no default")
    add("--encoder", action="append", default=[], help="as for the commands")
    add("--model", type=json.loads, help="as for a `Project`, in JSON")
    add("--seeds", type=int, default=3, help="how many starts to average over")
    add("--jobs", type=int, default=2, help="processes, of one thread each")
    add("--results", type=Path, help="a file that keeps finished runs, to resume from")
    options = parser.parse_args()
    others = [*DEVELOPMENT] * options.development + [*FRESH] * options.held_out
    sets, jobs = options.sets or others or list(SETS), {}
    chosen = {"encoders": options.encoder, "model": options.model}
    for name in sets:
        common = options.data, name, range(options.seeds)
        jobs[PROTOCOL, name, OURS] = Job(project_result, (*common, chosen))
        for peer in peers_for(options.data, name):
            jobs[PROTOCOL, name, peer] = Job(peer_result, (*common, peer))
    results = run_jobs(jobs, options.jobs, options.results)
    failed = [key for key, result in results.items() if isinstance(result, Unfinished)]
    for key in failed:
        print(f"- {', '.join(key[1:])}: {results[key].reason}")
    if any(key[2] == OURS for key in failed):
        raise SystemExit(1)
    print_comparison(results, sets)


if __name__ == "__main__":
    main()
