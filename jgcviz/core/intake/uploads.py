"""Uploaded files on their way to becoming a project, or more samples of one."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict

from jgcviz.core.intake.addition import Addition, options_for, planned
from jgcviz.core.intake.first_rows import FirstRows, TableTop
from jgcviz.core.intake.summary import Summary, summarise
from jgcviz.core.intake.uploaded_files import UploadedFiles
from jgcviz.core.model.inputs import Inputs
from jgcviz.datasets.additions import in_terms_of
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.datasets.tables.plan import Plan
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import Code, InputError, UnsureEncodingError
from jgcviz.progress import Progress, silent
from jgcviz.schema import Dataset
from jgcviz.store.folder import KEPT_SOURCES
from jgcviz.store.layout import ORIGINALS
from jgcviz.worker import Worker


class UploadStatus(TypedDict):
    busy: bool
    step: str
    share: float
    failure: str | None
    code: Code | None
    subject: str | None
    encodings: list[tuple[str, str]]  # to choose from, each with words as it reads them
    names: list[str]
    options: dict[str, Any]
    tables: list[TableTop]
    summary: Summary | None
    adds: bool  # whether the files are read as more samples of the open project
    addition: Addition | None


@dataclass
class _Reading:
    """One request to read, and what has come of it so far."""

    given: dict[str, Any]
    project: Inputs | None = None  # to add to
    may_be_new: bool = False  # a new project after all, if the files do not fit that one
    rows: FirstRows | None = None
    dataset: Dataset | None = None
    addition: Addition | None = None
    encodings: tuple[tuple[str, str], ...] = ()


class Upload:
    def __init__(self, folder: Path) -> None:
        self.files = UploadedFiles(folder)
        self._folder, self._worker = folder, Worker("Reading an upload")
        self.reading = self._worker.job("Reading", lambda progress: self._read(self._now, progress))
        self._now = _Reading({})
        with suppress(OSError, ValueError):
            self._now = _Reading(json.loads((folder / "options.json").read_text("utf-8")))

    @property
    def dataset(self) -> Dataset | None:
        """For a new project."""
        return None if self._now.project else self._now.dataset

    def changed(self) -> None:
        """Call it when files have come or gone."""
        self._now = _Reading(self._now.given)

    def read(
        self, given: dict[str, Any], project: Inputs | None = None, *, may_be_new: bool = False
    ) -> None:
        """Read the files in the background, with the options that override the guesses."""
        _require_harmless(given)
        self._now = _Reading(given, project, may_be_new)
        with suppress(OSError):
            (self._folder / "options.json").write_text(json.dumps(given), "utf-8")
        self.reading.request(cancel=True)

    def read_now(self, given: dict[str, Any], project: Inputs | None = None) -> Addition | None:
        """Returns what the files would add to the project."""
        _require_harmless(given)
        self._read(now := _Reading(given, project), silent)
        self._now = now
        if now.addition is None or now.dataset is None:
            return None
        return replace(now.addition, notes=[*now.dataset.notes, *now.addition.notes])

    def read_like(
        self,
        known: Dataset,
        given: dict[str, Any],
        options_of: Callable[[dict[str, Any]], ReadOptions],
    ) -> Dataset:
        """For a caller that has its own way of reading, as a predictor has."""
        _require_harmless(given)
        options = _without_own_encoders(options_of(given | {"encoders": None}), known)
        with self._without_paths():
            return self._dataset(options, silent)

    def status(self) -> UploadStatus:
        status, now = self.reading.status, self._now
        return {
            "busy": status.busy,
            "step": status.step,
            "share": status.share,
            "code": status.code,
            "subject": status.subject,
            "failure": status.failure,
            "encodings": list(now.encodings),
            "names": self.files.names,
            "options": now.given,
            "tables": now.rows.tables(now.dataset) if now.rows else [],
            "summary": summarise(now.dataset) if now.dataset else None,
            "adds": now.project is not None and not now.may_be_new,
            "addition": now.addition,
        }

    def as_more_of(self, project: Inputs) -> Dataset:
        """What was shown, or else a reading with the same options."""
        now = self._now
        if not (now.dataset and now.project and now.project.dataset is project.dataset):
            self.reading.cancel()
            self._read(now := _Reading(now.given, project), silent)
        assert now.dataset is not None
        return now.dataset

    def leave_originals(self, dataset: Dataset, project: Path) -> None:
        """Exports copy the photos and the .h5ad file, and photos that wait are yet to be read."""
        with suppress(OSError):
            for file in self.files.root.glob("*.h5ad"):
                (project / KEPT_SOURCES).mkdir(exist_ok=True)
                if not (project / KEPT_SOURCES / file.name).exists():
                    shutil.move(file, project / KEPT_SOURCES / file.name)
            for path in (project / one for one in dataset.reading["paths"]):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self.files.root / path.name, path)

    def close(self) -> None:
        self._worker.close()

    def discard(self) -> None:
        self.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self, now: _Reading, progress: Progress) -> None:
        self.files.require_whole()
        try:
            with self._without_paths():
                self._read_as_fits(now, progress)
        except InputError as error:
            if isinstance(unsure := error.__cause__, UnsureEncodingError):
                now.encodings = tuple(unsure.choices.items())
            raise

    def _read_as_fits(self, now: _Reading, progress: Progress) -> None:
        if now.project and now.may_be_new:
            try:
                return self._read_as_asked(now, progress)
            except InputError:
                if not now.may_be_new:
                    raise
                now.project = None
        return self._read_as_asked(now, progress)

    def _dataset(self, options: ReadOptions, progress: Progress) -> Dataset:
        root, named = self.files.root, (options.labels, options.truth, options.previews)
        sources = [root / one for one in self.files.names if one not in named]
        return read_dataset(sources, replace(options, confined_to=root), progress)

    @contextmanager
    def _without_paths(self) -> Iterator[None]:
        """An error names the files as their sender knows them."""
        try:
            yield
        except InputError as error:
            message = str(error).replace(str(self.files.root / "_")[:-1], "")
            raise InputError(message, code=error.code, subject=error.subject) from error

    def _read_as_asked(self, now: _Reading, progress: Progress) -> None:
        project = now.project
        now.rows = rows = FirstRows(project.dataset if project else None)

        def watch(table: Table, roles: dict[str, str]) -> None:
            if project and now.may_be_new and not _fits(table, project.dataset):
                raise InputError(f"{table.title} is of another kind than the project's samples.")
            now.may_be_new = False
            rows.see(table, roles)

        options = _like(project, now.given) if project else ReadOptions.of(**now.given)
        options = replace(options, watch=watch, defers=not project, postpones_encoders=not project)
        dataset = self._dataset(options, progress)
        if dataset.marks:
            kept = (name for name in self.files.names if not name.endswith(".h5ad"))
            dataset.reading["paths"] = [f"{ORIGINALS}/{self._folder.name}/{name}" for name in kept]
        if project:
            dataset = in_terms_of(project.dataset, dataset, options)
            _, now.addition = planned(project.dataset, project.labels, dataset)
        summarise(dataset)  # which refuses what a project would
        now.dataset, now.may_be_new = dataset, False


def _require_harmless(given: dict[str, Any]) -> None:
    if given.get("encoders", NONE) != NONE:
        raise InputError("Encoders name models on the server, so only commands can use them.")
    for name in "labels", "truth":
        if not isinstance(given.get(name), str | None):
            raise InputError(f"{name} must be the name of a column or of an uploaded file.")
    ReadOptions.of(**given)


def _like(project: Inputs, given: dict[str, Any]) -> ReadOptions:
    options = options_for(project.dataset, project.labels, given | {"encoders": None})
    return _without_own_encoders(options, project.dataset)


def _without_own_encoders(options: ReadOptions, known: Dataset) -> ReadOptions:
    """They may be folders outside the upload, and the views name them too."""
    has_own = any(view.encoder for view in known.views)
    return replace(options, encoders=()) if has_own else options


def _fits(table: Table, known: Dataset) -> bool:
    plans = (Plan.of(part["plan"]) for part in known.reading.get("parts", ()) if "plan" in part)
    return any(plan.needed and {*plan.needed} <= {*table.names} for plan in plans)
