"""How often a target is reached and each interval covers, and what the guarantee costs.

python -m benchmarks.guarantee --data FOLDER
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.projects import class_numbers
from benchmarks.real_work_protocol import EVERY_SET, SETS, load_set
from benchmarks.report import print_table
from jgcviz import Project
from jgcviz.core.quality.next_step import next_step
from jgcviz.core.quality.standing import Standing
from tests.evaluation.simulated_audits import simulate

LABELS, AUDIT, TARGET = 200, 200, 0.95


def before_the_audit(project, name_of):
    """The checks that come first are the same in every run, so they are made once."""
    workspace = project._workspace
    while True:
        step = next_step(Standing.of(workspace.book, workspace.model.settled()), TARGET)
        if step.draws or not (asked := project.to_reach(TARGET)):
            return
        project.label({one: name_of[one] for one in asked})


def certified(folder, truth, seed, size=None):
    """Through `Project`, with the model learning on. The answers in all, and the accuracy."""
    with Project.open(shutil.copytree(folder, folder.with_name(f"{folder.name}{seed}"))) as project:
        name_of = dict(zip(project.ids, map(str, truth), strict=True))
        if size:
            project.label({one: name_of[one] for one in project.start_audit(size, seed=seed)})
        while asked := project.to_reach(TARGET, seed=seed):
            project.label({one: name_of[one] for one in asked})
        table = project.predictions()
    return (table.source == "human").sum(), np.mean(class_numbers(table.label) == truth)


def measure(data, name, scratch, runs, whole_runs):
    path, table, truth = load_set(data, name, EVERY_SET | {"intents": "many-classes/banking.csv"})
    is_photos = path.with_suffix(".zip").exists()
    source = np.load(path.with_suffix(".npy")) if is_photos else table
    with Project.create(scratch / "work", source) as project:
        name_of = dict(zip(project.ids, map(str, truth), strict=True))
        for _ in range(LABELS // 10):
            project.label({one: name_of[one] for one in project.suggest(10)})
        project.wait()
        table = project.predictions()
    with Project.open(shutil.copytree(scratch / "work", scratch / "led")) as project:
        before_the_audit(project, name_of)
    state = (
        truth,
        class_numbers(table.label),
        table.confidence.to_numpy(),
        (table.source == "human").to_numpy(),
    )
    plain, skipping = (simulate(*state, AUDIT, TARGET, runs, skips) for skips in (0, 0.03))
    led, right = np.array([certified(scratch / "led", truth, s) for s in range(whole_runs)]).T
    by_hand, also = np.array([certified(scratch / "work", truth, s, AUDIT) for s in range(3)]).T
    rates = ("reached", "share", "precision", "recall", "unfound")
    return [
        name,
        *(f"{np.median(one):.0f} ({one.min():.0f} to {one.max():.0f})" for one in (led, by_hand)),
        f"{min(*right, *also):.1%}",
        *(f"{100 * plain[rate]:.1f} / {100 * skipping[rate]:.1f}" for rate in rates),
        f"{plain['width']:.2f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds real-work/")
    parser.add_argument("--runs", type=int, default=400, help="simulated audits a set")
    parser.add_argument("--whole-runs", type=int, default=9, help="through Project")
    parser.add_argument("sets", nargs="*", default=[*SETS, "intents"])
    options, rows = parser.parse_args(), []
    for name in options.sets:
        with TemporaryDirectory() as scratch:
            rows.append(
                measure(options.data, name, Path(scratch), options.runs, options.whole_runs)
            )
    heads = ["Set", "Led", "By hand", "Least accuracy", "Reached", "Share", "Precision", "Recall"]
    print_table("guarantee", [*heads, "Unfound", "Width"], rows)


if __name__ == "__main__":
    main()
