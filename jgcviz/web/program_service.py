"""A served project for programs: its `Project`, and the little more that HTTP needs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jgcviz.core.intake.addition import Addition
from jgcviz.core.intake.uploads import Upload
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.prediction.predictor import Predictor
from jgcviz.core.quality.audits import open_audit
from jgcviz.core.quality.report import Report
from jgcviz.core.visibility import Visible
from jgcviz.core.workspace import Workspace
from jgcviz.project import Project
from jgcviz.store.ledger import Labels
from jgcviz.tags import Tags


class GivenLabel(NamedTuple):
    id: str
    label: str | list[str]
    author: str | None
    time: str


class ProgramService:
    def __init__(self, workspace: Workspace) -> None:
        self.project = Project(workspace)  # never closed, as the workspace is the library's
        self._workspace = workspace
        self._predicting: tuple[Snapshot, Predictor] | None = None

    @property
    def text_columns(self) -> list[str]:
        return self._workspace.dataset.text_columns

    @property
    def labels(self) -> Labels:
        return self._workspace.book.labels

    def rows_of(self, ids: Sequence[str]) -> list[int]:
        return [*map(self._workspace.dataset.row, ids)]

    def given_labels(self) -> list[GivenLabel]:
        inputs, given = self._workspace.inputs(), []
        labels, texts = inputs.labels, inputs.labels.texts()
        for row in np.flatnonzero(labels.evidence.has_answer).tolist():
            entry, text = labels.entries[labels.entry_ids[row]], texts[row] or ""
            label = [*Tags.parse(text).given] if labels.tags else text
            given.append(
                GivenLabel(inputs.dataset.ids[row], label, entry.origin.author or None, entry.time)
            )
        return given

    def read_more(self, upload: Upload, options: dict[str, Any]) -> Addition:
        self._workspace.intake.encoding.wait()
        addition = upload.read_now(options, self._workspace.inputs())
        assert addition is not None
        return addition

    def predictor(self) -> Predictor:
        """That of `Project.predict`, kept for as long as the model stays."""
        self.project.wait()
        snapshot, known = self._workspace.model.settled(), self._predicting
        if known is None or known[0] is not snapshot:
            known = self._predicting = (
                snapshot,
                Predictor.of(snapshot, "neighbours", True, flags=True),
            )
        return known[1]

    def audit(self) -> tuple[list[str], Report | None]:
        """The ids that an open audit waits for, or else the report."""
        self.project.wait()
        workspace = self._workspace
        if under_way := open_audit(workspace.book):
            return [workspace.dataset.ids[row] for row in under_way.waiting], None
        return [], Visible.everything(workspace, workspace.model.settled()).report
