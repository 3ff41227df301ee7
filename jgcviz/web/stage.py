"""The project that the server is showing."""

import secrets

from jgcviz.errors import ProjectError
from jgcviz.service.desk import Desk
from jgcviz.service.project import Project
from jgcviz.service.workspace import Workspace


class OtherProjectError(ProjectError):
    """A page speaks of a project that the server does not have open."""


class Scene:
    """An open project, and what the server keeps about the pages that look at it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.workspace: Workspace = project.workspace
        self.nonce = secrets.token_hex(4)  # version numbers start again when the server does
        self.desk = Desk(self.workspace.model, self.workspace.book)
        self.workspace.model.start()

    def close(self) -> None:
        self.project.close()


class Stage:
    def __init__(self, project: Project | None) -> None:
        self.scene = Scene(project) if project else None

    def scene_for(self, uid: str | None) -> Scene:
        """Rows mean nothing in another project, so every request names the one that it means."""
        scene = self.scene
        if scene is None or uid != scene.workspace.folder.uid:
            raise OtherProjectError("The server has another project open now. Reload the page.")
        return scene

    def close(self) -> None:
        if self.scene:
            self.scene.close()
