"""Encode the samples that are waiting: beside a project in use, or on a cluster."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np

from jgcviz.core.intake.original_pictures import original_pictures
from jgcviz.datasets.files import File
from jgcviz.datasets.first_portion import shuffled
from jgcviz.datasets.portions import Portion, described, photos_wait
from jgcviz.datasets.reading import describe_sources
from jgcviz.errors import ProjectError
from jgcviz.progress import Progress
from jgcviz.schema import Dataset
from jgcviz.store.folder import WAITING_SOURCES, ProjectFolder
from jgcviz.store.ledger import Labels
from jgcviz.store.stacking import filled

_GROWTH = 2  # each portion makes the graph be learned anew, so there are few
_TEXTS_A_TASK, _PHOTOS_A_TASK = 1000, 64


def next_portion(dataset: Dataset, labels: Labels, photos: dict[str, File]) -> Portion:
    """Labeled samples come first."""
    rows = shuffled(dataset.waiting)
    rows = rows[np.argsort(~labels.evidence.has_answer[rows], kind="stable")]
    size = _GROWTH * max(1, int(dataset.described().sum()))
    return Portion.of(dataset, rows if len(rows) < 1.5 * size else rows[:size], photos)


def completed(
    dataset: Dataset,
    sources: Sequence[Path],
    mapper: Callable[..., Iterable[Dataset]],
    progress: Progress,
) -> Dataset:
    """Photos travel with their tasks, as workers share no disk with this process."""
    rows, are_photos, fills = dataset.waiting, photos_wait(dataset), []
    size = _PHOTOS_A_TASK if are_photos else _TEXTS_A_TASK
    with ExitStack() as opened:
        files = original_pictures(dataset, sources, opened) if are_photos else {}
        starts = range(0, len(rows), size)
        portions = (Portion.of(dataset, rows[at : at + size], files) for at in starts)
        sent = (replace(one, files=[f and _in_memory(f) for f in one.files]) for one in portions)
        for done, fill in enumerate(mapper(described, sent), 1):
            fills.append(replace(fill, pictures=None))
            progress("Encoding on the cluster", done / len(starts))
    return filled(dataset, fills)


def _in_memory(file: File) -> File:
    with file.open() as content:
        return File(file.name, partial(BytesIO, content.read()))


def photos_of(folder: ProjectFolder, opened: ExitStack) -> dict[str, File]:
    """By id, if it is photos that wait."""
    if not photos_wait(dataset := folder.dataset):
        return {}
    paths = folder.source_paths or sorted(folder.path.glob(f"{WAITING_SOURCES}/*"))
    # In a table that has changed, a row's number may stand for another photo.
    tables = [path for path in folder.source_paths if path.is_file()]
    is_same = all(one in folder.sources for one in describe_sources(tables))
    files = original_pictures(dataset, paths, opened) if is_same else {}
    if not any(dataset.ids[row] in files for row in dataset.waiting):
        where = ", ".join(map(str, paths[:3])) or "The upload"
        raise ProjectError(f"{where} has moved or changed. Put it back, and open the project again")
    return files
