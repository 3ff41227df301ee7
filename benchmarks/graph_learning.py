"""How much of the weight between true classes the labels take out of the graph.

python -m benchmarks.graph_learning --data FOLDER
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import gmean

from benchmarks.labeling_protocol import starting_rows
from benchmarks.processes import Job, run_jobs
from benchmarks.projects import ProjectLearner, scratch_project
from benchmarks.real_work_protocol import BATCH, load_set
from benchmarks.report import print_table

SETS = "banking", "news", "questions", "subjectivity", "splice", "cells"
LABELS, SEEDS = 200, 3


def weight_between(graph, truth, unlabeled):
    edges = graph.tocoo()
    counted = unlabeled[edges.row] & unlabeled[edges.col] & (truth[edges.row] != truth[edges.col])
    return float(edges.data[counted].sum())


def kept_share(project, truth):
    """Of the initial S's weight between true classes, among the unlabeled samples."""
    snapshot = project._workspace.model.settled()
    known = truth[snapshot.rows], ~snapshot.human
    first, *_, last = snapshot.fit.learned.graphs
    return weight_between(last, *known) / weight_between(first, *known)


def _run(source, truth, seed, by_queue):
    with scratch_project(source) as project:
        learner, unlabeled = ProjectLearner(project), np.ones(len(truth), bool)
        rows = starting_rows(truth, seed)
        while len(rows):
            unlabeled[rows] = False
            learner.teach(rows, truth[rows])
            left = LABELS - int((~unlabeled).sum())
            at_random = np.random.default_rng(seed).permutation(np.flatnonzero(unlabeled))[:left]
            rows = learner.ask(min(BATCH, left)) if by_queue else at_random
        figures = [kept_share(project, truth), (learner.predict() == truth)[unlabeled].mean()]
        project.model = {"max_iter": 0}
        project.wait()
        return [*figures, (learner.predict() == truth)[unlabeled].mean()]


def measure(data, name):
    path, table, truth = load_set(data, name)
    with TemporaryDirectory() as scratch:
        table.to_csv(source := Path(scratch, path.name), index=False)
        runs = [[_run(source, truth, seed, way) for seed in range(SEEDS)] for way in (True, False)]
    return {"figures": np.mean(runs, axis=1).ravel().tolist()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds real-work/")
    data = parser.parse_args().data
    results = run_jobs({("graph", name): Job(measure, (data, name)) for name in SETS}, 2, None)
    table = np.array([results["graph", name]["figures"] for name in SETS])
    means = table.mean(axis=0)
    means[[0, 3]] = gmean(table[:, [0, 3]])
    cells = "{0:.2f}", "{1:.1%} ({2:.1%})", "{3:.2f}", "{4:.1%} ({5:.1%})"
    rows = zip([*SETS, "mean"], [*table, means], strict=True)
    header = ["Set", "Kept, by the queue", "Accuracy", "Kept, at random", "Accuracy"]
    print_table(
        "graph-learning",
        header,
        [[name, *(cell.format(*row) for cell in cells)] for name, row in rows],
    )


if __name__ == "__main__":
    main()
