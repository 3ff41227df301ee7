"""Rank the unread rows by how likely each is to be of one class."""

import re
import threading
from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.blas import one_blas_thread
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.evidence import Evidence, TagEvidence
from jgcviz.features.text import count_texts
from jgcviz.queries.text_ranker import TextRanker
from jgcviz.schema import View, ViewKind
from jgcviz.solvers.names import says_something
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.tags.scores import TagScores
from jgcviz.store.classes import LabelClass
from jgcviz.tags import GIVEN, OPEN

_OF_TEXTS: Final = (ViewKind.WORDS, ViewKind.ENCODED)
_VERDICTS: Final = re.compile(
    r"(?i)relevant|included?|eligible|accept(ed)?|select(ed)?|keep|wanted|match|hit|responsive"
)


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
        self._lock = threading.Lock()  # so that the ranker is made once
        self._ranker: tuple[object, TextRanker | None] | None = None

    def likeliest(
        self, snapshot: Snapshot, class_id: int, count: int, is_open: Array
    ) -> Array | None:
        """Of the rows that are open. None if nothing tells what the class is like."""
        if class_id not in snapshot.labels.classes.living:
            return None
        is_read, is_member = answers_on(snapshot.labels.evidence, class_id)
        is_unread = ~is_read & snapshot.dataset.described()
        with one_blas_thread():
            every = self._scores(snapshot, class_id, is_read, is_member)
        if not every:
            return None
        rows = np.flatnonzero(is_open & is_unread)
        total = sum(_standardized(one, is_unread)[rows] for one in every)
        return np.asarray(rows[np.argsort(-total, kind="stable")[:count]])

    def needs_model(self, snapshot: Snapshot, class_id: int) -> bool:
        """Whether the ranking depends on what the model has learned."""
        if class_id not in snapshot.labels.classes.living or _knows_more(snapshot):
            return True
        is_member = answers_on(snapshot.labels.evidence, class_id)[1]
        return not is_member.any() or self._ranker_of(snapshot) is None

    def _scores(
        self, snapshot: Snapshot, class_id: int, is_read: Array, is_member: Array
    ) -> list[Array]:
        """Of the rows, by each model that knows something of the class."""
        words = _telling_words(snapshot.labels.classes.living[class_id])
        if is_member.any():
            ranker = self._ranker_of(snapshot)
            every = [ranker.scores(is_read, is_member)] if ranker else []
        elif words:
            every = self._by_words(snapshot, class_id, words, is_read)
        elif snapshot.labels.evidence.weak:
            every = []
        else:
            return []
        if class_id in snapshot.scores.classes and (not every or _knows_more(snapshot)):
            every.append(_lead_of_rows(snapshot, class_id))
        return every

    def _by_words(
        self, snapshot: Snapshot, class_id: int, words: str, is_read: Array
    ) -> list[Array]:
        """By the class's name and description, while no member is known."""
        if ranker := self._ranker_of(snapshot):
            used = [view.identity for view in _views_used(snapshot)]
            encoded = self._meaning.vectors(snapshot.dataset, [words])
            vectors = [one for view, one in encoded if view.identity in used]
            counts = count_texts([words])["words"]
            matches = vectors or counts[:, ranker.words].nnz
            return [ranker.scores_by_words(counts, vectors, is_read)] if matches else []
        if class_id in snapshot.scores.classes:  # the model has read its name
            return []
        return [one[:, 0] for one in self._meaning.fits(snapshot.dataset, [words])]

    def _ranker_of(self, snapshot: Snapshot) -> TextRanker | None:
        dataset, views = snapshot.dataset, _views_used(snapshot)
        if len(dataset.waiting):  # each portion would call for a new one
            return None
        with self._lock:
            key = snapshot.inputs.data_key, [view.identity for view in views]
            if self._ranker is None or self._ranker[0] != key:
                self._ranker = key, TextRanker.of(dataset, views)
            return self._ranker[1]


def _views_used(snapshot: Snapshot) -> list[View]:
    return [snapshot.dataset.views[at] for at in snapshot.inputs.views_used]


def _knows_more(snapshot: Snapshot) -> bool:
    """Whether the model has something that a ranker of texts, with its yes and no, has not."""
    has_columns = not all(view.kind in _OF_TEXTS for view in _views_used(snapshot))
    has_rivals = len(snapshot.scores.classes) > 2
    return has_columns or has_rivals or bool(snapshot.labels.evidence.weak)


def _telling_words(sought: LabelClass) -> str:
    """Empty if neither its name nor its description says what its members are about."""
    name = "" if _VERDICTS.fullmatch(sought.name) else sought.name
    return ": ".join(filter(says_something, (name, sought.summary)))


def _standardized(scores: Array, is_unread: Array) -> Array:
    known = scores[is_unread & np.isfinite(scores)]
    if not len(known):
        return np.zeros(len(scores))
    return np.asarray((np.fmax(scores, known.min()) - known.mean()) / (known.std() or 1))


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
