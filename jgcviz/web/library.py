"""The projects that a server can open, those that it has open, and files on their way in."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jgcviz import limits
from jgcviz.core.intake.uploads import Upload, new_upload, upload_folder
from jgcviz.core.opening import PROJECTS, folder_name, open_demo
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.cells import free_name
from jgcviz.datasets.demos import DEMOS
from jgcviz.errors import Code, InputError, ProjectError
from jgcviz.store.dataset_files import read_description
from jgcviz.store.folder import is_project, require_vacant
from jgcviz.web.replies import Catalogue, StoredProject
from jgcviz.web.service import PageService

_MOST_UPLOADS = 4  # in memory; the others wait on the disk
_IDLE_SECONDS = 600  # after which a project makes room for another


class Library:
    """Pages name projects by name and id. They never see or send a path."""

    def __init__(self, home: Workspace | None, first_folder: Path | None = None) -> None:
        """``first_folder`` is where the user wants the project that the page will create."""
        self.home = project = PageService(home) if home else None  # which the bare address shows
        self._open = {project.uid: project} if project else {}
        self._used: dict[str, float] = {}
        self._uploads: dict[str, Upload] = {}
        self._first_folder, self._lock = first_folder, threading.RLock()
        self._folders = [one for one in (project and project.folder, first_folder) if one]

    def project(self, uid: str | None) -> PageService:
        """Rows mean nothing in another project, so every request names the one that it means."""
        if project := self._open.get(uid or ""):
            self._used[project.uid] = time.monotonic()
            return project
        # A page may have outlived a restart, and must still deliver its labels.
        same = [folder for folder in self._stored().values() if _uid_of(folder) == uid]
        if uid is None or len(same) != 1:
            raise ProjectError(
                "The page is of another project than the server has. Reload it.",
                code=Code.OTHER_PROJECT,
            )
        return self._opened(same[0], Workspace)

    def named(self, name: str | None) -> PageService | None:
        if not name:
            return self.home
        if (folder := self._stored().get(name)) is None:
            raise InputError(f"There is no project named {name!r}.")
        return self._opened(folder, Workspace)

    def catalogue(self, uid: str | None) -> Catalogue:
        in_use = {one.folder.resolve() for one in list(self._open.values())}
        stored = self._stored().items()
        return {
            "demos": DEMOS,
            "projects": [StoredProject(name=name, open=at in in_use) for name, at in stored],
            "summary": self.project(uid).summary() if uid else None,
            "largestUpload": limits.UPLOAD.most,
        }

    def open(self, demo: str | None, name: str | None) -> str:
        """Returns the name in the project's address."""
        if demo:
            return self._name_of(
                self._opened(self._folder_for(demo), lambda at: open_demo(demo, at))
            )
        if name and (project := self.named(name)):
            return self._name_of(project)
        raise InputError("There is no project of that name.")

    def begin_upload(self) -> str:
        return new_upload()

    def has_upload(self, key: str) -> bool:
        return upload_folder(key) is not None

    def upload(self, key: str) -> Upload:
        if (folder := upload_folder(key)) is None:
            raise InputError("The server no longer has these files. Drop them again.")
        with self._lock:
            self._uploads[key] = upload = self._uploads.pop(key, None) or Upload(folder)
            for idle in list(self._uploads)[:-_MOST_UPLOADS]:
                self._uploads.pop(idle).close()
            return upload

    def create(self, key: str, name: str) -> str:
        if (dataset := self.upload(key).dataset) is None:
            raise InputError("The files have not been read yet.")
        require_vacant(folder := self._folder_for(name))

        def made(folder: Path) -> Workspace:
            workspace = Workspace.create(folder, dataset)
            self.upload(key).leave_originals(folder)
            return workspace

        project = self._opened(folder, made)
        self.discard(key)
        return self._name_of(project)

    def add(self, key: str, uid: str, author: str) -> int:
        """Returns how many of the upload's samples were new to the project."""
        added = self.project(uid).add_upload(author, self.upload(key))
        self.discard(key)
        return len(added)

    def discard(self, key: str) -> None:
        self.upload(key).discard()
        self._uploads.pop(key, None)

    def close(self, *, keeps_home: bool = False) -> None:
        for upload in self._uploads.values():
            upload.close()
        for project in self._open.values():
            if not (keeps_home and project is self.home):
                project.close()

    def _stored(self) -> dict[str, Path]:
        stored = sorted(PROJECTS.iterdir()) if PROJECTS.is_dir() else []
        found: dict[str, Path] = {}
        for path in dict.fromkeys(map(Path.resolve, [*self._folders, *stored])):
            if is_project(path) and not path.name.startswith(".draft"):
                found[free_name(path.name, found)] = path
        return found

    def _name_of(self, project: PageService) -> str:
        return next(name for name, at in self._stored().items() if at == project.folder.resolve())

    def _folder_for(self, name: str) -> Path:
        wanted = self._first_folder
        return wanted if wanted and not is_project(wanted) else PROJECTS / folder_name(name)

    def _opened(self, folder: Path, opener: Callable[[Path], Workspace]) -> PageService:
        with self._lock:
            for project in self._open.values():
                if project.folder.resolve() == folder.resolve():
                    return project
            if twin := self._open.get(_uid_of(folder) or ""):
                raise ProjectError(
                    f"{folder.name} is a copy of {twin.folder.name}, which is open. "
                    "Serve it with a command of its own."
                )
            for uid, used in list(self._used.items()):
                is_idle = time.monotonic() - used > _IDLE_SECONDS
                if is_idle and self._open.get(uid, self.home) is not self.home:
                    self._open.pop(uid).close()
            project = PageService(opener(folder))
            self._open[project.uid], self._used[project.uid] = project, time.monotonic()
            return project


def _uid_of(folder: Path) -> str | None:
    with suppress(OSError, ValueError, KeyError):
        return str(read_description(folder)["uid"])
    return None
