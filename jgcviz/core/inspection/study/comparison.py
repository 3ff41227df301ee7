"""How many labels logistic regression needs to do as well: it is what a user would script."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from jgcviz.arrays import Array
from jgcviz.core.inspection.study.cohort import ranks_within
from jgcviz.late_imports import importing
from jgcviz.progress import Progress, silent
from jgcviz.solvers.members import margins_of

OURS: Final = "queue"
PEERS: Final = ("random", "margin")
_GROWTH = 1.2  # of the labels, from one fit to the next


@dataclass(frozen=True)
class Saving:
    labels: int  # that the queue was given
    right: float  # the share of all samples that then have their true class
    needed: dict[str, int]  # by each peer, for that share


def peer_curves(
    points: Array, truth: Array, splits: int, until: float, progress: Progress = silent
) -> pd.DataFrame:
    """The share of all samples that is right, up to ``until``; a mean over the study's splits.

    A label counts as right. Accuracy on the rest would flatter whoever asks for the hard ones.
    """
    points = points - points.mean(axis=0)
    points = points / (np.sqrt(points.var(axis=0).sum()) or 1)
    rows = []
    for done, asking in enumerate(PEERS):
        for steps in zip(*(_curve(points, truth, asking, at) for at in range(splits)), strict=True):
            labels, right = steps[0][0], float(np.mean([one for _, one in steps]))
            rows.append((asking, labels, right))
            progress("Comparing with logistic regression", (done + right) / len(PEERS))
            if right >= until:
                break
    return pd.DataFrame(rows, columns=["asking", "labels", "right"])


def own_curve(measurements: pd.DataFrame, samples: int) -> pd.DataFrame:
    """Of the first model's queue."""
    is_first = measurements["model"] == measurements["model"].iloc[0]
    runs = measurements[is_first & (measurements["strategy"] == OURS)]
    wrong = (1 - runs["accuracy"]) * (1 - runs["labels"] / samples)
    means = runs.assign(right=1 - wrong).groupby("count")[["labels", "right"]].mean()
    labels = means["labels"].round().astype(int)
    return pd.DataFrame({"asking": OURS, "labels": labels, "right": means["right"]})


def saving_of(comparison: pd.DataFrame) -> Saving:
    """At the last count. A peer's curve is taken as straight between its fits."""
    curves = dict(iter(comparison.groupby("asking")))
    labels, right = curves[OURS][["labels", "right"]].iloc[-1]
    last_steps = {name: curves[name].tail(2) for name in PEERS}
    needed = {
        name: round(float(np.interp(right, step["right"], step["labels"])))
        for name, step in last_steps.items()
    }
    return Saving(int(labels), float(right), needed)


def _curve(points: Array, truth: Array, asking: str, split: int) -> Iterator[tuple[int, float]]:
    with importing:
        from sklearn.linear_model import LogisticRegression

    labeled, tie_break = (
        ranks_within(truth, split) < 1,
        np.random.default_rng(split).random(len(truth)),
    )
    model = LogisticRegression(C=100, class_weight="balanced", max_iter=1000, tol=1e-3)
    while not labeled.all():
        # Each label twice: scikit-learn warns where most classes have only one.
        known = np.tile(np.flatnonzero(labeled), 2)
        model.fit(points[known], truth[known], np.full(len(known), 0.5))
        shares, count = model.predict_proba(points), int(labeled.sum())
        yield count, float((labeled | (shares.argmax(axis=1) == truth)).mean())
        order = np.argsort(
            np.where(labeled, np.inf, tie_break if asking == "random" else margins_of(shares))
        )
        labeled[order[: int(np.ceil(count * (_GROWTH - 1)))]] = True
    yield len(truth), 1.0
