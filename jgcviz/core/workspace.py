"""An open project's folder, model and maps, which the rooms share."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.live_model import LiveModel
from jgcviz.core.model.maps import MapKeeper
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.store.classes import Classes, LabelClass
from jgcviz.store.folder import ProjectFolder, create_folder
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Kind, Origin


class Workspace:
    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self._open(ProjectFolder(path, writable=writable))

    def _open(self, folder: ProjectFolder) -> None:
        self.folder, self.dataset, self.book = folder, folder.dataset, folder.book
        self.opening = secrets.token_hex(4)  # fits and maps are numbered afresh at each
        try:
            choice = ModelChoice.parse(self.book.ledger.model)
        except BaseException:
            self.folder.close()  # or its lock would outlive the error
            raise
        current = partial(getattr, self.book, "labels")
        self.model = LiveModel(self.dataset, self.folder.fingerprint, choice, current)
        self.maps = MapKeeper(self.model, self.folder.uid)

    def grown(self, batch: Dataset, origin: Origin) -> "Workspace":
        """This workspace's successor. Whoever still reads this one finds it as it was."""
        with self.book.lock:
            self.folder.add(batch, origin)
        later = Workspace.__new__(Workspace)
        later._open(self.folder)  # noqa: SLF001
        later.maps.succeed(self.maps)
        with suppress(MemoryError, ValueError, ArithmeticError):  # it then learns from the start
            later.model.succeed(self.model)
        return later

    def retire(self) -> None:
        self.maps.worker.close()
        self.model.close(keeps=False)

    @classmethod
    def create(cls, path: Path, dataset: Dataset, choice: ModelChoice) -> "Workspace":
        choice.views_used(dataset)
        create_folder(path, dataset, choice.spec())
        return cls(path)

    @contextmanager
    def changing(self) -> Iterator[LabelBook]:
        """For one action, after which the scores have followed."""
        with self.book.lock:
            yield self.book
        self.model.labels_changed()
        self.model.solver.caught_up()

    def require_no_waiting(self, wish: str) -> None:
        if waiting := len(self.dataset.waiting):
            raise InputError(f"{waiting:,} samples are not encoded yet. {wish} once they are.")

    def row(self, sample: object) -> int:
        if (row := self.row_of.get(str(sample))) is None:
            raise InputError(f"There is no sample with the id {sample!r}.")
        return row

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
        return np.array([*self._true_ids(labels.classes), UNLABELED])[self._truth_codes]

    def true_classes(self, classes: Classes) -> list[LabelClass]:
        """The living classes, and then those that only the truth has."""
        ids = zip(self._true_ids(classes), self._truth_names, strict=True)
        others = [LabelClass(one, name, at) for at, (one, name) in enumerate(ids)]
        return [*classes.living.values(), *(one for one in others if one.id not in classes.living)]

    def _true_ids(self, classes: Classes) -> list[int]:
        firsts, beyond = self.starting_classes, classes.next_id  # a deleted class stays its own
        return [
            found
            if (found := classes.resolve(firsts[name]) if name in firsts else UNLABELED) >= 0
            else classes.by_name.get(name, beyond + at)
            for at, name in enumerate(self._truth_names)
        ]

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
        truth = truth[snapshot.rows]
        judged = ~snapshot.human & (truth != UNLABELED)
        return float((snapshot.scores.predicted == truth)[judged].mean()) if judged.any() else None

    @cached_property
    def starting_classes(self) -> dict[str, int]:
        with self.book.lock:
            start = next(e for e in self.book.ledger.entries.values() if e.kind is Kind.START)
        return {name: class_id for class_id, name, _ in start.details.get("new", ())}

    @cached_property
    def _truth_names(self) -> list[str]:
        """Added samples may bring more."""
        later = {(name or "").strip() for name in self.dataset.truth or ()} - {""}
        return [*self.starting_classes, *sorted(later - self.starting_classes.keys())]

    @cached_property
    def _truth_codes(self) -> Array:
        places = {name: at for at, name in enumerate(self._truth_names)}
        names = ((name or "").strip() for name in self.dataset.truth or ())
        return np.array([places.get(name, UNLABELED) for name in names])

    def close(self) -> None:
        self.folder.close()
        self.maps.worker.close()
        self.model.close()
