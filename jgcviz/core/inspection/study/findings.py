"""What a study found: its measurements and its maps."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Final

import numpy as np
import pandas as pd

from jgcviz.arrays import Array
from jgcviz.core.inspection.study.cohort import in_proportion
from jgcviz.core.inspection.study.comparison import Saving, saving_of
from jgcviz.core.inspection.study.plan import Plan
from jgcviz.core.inspection.study.trial import Asking, Checkpoint
from jgcviz.core.model.cache import Cache
from jgcviz.maps.alignment import aligned_maps
from jgcviz.progress import Progress
from jgcviz.store.classes import LabelClass
from jgcviz.writers.tables import write_table

MOST_DRAWN: Final = 1200  # the maps are SVG


@dataclass(frozen=True)
class Panel:
    """One map. Its arrays have one entry a drawn sample."""

    count: int
    positions: Array
    labeled: Array
    accuracy: float
    separation: float


@dataclass(frozen=True)
class Findings:
    """In a replay, a count is all labels so far, and today's result stands in for the truth."""

    is_replay: bool
    plan: Plan
    samples: int
    classes: tuple[LabelClass, ...]
    measurements: pd.DataFrame  # see `measurements_of`
    panels: tuple[Panel, ...]
    drawn_ids: list[str]
    drawn_classes: Array  # places in `classes`, or UNLABELED
    notes: tuple[str, ...]
    comparison: pd.DataFrame | None = None  # see `peer_curves`

    @property
    def saving(self) -> Saving | None:
        return None if self.comparison is None else saving_of(self.comparison)

    def without(self, ids: Collection[str]) -> "Findings":
        """With these samples left off the maps."""
        kept = np.array([sample not in ids for sample in self.drawn_ids], bool)
        return replace(
            self,
            drawn_ids=[sample for sample in self.drawn_ids if sample not in ids],
            drawn_classes=self.drawn_classes[kept],
            panels=tuple(
                replace(one, positions=one.positions[kept], labeled=one.labeled[kept])
                for one in self.panels
            ),
        )

    def summary(self) -> pd.DataFrame:
        """Each measure's mean, standard deviation and range over the splits."""
        groups = self.measurements.groupby(["model", "strategy", "count"], sort=False)
        table = groups[["accuracy", "separation"]].agg(["mean", "std", "min", "max"])
        return table.set_axis([f"{one}_{how}" for one, how in table.columns], axis=1).reset_index()

    def tables(self) -> dict[str, bytes]:
        """CSV files, by name."""
        tables = {"summary": self.summary(), "splits": self.measurements, "maps": self.positions()}
        files = {}
        for name, table in (tables | {"comparison": self.comparison}).items():
            if table is not None:
                write_table(table, stream := BytesIO(), "csv")
                files[f"{name}.csv"] = stream.getvalue()
        return files

    def positions(self) -> pd.DataFrame:
        names = np.array([*(one.name for one in self.classes), None], object)[self.drawn_classes]
        return pd.concat(
            pd.DataFrame(
                {"count": panel.count, "id": self.drawn_ids, "class": names}
                | {"labeled": panel.labeled, "x": panel.positions[:, 0], "y": panel.positions[:, 1]}
            )
            for panel in self.panels
        )


def measurements_of(
    model: str, asking: Asking, split: int, counts: Sequence[int], checkpoints: Sequence[Checkpoint]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "model": model,
            "strategy": asking.value,
            "split": split + 1,
            "count": counts,
            "labels": [int(one.labeled.sum()) for one in checkpoints],
            "accuracy": [one.accuracy for one in checkpoints],
            "separation": [one.separation for one in checkpoints],
        }
    )


def draw_panels(
    counts: Sequence[int],
    checkpoints: Sequence[Checkpoint],
    reference: Array,
    cache: Cache,
    progress: Progress,
    *,
    maps_projection: bool,
) -> tuple[Array, tuple[Panel, ...]]:
    """The drawn samples, and a map of them for each count."""
    drawn = _drawn(reference, checkpoints[-1].labeled)
    mapped = (one.projection if maps_projection else one.scores for one in checkpoints)
    inputs = [points[drawn] for points in mapped if points is not None]
    maps = cache.fetch(lambda: aligned_maps(inputs, progress), "study maps", *inputs)
    return drawn, tuple(
        Panel(count, positions, one.labeled[drawn], one.accuracy, one.separation)
        for count, positions, one in zip(counts, maps, checkpoints, strict=True)
    )


def _drawn(reference: Array, labeled: Array) -> Array:
    """Labeled samples come first, as long as they fill no more than half of the map."""
    marked, others = np.flatnonzero(labeled), np.flatnonzero(~labeled)
    room = max(MOST_DRAWN // 2, MOST_DRAWN - len(others))
    marked = marked[in_proportion(reference[marked], room)]
    others = others[in_proportion(reference[others], MOST_DRAWN - len(marked))]
    return np.union1d(marked, others)
