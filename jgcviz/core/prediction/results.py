"""The table of labels that `Project.predictions` returns, and the model's matrices."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from jgcviz.arrays import UNLABELED, Array, Matrix
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.datasets.tables.identity import ANSWERED
from jgcviz.errors import InputError
from jgcviz.evidence import Evidence
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.store.ledger import Labels
from jgcviz.tags import BAR, OPEN, name_lists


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
            if tags := inputs.labels.tags:
                zeros = np.zeros((count, len(tags.tags)), np.float32)
                ids = np.array(tags.tags, int)
                none = TagScores(zeros, ids, none.reached, thresholds=zeros[0], answers=tags)
            return cls(inputs.dataset.id_column, inputs.labels, inputs.choice, none)
        scores = snapshot if snapshot.fit.node_set.fixed.is_sampled else snapshot.row_scores
        return cls(snapshot.dataset.id_column, snapshot.labels, inputs.choice, scores)

    def table(self, probabilities: bool = False, *, wide: bool = False) -> pd.DataFrame:
        scores = self.scores.row_scores if isinstance(self.scores, Snapshot) else self.scores
        names = self.labels.classes.names
        table = label_table(self.ids, self.labels.evidence, scores, names, probabilities)
        return widened(table, self.labels) if wide else table


def label_table(
    ids: Array, evidence: Evidence, scores: Scores, names: dict[int, str], probabilities: bool
) -> pd.DataFrame:
    is_tags = isinstance(scores, TagScores)
    columns = {"id": ids.copy()} | (_of_tags if is_tags else _of_classes)(evidence, scores, names)
    if probabilities:
        shares = dict(zip(scores.classes.tolist(), scores.shares().T, strict=True))
        for class_id, name in names.items():
            predicted = np.where(
                scores.reached | evidence.is_answered, shares.get(class_id, 0.0), np.nan
            )
            columns[f"probability:{name}"] = np.where(
                evidence.labels == UNLABELED, predicted.astype(float), evidence.labels == class_id
            )
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=cells.dtype, copy=False) for name, cells in columns.items()},
        copy=False,
    )


def _of_classes(evidence: Evidence, scores: Scores, names: dict[int, str]) -> dict[str, Array]:
    given = evidence.labels
    human = given != UNLABELED
    assigned = np.where(human, given, scores.predicted)
    name_of = np.full(max(names, default=0) + 2, None, object)
    name_of[list(names)] = list(names.values())
    return {
        "label": name_of.take(assigned),
        "source": evidence.origins(assigned != UNLABELED),
        "confidence": np.where(human, 1.0, scores.confidence.astype(float)),
        "margin": scores.margin.astype(float),
    }


def _of_tags(evidence: Evidence, scores: Scores, names: dict[int, str]) -> dict[str, Array]:
    assert isinstance(scores, TagScores)
    sources = evidence.origins(scores.reached)
    labels = np.fromiter(name_lists(scores.has_tag, [*names.values()]), object)
    labels[sources == "none"] = None
    answered, partial = np.full(len(labels), None), np.flatnonzero(sources == "partial")
    if scores.answers:
        decided = name_lists(scores.answers.cells(partial) != OPEN, [*names.values()])
        answered[partial] = np.fromiter(decided, object)
    return {
        "label": labels,
        "source": sources,
        "confidence": np.where(evidence.is_answered, 1.0, scores.confidence.astype(float)),
        "margin": scores.margin.astype(float),
        ANSWERED: answered,
    }


def widened(table: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """With a column of 0 and 1 for each tag, which is empty where a sample has no label."""
    if labels.tags is None:
        raise InputError("Only a project of tags has a column for each tag.")
    columns = {
        f"tag:{name}": pd.array(
            [None if own is None else name in own for own in table["label"]], "Int8"
        )
        for name in labels.classes.by_name
    }
    return pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)


def for_file(table: pd.DataFrame, format: str | None) -> pd.DataFrame:
    """Tags stay lists where the format has them. Elsewhere a bar joins them."""
    if ANSWERED not in table:
        return table
    names = [name for name in ("label", ANSWERED, "audited_label", "audit_answer") if name in table]
    if format in ("jsonl", "parquet"):
        return table.astype(dict.fromkeys(names, pd.ArrowDtype(pa.list_(pa.string()))))
    return table.assign(
        **{name: table[name].map(BAR.join, "ignore").astype(object) for name in names}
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
