"""The one way by which samples and views enter an open project."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

from jgcviz.core.intake import inbox, pending
from jgcviz.core.intake.addition import planned
from jgcviz.core.intake.encoders import with_awaited_encoders, with_encoders
from jgcviz.core.intake.original_pictures import original_pictures
from jgcviz.core.matching.rules import rules_of, said_by
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.live_model import LiveModel
from jgcviz.core.workers import Workers
from jgcviz.datasets.portions import described
from jgcviz.errors import InputError, ProjectError, SaveError
from jgcviz.progress import Progress
from jgcviz.schema import Dataset
from jgcviz.store.folder import ProjectFolder, StoredBatch
from jgcviz.store.log import Kind, Origin
from jgcviz.store.weak import Said

Models = Sequence[str] | None  # None for the usual ones
_HEAD_START = 3.0  # seconds for the page to open, as importing PyTorch slows every other thread


class Intake:
    """A batch is stored and prepared first. Only its entry in the log takes the label lock."""

    def __init__(self, folder: ProjectFolder, model: LiveModel, workers: Workers) -> None:
        self._folder, self._model = folder, model
        self._withdraw: Callable[[], list[str]] | None = None
        self._lock = threading.Lock()  # one batch at a time; never held while progress is reported
        self._is_closed = False
        self._wanted_encoders: tuple[Models, Origin] = None, Origin()
        self.encoding = workers.long_jobs.job("Encoding", self._encode_pending)
        self.switching = workers.long_jobs.job("Changing the encoders", self._switch_encoders)
        self._inbox = workers.upkeep.job("Adding samples", self._check_inbox, is_brief=True)

    def add(self, new: Dataset, origin: Origin) -> list[str]:
        """``new`` is in the project's terms. Returns the ids that were not known."""
        with self._lock:
            known = self._folder.dataset
            known.require_no_waiting("Add more")
            if [view.identity for view in new.views] != [view.identity for view in known.views]:
                raise InputError("The encoders were changed meanwhile. Add the samples again.")
            batch, _ = planned(known, self._folder.book.labels, new)
            if batch.ids:
                with self._folder.book.lock:
                    rules = rules_of(self._folder.book.ledger)
                by_rules = said_by(rules, batch, len(known))
                self._commit(self._store(batch), origin, by_rules)
        with suppress(ProjectError):  # closed meanwhile, but the batch is saved
            self._model.solver.caught_up()
        return batch.ids

    def set_encoders(self, models: Models, origin: Origin, progress: Progress) -> None:
        """Labeling goes on with the old views until the model has learned from the new ones."""
        if not self._folder.is_writable:
            raise SaveError("Not saved: the project was opened read-only.")
        self._replace_views(lambda known: with_encoders(known, models, progress), origin)

    def set_encoders_soon(self, models: Models, origin: Origin) -> None:
        self._folder.dataset.require_encoded("Change the encoders")
        self._wanted_encoders = models, origin
        self.switching.request(cancel=True)

    def encode_pending(self) -> None:
        if not self._folder.dataset.is_encoded and self._folder.is_writable:
            self.encoding.request(_HEAD_START)

    @property
    def watches_inbox(self) -> bool:
        return self._withdraw is not None

    def watch_inbox(self, withdraw: Callable[[], list[str]]) -> None:
        if self._folder.is_writable:
            self._withdraw = withdraw
            self._inbox.request()

    def close(self) -> None:
        """Waits for a batch that is being written, which must not outlast the writer's lock."""
        with self._lock:
            self._is_closed, self._withdraw = True, None  # which would keep the workspace alive

    def _store(self, batch: Dataset) -> StoredBatch:
        if self._is_closed:
            raise ProjectError("The project is closed.")
        stored = self._folder.store(batch)
        self._model.prepare_for(stored.whole)
        return stored

    def _commit(self, stored: StoredBatch, origin: Origin, by_rules: Sequence[Said] = ()) -> None:
        self._folder.commit(stored, origin, by_rules)
        self._model.changed(outdates_learning=self._model.snapshot is not None)

    def _replace_views(
        self, batch_for: Callable[[Dataset], Dataset | None], origin: Origin
    ) -> None:
        while (batch := batch_for(known := self._folder.dataset)) is not None:
            with self._lock:
                if known is self._folder.dataset:  # else samples were added, which need views too
                    self._commit_views(self._store(batch), origin)
                    return

    def _commit_views(self, stored: StoredBatch, origin: Origin) -> None:
        """A view that is gone can no longer be turned off."""
        names = {view.name for view in stored.whole.views}
        with self._folder.book.lock:
            choice = Inputs.of(self._folder).choice
            kept = replace(choice, views_off=tuple(one for one in choice.views_off if one in names))
            kept.views_used(stored.whole)
            if kept != choice:
                self._folder.book.commit(Kind.MODEL, origin, kept.spec())
            self._commit(stored, origin)

    def _switch_encoders(self, progress: Progress) -> None:
        self.set_encoders(*self._wanted_encoders, progress)

    def _encode_pending(self, progress: Progress) -> None:
        if self._folder.dataset.is_encoded:
            return
        self._model.current()  # the first question goes first
        if self._folder.dataset.awaits_encoders:
            self._replace_views(lambda known: self._with_awaited(known, progress), Origin())
        with ExitStack() as opened:
            photos = pending.photos_of(self._folder, opened)
            while len((inputs := Inputs.of(self._folder)).dataset.waiting):
                portion = pending.next_portion(inputs.dataset, inputs.labels, photos)
                is_last = len(portion.rows) == len(inputs.dataset.waiting)
                batch = described(portion, progress if is_last else _of_a_portion(progress))
                with self._lock:
                    self._commit(self._store(batch), Origin())
        self._folder.drop_waiting_sources()
        self._model.learned_so_far(progress)

    def _with_awaited(self, known: Dataset, progress: Progress) -> Dataset:
        progress("Getting the pretrained model", 0)
        with ExitStack() as opened:
            paths = self._folder.source_paths
            photos = original_pictures(known, paths, opened) if known.marks else {}
            return with_awaited_encoders(known, photos, progress)

    def _check_inbox(self, _: Progress) -> None:
        self._inbox.request(inbox.LOOK_EVERY)
        if withdraw := self._withdraw:
            inbox.take_in(self._folder.path, lambda new: self.add(new, Origin()), withdraw)


def _of_a_portion(progress: Progress) -> Progress:
    """So that the time left is not taken for that of all the samples."""
    return lambda step, share: progress(f"Next portion: {step}", share)
