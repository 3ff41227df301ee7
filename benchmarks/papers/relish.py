"""ReLISH's Figures 2 and 4: accuracy against the number of labels, on five small sets."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import scale

from benchmarks.papers.inductive import LNP, LapRLS, LapSVM
from benchmarks.papers.protocol import accuracy, draw_labels
from benchmarks.report import print_table
from jgcviz import GFHF, LGC, ReLISH
from jgcviz.arrays import UNLABELED
from jgcviz.graph.gaussian import typical_width
from jgcviz.graph.neighbours import nearest

METHODS = {
    "transductive": ("ReLISH", "GFHF", "LGC", "LNP", "LapRLS", "LapSVM"),
    "inductive": ("ReLISH", "LNP", "LapRLS", "LapSVM"),
}
_NEIGHBOURS = 10
_WIDTH_FACTORS = (0.5, 1, 2, 4)
_TUNING_RUNS = 3


@dataclass(frozen=True)
class Task:
    points: np.ndarray
    truth: np.ndarray
    counts: tuple = (3, 6, 12, 24)  # labels in all
    training: int = 60  # in the inductive runs
    alpha: float = 1.0
    beta: float = 1.0
    sigma: float | None = None  # None: tuned for each method


def load_tasks(folder):
    def standardised(points, truth, **more):
        return Task(scale(points), np.unique(truth, return_inverse=True)[1], **more)

    seeds = np.loadtxt(folder / "seeds_dataset.txt")
    digits, digit = datasets.load_digits(return_X_y=True)
    chosen = draw_labels(digit, 80, seed=0) != UNLABELED
    cancer = datasets.load_breast_cancer(return_X_y=True)
    return {
        "Iris": standardised(*datasets.load_iris(return_X_y=True)),
        "Wine": standardised(*datasets.load_wine(return_X_y=True)),
        "Breast Cancer": standardised(*cancer, alpha=0.1, beta=10),
        "Seeds": standardised(seeds[:, :-1], seeds[:, -1]),
        "Digits": Task(digits[chosen], digit[chosen], (10, 20, 40, 80), training=500, sigma=15),
    }


def run_curves(options):
    tasks, curves = load_tasks(options.data), {}
    for setting, methods in METHODS.items():
        for name, task in tasks.items():
            curves[setting, name] = {
                method: _curve(task, method, setting == "inductive", 2 * options.splits)
                for method in methods
            }
            rows = [[m, *(f"{a:.1f}" for a in curve)] for m, curve in curves[setting, name].items()]
            print_table(None, [f"{name}, {setting}; labels", *task.counts], rows)
    rows = []
    for setting in METHODS:
        own = [curves[setting, name] for name in tasks]
        leads = np.hstack([one["ReLISH"] >= np.max([*one.values()], axis=0) for one in own])
        rows.append([setting.capitalize(), len(leads), leads.sum()])
    print_table("relish", ["Setting", "Points", "Points at which ReLISH is best"], rows)
    if options.figure:
        from benchmarks.papers.figure import draw_curves  # optional

        draw_curves(curves, {name: task.counts for name, task in tasks.items()}, options.figure)


def _curve(task, method, inductive, runs):
    """Sigma is tuned on other runs than those that are reported."""
    measure = partial(_mean_accuracies, task, method, inductive)
    sigma = task.sigma
    if sigma is None and method != "LNP":
        pool = task.points[_order(task.truth, runs)[: task.training if inductive else None]]
        widths = typical_width(nearest(pool, _NEIGHBOURS)) * np.array(_WIDTH_FACTORS)
        sigma = max(widths, key=lambda s: measure(s, range(runs, runs + _TUNING_RUNS)).mean())
    return measure(sigma, range(runs))


def _mean_accuracies(task, method, inductive, sigma, seeds):
    found = []
    on_all = None if inductive else _classifier(task, method, sigma, task.points, None)
    for seed in seeds:
        order = _order(task.truth, seed)
        training, unseen = np.split(order, [task.training])
        classify = on_all or _classifier(
            task, method, sigma, task.points[training], task.points[unseen]
        )
        for count in task.counts:
            labels = np.full(len(order), UNLABELED)
            labels[order[:count]] = task.truth[order[:count]]
            if inductive:
                found.append(accuracy(classify(labels[training]), task.truth[unseen]))
            else:
                found.append(accuracy(classify(labels), task.truth, labels))
    return np.reshape(found, (len(seeds), -1)).mean(axis=0)


def _order(truth, seed):
    """The samples in a random order that starts with one of each class."""
    order = np.random.default_rng(seed).permutation(len(truth))
    firsts = np.unique(truth[order], return_index=True)[1]
    return np.r_[order[firsts], np.delete(order, firsts)]


def _classifier(task, method, sigma, points, unseen):
    """A function from labels to the classes of the points, or else of the unseen points."""
    gamma = 0.0 if unseen is None else 1.0
    estimator = {
        "ReLISH": ReLISH(task.alpha, task.beta, gamma, _NEIGHBOURS, sigma),
        "GFHF": GFHF(_NEIGHBOURS, sigma),
        "LGC": LGC(0.99, _NEIGHBOURS, sigma),
    }.get(method)
    if estimator is not None and unseen is None:
        return lambda labels: estimator.fit(points, labels).transduction_
    if estimator is not None:
        return lambda labels: estimator.fit(points, labels).predict(unseen)
    if method == "LNP":
        baseline = LNP(points, _NEIGHBOURS)
    else:
        baseline = {"LapRLS": LapRLS, "LapSVM": LapSVM}[method](points, _NEIGHBOURS, sigma)
    return lambda labels: baseline.scores(labels, unseen).argmax(axis=1)
