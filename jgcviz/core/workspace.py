"""An open project: its folder, its model and its workers."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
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
        with ExitStack() as stack:
            self.folder = ProjectFolder(path, writable=writable)
            stack.callback(self.folder.close)
            self.book = self.folder.book
            ModelChoice.parse(self.book.ledger.model)  # refuses a model that this release lacks
            self._restarting, self._is_closed = threading.Lock(), False
            self._start()
            stack.pop_all()

    def _start(self) -> None:
        with ExitStack() as stack:
            self.workers = Workers()
            self.model = LiveModel(partial(Inputs.of, self.folder), self.workers)
            stack.callback(self.model.close)
            stack.callback(self.workers.close)
            self.maps = MapKeeper(self.model, self.folder.uid, self.workers.upkeep)
            self.intake = Intake(self.folder, self.model, self.workers)
            stack.callback(self.intake.close)
            self.at_close = stack.pop_all()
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

    def withdraw(self, origin: Origin) -> list[str]:
        """Take the last addition out. The model counts on rows to stay, so it starts anew."""
        with self._restarting:
            if self._is_closed:
                raise ProjectError("The project is closed.")
            self.book.require_withdrawable(self.dataset.starts[-1])
            is_served = self.intake.watches_inbox
            self.at_close.close()
            try:
                return self.folder.withdraw(origin)
            finally:
                self._start()
                if is_served:
                    self.watch_inbox()

    def watch_inbox(self) -> None:
        self.intake.watch_inbox(partial(self.withdraw, Origin()))

    def is_still(self, opening: str) -> bool:
        """Whether the model and the workers are those of that opening."""
        with self._restarting:
            return opening == self.opening

    def close(self) -> None:
        """When it returns, the project has no thread left."""
        with self._restarting, closing(self.folder):
            self._is_closed = True
            self.at_close.close()
