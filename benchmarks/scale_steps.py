"""The measurements of `benchmarks.scale`. Each runs in a process of its own."""

import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from jgcviz import Project
from jgcviz.arrays import sample_rows
from jgcviz.features import descriptors
from jgcviz.graph.approximate import ApproximateIndex
from jgcviz.graph.neighbours import Searcher
from jgcviz.web.service import PageService

REOPEN = """
import sys
from jgcviz import Project
with Project.open(sys.argv[1]) as project:
    project.predictions(), project.suggest(1)
    print(flush=True)
"""


def write_features(data, folder, size):
    with np.load(data / "papers/mnist.npz") as mnist:
        images, truth = mnist["images"][:size], mnist["y"][:size]
    batches = np.array_split(images / np.float32(255), size // 1000)
    hog = np.vstack([descriptors.hog(descriptors.resized(b)) for b in batches])
    _write(folder, {"pixels": images.reshape(size, -1), "hog": hog}, truth, per_class=5)


def write_faces(data, folder):
    with np.load(data / "label-efficiency/feret.npz") as feret:
        views = {name: feret[name] for name in feret if name != "y"}
        _write(folder, views, np.unique(feret["y"].ravel(), return_inverse=True)[1], per_class=3)


def made_up_texts(data, size):
    """Each joins the halves of two news items of one class, so that all differ."""
    news, rng = pd.read_csv(data / "real-work/news.csv"), np.random.default_rng(0)
    truth = np.unique(news.truth, return_inverse=True)[1]
    words, firsts = news.text.str.split(), rng.integers(len(news), size=size)
    seconds = [rng.choice(np.flatnonzero(truth == truth[row])) for row in firsts]
    texts = [
        " ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :])
        for a, b in zip(firsts, seconds, strict=True)
    ]
    return texts, truth[firsts]


def write_texts(data, folder, size):
    texts, truth = made_up_texts(data, size)
    _write(folder, {}, truth, per_class=5)
    pd.DataFrame({"text": texts}).to_csv(folder / "views/texts.csv", index=False)


def write_classes(_, folder, count):
    rng, truth = np.random.default_rng(0), np.arange(20_000) % count
    latent = rng.normal(size=(count, 24))[truth] + 0.8 * rng.normal(size=(len(truth), 24))
    values = latent @ rng.normal(size=(24, 384)) + rng.normal(size=(len(truth), 384))
    _write(folder, {"vectors": values.astype(np.float32)}, truth, per_class=3)


def _write(folder, views, truth, per_class):
    rng = np.random.default_rng(0)
    (folder / "views").mkdir(parents=True)
    for name, values in views.items():
        np.save(folder / "views" / name, values)
    groups = [np.flatnonzero(truth == name) for name in np.unique(truth)]
    np.save(folder / "given", np.hstack([rng.permutation(group)[:per_class] for group in groups]))
    np.save(folder / "truth", truth)


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def peak_gigabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


class Labeler:
    """A new project with the starting labels, and the truth to answer from."""

    def __init__(self, folder):
        self.truth, given = np.load(folder / "truth.npy"), np.load(folder / "given.npy")
        self.spare = np.random.default_rng(1).permutation(
            np.setdiff1d(range(len(self.truth)), given)
        )
        labels = self.answers(given)
        self.project = Project.create(
            folder / "project", sorted(folder.glob("views/*")), labels=labels, encoders="none"
        )

    def answers(self, rows):
        return {str(row): str(self.truth[int(row)]) for row in rows}

    def label(self, *rows):
        return seconds(self.project.label, self.answers(rows))


def time_fifty(folder, size, tags, repeats=15):
    """Made-up vectors with 50 classes, or with two or three of 50 tags each, and 200 labels."""
    rng = np.random.default_rng(0)
    drawn = rng.integers(0, 50, (size, 3 if tags else 1))
    latent = rng.normal(size=(50, 24))[drawn].sum(axis=1) + 0.8 * rng.normal(size=(size, 24))
    values = latent @ rng.normal(size=(24, 384)) + rng.normal(size=(size, 384))

    def label(*rows):
        names = {str(row): [*map(str, drawn[int(row)])] for row in rows}
        return seconds(project.label, names if tags else {k: one for k, [one] in names.items()})

    with Project.create(folder, values.astype(np.float32), tags=tags) as project:
        label(*range(200))
        project.wait()
        again = [label(row) + seconds(project.wait) for row in range(200, 203)]
        rounds = []
        for row in range(size - repeats, size):
            [suggestion] = project.suggest(1)
            time.sleep(1)
            rounds.append([label(suggestion), seconds(project.suggest, 1), label(row)])
    return [*(1000 * np.median(rounds, axis=0)), 1000 * np.median(again)]


def time_settling(folder):
    """CPU seconds from the read files to a settled model, and for the peer's refit."""
    with threadpool_limits(1):  # or threads that wait would count
        with Labeler(folder).project as project:
            began = time.process_time()
            project.wait()
            own = time.process_time() - began
        return own, time_peer(folder)["peer"] / 1000


def time_project(folder, repeats=15):
    """Medians. Nothing waits for the background between labels, as no user would."""
    start = time.perf_counter()
    labeler = Labeler(folder)
    with labeler.project as project:
        labeler.label(*project.suggest(1))
        figures = {"start": time.perf_counter() - start}
        project.undo()
        project.wait()
        table = project.predictions()
        figures["accuracy"] = (table.label == labeler.truth.astype(str))[
            table.source != "human"
        ].mean()
        again = [labeler.label(row) + seconds(project.wait) for row in labeler.spare[-3:]]
        figures["relearn"] = np.median(again)
        rounds = []
        for row in labeler.spare[:repeats]:
            began = time.perf_counter()
            [suggestion] = project.suggest(1)
            suggesting = time.perf_counter() - began
            time.sleep(1)
            suggested = labeler.label(suggestion)
            predicted = suggested + seconds(project.predictions)
            rounds.append([suggesting, suggested, predicted, labeler.label(row)])
        page, picked = PageService(project._workspace), []
        for row in labeler.spare[repeats : 2 * repeats].tolist():
            page.select([row])  # as a click on the map does
            time.sleep(1)
            picked.append(labeler.label(row))
        figures["selected"] = 1000 * np.median(picked)
        medians = 1000 * np.median(rounds, axis=0)
        figures |= dict(zip(["suggest", "suggested", "predicted", "any"], medians, strict=True))
        project.wait()
        figures["lasso"] = labeler.label(*labeler.spare[:5000])
        project.undo()
        project.wait()
        geometry = project._workspace.model.settled().geometry
    return figures | {"memory": peak_gigabytes(), "recall": _recall(geometry)}


def _recall(geometry):
    rows, shares = sample_rows(geometry.size, 1000), []
    for points, table in zip(geometry.spaces, geometry.candidates, strict=True):
        exact = Searcher(points, exact=True).nearest(11, points[rows]).indices[:, 1:]
        shares.append((exact[:, :, None] == table.indices[rows, None, :10]).any(axis=2).mean())
    return min(shares)


def time_reopening(folder):
    """From starting Python until there are predictions and a suggestion."""
    start = time.perf_counter()
    command = [sys.executable, "-c", REOPEN, folder / "project"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        if not process.stdout.readline():
            raise RuntimeError("The project did not reopen.")
        return {"reopen": time.perf_counter() - start}


def time_peer(folder):
    """On our prepared features and their 10-NN graph, which are made beforehand."""
    import graphlearning  # optional
    from sklearn.linear_model import LogisticRegression

    truth, given = np.load(folder / "truth.npy"), np.load(folder / "given.npy")
    with Project.open(folder / "project") as project:
        geometry = project._workspace.model.current().geometry
    table, points = geometry.candidates[0].first(10), geometry.points
    regression = LogisticRegression(C=100, max_iter=1000)

    def refit():
        return regression.fit(points[given], truth[given]).predict_proba(points).argmax(axis=1)

    indices = np.column_stack([np.arange(len(truth)), table.indices])
    distances = np.sqrt(np.pad(table.distances, ((0, 0), (1, 0))), dtype=float) + 1e-12
    model = graphlearning.ssl.laplace(
        graphlearning.weightmatrix.knn(None, 10, knn_data=(indices, distances))
    )
    times = [seconds(model.fit, given, truth[given]) for _ in range(6)][1:]  # once to warm up
    accuracy = np.delete(model.predict() == truth, given).mean()
    return {
        "commit": 1000 * _commit_seconds(folder),
        "peer": 1000 * np.median(times),
        "peer_accuracy": accuracy,
        "regression": 1000 * np.median([seconds(refit) for _ in range(5)]),
        "regression_accuracy": np.delete(refit() == truth, given).mean(),
    }


def _commit_seconds(folder):
    """What any label that is safe on this disk must wait for."""
    with closing(sqlite3.connect(folder / "bare.sqlite", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t(x)"
        )
        times = []
        for _ in range(9):
            time.sleep(0.3)
            times.append(seconds(database.execute, "INSERT INTO t VALUES (1)"))
    return np.median(times)


def time_many_labels(folder):
    labeler, rows = Labeler(folder), []
    with labeler.project as project:
        project.wait()
        for start in range(0, 5000, 1000):
            times = 1000 * np.array([labeler.label(row) for row in labeler.spare[start:][:1000]])
            figures = f"{np.median(times):.1f}", f"{times.mean():.1f}", f"{peak_gigabytes():.2f}"
            rows.append([f"{start + 1:,} to {start + 1000:,}", *figures])
    return rows


def time_searches(folder):
    with Labeler(folder).project as project:
        points = project._workspace.model.current().geometry.points
    return [
        [
            f"{size:,}",
            f"{seconds(Searcher(points[:size], exact=True).nearest, 30):.2f}",
            f"{seconds(lambda some: ApproximateIndex(some).pool(some, 31), points[:size]):.2f}",
        ]
        for size in (3000, 6000, 12_000, 24_000)
    ]
