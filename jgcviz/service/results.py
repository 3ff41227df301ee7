"""The table of labels that `Project.predictions` returns, and the model's matrices."""

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED, Array, Matrix
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.workspace import Workspace
from jgcviz.solvers.scores import Scores

_SOURCES = np.array(["none", "model", "human"], object)


def prediction_table(
    workspace: Workspace, snapshot: Snapshot | None, *, probabilities: bool = False
) -> pd.DataFrame:
    """Without a model it still holds every human label."""
    labels = snapshot.labels if snapshot else workspace.book.labels
    count = len(labels.of_row)
    if snapshot:
        scores = snapshot.row_scores
    else:
        scores = Scores(np.zeros((count, 0)), np.zeros(0, int), np.zeros(count, bool))
    names = labels.classes.names
    return label_table(workspace.id_column, labels.of_row, scores, names, probabilities)


def label_table(
    ids: Array, given: Array, scores: Scores, names: dict[int, str], probabilities: bool
) -> pd.DataFrame:
    human = given != UNLABELED
    assigned = np.where(human, given, scores.predicted)
    name_of = np.full(max(names, default=0) + 2, None, object)
    name_of[list(names)] = list(names.values())
    columns = {
        "id": ids.copy(),
        "label": name_of.take(assigned),
        "source": _SOURCES.take(human.astype(int) + (assigned != UNLABELED)),
        "confidence": np.where(human, 1.0, scores.confidence.astype(float)),
        "margin": scores.margin.astype(float),
    }
    if probabilities:
        shares = dict(zip(scores.classes.tolist(), scores.shares().T, strict=True))
        for class_id, name in names.items():
            predicted = np.where(scores.reached, shares.get(class_id, 0.0), np.nan)
            columns[f"probability:{name}"] = np.where(human, given == class_id, predicted)
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=cells.dtype, copy=False) for name, cells in columns.items()},
        copy=False,
    )


def model_matrices(workspace: Workspace, snapshot: Snapshot) -> dict[str, Matrix]:
    """F, Q and b have a column for each class that has a label, in the classes' order."""
    living = snapshot.labels.classes.living
    place = {class_id: at for at, class_id in enumerate(living)}
    order = np.argsort([place[class_id] for class_id in snapshot.scores.classes])
    return {
        "ids": workspace.id_column[snapshot.ground.rows].astype(str),
        "classes": np.array([living[c].name for c in snapshot.scores.classes[order]], str),
        "F": snapshot.soft_labels[:, order],
        "offset": np.asarray(snapshot.scores.offset)[order],
        "X": snapshot.ground.geometry.points,
        "Q": snapshot.projection.coef[:, order],
        "b": snapshot.projection.intercept[order],
        "S_initial": snapshot.fit.learned.initial_affinity,
        "S_final": snapshot.fit.learned.affinity,
    }
