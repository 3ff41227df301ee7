"""Create and open project folders."""

import json
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from jgcviz import drafts
from jgcviz.arrays import fingerprint
from jgcviz.errors import ProjectError, SaveError, cause_of
from jgcviz.schema import Dataset
from jgcviz.store import leftovers
from jgcviz.store.classes import LabelClass
from jgcviz.store.damage import Checked, Damage, DamagedDataError, check
from jgcviz.store.dataset_files import (
    DESCRIPTION,
    SAMPLES,
    read_dataset,
    read_description,
    write_dataset,
)
from jgcviz.store.label_book import LabelBook, rows_by_class
from jgcviz.store.layout import LOCK, LOG, ORIGINALS, WITHDRAWN, batch_folder, belongs_to
from jgcviz.store.log import BATCH_KINDS, Entry, Kind, Log, Origin, standing_batches
from jgcviz.store.people import People
from jgcviz.store.stacking import kind_of, stacked
from jgcviz.store.weak import Said, said_in
from jgcviz.store.zoom_check import ZoomCheck

KEPT_SOURCES, WAITING_SOURCES = "sources", "waiting"
_ZOOM_BYTES_AT_ONCE = 2**26  # more are checked beside the work
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoredBatch:
    """On the disk, but no part of the project until it is committed."""

    name: str
    part: Dataset
    key: str
    whole: Dataset  # the project's data with it


class ProjectFolder:
    """An open project. One writer at a time; any number of readers beside it."""

    dataset: Dataset  # replaced as a whole, under the label lock
    fingerprint: str
    sources: list[dict[str, str]]  # of every batch
    source_paths: list[Path]

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        require_project(path)
        self.path, self.is_writable = path, writable
        self.warnings: list[str] = []  # of damage that does not stop the work
        with ExitStack() as stack:
            if writable:
                stack.callback(take_lock(path).release)
            log = stack.enter_context(closing(Log(path / LOG, writable=writable)))
            entries = list(log.entries())  # once, as a writer may be adding a batch
            batch_names = [one.details["batch"] for one in entries if one.kind in BATCH_KINDS]
            self._batch_count = len(batch_names)
            parts = self._read([path, *self._folders_of(standing_batches(entries))])
            if log.doubt:
                self._warn(log.doubt)
            if writable:
                leftovers.sweep_project(path, None if log.doubt else batch_names)
            if put_off := {file: stamp for part in parts for file, stamp in part.put_off.items()}:
                stack.enter_context(closing(ZoomCheck(put_off, self._warn)))
            self.book = LabelBook(log, len(self.dataset), entries)
            self.people = People(path, writable=writable)
            self._opened = stack.pop_all()

    def store(self, batch: Dataset) -> StoredBatch:
        """The slow half of a change of the data, for which no label waits. One caller at a time."""
        if not self.is_writable:
            raise SaveError("Not saved: the project was opened read-only.")
        name = str(self._batch_count + 2)
        folder = batch_folder(self.path, name)
        try:
            shutil.rmtree(folder, ignore_errors=True)  # what a crash has left
            folder.mkdir(parents=True)
            write_dataset(folder, batch)
            _flush(folder)
            description = read_description(folder)
            part = read_dataset(folder, description, is_batch=True)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise SaveError(f"Not saved: {cause_of(error)}.") from error
        key = description["fingerprint"]
        return StoredBatch(
            name, replace(part, labels=batch.labels), key, stacked(self.dataset, [part])
        )

    def commit(self, batch: StoredBatch, origin: Origin, by_rules: Sequence[Said] = ()) -> None:
        """The quick half: the log's entry makes the batch a part of the project."""
        part, kind = batch.part, kind_of(batch.part.reading)
        with self.book.lock:
            if kind is Kind.ADD:
                weak = [*said_in(part, len(self.dataset)), *by_rules]
                self.book.add_rows(batch.name, part.labels or [None] * len(part), origin, weak)
            else:
                self.book.commit(kind, origin, {"batch": batch.name})
            self.dataset = batch.whole
            self._batch_count += 1
            self._note_batch(part, batch.key)

    def withdraw(self, origin: Origin) -> list[str]:
        """Take the last addition out, and return its ids. No model may be running."""
        start = self.dataset.starts[-1]
        addition, ids = self.book.require_withdrawable(start), self.dataset.ids[start:]
        entries = list(self.book.ledger.entries.values())
        others = [one for one in entries if one.kind in BATCH_KINDS and one is not addition]
        earlier = copy(self)  # so that a failure changes nothing
        earlier._read([self.path, *self._folders_of(others)])  # noqa: SLF001
        with self.book.lock:
            entry = self.book.withdraw(start, origin)
            kept, self.source_paths = self.source_paths, earlier.source_paths
            self.dataset, self.fingerprint = earlier.dataset, earlier.fingerprint
            self.sources = earlier.sources
        with suppress(OSError):
            [folder] = self._folders_of([addition])
            (folder / WITHDRAWN).write_text(json.dumps([entry.id, entry.details]), "utf-8")
        for upload in {one.parent for one in kept if one not in self.source_paths}:
            if upload.parent == self.path / ORIGINALS:
                shutil.rmtree(upload, ignore_errors=True)
        return ids

    @property
    def originals(self) -> list[Path]:
        """Where the user's files may be: those that were uploaded, and those that were named."""
        return [*sorted(self.path.glob(f"{KEPT_SOURCES}/*")), *self.source_paths]

    def drop_waiting_sources(self) -> None:
        shutil.rmtree(self.path / WAITING_SOURCES, ignore_errors=True)

    def owns(self, path: Path) -> bool:
        """Whether writing there could harm the project."""
        return belongs_to(self.path, path)

    def close(self) -> None:
        self.book.close()
        self._opened.close()

    def _folders_of(self, entries: Sequence[Entry]) -> list[Path]:
        return [batch_folder(self.path, one.details["batch"]) for one in entries]

    def _read(self, folders: list[Path]) -> list[Checked]:
        """It checks first, so that no damaged byte reaches a result or the cache."""
        try:
            parts = [check(one, _ZOOM_BYTES_AT_ONCE / len(folders)) for one in folders]
            damage = [one for part in parts for one in part.damage]
            if fatal := [one for one in damage if one.stops_work]:
                raise DamagedDataError(self.path, fatal)
            ids = self._load(parts)
        except OSError as error:
            raise ProjectError(f"{self.path} cannot be read: {cause_of(error)}.") from error
        for one in damage:
            self._warn(one.warning())
        for part, own in zip(parts, ids, strict=True) if self.is_writable else ():
            part.renew_seal(own)
        return parts

    def _load(self, parts: list[Checked]) -> list[list[str]]:
        """Returns each part's ids."""
        ids = []

        def read(one: Checked) -> tuple[Dataset, dict[str, Any]]:
            description = read_description(one.folder)
            zooms = not any(damage.is_of_zoom for damage in one.damage)
            part = read_dataset(one.folder, description, is_batch=one is not parts[0], zooms=zooms)
            ids.append(part.ids)
            return part, description

        def batches() -> Iterator[Dataset]:
            for part, description in map(read, parts[1:]):
                self._note_batch(part, description["fingerprint"])
                yield part

        try:
            first, description = read(parts[0])
            self.uid: str = description["uid"]
            self.fingerprint = description["fingerprint"]
            self.sources, self.source_paths = [], []
            self._note_sources(first)
            self.dataset = stacked(first, batches())
        except (ValueError, LookupError, TypeError) as error:
            # Without checksums, some damage shows only when the files are put together.
            suspects = [one.folder / DESCRIPTION for one in parts if one.stamps is None]
            if not suspects:
                raise
            damage = [Damage(file, "or a file beside it may be damaged") for file in suspects]
            raise DamagedDataError(self.path, damage) from error
        return ids

    def _warn(self, warning: str) -> None:
        self.warnings.append(warning)
        _log.warning("Warning: %s", warning)

    def _note_batch(self, part: Dataset, key: str) -> None:
        self._note_sources(part)
        self.fingerprint = fingerprint(self.fingerprint, key)

    def _note_sources(self, part: Dataset) -> None:
        self.sources += [*part.sources, *part.reading.get("label_files", ())]
        self.source_paths += [self.path / one for one in part.reading.get("paths", ())]


def is_held(path: Path) -> bool:
    """Whether a program has the project open for writing."""
    try:
        with FileLock(path / LOCK, timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def is_project(path: Path) -> bool:
    """Also one that has lost its description, as its labels can be rescued."""
    if (path / DESCRIPTION).is_file():
        return True
    has_data = (path / SAMPLES).is_file() or (path / "views").is_dir()
    return has_data and (path / LOG).is_file() and not leftovers.is_half_filled(path)


def require_project(path: Path) -> None:
    if not is_project(path):
        raise ProjectError(f"{path} is not a jgcviz project: it has no {DESCRIPTION}.")


def require_vacant(path: Path) -> None:
    if is_project(path):
        raise ProjectError(f"{path} holds a project already. Open it, or choose another folder.")
    leftovers.undo_dead_filling(path)
    if any(map(drafts.is_in_use, drafts.drafts_in(path))):
        raise ProjectError(f"Another program is writing to {path}. Choose another folder.")
    if path.exists() and not (path.is_dir() and all(map(drafts.is_draft, path.iterdir()))):
        raise ProjectError(f"{path} exists and is not an empty folder. Choose another one.")


def create_folder(
    path: Path, dataset: Dataset, model: dict[str, Any], classes: Sequence[LabelClass] = ()
) -> None:
    """Write a whole project or nothing. ``classes`` may add some, and their descriptions."""
    with new_folder(path) as draft:
        with closing(LabelBook(Log(draft / LOG, create=True), len(dataset))) as book:
            start_log(book, dataset, model, classes)
        write_dataset(draft, dataset)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A draft to write a project into, which then takes the path."""
    require_vacant(path)
    # An empty folder may be a mounted volume, which can be filled but not replaced.
    filling = path.is_dir()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafts.draft_in(path if filling else path.parent) as draft:
            draft.mkdir()
            yield draft
            _flush(draft)
            if filling:
                leftovers.fill(path, draft)
            else:
                draft.rename(path)
    except OSError as error:
        raise ProjectError(f"{path} cannot be created: {cause_of(error)}.") from error
    except ProjectError as error:  # of the log, and it names the draft
        if error.__cause__ is None:
            raise
        raise ProjectError(f"{path} cannot be created: {error.__cause__}.") from error


def start_log(
    book: LabelBook, dataset: Dataset, model: dict[str, Any], classes: Sequence[LabelClass]
) -> None:
    names = [*(one.name for one in classes), *dataset.classes]
    book.start(names, rows_by_class(dataset.labels or ()), said_in(dataset), tags=dataset.has_tags)
    book.commit(Kind.MODEL, Origin(), model)
    for one in (one for one in classes if one.description or one.group):
        class_id = book.class_named(one.name)
        book.rename_class(class_id, None, Origin(), description=one.description, group=one.group)


def _flush(folder: Path) -> None:
    """Labels name rows, so the rows must survive a power cut as surely as the labels do."""
    for file in filter(Path.is_file, folder.rglob("*")):
        with file.open("r+b") as opened:
            os.fsync(opened.fileno())
    for directory in (*filter(Path.is_dir, folder.rglob("*")), folder, *folder.parents[:2]):
        with suppress(OSError):  # Windows cannot open a folder, and need not
            handle = os.open(directory, os.O_RDONLY)
            try:
                os.fsync(handle)
            finally:
                os.close(handle)


def take_lock(path: Path) -> FileLock:
    lock = FileLock(path / LOCK, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise ProjectError(
            f"{path} is open in another program. Close it there first; export works meanwhile."
        ) from None
    except OSError as error:
        raise ProjectError(
            f"{path} cannot be written to: {cause_of(error)}. "
            "To label, copy it to a folder that can; export works as it is."
        ) from error
    return lock
