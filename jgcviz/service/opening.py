"""Create a project from a demo or from files, or resume the one that they made before."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from jgcviz.datasets.demos import read_demo
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import describe_sources, read_dataset
from jgcviz.errors import ProjectError
from jgcviz.progress import Progress, silent
from jgcviz.service.model_choice import ModelChoice
from jgcviz.service.project import Project
from jgcviz.store.folder import is_project, require_vacant

PROJECTS: Final = Path("jgcviz-projects")


def folder_name(wish: str) -> str:
    """A name that is one plain folder on every system."""
    return re.sub(r"[^\w.-]+", "-", wish).strip(".-")[:80] or "project"


def open_demo(name: str, folder: Path | None = None) -> Project:
    folder = folder or PROJECTS / folder_name(name)
    if not is_project(folder):
        return Project.from_dataset(folder, read_demo(name), ModelChoice())
    project = Project.open(folder)
    if project.workspace.dataset.reading.get("demo") != name:
        project.close()
        raise ProjectError(
            f"{folder} holds other data than the {name} demo. Use another --project."
        )
    return project


def open_sources(
    sources: Sequence[Path], options: ReadOptions, folder: Path | None, progress: Progress = silent
) -> Project:
    folder = folder or PROJECTS / folder_name(sources[0].resolve().stem)
    if not is_project(folder):
        require_vacant(folder)
        return Project.from_dataset(folder, read_dataset(sources, options, progress), ModelChoice())
    now = describe_sources(sources)
    project = Project.open(folder)
    known = {source["sha256"] for source in project.workspace.dataset.sources}
    if changed := [source["name"] for source in now if source["sha256"] not in known]:
        project.close()
        raise ProjectError(
            f"{folder} was made from other data: {', '.join(changed)} is new or has changed.\n"
            f"Resume it with `jgcviz serve {folder}`, or give the new data another --project."
        )
    return project
