"""Raw texts, tables and photos, and how good the exported labels are after 50 to 300 answers."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.labeling_protocol import starting_rows

MARKS, BATCH, CALIBRATED_AT = (50, 100, 200, 300), 10, 200


def _in(folder, names):
    return {name: f"{folder}/{name}.csv" for name in names.split()}


SETS = _in(
    "real-work",
    "banking news questions subjectivity clothing cifar10 credit jobs cells splice thyroid blocks",
)
# These shaped the defaults too.
DEVELOPMENT = _in("more-tables", "attrition chess mlc_churn segment spambase vehicle")
HELD_OUT = _in("held-out", "german lending_club magic phoneme satimage wa_churn reviews")
EVERY_SET = SETS | DEVELOPMENT | HELD_OUT


def load_set(folder, name):
    """The file's path, its table without the truth, and the classes numbered from 0."""
    path = Path(folder, EVERY_SET[name])
    table = pd.read_csv(path, dtype={"id": str, "truth": str}, na_values=["?"])
    return path, table, np.unique(table.pop("truth"), return_inverse=True)[1]


def curve(learner, truth, seed, at_mark=lambda mark, labeled: None):
    """100 (1 - macro-F1) over all rows at each mark, where a human label counts as right.

    The learner is as in `labeling_protocol.mean_error`, and starts from one label a class.
    """
    labeled, losses = np.zeros(len(truth), bool), []
    rows = starting_rows(truth, seed)
    for mark in MARKS:
        while labeled.sum() < mark:
            if labeled.any():
                rows = learner.ask(min(BATCH, mark - int(labeled.sum())))
            if len(rows) == 0 or labeled[rows].any():
                raise ValueError("The learner asked about no sample, or about a labeled one.")
            labeled[rows] = True
            learner.teach(rows, truth[rows])
        exported = np.where(labeled, truth, learner.predict())
        score = f1_score(truth, exported, labels=np.unique(truth), average="macro")
        losses.append(100 * (1 - score))
        at_mark(mark, labeled)
    return losses


def calibration_error(top_probability, is_right, bins=10):
    """The gap between the top probability and being right, averaged over bins of equal width."""
    where = np.minimum((top_probability * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(where, top_probability - is_right)).sum() / len(where))
