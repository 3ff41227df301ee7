"""What tests reach for behind the promised interface."""

from jgcviz import Project
from jgcviz.core.workspace import Workspace
from jgcviz.web.service import PageService


def project_of(folder, dataset):
    return Project(Workspace.create(folder, dataset))


def serve(project):
    """A new service for the project's pages. It ends with the project."""
    return PageService(project._workspace)


def uid_of(project):
    return project._workspace.folder.uid
