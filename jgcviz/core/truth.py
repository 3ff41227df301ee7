"""The ground truth as class ids. It serves display and scoring, and never the model."""

from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.schema import Dataset
from jgcviz.store.classes import Classes, LabelClass
from jgcviz.store.ledger import Labels
from jgcviz.tags import Tags, names_in


@dataclass(frozen=True)
class Truth:
    starting_ids: dict[str, int]  # of the classes that the project began with
    names: list[str]
    codes: Array  # each row's place among the names, or else among the `sets`
    sets: Array | None = None  # (sets, names), in a project of tags

    @classmethod
    def of(cls, dataset: Dataset, labels: Labels) -> "Truth | None":
        if not any(dataset.truth or ()):
            return None
        start = labels.entries[1]
        starting_ids = {name: class_id for class_id, name, _ in start.details.get("new", ())}
        cells = [(name or "").strip() for name in dataset.truth or ()]
        written = sorted(set(cells) - {""})
        said = names_in(written) if dataset.has_tags else written
        names, sets = [*dict.fromkeys([*starting_ids, *said])], None
        if dataset.has_tags:
            sets = np.array([np.isin(names, Tags.parse(text).given) for text in written])
        places = {name: at for at, name in enumerate(names if sets is None else written)}
        codes = np.array([places.get(name, UNLABELED) for name in cells])
        return cls(starting_ids, names, codes, sets)

    def of_row(self, classes: Classes) -> Array:
        """Following renames and merges. Of a sample's tags, the commonest stands for it."""
        if self.sets is not None:
            has_tag = np.pad(self.has_tag(classes), ((0, 0), (1, 0)))
            commonest = (has_tag * has_tag.sum(axis=0)).argmax(axis=1)
            return np.asarray(np.array([UNLABELED, *classes.living])[commonest])
        return np.asarray(np.array([*self._ids(classes), UNLABELED])[self.codes])

    def has_tag(self, classes: Classes) -> Array:
        """Shape (rows, living tags)."""
        assert self.sets is not None
        becomes = np.array(self._ids(classes))[:, None] == np.array([*classes.living], int)
        return np.asarray(np.pad(self.sets @ becomes, ((0, 1), (0, 0)))[self.codes])

    def classes(self, classes: Classes) -> list[LabelClass]:
        """The living classes, and then those that only the truth has."""
        ids = zip(self._ids(classes), self.names, strict=True)
        others = [LabelClass(one, name, at) for at, (one, name) in enumerate(ids)]
        return [*classes.living.values(), *(one for one in others if one.id not in classes.living)]

    def accuracy(self, snapshot: Snapshot) -> float | None:
        """On the unlabeled samples that have ground truth. With tags, all must be right."""
        if tags := snapshot.tags:
            judged = tags.reached & ~snapshot.human & (self.codes[snapshot.rows] != UNLABELED)
            is_right = self.has_tag(snapshot.labels.classes)[snapshot.rows] == tags.has_tag
            return float(is_right[judged].all(axis=1).mean()) if judged.any() else None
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
