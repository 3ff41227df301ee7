"""The table of labels that `Project.predictions` returns and the exports write."""

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED, Array
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.workspace import Workspace
from jgcviz.store.classes import Classes

_SOURCES = np.array(["none", "model", "human"], object)


def prediction_table(workspace: Workspace, snapshot: Snapshot | None) -> pd.DataFrame:
    """Without a model it still holds every human label."""
    labels = snapshot.labels if snapshot else workspace.book.labels
    count = len(workspace.dataset)
    predicted = np.full(count, UNLABELED)
    confidence, margin = np.zeros(count), np.zeros(count)
    if snapshot:
        rows, scores = snapshot.ground.rows, snapshot.scores
        predicted[rows], margin[rows] = scores.predicted, scores.margin
        confidence[rows] = scores.confidence
    return label_table(
        workspace.id_column, labels.of_row, predicted, confidence, margin, labels.classes
    )


def label_table(
    ids: Array, given: Array, predicted: Array, confidence: Array, margin: Array, classes: Classes
) -> pd.DataFrame:
    human = given != UNLABELED
    assigned = np.where(human, given, predicted)
    names = np.full(classes.next_id + 1, None, object)
    names[list(classes.living)] = [living.name for living in classes.living.values()]
    columns = {
        "id": ids.copy(),
        "label": names.take(assigned),
        "source": _SOURCES.take(human.astype(int) + (assigned != UNLABELED)),
        "confidence": np.where(human, 1.0, confidence.astype(float)),
        "margin": margin.astype(float),
    }
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=cells.dtype, copy=False) for name, cells in columns.items()},
        copy=False,
    )
