"""Create and open project folders."""

import os
import shutil
import uuid
import zipfile
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from jgcviz.errors import ProjectError
from jgcviz.schema import Dataset
from jgcviz.store.dataset_files import DESCRIPTION, read_dataset, read_description, write_dataset
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Kind, Log, Origin

_LOG = "labels.sqlite"
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile)


class ProjectFolder:
    """An open project. One writer at a time; any number of readers beside it."""

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        if not is_project(path):
            raise ProjectError(f"{path} is not a jgcviz project: it has no {DESCRIPTION}.")
        self.path = path
        with ExitStack() as stack:
            if writable:
                stack.callback(_take_lock(path).release)
            log = stack.enter_context(closing(Log(path / _LOG, writable=writable)))
            try:
                description = read_description(path)
                self.dataset = read_dataset(path, description)
                self.uid: str = description["uid"]
                self.fingerprint: str = description["fingerprint"]
            except _DAMAGE as error:
                raise ProjectError(f"The data in {path} is damaged: {error}") from error
            self.book = stack.enter_context(closing(LabelBook(log, len(self.dataset))))
            self._opened = stack.pop_all()

    def close(self) -> None:
        self._opened.close()


def is_project(path: Path) -> bool:
    return (path / DESCRIPTION).is_file()


def require_vacant(path: Path) -> None:
    if is_project(path):
        raise ProjectError(f"{path} holds a project already. Open it, or choose another folder.")
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise ProjectError(f"{path} exists and is not an empty folder. Choose another one.")


def create_folder(path: Path, dataset: Dataset, model: dict[str, Any]) -> None:
    """Write a whole project or nothing."""
    require_vacant(path)
    # An empty folder may be a mounted volume, which can be filled but not replaced.
    filling = path.is_dir()
    draft = (path if filling else path.parent) / f".draft-{uuid.uuid4().hex}"
    try:
        draft.mkdir(parents=True)
        _write_log(draft, dataset, model)
        write_dataset(draft, dataset)
        _flush(draft)
        if not filling:
            draft.rename(path)
            return
        for item in sorted(draft.iterdir(), key=lambda item: item.name == DESCRIPTION):
            item.rename(path / item.name)
    except OSError as error:
        raise ProjectError(f"{path} cannot be created: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _write_log(folder: Path, dataset: Dataset, model: dict[str, Any]) -> None:
    rows_by_name: defaultdict[str | None, list[int]] = defaultdict(list)
    for row, name in enumerate(dataset.labels or ()):
        if name is not None:
            rows_by_name[name].append(row)
    with closing(LabelBook(Log(folder / _LOG, create=True), len(dataset))) as book:
        book.start(dataset.classes, rows_by_name)
        book.commit(Kind.MODEL, Origin(), model)


def _flush(folder: Path) -> None:
    """Labels name rows, so the rows must survive a power cut as surely as the labels do."""
    for file in filter(Path.is_file, folder.rglob("*")):
        with file.open("r+b") as opened:
            os.fsync(opened.fileno())


def _take_lock(path: Path) -> FileLock:
    lock = FileLock(path / "writer.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise ProjectError(
            f"{path} is open in another program. Close it there first; export works meanwhile."
        ) from None
    except OSError as error:
        raise ProjectError(
            f"{path} cannot be written to: {error.strerror}. "
            "To label, copy it to a folder that can; export works as it is."
        ) from error
    return lock
