"""Label unseen samples with a settled model, without refitting."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final, Literal

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED, Array, dense
from jgcviz.core.intake.uploads import Upload
from jgcviz.core.model.familiarity import Familiarity, usual_range
from jgcviz.core.model.snapshot import Snapshot, UnseenScorer
from jgcviz.core.prediction.results import label_table
from jgcviz.datasets.additions import options_like
from jgcviz.datasets.batches import Batches, slices
from jgcviz.datasets.documents import is_document
from jgcviz.datasets.listing import is_image
from jgcviz.datasets.matching import matched_views
from jgcviz.datasets.options import NONE, ReadOptions
from jgcviz.datasets.pretrained import log_warnings
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError, ProjectError
from jgcviz.evidence import Evidence
from jgcviz.features.encoders.finding import keeping_encoders
from jgcviz.features.preparation import Preparation
from jgcviz.progress import Progress, silent
from jgcviz.schema import Dataset, View
from jgcviz.solvers.linear_term import Projection
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.unseen import TagScorer

Method = Literal["neighbours", "projection"]

# How a matrix product rounds depends on its shape, so every row is always computed in the same
# block, whatever the size of the batches.
BLOCK_ROWS: Final = 4096
MOST_BLOCKS: Final = 4  # in a batch
_BATCH_CELLS: Final = 4_000_000


@dataclass(frozen=True)
class Predictor:
    """Holds all that it needs and no open project, so it can be sent to another machine."""

    like: Dataset  # the project's views, without their rows
    views: list[View]  # those of them that the model uses
    preparation: Preparation
    by: UnseenScorer | TagScorer | Projection
    scores: Scores  # of the nodes, which give the projection its classes and its scale
    names: dict[int, str]
    probabilities: bool
    familiarity: Familiarity | None  # if unfamiliar samples are to be flagged
    ranges: list[tuple[Array, Array] | None]  # of the views, for that

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        method: Method,
        probabilities: bool,
        *,
        flags: bool = False,
    ) -> "Predictor":
        if not (
            snapshot.knows_classes if method == "neighbours" else len(snapshot.evidence.samples)
        ):
            raise ProjectError("The project has no labels yet, so it cannot predict.")
        dataset, geometry = snapshot.dataset, snapshot.geometry
        projection, used = snapshot.projection, snapshot.fit.node_set.fixed.views_used
        return cls(
            like=Dataset([], [*map(_without_rows, dataset.views)], reading=dataset.reading),
            views=[*map(_without_rows, used)],
            preparation=geometry.preparation,
            by=snapshot.for_unseen()
            if method == "neighbours"
            else Projection(projection.coef, projection.intercept - snapshot.own.offset),
            scores=snapshot.own,
            names=snapshot.labels.classes.names,
            probabilities=probabilities,
            familiarity=Familiarity.of(geometry, snapshot.own) if flags else None,
            ranges=[*map(usual_range, used)] if flags else [],
        )

    def read_options(self, given: dict[str, Any]) -> ReadOptions:
        return replace(options_like(self.like, given), picture_size=0, weak_labels=())

    def of_sources(self, sources: Any, given: dict[str, Any]) -> pd.DataFrame:
        options = self._options_without_labels(given)
        new = read_dataset(as_sources(sources, self.like.text_columns), options)
        if _are_files(sources) and len(new) != len(sources):
            raise InputError(f"Some of the pictures cannot be read. {' '.join(new.notes)}")
        log_warnings(new.notes)
        return self.table(new)

    def of_upload(
        self, upload: Upload, given: dict[str, Any], probabilities: bool
    ) -> tuple[pd.DataFrame, list[str]]:
        """With the notes on its reading."""
        with keeping_encoders():
            new = upload.read_like(self.like, given, self._options_without_labels)
        return replace(self, probabilities=probabilities).table(new), list(new.notes)

    @property
    def batch_rows(self) -> int:
        """Whole blocks, and fewer of them where there are many features or classes."""
        width = sum(view.features for view in self.like.views) + len(self.names)
        return BLOCK_ROWS * max(1, min(MOST_BLOCKS, _BATCH_CELLS // (BLOCK_ROWS * width)))

    def tables(
        self,
        new: Batches,
        progress: Progress = silent,
        mapper: Callable[..., Iterable[pd.DataFrame]] = map,
    ) -> Iterator[pd.DataFrame]:
        """A table a batch, in order."""
        done = 0
        progress("Predicting", 0)
        for table in mapper(self.table, new.datasets):
            yield table
            done += len(table)
            progress(f"Predicted {done:,} of {new.count:,}", done / new.count)

    def table(self, new: Dataset) -> pd.DataFrame:
        return pd.concat(map(self._block_table, slices(new, BLOCK_ROWS)), ignore_index=True)

    def _options_without_labels(self, given: dict[str, Any]) -> ReadOptions:
        return replace(self.read_options(given), labels=NONE, truth=NONE)

    def _block_table(self, new: Dataset) -> pd.DataFrame:
        views, present = matched_views(self.views, new)
        points = self.preparation.transform(views, present)[0]
        columns = self.preparation.columns(views, present)
        described = new.described() & present.any(axis=1)
        if isinstance(self.by, Projection):
            scores = self.scores.for_others(self.by.scores(points), described)
        elif isinstance(self.by, TagScorer):
            by_name = {view.name: values for view, values in zip(self.views, views, strict=True)}
            scores = self.by.scores(points, by_name, described)
        else:
            scores = self.by.scores(points, columns, described)
        nothing = Evidence.of_labels(np.full(len(new), UNLABELED))
        table = label_table(new.id_column, nothing, scores, self.names, self.probabilities)
        if self.familiarity:
            flags = self.familiarity.flags(points) | ~scores.reached
            for values, usual in zip(views, self.ranges, strict=True):
                if usual:
                    flags |= ((dense(values) < usual[0]) | (dense(values) > usual[1])).any(axis=1)
            parts = table.iloc[:, :5], pd.Series(flags, name="unfamiliar"), table.iloc[:, 5:]
            table = pd.concat(parts, axis=1)  # `insert` warns of a table with many classes
        return table


def _without_rows(view: View) -> View:
    return replace(view, values=view.values[:0].copy(), present=None)


def as_sources(samples: Any, text_columns: Sequence[str] = ("text",)) -> Any:
    """A sequence of strings is texts, unless it names files."""
    if isinstance(samples, pd.Index | pd.api.extensions.ExtensionArray):
        samples = np.asarray(samples)
    if isinstance(samples, np.ndarray) and samples.ndim == 1 and samples.dtype.kind in "OU":
        samples = samples.tolist()
    if isinstance(samples, pd.Series) and _are_files(samples.tolist()):
        return samples.tolist()
    if text_columns and isinstance(samples, pd.Series):
        return _frame_of_texts(samples, text_columns)
    if not isinstance(samples, list | tuple):
        return samples
    filled = [one for one in samples if not _is_gap(one)]
    if not text_columns or not samples or not all(isinstance(one, str) for one in filled):
        return samples
    if not filled or not all(map(_names_file, filled)):
        texts = pd.Series(["" if _is_gap(one) else one for one in samples])
        return _frame_of_texts(texts, text_columns)
    if gaps := [at for at, one in enumerate(samples) if _is_gap(one)]:
        raise InputError(f"The list of files has a gap at index {gaps[0]}.")
    return samples


def _frame_of_texts(texts: pd.Series, columns: Sequence[str]) -> pd.DataFrame:
    """Each is a whole text, so it has no title of its own."""
    frame = texts.to_frame(columns[-1])
    for at, name in enumerate(columns[:-1]):
        frame.insert(at, name, "")
    return frame


def _is_gap(sample: Any) -> bool:
    return bool(pd.api.types.is_scalar(sample) and pd.isna(sample))


def _names_file(text: str) -> bool:
    """A text such as "data" may be a folder's name by chance."""
    return bool({".", "/", os.sep} & set(text.strip("./"))) and os.path.exists(text)  # noqa: PTH110


def _are_files(samples: Any) -> bool:
    """Photos or documents, of which each is one sample."""
    return isinstance(samples, list | tuple) and all(
        isinstance(one, str | os.PathLike)
        and (is_image(str(one)) or is_document(str(one)))
        and os.path.isfile(one)  # noqa: PTH113
        for one in samples
    )
