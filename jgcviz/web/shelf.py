"""Rename a closed project's folder, or set it aside. Nothing here deletes a label."""

from contextlib import suppress
from pathlib import Path
from typing import Final

from jgcviz.datasets.cells import free_name
from jgcviz.errors import ProjectError, cause_of
from jgcviz.store.folder import is_held

REMOVED: Final = ".removed"  # a folder beside the projects


def moved(folder: Path, target: Path) -> Path:
    if is_held(folder):
        raise ProjectError(f"{folder.name} is open in another program. Close it there first.")
    if target.exists() and not target.samefile(folder):  # only the case may differ
        raise ProjectError(f"There is a folder named {target.name} already. Choose another name.")
    try:
        target.parent.mkdir(exist_ok=True)
        folder.rename(target)
    except OSError as error:
        raise ProjectError(f"{folder.name} cannot be moved: {cause_of(error)}.") from error
    with suppress(OSError):
        (target.parent / REMOVED).rmdir()  # if the last one has come back
    return target


def free_place(folder: Path, name: str) -> Path:
    return folder / free_name(name, {one.name for one in folder.glob("*")})
