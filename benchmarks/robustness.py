"""Check the default model's other claims: noise, skew, coverage and confidence.

python -m benchmarks.robustness --data FOLDER [CHECK...]
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import recall_score, roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.projects import scratch_project
from benchmarks.report import print_table
from jgcviz.core.inspection.view_graphs import view_shares

SEEDS = range(10)


def load(data, name):
    with np.load(data / "label-efficiency" / f"{name}.npz") as archive:
        views = [archive[key] for key in sorted(archive) if key != "y"]
        return views, archive["y"].ravel().astype(str)


def drawn(truth, seed, per_class=0, at_random=0):
    rng = np.random.default_rng(seed)
    groups = [np.flatnonzero(truth == name) for name in np.unique(truth)]
    rows = [rng.permutation(group)[: min(per_class, len(group) // 2)] for group in groups]
    return np.union1d(np.concatenate(rows), rng.permutation(len(truth))[:at_random])


def settled(project, rows, classes):
    """The predictions for the other samples, from these labels alone."""
    project.label({str(row): name for row, name in zip(rows, classes, strict=True)})
    project.wait()
    table = project.predictions().fillna("")
    return table[table.source != "human"], project._workspace.model.settled()


def trials(views, truth, model=None, **draw):
    with scratch_project(views, model=model) as project:
        for seed in SEEDS:
            rows = drawn(truth, seed, **draw)
            table, snapshot = settled(project, rows, truth[rows])
            yield table, truth[table.index], snapshot
            project.undo()


def noise(data):
    rows = []
    for name in "mfeat", "leaves":
        views, truth = load(data, name)
        for width in 0, 3, 100:
            extra = [np.random.default_rng(1).normal(size=(len(truth), width))] if width else []
            runs = list(trials(views + extra, truth, per_class=2))
            accuracy = np.mean([(table.label == known).mean() for table, known, _ in runs])
            weights = view_shares(runs[0][2])
            rows.append([name, width, f"{100 * accuracy:.2f}", np.round(weights, 2)])
    print_table(
        "noise", ["Set", "Noise columns", "Accuracy, %", "View weights, the noise last"], rows
    )


def skew(data):
    rows = []
    for name in "mfeat", "mnist3k", "fashion3k":
        views, truth = load(data, name)
        groups = [np.flatnonzero(truth == one) for one in np.unique(truth)]
        most = min(map(len, groups))
        profiles = {
            "falling 50 to 1": most * 50 ** -np.linspace(0, 1, 10),
            "five large, five small": [most, most / 50] * 5,
            "1, 4 and 6 falling": [0, most, 0, 0, most / 7, 0, most / 50, 0, 0, 0],
            "large 2, small 7": [0, 0, most, 0, 0, 0, 0, most / 50, 0, 0],
            "large 3, small 5": [0, 0, 0, most, 0, most / 50, 0, 0, 0, 0],
        }
        for profile, sizes in profiles.items():
            kept = np.concatenate([g[: round(size)] for g, size in zip(groups, sizes, strict=True)])
            for draw in {"per_class": 2}, {"per_class": 1, "at_random": 30}:
                cells = [
                    _both_accuracies(trials([v[kept] for v in views], truth[kept], model, **draw))
                    for model in ({}, {"centre": False})
                ]
                rows.append([name, profile, "random" if len(draw) > 1 else "2 a class", *cells])
    print_table(
        None,
        ["Set", "Classes", "Labels", "Default: plain / balanced, %", "Sizes as among the labels"],
        rows,
    )
    default, plain = (np.array([row[at].split(" / ") for row in rows], float) for at in (3, 4))
    gains = zip(("Accuracy", "Balanced accuracy"), default.T, (default - plain).T, strict=True)
    header = [f"Over {len(rows)} settings", "Lowest, %", "Gain in points: least", "median", "most"]
    summary = [
        [name, *(f"{one:.1f}" for one in (own.min(), *np.quantile(gain, [0, 0.5, 1])))]
        for name, own, gain in gains
    ]
    print_table("skew", header, summary)


def _both_accuracies(runs):
    scores = [
        [
            recall_score(known, table.label, labels=np.unique(known), average=a)
            for a in ("micro", "macro")
        ]
        for table, known, _ in runs
    ]
    return " / ".join(f"{100 * score:.1f}" for score in np.mean(scores, axis=0))


def coverage(data):
    def asked_until_all_are_found(project, truth, named):
        for count in range(1, 101):
            [sample] = project.suggest(1)
            project.label({sample: truth[int(sample)]})
            project.wait()
            if len(named := {*named, truth[int(sample)]}) == len(set(truth)):
                return count
        return "over 100"

    views, truth = load(data, "mfeat")
    with scratch_project(views) as project:
        batch = truth[np.array(project.suggest(25), int)]
        rows = [["Classes in one batch of 25, from no labels", len(set(batch))]]
        rows.append(["Suggestions to all ten", asked_until_all_are_found(project, truth, set())])
    counts = []
    for hidden in np.unique(truth):
        given = [row for row in drawn(truth, 0, per_class=3) if truth[row] != hidden]
        with scratch_project(views, labels={str(row): truth[row] for row in given}) as project:
            project.wait()
            counts.append(asked_until_all_are_found(project, truth, set(truth[given])))
    rows.append(["Suggestions to an unnamed class, for each of the ten", counts])
    print_table("coverage", ["mfeat", "Result"], rows)


def confidence(data):
    rows = []
    for name in "mfeat", "mnist3k", "fashion3k", "leaves", "bbcsport", "msrc", "prok":
        runs = trials(*load(data, name), per_class=3)
        areas = [roc_auc_score(table.label == known, table.confidence) for table, known, _ in runs]
        rows.append([name, f"{np.mean(areas):.2f}"])
    print_table(
        "confidence", ["Set", "Area under the ROC curve of confidence against being right"], rows
    )


def main():
    checks = {check.__name__: check for check in (noise, skew, coverage, confidence)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds label-efficiency/")
    parser.add_argument("checks", nargs="*", help=f"some of {', '.join(checks)}")
    options = parser.parse_args()
    with threadpool_limits(1):
        for name in options.checks or checks:
            checks[name](options.data)


if __name__ == "__main__":
    main()
