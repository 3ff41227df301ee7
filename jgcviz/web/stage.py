"""The project that the server is showing."""

import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeVar, cast

from jgcviz.errors import ProjectError
from jgcviz.service.churn import Churn
from jgcviz.service.desk import Desk
from jgcviz.service.intake import Intake
from jgcviz.service.opening import PROJECTS, folder_name
from jgcviz.service.project import Project
from jgcviz.service.review import Reviewer
from jgcviz.service.workspace import Workspace
from jgcviz.store.folder import is_project

_MOST_INTAKES = 4


class _Closable(Protocol):
    def close(self) -> None: ...


Closing = TypeVar("Closing", bound=_Closable)


class OtherProjectError(ProjectError):
    """A page speaks of a project that the server does not have open."""


class Scene:
    """An open project, and what the server keeps about the pages that look at it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.workspace: Workspace = project.workspace
        self.nonce = secrets.token_hex(4)  # version numbers start again when the server does
        self.desk = Desk(self.workspace.model, self.workspace.book)
        self.reviewer = Reviewer(self.workspace.model, self.workspace.book)
        self.churn = Churn()
        self._kept: dict[str, _Closable] = {}
        self._keeping = threading.Lock()
        self.workspace.model.start()

    def kept(self, key: str, make: Callable[[], Closing]) -> Closing:
        """One object under this key for as long as the project is open."""
        with self._keeping:
            if key not in self._kept:
                self._kept[key] = make()
            return cast(Closing, self._kept[key])

    def close(self) -> None:
        for kept in self._kept.values():
            kept.close()
        self.reviewer.worker.close()
        self.project.close()


class Stage:
    def __init__(self, project: Project | None, first_folder: Path | None = None) -> None:
        """``first_folder`` is where the user wants the project that the page will create."""
        self.scene = Scene(project) if project else None
        self.intakes: dict[str, Intake] = {}
        self._first_folder = first_folder
        self._shown = [project.workspace.folder.path] if project else []
        self._lock = threading.Lock()

    def scene_for(self, uid: str | None) -> Scene:
        """Rows mean nothing in another project, so every request names the one that it means."""
        scene = self.scene
        if scene is None or uid != scene.workspace.folder.uid:
            raise OtherProjectError("The server has another project open now. Reload the page.")
        return scene

    def projects(self) -> dict[str, Path]:
        """All that the page may open, by name. It never sees or sends a path."""
        stored = sorted(PROJECTS.iterdir()) if PROJECTS.is_dir() else []
        found: dict[str, Path] = {}
        for path in dict.fromkeys(map(Path.resolve, [*stored, *self._shown])):
            if is_project(path) and not path.name.startswith(".draft"):
                found[f"{path.name} ({len(found)})" if path.name in found else path.name] = path
        return found

    def folder_for(self, name: str) -> Path:
        wished = self._first_folder
        return wished if wished and not is_project(wished) else PROJECTS / folder_name(name)

    def is_showing(self, folder: Path) -> bool:
        return bool(self.scene and self.scene.workspace.folder.path.resolve() == folder.resolve())

    def show(self, folder: Path, opener: Callable[[Path], Project]) -> None:
        """The old project closes only once the new one has opened."""
        with self._lock:
            if self.is_showing(folder):
                return
            earlier, self.scene = self.scene, Scene(opener(folder))
            self._shown.append(folder)
            if earlier:
                earlier.close()

    def new_intake(self) -> str:
        with self._lock:
            for abandoned in list(self.intakes)[: 1 - _MOST_INTAKES]:
                self.intakes.pop(abandoned).close()
            self.intakes[key := secrets.token_hex(8)] = Intake()
            return key

    def close(self) -> None:
        while self.intakes:
            self.intakes.popitem()[1].close()
        if self.scene:
            self.scene.close()
