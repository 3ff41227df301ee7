"""The projects that a server can open, those that it has open, and files on their way in."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from jgcviz import limits
from jgcviz.core.copying import copy_as_tags
from jgcviz.core.intake.uploaded_files import new_upload, upload_folder
from jgcviz.core.intake.uploads import Upload
from jgcviz.core.llm.client import checked_address
from jgcviz.core.opening import PROJECTS, folder_name, open_demo
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.cells import free_name
from jgcviz.datasets.demos import DEMOS
from jgcviz.errors import Code, InputError, ProjectError
from jgcviz.store.dataset_files import read_description
from jgcviz.store.folder import is_project, require_vacant
from jgcviz.store.people import Invitation, People
from jgcviz.web.replies import Catalogue, StoredProject
from jgcviz.web.service import PageService
from jgcviz.web.shelf import REMOVED, free_place, moved

_MOST_UPLOADS = 4  # in memory; the others wait on the disk
_IDLE_SECONDS = 600  # after which a project makes room for another


class Library:
    """Pages name projects by name and id. They never see or send a path."""

    def __init__(
        self,
        home: Workspace | None,
        first_folder: Path | None = None,
        *,
        is_lent: bool = False,
        llm_servers: Sequence[str] = (),
    ) -> None:
        """``first_folder`` is where the user wants the project that the page will create.

        A ``home`` that ``is_lent`` belongs to a program, which goes on using it.
        """
        self._llm_servers = [*dict.fromkeys(map(checked_address, llm_servers))]
        project = PageService(home, self._llm_servers) if home else None
        self._home, self._is_lent = project and project.uid, is_lent
        self._open = {project.uid: project} if project else {}
        self._used: dict[str, float] = {}
        self._uploads: dict[str, Upload] = {}
        self._first_folder, self._lock = first_folder, threading.RLock()
        self._folders = [one for one in (project and project.folder, first_folder) if one]

    @property
    def home(self) -> PageService | None:
        """What the bare address shows."""
        return self.project(self._home) if self._home else None

    def project(self, uid: str | None) -> PageService:
        """Rows mean nothing in another project, so every request names the one that it means."""
        if project := self._open.get(uid or ""):
            self._used[project.uid] = time.monotonic()
            return self._renewed(project)
        # A page may have outlived a restart, and must still deliver its labels.
        with self._lock:  # it may be on its way to another name
            if uid is not None and (folder := self._folder_with(uid)):
                return self._opened(folder, Workspace)
        is_removed = uid is not None and uid in map(_uid_of, self._removed().values())
        raise ProjectError(
            "This project has been removed. Restore it on the Data page."
            if is_removed
            else "The page is of another project than the server has. Reload it.",
            code=Code.OTHER_PROJECT,
        )

    def invitation(self, uid: str, key: str) -> Invitation | None:
        """It opens no project, as anybody may ask."""
        if project := self._open.get(uid):
            return project.team.people.keyed(key)
        folder = self._folder_with(uid)
        return People(folder).keyed(key) if folder else None

    def uids(self) -> dict[str, str]:
        """By the projects' names."""
        return {name: uid for name, at in self._stored().items() if (uid := _uid_of(at))}

    def named(self, name: str | None) -> PageService | None:
        return self._opened(self._folder_named(name), Workspace) if name else self.home

    def catalogue(self, uid: str | None) -> Catalogue:
        in_use = {one.folder.resolve() for one in list(self._open.values())}
        stored = self._stored().items()
        project = self.project(uid) if uid else None
        return {
            "demos": DEMOS,
            "projects": [StoredProject(name=name, open=at in in_use) for name, at in stored],
            "current": self._name_of(project) if project else None,
            "removed": list(self._removed()),
            "lastAddition": project.last_addition() if project else None,
            "summary": project.summary() if project else None,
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

    def rename(self, name: str, wanted: str) -> str:
        if not wanted.strip():
            raise InputError("A project's name cannot be empty.")
        with self._lock:
            folder = self._closed(name)
            self._folders.append(new := moved(folder, folder.with_name(folder_name(wanted))))
        return next(name for name, at in self._stored().items() if at == new)

    def copy_as_tags(self, name: str) -> str:
        """Returns the copy's name."""
        source = self._folder_named(name)
        copy_as_tags(source, target := free_place(source.parent, f"{source.name}-tags"))
        with self._lock:
            self._folders.append(target)
        return self._name_of(self._opened(target, Workspace))

    def remove(self, name: str) -> None:
        with self._lock:
            folder = self._closed(name)
            aside = moved(folder, free_place(folder.parent / REMOVED, folder.name))
            self._home = None if _uid_of(aside) == self._home else self._home

    def restore(self, name: str) -> None:
        with self._lock:
            if (folder := self._removed().get(name)) is None:
                raise InputError(f"There is no removed project named {name!r}.")
            self._folders.append(moved(folder, free_place(folder.parents[1], folder.name)))

    def begin_upload(self) -> str:
        return new_upload()

    def upload(self, key: str) -> Upload:
        if (folder := upload_folder(key)) is None:
            raise InputError("The server no longer has these files. Drop them again.")
        with self._lock:
            self._uploads[key] = upload = self._uploads.pop(key, None) or Upload(folder)
            for idle in list(self._uploads)[:-_MOST_UPLOADS]:
                self._uploads.pop(idle).close()
            return upload

    def create(self, key: str, name: str) -> str:
        name = self.create_from(self.upload(key), name)
        self.discard(key)
        return name

    def create_from(self, upload: Upload, name: str) -> str:
        if (dataset := upload.dataset) is None:
            raise InputError("The files have not been read yet.")
        require_vacant(folder := self._folder_for(name))

        def made(folder: Path) -> Workspace:
            workspace = Workspace.create(folder, dataset)
            upload.leave_originals(dataset, folder)
            return workspace

        return self._name_of(self._opened(folder, made))

    def add(self, key: str, uid: str, author: str) -> int:
        """Returns how many of the upload's samples were new to the project."""
        added = self.project(uid).add_upload(author, self.upload(key))
        self.discard(key)
        return len(added)

    def discard(self, key: str) -> None:
        self.upload(key).discard()
        self._uploads.pop(key, None)

    def close(self) -> None:
        for upload in self._uploads.values():
            upload.close()
        for project in self._open.values():
            if not (self._is_lent and project.uid == self._home):
                project.close()

    def _stored(self) -> dict[str, Path]:
        stored = sorted(PROJECTS.iterdir()) if PROJECTS.is_dir() else []
        found: dict[str, Path] = {}
        for path in dict.fromkeys(map(Path.resolve, [*self._folders, *stored])):
            if is_project(path) and not path.name.startswith(".draft"):
                found[free_name(path.name, found)] = path
        return found

    def _folder_named(self, name: str) -> Path:
        if (folder := self._stored().get(name)) is None:
            raise InputError(f"There is no project named {name!r}.")
        return folder

    def _folder_with(self, uid: str) -> Path | None:
        """None also if copies share it."""
        same = [folder for folder in self._stored().values() if _uid_of(folder) == uid]
        return same[0] if len(same) == 1 else None

    def _removed(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for place in dict.fromkeys(
            [PROJECTS.resolve(), *(f.resolve().parent for f in self._folders)]
        ):
            for path in filter(is_project, sorted(place.glob(f"{REMOVED}/*"))):
                found[free_name(path.name, found)] = path
        return found

    def _closed(self, name: str) -> Path:
        """Its pages go on, as the next request opens it again wherever it then is."""
        folder = self._folder_named(name)
        for uid, project in list(self._open.items()):
            if project.folder.resolve() == folder:
                if self._is_lent and uid == self._home:
                    raise ProjectError(f"{name} is open in a Python program. Close it there first.")
                self._open.pop(uid).close()
        return folder

    def _renewed(self, project: PageService) -> PageService:
        if project.is_current:
            return project
        with self._lock:
            if (newest := self._open.get(project.uid, project)) is project:
                newest = self._open[project.uid] = project.renewed()
            return newest

    def _name_of(self, project: PageService) -> str:
        folder = project.folder.resolve()
        return next((name for name, at in self._stored().items() if at == folder), folder.name)

    def _folder_for(self, name: str) -> Path:
        wanted = self._first_folder
        return wanted if wanted and not is_project(wanted) else PROJECTS / folder_name(name)

    def _opened(self, folder: Path, opener: Callable[[Path], Workspace]) -> PageService:
        with self._lock:
            for project in self._open.values():
                if project.folder.resolve() == folder.resolve():
                    return self._renewed(project)
            if twin := self._open.get(_uid_of(folder) or ""):
                raise ProjectError(
                    f"{folder.name} is a copy of {twin.folder.name}, which is open. "
                    "Serve it with a command of its own."
                )
            for uid, used in list(self._used.items()):
                is_idle = time.monotonic() - used > _IDLE_SECONDS
                if is_idle and uid in self._open and uid != self._home:
                    self._open.pop(uid).close()
            project = PageService(opener(folder), self._llm_servers)
            self._open[project.uid], self._used[project.uid] = project, time.monotonic()
            return project


def _uid_of(folder: Path) -> str | None:
    with suppress(OSError, ValueError, KeyError):
        return str(read_description(folder)["uid"])
    return None
