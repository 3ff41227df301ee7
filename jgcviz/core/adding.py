"""Add samples or labels to a project from files, or take the last addition out."""

import shlex
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from jgcviz.core.intake.addition import options_for, planned
from jgcviz.core.intake.inbox import hand_over
from jgcviz.core.intake.summary import notes_of
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.prediction.predictor import as_sources
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.additions import in_terms_of
from jgcviz.datasets.joining import Placed
from jgcviz.datasets.labels import settle_labels
from jgcviz.datasets.options import NONE
from jgcviz.datasets.part import Part
from jgcviz.datasets.reading import read_dataset
from jgcviz.progress_bar import progress_bar
from jgcviz.schema import Dataset
from jgcviz.store.folder import ProjectFolder, is_held, require_project
from jgcviz.store.label_book import rows_by_class
from jgcviz.store.log import Origin
from jgcviz.words import counted


def read_more(inputs: Inputs, sources: Any, options: dict[str, Any]) -> Dataset:
    """As the known samples were read, and in their terms."""
    known = inputs.dataset
    reading = options_for(known, inputs.labels, options)
    with progress_bar() as progress:
        new = read_dataset(as_sources(sources, known.text_columns), reading, progress)
    return in_terms_of(known, new, reading)


def add_to(
    folder: Path, sources: Sequence[Path], reading: dict[str, Any], *, dry_run: bool = False
) -> list[str]:
    """Directly, or through the server that has the project open. Returns what there is to say."""
    with closing(ProjectFolder(folder, writable=False)) as stored:
        new = read_more(Inputs.of(stored), sources, reading)
        _, addition = planned(stored.dataset, stored.book.labels, new)
    if dry_run:
        return [*notes_of(new), str(addition), "Nothing was added, as this is a dry run."]
    if is_held(folder):
        added = hand_over(folder, new)
    else:
        with closing(Workspace(folder)) as workspace:
            added = workspace.intake.add(new, Origin())
    known = f" {len(new) - len(added):,} were in it already." * (len(added) < len(new))
    done = f"Added {counted(len(added), 'sample')} to {folder}.{known}"
    undo = [f"`{shlex.join(['jgcviz', 'add', str(folder), '--undo'])}` takes that back."]
    return [*notes_of(new), str(addition), done, *(undo if added else ())]


def add_labels(folder: Path, reading: dict[str, Any]) -> list[str]:
    """For the samples that the project has, as one action."""
    with closing(ProjectFolder(folder)) as stored:
        dataset, book, notes = stored.dataset, stored.book, list[str]()
        own = Placed(Part("", len(dataset), texts=dataset.texts), np.arange(len(dataset)))
        options = options_for(dataset, book.labels, reading | {"truth": NONE})
        names = settle_labels(dataset.ids, [own], options, notes).classes.get("labels", [])
        book.label(rows_by_class(names), Origin(), marks={"imported": True})
    return [*notes[:-1], f"Labeled {counted(sum(map(bool, names)), 'sample')} of {folder}."]


def undo_addition(folder: Path) -> str:
    require_project(folder)
    if is_held(folder):
        ids = hand_over(folder, None)
    else:
        with closing(ProjectFolder(folder)) as stored:
            ids = stored.withdraw(Origin())
    return f"Took {counted(len(ids), 'sample')} out of {folder}."
