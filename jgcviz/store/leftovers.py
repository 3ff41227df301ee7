"""Clear away what a killed program has left in a project's folder."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Final

from jgcviz import drafts
from jgcviz.store.dataset_files import DESCRIPTION
from jgcviz.store.layout import BATCHES, INBOX

_MOVING: Final = "moving.json"
_STAGES: Final = ("", ".waiting", ".taken", ".reply")


def sweep_project(project: Path, committed: Collection[str] | None) -> None:
    """Only for the writer. No batch is removed if it is not known which are ``committed``."""
    for folder in project, project / "study":
        drafts.sweep(folder)
    sweep_inbox(project)
    for batch in project.glob(f"{BATCHES}/*") if committed is not None else ():
        if batch.name.isdecimal() and batch.is_dir() and batch.name not in (committed or ()):
            drafts.remove(batch)


def sweep_inbox(project: Path) -> None:
    """A stage is named after its sender's draft, and is of no use without the sender."""
    for stage in project.glob(f"{INBOX}/*"):
        # Earlier releases left out the prefix. They cannot open a project that a writer has had.
        sender = stage.with_name(f".draft-{stage.stem.removeprefix('.draft-')}")
        if stage.suffix in _STAGES and drafts.is_draft(sender) and not drafts.is_in_use(sender):
            drafts.remove(stage)
    drafts.sweep(project / INBOX)


def fill(folder: Path, draft: Path) -> None:
    """Move a draft's files up into its folder. The last one makes that a project."""
    names = sorted((item.name for item in draft.iterdir()), key=lambda name: name == DESCRIPTION)
    (draft / _MOVING).write_text(json.dumps(names), "utf-8")
    try:
        for name in names:
            (draft / name).rename(folder / name)
    except BaseException:
        _take_back(draft)
        raise


def is_half_filled(folder: Path) -> bool:
    return any(map(_moved_out_of, drafts.drafts_in(folder)))


def undo_dead_filling(folder: Path) -> None:
    for draft in drafts.drafts_in(folder):
        if not drafts.is_in_use(draft):
            _take_back(draft)
    drafts.sweep(folder)


def _take_back(draft: Path) -> None:
    for name in _moved_out_of(draft):
        with suppress(OSError):
            (draft.parent / name).rename(draft / name)


def _moved_out_of(draft: Path) -> list[str]:
    """By a `fill` that has not come to its end."""
    with suppress(OSError, ValueError):
        if (draft / DESCRIPTION).exists():
            names = json.loads((draft / _MOVING).read_text("utf-8"))
            return [name for name in names if not (draft / name).exists()]
    return []
