"""Files that a page has uploaded, on their way to becoming a project. They outlive a restart."""

import json
import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypedDict

from jgcviz import limits
from jgcviz.cache_folder import private_cache_folder
from jgcviz.core.intake.first_rows import FirstRows, TableTop
from jgcviz.core.intake.summary import Summary, summarise
from jgcviz.datasets.additions import options_like
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.portions import photos_wait
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import Code, InputError, ProjectError, cause_of
from jgcviz.progress import Progress
from jgcviz.schema import Dataset
from jgcviz.store.folder import KEPT_SOURCES, WAITING_SOURCES
from jgcviz.worker import Worker

_LAYOUT = ("header", "decimal", "sheet", "encoding", "combine", "previews")
_CHUNK = 2**20
_KEPT_SECONDS = 7 * 24 * 3600
_FORBIDDEN = set("\\\0:" if os.name == "nt" else "\\\0")


class UploadStatus(TypedDict):
    busy: bool
    step: str
    share: float
    failure: str | None
    code: Code | None
    subject: str | None
    names: list[str]
    options: dict[str, Any]
    tables: list[TableTop]
    summary: Summary | None


def new_upload() -> str:
    """Its key. Drafts that nobody has touched for a week go."""
    try:
        drafts = private_cache_folder("drafts")
        for old in drafts.iterdir():
            if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        (drafts / (key := secrets.token_hex(8)) / "files").mkdir(parents=True)
    except OSError as error:
        raise ProjectError(f"Uploads cannot be stored: {cause_of(error)}.") from error
    return key


def upload_folder(key: str) -> Path | None:
    with suppress(OSError):
        if re.fullmatch("[0-9a-f]{16}", key) and (private_cache_folder("drafts") / key).is_dir():
            return (private_cache_folder("drafts") / key).resolve()
    return None


class Upload:
    """A private folder of uploads. Nothing that the page sends can name a path outside it."""

    def __init__(self, folder: Path) -> None:
        self._worker = Worker("Reading an upload")
        self.reading = self._worker.job("Reading", self._read)
        self.dataset: Dataset | None = None
        self._folder, self._root = folder, folder / "files"
        self._received = sum(file.stat().st_size for file in self._root.rglob("*"))
        self._options, self._rows = ReadOptions(confined_to=self._root), FirstRows()
        self._given: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._given = json.loads((folder / "options.json").read_text("utf-8"))

    @property
    def names(self) -> list[str]:
        return sorted(item.name for item in self._root.iterdir() if not item.name.startswith("."))

    def receive(self, name: str, stream: IO[bytes], size: int) -> None:
        """``name`` may hold the folders of a dropped folder."""
        limits.UPLOAD.check(size, name)
        limits.UNPACKED.check(self._received + size, "The upload")
        parts = PurePosixPath(name).parts
        if not parts or any(part in ("/", "//", "..") or set(part) & _FORBIDDEN for part in parts):
            raise InputError(f"{name!r} cannot be the name of an uploaded file.")
        path, partial = self._root.joinpath(*parts), self._folder / secrets.token_hex(8)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                shutil.copyfileobj(stream, file, _CHUNK)
            partial.replace(path)  # a cut upload must not pass for a short file
        except OSError as error:
            raise ProjectError(f"{name} could not be stored: {cause_of(error)}.") from error
        finally:
            partial.unlink(missing_ok=True)
        self._received, self.dataset = self._received + size, None

    def remove(self, name: str) -> None:
        if name in self.names:
            (shutil.rmtree if (self._root / name).is_dir() else os.unlink)(self._root / name)
        self.dataset = None

    def read(self, given: dict[str, Any]) -> None:
        """Read the files in the background, with the options that override the guesses."""
        if given.get("encoders", NONE) != NONE:
            raise InputError("Encoders name models on the server, so only commands can use them.")
        for name in "labels", "truth":
            if not isinstance(given.get(name), str | None):
                raise InputError(f"{name} must be the name of a column or of an uploaded file.")
        options, self._rows = ReadOptions.of(**given), FirstRows()
        self._options = replace(options, confined_to=self._root, watch=self._rows.see, defers=True)
        self._given, self.dataset = given, None
        with suppress(OSError):
            (self._folder / "options.json").write_text(json.dumps(given), "utf-8")
        self.reading.request(cancel=True)

    def status(self) -> UploadStatus:
        status, dataset = self.reading.status, self.dataset
        return {
            "busy": status.busy,
            "step": status.step,
            "share": status.share,
            "code": status.code,
            "subject": status.subject,
            "failure": status.failure and self._without_paths(status.failure),
            "names": self.names,
            "options": self._given,
            "tables": self._rows.tables(dataset),
            "summary": summarise(dataset) if dataset else None,
        }

    def leave_originals(self, project: Path) -> None:
        """An export copies the .h5ad file, and photos that wait are yet to be read."""
        with suppress(OSError):
            for file in self._root.glob("*.h5ad"):
                (project / KEPT_SOURCES).mkdir(exist_ok=True)
                shutil.move(file, project / KEPT_SOURCES / file.name)
            if self.dataset and photos_wait(self.dataset):
                (project / WAITING_SOURCES).mkdir()
                for source in self._sources(self._options):
                    shutil.move(source, project / WAITING_SOURCES / source.name)

    def close(self) -> None:
        self._worker.close()

    def discard(self) -> None:
        self.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def read_like(self, known: Dataset) -> tuple[Dataset, ReadOptions]:
        """As more samples of that data set. Only the files' layout is taken from the page."""
        self.reading.cancel()
        layout = {name: self._given.get(name) for name in _LAYOUT}
        options = options_like(known, layout)
        # Its encoders may be folders outside the upload, and the views name them too.
        options = replace(
            options,
            confined_to=self._root,
            encoders=() if any(v.encoder for v in known.views) else options.encoders,
        )
        try:
            return read_dataset(self._sources(options), options), options
        except InputError as error:
            message = self._without_paths(str(error))
            raise InputError(message, code=error.code, subject=error.subject) from error

    def _sources(self, options: ReadOptions) -> list[Path]:
        named = options.labels, options.truth, options.previews
        return [self._root / one for one in self.names if one not in named]

    def _without_paths(self, message: str) -> str:
        return message.replace(str(self._root / "_")[:-1], "")

    def _read(self, progress: Progress) -> None:
        options = self._options
        dataset = read_dataset(self._sources(options), options, progress)
        summarise(dataset)  # which refuses what a project would
        if options is self._options:
            self.dataset = dataset
