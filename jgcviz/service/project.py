"""The public `Project`."""

from collections import defaultdict
from collections.abc import Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError
from jgcviz.progress_bar import progress_bar
from jgcviz.queries.queue import Strategy
from jgcviz.schema import Dataset
from jgcviz.service.model_choice import ModelChoice, ModelSpec
from jgcviz.service.results import prediction_table
from jgcviz.service.workspace import Workspace
from jgcviz.store.folder import create_folder, require_vacant
from jgcviz.store.log import Origin


class Project:
    """A data set, its labels and a model that follows them, kept in a folder.

    Make one with `create` or `open`. Every method may be called from any thread.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace  # for the page and the commands; not part of the interface

    @classmethod
    def create(
        cls,
        folder: str | PathLike[str],
        sources: Any,
        *,
        labels: Any = None,
        truth: Any = None,
        model: ModelSpec = None,
        **options: Any,
    ) -> Self:
        """Read the sources into a new project folder, and open it.

        Parameters
        ----------
        sources : path, array or DataFrame, or a list or dict of them
        labels, truth : column name, path, mapping from id to class, or one value a sample
            The labels to start from, and ground truth that the model never sees.
        model : str or dict
            A model's name, or a dict of ``name`` and parameters.
        **options
            How to read the sources; the commands' options, with underscores.
        """
        choice = ModelChoice.parse(model)
        require_vacant(Path(folder))
        reading = ReadOptions.of(labels=labels, truth=truth, **options)
        with progress_bar() as progress:
            dataset = read_dataset(sources, reading, progress)
        return cls.from_dataset(Path(folder), dataset, choice)

    @classmethod
    def from_dataset(cls, folder: Path, dataset: Dataset, choice: ModelChoice) -> Self:
        """For the page and the commands; not part of the interface."""
        choice.views_used(dataset)
        create_folder(folder, dataset, choice.spec())
        return cls.open(folder)

    @classmethod
    def open(cls, folder: str | PathLike[str]) -> Self:
        """Open a project. Only one program at a time may have it open."""
        return cls(Workspace(Path(folder)))

    @property
    def ids(self) -> list[str]:
        """Every sample's id, in order."""
        return list(self.workspace.dataset.ids)

    @property
    def classes(self) -> list[str]:
        """The class names, in the order in which they were added."""
        return list(self.workspace.book.labels.classes.names.values())

    @property
    def model(self) -> dict[str, Any]:
        """The model's name and changed parameters. Set it to whatever `create` takes."""
        return self.workspace.model.choice.spec()

    @model.setter
    def model(self, model: ModelSpec) -> None:
        self.workspace.choose(ModelChoice.parse(model), Origin())

    def suggest(self, count: int = 1, *, strategy: str = "influence") -> list[str]:
        """The ids of the best unlabeled samples to ask about, best first."""
        if not isinstance(count, Integral) or count < 0:
            raise InputError(f"count must be a whole number of at least 0, not {count!r}.")
        chosen, model = Strategy.parse(strategy), self.workspace.model
        if count > 1:  # a batch binds many answers, so it deserves the newest model
            model.catch_up()
        else:
            model.first_snapshot()
        snapshot, queue = model.queue(count, np.zeros(0, int), chosen)
        if snapshot is None:
            raise model.failure()
        ids = self.workspace.dataset.ids
        return [ids[snapshot.ground.rows[suggestion.node]] for suggestion in queue]

    def label(self, labels: Mapping[str, str | None], *, author: str | None = None) -> None:
        """Label samples as one action. Returns once it is saved and the scores are updated.

        A new name creates its class, and None clears a label.
        """
        if not hasattr(labels, "items"):
            raise InputError(f"labels must map ids to classes, not be a {type(labels).__name__}.")
        rows_by_name: defaultdict[str | None, list[int]] = defaultdict(list)
        for sample, name in labels.items():
            if not isinstance(name, str | Integral | None):
                raise InputError(f"The class of {sample!r} must be text or None, not {name!r}.")
            rows_by_name[None if name is None else str(name)].append(self._row(sample))
        if rows_by_name:
            self.workspace.book.label(rows_by_name, _origin(author))
            self._follow()

    def undo(self, *, author: str | None = None) -> bool:
        """Take back the author's last action. False if there is none."""
        undone = self.workspace.book.undo(_origin(author))
        self._follow()
        return undone is not None

    def redo(self, *, author: str | None = None) -> bool:
        """Repeat the action that the author last took back. False if there is none."""
        redone = self.workspace.book.redo(_origin(author))
        self._follow()
        return redone is not None

    def wait(self, timeout: float | None = None) -> None:
        """Wait until the graph has been re-learned for the current labels."""
        self.workspace.model.settled(timeout)

    def predictions(self, *, probabilities: bool = False) -> pd.DataFrame:
        """One row a sample: ``id``, ``label``, ``source``, ``confidence`` and ``margin``.

        With ``probabilities``, also ``probability:NAME`` for each class.
        """
        snapshot = self.workspace.model.first_snapshot()
        return prediction_table(self.workspace, snapshot, probabilities=probabilities)

    def close(self) -> None:
        """Stop the background work and let other programs open the project."""
        self.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _row(self, sample: object) -> int:
        row = self.workspace.row_of.get(str(sample))
        if row is None:
            raise InputError(f"There is no sample with the id {sample!r}.")
        return row

    def _follow(self) -> None:
        self.workspace.model.labels_changed()
        self.workspace.model.snapshot()


def _origin(author: str | None) -> Origin:
    return Origin("" if author is None else str(author).strip())
