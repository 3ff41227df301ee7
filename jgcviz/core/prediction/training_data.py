"""The features and labels that a classifier is learned from."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final, cast

import numpy as np
import pyarrow as pa

from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, Reading, Role
from jgcviz.store.classes import LabelClass
from jgcviz.store.folder import create_folder
from jgcviz.store.weak import weak_texts

_NUMPY_PLAIN: Final = (np.number, np.bool_)


@dataclass(frozen=True)
class TrainingData:
    """Features, any labels and classes, without the ids, texts, pictures, columns or authors.

    The only path in it is that of an encoder's folder.
    """

    dataset: Dataset
    classes: tuple[LabelClass, ...]
    choice: ModelChoice

    @classmethod
    def of(cls, snapshot: Snapshot) -> "TrainingData":
        if not snapshot.knows_classes:
            raise InputError("There are no labels yet, so there is no classifier.")
        dataset, classes = snapshot.dataset, snapshot.labels.classes
        labels = snapshot.labels.texts()
        ids = [str(row) for row in range(len(dataset))]
        kept = {
            key: one for key, one in dataset.reading.items() if key in ("parts", "options", "tags")
        }
        columns, weak = {}, []
        for number, source in enumerate(snapshot.labels.evidence.weak, 1):
            name, sure = f"source {number}", f"confidence {number}"
            columns[name] = pa.array(weak_texts(source, classes.names), "str")
            if source.confidence is not None:
                columns[sure] = pa.array(source.confidence, from_pandas=True)
            weak.append((name, sure if sure in columns else None))
        reading = cast(Reading, kept | {"weak_columns": weak})
        roles = dict.fromkeys(columns, Role.WEAK.value)
        bare = Dataset(ids, dataset.views, labels, columns=columns, roles=roles, reading=reading)
        return cls(bare, tuple(classes.living.values()), snapshot.fit.choice)

    def answering(self, classes: dict[str, Any]) -> "TrainingData":
        """With what each name stands for, in order. What JSON cannot hold stays a name."""
        values = [one.item() if isinstance(one, _NUMPY_PLAIN) else one for one in classes.values()]
        if not all(isinstance(one, str | int | float) for one in values):
            values = list(classes)
        reading = self.dataset.reading.copy()
        reading["class_values"] = list(zip(classes, values, strict=True))
        return replace(self, dataset=replace(self.dataset, reading=reading))

    def write(self, folder: Path) -> None:
        """As a project, so that later releases open it as they open those."""
        create_folder(folder, self.dataset, self.choice.spec(), self.classes)
