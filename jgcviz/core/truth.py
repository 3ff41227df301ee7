"""The ground truth as class ids. It serves display and scoring, and never the model."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.schema import Dataset
from jgcviz.store.classes import Classes, LabelClass
from jgcviz.store.ledger import Labels


@dataclass(frozen=True)
class Truth:
    starting_ids: dict[str, int]  # of the classes that the project began with
    names: list[str]
    codes: Array  # each row's place among the names

    @classmethod
    def of(cls, dataset: Dataset, labels: Labels) -> "Truth | None":
        if not any(dataset.truth or ()):
            return None
        start = labels.entries[1]
        starting_ids = {name: class_id for class_id, name, _ in start.details.get("new", ())}
        cells = [(name or "").strip() for name in dataset.truth or ()]
        names = [*starting_ids, *sorted(set(cells) - {""} - starting_ids.keys())]
        places = {name: at for at, name in enumerate(names)}
        return cls(starting_ids, names, np.array([places.get(name, UNLABELED) for name in cells]))

    def of_row(self, classes: Classes) -> Array:
        """Following renames and merges."""
        return np.asarray(np.array([*self._ids(classes), UNLABELED])[self.codes])

    def classes(self, classes: Classes) -> list[LabelClass]:
        """The living classes, and then those that only the truth has."""
        ids = zip(self._ids(classes), self.names, strict=True)
        others = [LabelClass(one, name, at) for at, (one, name) in enumerate(ids)]
        return [*classes.living.values(), *(one for one in others if one.id not in classes.living)]

    def accuracy(self, snapshot: Snapshot) -> float | None:
        """On the unlabeled samples that have ground truth."""
        truth = self.of_row(snapshot.labels.classes)
        # If the labels use quite different classes, this column is not their ground truth.
        if not np.isin(snapshot.scores.classes, truth).any():
            return None
        truth = truth[snapshot.rows]
        judged = ~snapshot.human & (truth != UNLABELED)
        return float((snapshot.scores.predicted == truth)[judged].mean()) if judged.any() else None

    def _ids(self, classes: Classes) -> list[int]:
        ids = []
        for at, name in enumerate(self.names):
            found = classes.resolve(self.starting_ids.get(name, UNLABELED))
            unused_id = classes.next_id + at  # a deleted class must match no other
            ids.append(found if found >= 0 else classes.by_name.get(name, unused_id))
        return ids
