"""The human labels that deserve a second look, and why."""

import numpy as np

from jgcviz.arrays import UNLABELED
from jgcviz.core.labeling.doubt import Dispute, Doubt
from jgcviz.core.labeling.tag_review import disputed_tags, suspect_tags
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.visibility import Visible
from jgcviz.core.workspace import Workspace
from jgcviz.progress import Progress
from jgcviz.solvers.disputes import disputed_labels
from jgcviz.solvers.tags.model import TagModel
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Labels, Opinion
from jgcviz.store.tag_sheet import ONE_CLASS, contested
from jgcviz.tags import GIVEN

_PAUSE = 0.5  # seconds; somebody who is labeling quickly needs the processor more
_LONGEST = 100


class Reviewer:
    """Disputes take linear solves, so they are found in the background, once for a settled fit."""

    def __init__(self, workspace: Workspace) -> None:
        self._model, self._book = workspace.model, workspace.book
        self.job = workspace.workers.upkeep.job(
            "Checking the labels", self._find_disputes, is_brief=True
        )
        self._checked_fit = 0
        self._disputes: list[Dispute] = []

    def doubts(self, visible: Visible) -> list[Doubt]:
        """What is known now. The disputes may be those of an earlier fit while `job` is busy."""
        if self._unchecked() and not self.job.status.busy:
            self.job.request(_PAUSE)
        return doubts(self._book, visible, self._disputes)[:_LONGEST]

    def _unchecked(self) -> Snapshot | None:
        snapshot = self._model.snapshot
        is_settled = snapshot is not None and snapshot.fit.final and snapshot.is_learned
        return (
            snapshot
            if snapshot and is_settled and snapshot.fit.number != self._checked_fit
            else None
        )

    def _find_disputes(self, _: Progress) -> None:
        if snapshot := self._unchecked():
            self._checked_fit = snapshot.fit.number
            self._disputes = disputes_of(snapshot)


def disputes_of(snapshot: Snapshot) -> list[Dispute]:
    """The human labels that the other labels speak against, the clearest case first."""
    fit = snapshot.fit
    if isinstance(fit.learned, TagModel):
        return disputed_tags(fit.learned, fit.learned_from, snapshot.rows)
    names = fit.names
    found = disputed_labels(snapshot.fit.learned, snapshot.given, names.held_out if names else None)
    return [
        Dispute(
            int(snapshot.rows[one.node]), int(snapshot.given[one.node]), one.preferred, one.carried
        )
        for one in found
    ]


def doubts(book: LabelBook, visible: Visible, disputes: list[Dispute]) -> list[Doubt]:
    """Without the labels that were changed or confirmed meanwhile."""
    if visible.snapshot is None:
        return []
    found = {doubt.row: doubt for doubt in _disagreements(book, visible)}
    find = suspect_tags if visible.labels.tags else _suspects
    standing = find(visible.labels, visible.snapshot, disputes)
    with book.lock:
        for doubt in standing:
            if not book.ledger.is_reviewed(doubt.row):
                found.setdefault(doubt.row, doubt)
    return list(found.values())


def _suspects(labels: Labels, snapshot: Snapshot, disputes: list[Dispute]) -> list[Doubt]:
    classes, suspects = labels.classes, _conflicts(snapshot)
    for row, label, preferred, carried in disputes:
        rival = classes.living.get(classes.resolve(preferred))
        if rival and rival.id != classes.resolve(label) and row < len(labels.of_row):
            why = f"the other labels suggest {rival.name}"
            if carried:
                why += f", and about {carried:.0%} of the samples follow this one"
            suspects.append(Doubt(row, classes.resolve(label), why))
    return [one for one in suspects if one.label == labels.of_row[one.row] != UNLABELED]


def _disagreements(book: LabelBook, visible: Visible) -> list[Doubt]:
    with book.lock:
        labels, by_row = book.labels, book.ledger.disagreements()
    names = labels.classes.names

    def doubt(row: int, opinions: list[Opinion]) -> Doubt:
        keys = contested(*(one.decisions for one in opinions))
        said = [
            f"{author or 'somebody'} said "
            + " and ".join(
                names[own[key]] if key == ONE_CLASS else "not " * (own[key] != GIVEN) + names[key]
                for key in keys
                if key in own
            )
            for author, own in reversed(opinions)
            if own.keys() & keys
        ]
        return Doubt(row, keys[0] if labels.tags else int(labels.of_row[row]), ", ".join(said))

    return [
        doubt(row, opinions)
        for row, opinions in by_row.items()
        if row < len(visible.dataset) and visible.shows(row)
    ]


def _conflicts(snapshot: Snapshot) -> list[Doubt]:
    """Identical samples that were given different classes."""
    nodes = np.flatnonzero(snapshot.human)
    groups, given = snapshot.geometry.original[nodes], snapshot.given[nodes]
    lowest = np.full(len(snapshot.given), given.max(initial=0))
    highest = np.zeros_like(lowest)
    np.minimum.at(lowest, groups, given)
    np.maximum.at(highest, groups, given)
    rivals = np.where(given == lowest[groups], highest[groups], lowest[groups])
    living = snapshot.labels.classes.living
    return [
        Doubt(
            int(snapshot.rows[nodes[at]]),
            int(given[at]),
            f"an identical sample is labeled {living[rivals[at]].name}",
        )
        for at in np.flatnonzero(rivals != given)
    ]
