"""Label unseen samples with a settled model, without refitting."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED
from jgcviz.datasets.matching import matched_views
from jgcviz.datasets.options import ReadOptions
from jgcviz.errors import ProjectError
from jgcviz.features.preparation import Preparation
from jgcviz.schema import Dataset, View
from jgcviz.service.results import label_table
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.workspace import Workspace
from jgcviz.solvers.linear_term import Projection
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.unseen import Attacher

Method = Literal["neighbours", "projection"]


@dataclass(frozen=True)
class Predictor:
    """Holds all that it needs and no open project, so it can be sent to another machine."""

    like: Dataset  # the project's views, without their rows
    views: list[View]  # those of them that the model uses
    preparation: Preparation
    by: Attacher | Projection
    scores: Scores
    names: dict[int, str]
    probabilities: bool

    @classmethod
    def of(
        cls, workspace: Workspace, snapshot: Snapshot, method: Method, probabilities: bool
    ) -> "Predictor":
        if not snapshot.human.any():
            raise ProjectError(f"{workspace.folder.path} has no labels yet, so it cannot predict.")
        dataset, geometry = workspace.dataset, snapshot.ground.geometry
        views = [replace(v, values=v.values[:0].copy(), present=None) for v in dataset.views]
        projection = snapshot.projection
        return cls(
            like=Dataset([], views, reading=dataset.reading),
            views=[views[at] for at in snapshot.fit.choice.views_used(dataset)],
            preparation=geometry.preparation,
            by=Attacher.of(geometry, snapshot.fit.learned.metric)
            if method == "neighbours"
            else Projection(projection.coef, projection.intercept - snapshot.offset),
            scores=snapshot.scores,
            names={one.id: one.name for one in snapshot.labels.classes.living.values()},
            probabilities=probabilities,
        )

    def read_options(self, given: dict[str, Any]) -> ReadOptions:
        """The project's own reading options, unless others are given."""
        chosen = {name: value for name, value in given.items() if value not in (None, ())}
        options = ReadOptions.of(**self.like.reading.get("options", {}) | chosen)
        return replace(options, like=self.like)

    def table(self, new: Dataset) -> pd.DataFrame:
        views, present = matched_views(self.views, new)
        spaces = self.preparation.transform(views, present)
        described = np.asarray(present.any(axis=1))
        if isinstance(self.by, Projection):
            scores = self.scores.for_others(self.by.scores(spaces[0]), described)
        else:
            scores = self.scores.through(self.by.weights(spaces), described)
        ids, given = np.array(new.ids, object), np.full(len(new), UNLABELED)
        return label_table(ids, given, scores, self.names, self.probabilities)
