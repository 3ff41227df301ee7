"""Rank the unread rows by how likely each is to be of one class."""

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.evidence import Evidence, TagEvidence
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.tags import GIVEN, OPEN


def answers_on(evidence: Evidence, class_id: int) -> tuple[Array, Array]:
    """Whether each sample has an answer on this class or tag, and whether that is a yes."""
    if not isinstance(evidence, TagEvidence):
        return evidence.has_answer, evidence.labels == class_id
    cells = np.full(evidence.sample_count, OPEN)
    cells[evidence.samples] = evidence.classes[:, evidence.tags.index(class_id)]
    return cells != OPEN, cells == GIVEN


class Seeker:
    """It works in its caller's thread, and only reads a snapshot."""

    def __init__(self, meaning: Meaning) -> None:
        self._meaning = meaning

    def likeliest(
        self, snapshot: Snapshot, class_id: int, count: int, is_open: Array
    ) -> Array | None:
        """Of the rows that are open. None if nothing tells what the class is like."""
        if class_id not in snapshot.scores.classes:
            return None
        is_read, _ = answers_on(snapshot.labels.evidence, class_id)
        rows = np.flatnonzero(is_open & ~is_read & snapshot.dataset.described())
        scores = _lead_of_rows(snapshot, class_id)
        return np.asarray(rows[np.argsort(-scores[rows], kind="stable")[:count]])


def _lead_of_rows(snapshot: Snapshot, class_id: int) -> Array:
    """Rows outside the graph come last until they have been attached to it."""
    if snapshot.fit.node_set.fixed.is_attached:
        return _lead(snapshot.row_scores, class_id)
    lead = np.full(len(snapshot.dataset), -np.inf)
    lead[snapshot.rows] = _lead(snapshot.scores, class_id)
    return lead


def _lead(scores: Scores, class_id: int) -> Array:
    """Over the best other class."""
    is_sought = scores.classes == class_id
    lead = scores.values[:, is_sought][:, 0]
    if len(scores.classes) > 1 and not isinstance(scores, TagScores):
        lead = lead - scores.values[:, ~is_sought].max(axis=1)
    return np.where(scores.reached, lead, -np.inf)
