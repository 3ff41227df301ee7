"""What tests reach for behind the promised interface."""

import json

from jgcviz import Project
from jgcviz.core.workspace import Workspace
from jgcviz.store.seal import read_seal, read_spare_ids, stamps_of, write_seal
from jgcviz.web.service import PageService


def project_of(folder, dataset):
    return Project(Workspace.create(folder, dataset))


def serve(project):
    """A new service for the project's pages. It ends with the project."""
    return PageService(project._workspace)


def uid_of(project):
    return project._workspace.folder.uid


def rewrite_description(folder, description):
    """With new checksums, so that it does not count as damage."""
    (file := folder / "project.json").write_text(json.dumps(description))
    write_seal(folder, read_seal(folder) | stamps_of(folder, [file]), read_spare_ids(folder))
