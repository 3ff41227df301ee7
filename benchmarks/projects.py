"""Projects that last for one measurement."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from jgcviz import Project
from jgcviz.arrays import UNLABELED


@contextmanager
def scratch_project(sources, **options):
    with (
        TemporaryDirectory() as folder,
        Project.create(Path(folder) / "project", sources, **options) as project,
    ):
        yield project


def class_numbers(names):
    return np.array([int(name) if isinstance(name, str) else UNLABELED for name in names])
