"""An open project and everything that runs for it. `Project` and the page both work through it."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.service.cache import Cache
from jgcviz.service.live_model import LiveModel
from jgcviz.service.map_keeper import MapKeeper
from jgcviz.service.model_choice import ModelChoice
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.summary import summarise
from jgcviz.store.folder import ProjectFolder
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Kind, Origin


class Workspace:
    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self.folder = ProjectFolder(path, writable=writable)
        self.dataset, self.book = self.folder.dataset, self.folder.book
        try:
            choice = ModelChoice.parse(self.book.ledger.model)
        except BaseException:
            self.folder.close()  # or its lock would outlive the error
            raise
        self.cache = Cache()
        self.model = LiveModel(
            self.dataset,
            self.folder.fingerprint,
            choice,
            partial(getattr, self.book, "labels"),
            self.cache,
        )
        self.maps = MapKeeper(self.model, self.folder.uid, self.cache)
        self._closed = False

    @property
    def name(self) -> str:
        return self.folder.path.resolve().name

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {sample: row for row, sample in enumerate(self.dataset.ids)}

    @cached_property
    def id_column(self) -> Array:
        return np.array(self.dataset.ids, object)

    def truth(self, labels: Labels) -> Array | None:
        """Each row's true class id, following renames and merges. Only for display and scoring."""
        if self.dataset.truth is None:
            return None
        classes = labels.classes
        beyond = classes.next_id  # a deleted class stays a class of its own
        now = [
            found
            if (found := classes.resolve(first)) >= 0
            else classes.by_name.get(name, beyond + first)
            for name, first in self.starting_classes.items()
        ]
        return np.array([*now, UNLABELED])[self._truth_codes]

    def choose(self, choice: ModelChoice, origin: Origin) -> None:
        """Switch the model, and keep the choice with the project."""
        choice.views_used(self.dataset)
        with self.book.lock:
            if choice != self.model.choice:
                self.book.commit(Kind.MODEL, origin, choice.spec())
                self.model.choose(choice)

    def accuracy(self, snapshot: Snapshot) -> float | None:
        """On the unlabeled samples that have ground truth."""
        truth = self.truth(snapshot.labels)
        # Labels of quite other classes mean that the column was mistaken for their truth.
        if truth is None or not np.isin(snapshot.scores.classes, truth).any():
            return None
        truth = truth[snapshot.ground.rows]
        judged = ~snapshot.human & (truth != UNLABELED)
        return float((snapshot.scores.predicted == truth)[judged].mean()) if judged.any() else None

    def summary(self) -> dict[str, Any]:
        labels = self.book.labels
        return summarise(self.dataset) | {
            "classes": list(labels.classes.names.values()),
            "labeled": int((labels.of_row != UNLABELED).sum()),
        }

    @cached_property
    def starting_classes(self) -> dict[str, int]:
        with self.book.lock:
            start = next(e for e in self.book.ledger.entries.values() if e.kind is Kind.START)
        return {name: class_id for class_id, name, _ in start.details.get("new", ())}

    @cached_property
    def _truth_codes(self) -> Array:
        places = {name: at for at, name in enumerate(self.starting_classes)}
        names = ((name or "").strip() for name in self.dataset.truth or ())
        return np.array([places.get(name, UNLABELED) for name in names])

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.folder.close()
            self.maps.close()
            self.model.close()
