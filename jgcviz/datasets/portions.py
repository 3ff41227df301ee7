"""Describe the texts or photos that a data set began without, a portion at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.datasets.additions import options_like
from jgcviz.datasets.files import File
from jgcviz.datasets.images.files import describe_files
from jgcviz.datasets.images.large_copies import COST
from jgcviz.datasets.joining import view_at
from jgcviz.datasets.pretrained import is_about_encoders
from jgcviz.datasets.tables.plan import Plan
from jgcviz.datasets.tables.table_views import TableViews, add_text_views
from jgcviz.progress import Progress, silent
from jgcviz.schema import Dataset
from jgcviz.words import counted


@dataclass(frozen=True)
class Portion:
    """It needs no project, so it can be sent to another machine."""

    like: Dataset  # with the views to fill, cut to one row
    rows: Array
    ids: list[str]
    texts: list[str] | None
    files: list[File | None]

    @classmethod
    def of(cls, dataset: Dataset, rows: Array, files: Mapping[str, File]) -> "Portion":
        """``files`` are the photos by id, if it is photos that wait."""
        views = [view_at(np.array([-1]), view) for view in dataset.views if view.is_raw]
        rows = np.sort(rows)
        ids = [dataset.ids[row] for row in rows]
        texts = None if photos_wait(dataset) else dataset.texts
        like = Dataset([""], views, reading=dataset.reading)
        return cls(like, rows, ids, texts and [texts[row] for row in rows], [*map(files.get, ids)])


def photos_wait(dataset: Dataset) -> bool:
    return len(dataset.waiting) > 0 and _plan_of(dataset).image_views


def described(portion: Portion, progress: Progress = silent) -> Dataset:
    """The portion's samples, with the views that they lacked. Its ``reading`` has their rows."""
    like, plan, made = portion.like, _plan_of(portion.like), TableViews()
    options = options_like(like, {"picture_size": like.reading["picture_size"]})
    if portion.texts:
        add_text_views(made, portion.texts, plan.all_scripts, options, progress)
    else:
        title = like.reading["parts"][0]["source"]
        found = describe_files(
            portion.files, title, plan.ranges, options, progress, views=True, needs_one=False
        )
        made.add(found.views, found.pictures, [n for n in found.notes if not n.startswith(COST)])
        if gone := sum(file is None for file in portion.files):
            made.notes.append(
                f"{title}: {counted(gone, 'picture is', 'pictures are')} gone, and skipped."
            )
    views = made.views or [view_at(np.full(len(portion.ids), -1), view) for view in like.views]
    return Dataset(
        portion.ids,
        [replace(new, name=old.name) for old, new in zip(like.views, views, strict=True)],
        pictures=made.pictures,
        notes=[note for note in made.notes if not is_about_encoders(note)],
        reading={"rows": portion.rows.tolist()},
    )


def _plan_of(dataset: Dataset) -> Plan:
    return Plan.of(dataset.reading["parts"][0]["plan"])
