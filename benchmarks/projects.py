"""Projects that last for one measurement."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.real_work_protocol import load_set
from jgcviz import Project
from jgcviz.arrays import UNLABELED


@contextmanager
def scratch_project(sources, **options):
    with (
        TemporaryDirectory() as folder,
        Project.create(Path(folder) / "project", sources, **options) as project,
    ):
        yield project


@contextmanager
def copied_project(folder):
    with (
        TemporaryDirectory(dir=folder.parent) as scratch,
        Project.open(shutil.copytree(folder, Path(scratch, "work"))) as project,
    ):
        yield project


@contextmanager
def real_work_project(data, name, **options):
    """From the photos, or from the table as a CSV file."""
    path, table, _ = load_set(data, name)
    with TemporaryDirectory() as scratch:
        if not (source := path.with_suffix(".zip")).exists():
            table.to_csv(source := Path(scratch, path.name), index=False)
        with scratch_project(source, **options) as project:
            if project.ids != list(table.id):
                raise ValueError("The project's samples are not those of the table.")
            yield project


def class_numbers(names):
    return np.array([int(name) if isinstance(name, str) else UNLABELED for name in names])


class ProjectLearner:
    """Waits after every batch: while the graph is being re-learned, timing sways the queue."""

    def __init__(self, project, strategy="influence", *, waits=True):
        self._project, self._strategy, self._ids = project, strategy, project.ids
        self._waits = waits
        self._row_of = {sample: row for row, sample in enumerate(self._ids)}

    def teach(self, rows, classes):
        self._project.label({self._ids[r]: str(c) for r, c in zip(rows, classes, strict=True)})
        if self._waits:
            self._project.wait()

    def ask(self, count):
        asked = self._project.suggest(count, strategy=self._strategy)
        return np.array([self._row_of[sample] for sample in asked], int)

    def predict(self):
        self._project.wait()
        return class_numbers(self._project.predictions()["label"])
