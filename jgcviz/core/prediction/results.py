"""The table of labels that `Project.predictions` returns, and the model's matrices."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED, Array, Matrix
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.evidence import Evidence
from jgcviz.solvers.scores import Scores
from jgcviz.store.ledger import Labels

_SOURCES = np.array(["none", "model", "human"], object)


@dataclass(frozen=True)
class Results:
    """All that `predictions` needs, and no more: a closed project keeps this."""

    ids: Array
    labels: Labels
    choice: ModelChoice
    scores: Scores | Snapshot  # rows outside a sampled graph are scored only when asked for

    @classmethod
    def of(cls, inputs: Inputs, snapshot: Snapshot | None) -> "Results":
        """Without a model, it still holds every human label of the ``inputs``."""
        if snapshot is None:
            count = len(inputs.dataset)
            none = Scores(np.zeros((count, 0)), np.zeros(0, int), np.zeros(count, bool))
            return cls(inputs.dataset.id_column, inputs.labels, inputs.choice, none)
        scores = snapshot if snapshot.fit.node_set.fixed.is_sampled else snapshot.row_scores
        return cls(snapshot.dataset.id_column, snapshot.labels, inputs.choice, scores)

    def table(self, probabilities: bool = False) -> pd.DataFrame:
        scores = self.scores.row_scores if isinstance(self.scores, Snapshot) else self.scores
        return label_table(
            self.ids, self.labels.evidence, scores, self.labels.classes.names, probabilities
        )


def label_table(
    ids: Array, evidence: Evidence, scores: Scores, names: dict[int, str], probabilities: bool
) -> pd.DataFrame:
    given = evidence.labels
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


def model_matrices(snapshot: Snapshot) -> dict[str, Matrix]:
    """F, Q and b have a column for each class that has a label, in the classes' order."""
    living = snapshot.labels.classes.living
    place = {class_id: at for at, class_id in enumerate(living)}
    order = np.argsort([place[class_id] for class_id in snapshot.own.classes])
    return {
        "ids": snapshot.dataset.id_column[snapshot.rows].astype(str),
        "classes": np.array([living[c].name for c in snapshot.own.classes[order]], str),
        "F": snapshot.soft_labels[:, order],
        "offset": np.asarray(snapshot.own.offset)[order],
        "X": snapshot.geometry.points,
        "Q": snapshot.projection.coef[:, order],
        "b": snapshot.projection.intercept[order],
        "S_initial": snapshot.fit.learned.initial_affinity,
        "S_final": snapshot.fit.learned.affinity,
    }
