"""How good the labels are when a row has any number of tags, after 50 to 300 answers.

python -m benchmarks.tags --data FOLDER peers|guarantee [SET...]
"""

from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from benchmarks import by_set
from benchmarks.projects import copied_project
from benchmarks.real_work_protocol import calibration_error
from benchmarks.report import series
from jgcviz import Project

MARKS, BATCH, SEEDS = (50, 100, 200, 300), 10, range(3)
TARGET, AUDITS = 0.8, 10
LIKELY = 0.1  # the many cells below this would make any model look calibrated


class Job:
    """A set, and projects on it that know its tags' names and nothing else."""

    def __init__(self, path, scratch):
        table = pd.read_csv(path, dtype={"id": str, "truth": str}, keep_default_na=False)
        self.cells = table.set_index("id").truth.str.get_dummies("|").astype(bool)
        self.truth, self._scratch = self.cells.to_numpy(), scratch
        table.drop(columns="truth").to_csv(source := scratch / path.name, index=False)
        with Project.create(scratch / "fresh", source, tags=True) as project:
            for name in self.cells:
                project.add_class(name)
            snapshot = project._workspace.model.settled()
        encoded = [normalize(one.values) for one in snapshot.dataset.views if one.encoder]
        self.features = [normalize(snapshot.geometry.points), *encoded[:1]]

    def project(self):
        return copied_project(self._scratch / "fresh")

    def answer(self, project, samples):
        project.label({one: [*self.cells.columns[self.cells.loc[one]]] for one in samples})

    def first_rows(self, seed):
        return np.random.default_rng(seed).choice(len(self.truth), BATCH, replace=False)

    def loss(self, found):
        scores = [
            f1_score(self.truth, found, average=a, zero_division=0) for a in ("micro", "macro")
        ]
        return 100 * (1 - np.mean(scores))


def of_kind(table, prefix):
    return table.filter(regex=f"^{prefix}:").fillna(0).to_numpy(float)


def our_tables(job, seed):
    """At each mark."""
    with job.project() as project:
        job.answer(project, job.cells.index[job.first_rows(seed)])
        for given in range(2 * BATCH, MARKS[-1] + 1, BATCH):
            job.answer(project, project.suggest(BATCH))
            project.wait()
            if given in MARKS:
                yield project.predictions(probabilities=True, wide=True)


def peer_losses(job, points, make, by_closest_call, seed):
    """One classifier a tag."""
    rows, luck = job.first_rows(seed), np.random.default_rng(seed).random(len(points))
    inputs = points @ points.T if make is svm else points
    while len(rows) <= MARKS[-1]:
        scores, known = np.full(job.truth.shape, -9.0), job.truth[rows]
        if by_closest_call or len(rows) in MARKS:
            seen = inputs[:, rows] if make is svm else inputs
            for tag in np.flatnonzero(known.any(axis=0) & ~known.all(axis=0)):
                scores[:, tag] = make().fit(seen[rows], known[:, tag]).decision_function(seen)
        if len(rows) in MARKS:
            found = scores > 0
            found[rows] = known
            yield job.loss(found)
        order = np.argsort(np.abs(scores).min(axis=1) if by_closest_call else luck, kind="stable")
        rows = np.concatenate([rows, order[~np.isin(order, rows)][:BATCH]])


def logistic():
    return LogisticRegression(C=100, class_weight="balanced", max_iter=300)


def svm():
    return SVC(C=10, kernel="precomputed", class_weight="balanced")


def beside_peers(job):
    runs = [[*our_tables(job, seed)] for seed in SEEDS]
    ours = np.mean([[job.loss(of_kind(one, "tag")) for one in run] for run in runs], axis=0)
    curves = []
    for points, make, asks in product(job.features, (logistic, svm), (False, True)):
        losses = [[*peer_losses(job, points, make, asks, seed)] for seed in SEEDS]
        name = "SVM" if make is svm else "logistic regression"
        curves.append((f"{name}, {'closest call' if asks else 'at random'}", np.mean(losses, 0)))
    name, best = min(curves, key=lambda curve: curve[1].mean())
    errors = np.mean([calibration_errors(job, one) for run in runs for one in run], axis=0)
    return {
        "Tags": job.truth.shape[1],
        "jgcviz": series(ours),
        "Best peer": name,
        "Its losses": series(best),
        "Calibration": series(errors, ".2f"),
        "Ratio": round(ours.mean() / best.mean(), 2),
    }


def calibration_errors(job, table):
    """Of a tag's probability, and of the confidence that a row's tags are all right."""
    is_open = (table.source == "model").to_numpy()
    chances, truth = of_kind(table, "probability")[is_open], job.truth[is_open]
    is_right = (of_kind(table, "tag")[is_open] == truth).all(axis=1)
    return (
        calibration_error(chances[chances > LIKELY], truth[chances > LIKELY]),
        calibration_error(table.confidence[is_open].to_numpy(), is_right),
    )


def guaranteed(job):
    answers, right = [], []
    for seed in range(AUDITS):
        with job.project() as project:
            while due := project.to_reach(TARGET, seed=seed):
                job.answer(project, due)
            table = project.predictions(wide=True)
        answers.append(int((table.source == "human").sum()))
        right.append((of_kind(table, "tag") == job.truth).all(axis=1).mean())
    spread = f"{min(answers):,} to {max(answers):,}"
    return {
        "Rows": len(job.truth),
        f"Answers for {TARGET:.0%}": f"{np.median(answers):,.0f} ({spread})",
        "Rows wholly right": f"{min(right):.1%} to {max(right):.1%}",
    }


MEASURES = {"peers": beside_peers, "guarantee": guaranteed}


def take(measure, path):
    with TemporaryDirectory() as scratch:
        return measure(Job(path, Path(scratch)))


if __name__ == "__main__":
    by_set.run("tags", __doc__, MEASURES, "fresh-tags, or tags/banking", take)
