"""Raw texts, tables and photos, and how good the exported labels are after 50 to 300 answers."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.labeling_protocol import starting_rows

PROTOCOL = "real work"
MARKS, BATCH, CALIBRATED_AT = (50, 100, 200, 300), 10, 200


def _in(folder, names):
    return {name: f"{folder}/{name}.csv" for name in names.split()}


SETS = _in(
    "real-work",
    "banking news questions subjectivity clothing cifar10 credit jobs cells splice thyroid blocks",
)
# These two groups shaped the defaults too.
DEVELOPMENT = {
    **_in("more-tables", "attrition chess mlc_churn segment spambase vehicle"),
    **_in("more-texts", "reviews"),
}
HARD_TABLES = _in("more-tables", "german lending_club magic phoneme satimage wa_churn")
# Chosen before any result was seen. To tune on one of these is to lose it.
FRESH = {
    **_in("fresh", "requests programming finance moderation"),
    **_in("fresh", "groceries scenes waste"),
    **_in("fresh", "mortgages emails diamonds bookings votes"),
}
EVERY_SET = SETS | DEVELOPMENT | HARD_TABLES | FRESH


def load_set(folder, name, sets=EVERY_SET):
    """The file's path, its table without the truth, and the classes numbered from 0."""
    path = Path(folder, sets[name])
    table = pd.read_csv(path, dtype={"id": str, "truth": str}, na_values=["?"])
    return path, table, np.unique(table.pop("truth"), return_inverse=True)[1]


def loss(truth, labeled, predicted, answers=None):
    """100 (1 - macro-F1) over all rows. The answers are the truth, unless others are given."""
    exported = np.where(labeled, truth if answers is None else answers, predicted)
    return 100 * (1 - f1_score(truth, exported, labels=np.unique(truth), average="macro"))


def curve(learner, truth, seed, at_mark=lambda mark, labeled: None, answers=None):
    """The loss at each mark.

    The learner is as in `labeling_protocol.mean_error`, and starts from one label a class.
    """
    labeled, losses = np.zeros(len(truth), bool), []
    rows, answers = starting_rows(truth, seed), truth if answers is None else answers
    for mark in MARKS:
        while labeled.sum() < mark:
            if labeled.any():
                rows = learner.ask(min(BATCH, mark - int(labeled.sum())))
            if len(rows) == 0 or labeled[rows].any():
                raise ValueError("The learner asked about no sample, or about a labeled one.")
            labeled[rows] = True
            learner.teach(rows, answers[rows])
        losses.append(loss(truth, labeled, learner.predict(), answers))
        at_mark(mark, labeled)
    return losses


def calibration_error(top_probability, is_right, bins=10):
    """The gap between the top probability and being right, averaged over bins of equal width."""
    where = np.minimum((top_probability * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(where, top_probability - is_right)).sum() / len(where))
