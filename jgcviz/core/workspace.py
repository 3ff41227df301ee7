"""An open project. It has one folder, one model and one set of workers for its whole life."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from jgcviz.core.intake.intake import Intake
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.live_model import LiveModel
from jgcviz.core.model.maps import MapKeeper
from jgcviz.core.workers import Workers
from jgcviz.errors import ProjectError
from jgcviz.schema import Dataset
from jgcviz.store.folder import ProjectFolder, create_folder
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Kind, Origin


class Workspace:
    def __init__(self, path: Path, *, writable: bool = True) -> None:
        with ExitStack() as closing:
            self.folder = ProjectFolder(path, writable=writable)
            closing.callback(self.folder.close)
            self.book = self.folder.book
            ModelChoice.parse(self.book.ledger.model)  # refuses a model that this release lacks
            self.workers = Workers()
            self.model = LiveModel(partial(Inputs.of, self.folder), self.workers)
            closing.callback(self.model.close)
            closing.callback(self.workers.close)
            self.maps = MapKeeper(self.model, self.folder.uid, self.workers.upkeep)
            self.intake = Intake(self.folder, self.model, self.workers)
            closing.callback(self.intake.close)
            self.at_close = closing.pop_all()
        self.opening = secrets.token_hex(4)  # in stamps, as numbers restart at each opening
        self.selection: list[int] = []  # the rows that a page selected last

    @classmethod
    def create(cls, path: Path, dataset: Dataset, choice: ModelChoice | None = None) -> "Workspace":
        choice = choice or ModelChoice()
        choice.views_used(dataset)
        create_folder(path, dataset, choice.spec())
        return cls(path)

    @property
    def dataset(self) -> Dataset:
        """The newest. Beside a snapshot, use the snapshot's own: samples may have been added."""
        return self.folder.dataset

    def inputs(self) -> Inputs:
        return Inputs.of(self.folder)

    @contextmanager
    def changing(self) -> Iterator[LabelBook]:
        """For one action, after which the scores have followed."""
        with self.book.lock:
            yield self.book
        self.model.changed()
        with suppress(ProjectError):  # closed meanwhile, but the action is saved
            self.model.solver.caught_up()

    def choose(self, choice: ModelChoice, origin: Origin) -> None:
        """Switch the model, and keep the choice with the project."""
        with self.book.lock:
            choice.views_used(self.dataset)
            if choice == self.inputs().choice:
                return
            self.book.commit(Kind.MODEL, origin, choice.spec())
        self.model.changed(outdates_learning=True)

    def close(self) -> None:
        """When it returns, the project has no thread left."""
        self.at_close.close()
