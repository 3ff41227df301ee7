"""Create a project from a demo or from files, or resume the one that they made before."""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from jgcviz.core.copying import copy_as_tags
from jgcviz.core.model.choice import ModelChoice, ModelSpec
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.demos import DEMO_MODELS, read_demo
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import describe_sources, read_dataset
from jgcviz.errors import InputError, ProjectError
from jgcviz.progress import Progress, silent
from jgcviz.progress_bar import progress_bar
from jgcviz.store.folder import ProjectFolder, is_project, require_vacant
from jgcviz.store.log import Origin

PROJECTS: Final = Path("jgcviz-projects")
_CHANGED: Final = "is new or has changed"


class GrownSourceError(ProjectError):
    def __init__(self, folder: Path, sources: Sequence[Path], difference: str) -> None:
        command = shlex.join(["jgcviz", "add", *map(str, [folder, *sources])])
        super().__init__(
            f"{folder} was made from other data: {difference}.\nAdd its new samples with "
            f"`{command}`, resume with `jgcviz serve {folder}`, or choose another --project."
        )
        self.folder, self.difference = folder, difference


def folder_name(wanted: str) -> str:
    """A name that is one plain folder on every system."""
    return re.sub(r"[^\w.-]+", "-", wanted).strip(".-")[:80] or "project"


def open_to_serve(
    sources: Sequence[Path], reading: dict[str, Any], folder: Path | None, model: ModelSpec
) -> Workspace | None:
    """None if there is no data yet, so that the page must ask for it."""
    choice = ModelChoice.parse(model) if model else None
    if len(sources) == 1 and is_project(sources[0]) and reading.get("tags"):
        require_no_options(reading | {"tags": None, "tag_separator": None, "encoders": None})
        folder = _of_tags(sources[0], folder, reading.get("tag_separator"))
        sources, reading = (), {"encoders": reading.get("encoders")}
    if len(sources) == 1 and is_project(sources[0]):
        folder, sources = sources[0], ()
    if sources:
        with progress_bar() as progress:
            return open_sources(sources, ReadOptions.of(**reading), folder, choice, progress)
    if folder and is_project(folder):
        require_no_options(reading | {"encoders": None})
        return resume(folder, choice, ReadOptions.of(**reading).encoders)
    require_no_options(reading)
    if choice:
        raise InputError("--model needs sources or a project.")
    if folder:
        require_vacant(folder)
    return None


def _of_tags(source: Path, folder: Path | None, separator: str | None) -> Path:
    """The project itself if it has tags, or else a copy that has, which is made once."""
    if _has_tags(source):
        return source
    folder = folder or source.resolve().with_name(f"{source.resolve().name}-tags")
    if not (is_project(folder) and _has_tags(folder)):
        copy_as_tags(source, folder, separator)
    return folder


def _has_tags(folder: Path) -> bool:
    with closing(ProjectFolder(folder, writable=False)) as stored:
        return stored.dataset.has_tags


def require_no_options(reading: dict[str, Any]) -> None:
    if any(value not in (None, ()) for value in reading.values()):
        raise InputError("Options for reading need sources to read.")


def resume(folder: Path, choice: ModelChoice | None, encoders: Sequence[str] = ()) -> Workspace:
    """Open a project, and switch its model or its encoders if others are chosen."""
    with ExitStack() as stack:
        workspace = stack.enter_context(closing(Workspace(folder)))
        if encoders:
            with progress_bar() as progress:
                workspace.intake.set_encoders(encoders, Origin(), progress)
        if choice:
            workspace.choose(choice, Origin())
        stack.pop_all()
    return workspace


def open_demo(name: str, folder: Path | None = None, model: ModelSpec = None) -> Workspace:
    folder, choice = (
        folder or PROJECTS / folder_name(name),
        ModelChoice.parse(model) if model else None,
    )
    if not is_project(folder):
        choice = choice or ModelChoice.parse(DEMO_MODELS.get(name))
        return Workspace.create(folder, read_demo(name, to_serve=True), choice)
    with closing(ProjectFolder(folder, writable=False)) as stored:
        if stored.dataset.reading.get("demo") != name:
            raise ProjectError(f"{folder} does not hold the {name} demo. Use another --project.")
    return resume(folder, choice)


def open_sources(
    sources: Sequence[Path],
    options: ReadOptions,
    folder: Path | None,
    choice: ModelChoice | None = None,
    progress: Progress = silent,
) -> Workspace:
    folder = folder or PROJECTS / folder_name(sources[0].resolve().stem)
    if not is_project(folder):
        require_vacant(folder)
        names_views = choice is not None and bool(choice.views_off)  # which may be the encoders'
        quickly = replace(options, defers=True, postpones_encoders=not names_views)
        dataset = read_dataset(sources, quickly, progress)
        dataset.reading["label_columns"] = _label_columns(options)
        return Workspace.create(folder, dataset, choice)
    with closing(ProjectFolder(folder, writable=False)) as stored:
        difference = _difference(stored, sources, options)
    if difference and difference.endswith(_CHANGED):
        raise GrownSourceError(folder, sources, difference)
    if difference:
        raise ProjectError(
            f"{folder} was made from other data: {difference}.\n"
            f"Resume it as it is with `jgcviz serve {folder}`, or choose another --project."
        )
    return resume(folder, choice, options.encoders)


def _difference(folder: ProjectFolder, sources: Sequence[Path], options: ReadOptions) -> str | None:
    """Labels belong to rows, so a project resumes only on data that it has read."""
    files = [Path(name) for name in options.label_columns if os.path.isfile(name)]  # noqa: PTH113
    stored, now = folder.dataset, describe_sources([*sources, *files])
    known = {one["sha256"] for one in folder.sources}
    if changed := [one["name"] for one in now if one["sha256"] not in known]:
        return f"{', '.join(changed)} {_CHANGED}"
    given = {part for one in now for part in one.values()}
    if dropped := [one["name"] for one in stored.sources if given.isdisjoint(one.values())]:
        return f"it also has {', '.join(dropped)}"
    before = stored.reading.get("options", {}) | stored.reading.get("label_columns", {})
    for name, value in (options.remembered() | _label_columns(options)).items():
        if name != "encoders" and before.get(name) != (
            list(value) if isinstance(value, tuple) else value
        ):
            return f"it was read with another setting of {name.replace('_', ' ')}"
    return None


def _label_columns(options: ReadOptions) -> dict[str, str]:
    given = {"labels": options.labels, "truth": options.truth}
    return {role: Path(name).name for role, name in given.items() if isinstance(name, str)}
