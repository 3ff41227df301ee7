"""The human labels that deserve a second look, and why."""

from dataclasses import dataclass

import numpy as np

from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.workspace import Workspace
from jgcviz.progress import Progress
from jgcviz.solvers.disputes import disputed_labels
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Vote
from jgcviz.worker import Worker

_PAUSE = 0.5  # seconds; somebody who is labeling quickly needs the processor more
_LONGEST = 100

Dispute = tuple[int, int, int]  # a row, its label, and the class that the others prefer


@dataclass(frozen=True)
class Doubt:
    row: int
    label: int
    why: str


class Reviewer:
    """Disputes take linear solves, so they are found in the background, once for a settled fit."""

    def __init__(self, workspace: Workspace) -> None:
        self._model, self._book = workspace.model, workspace.book
        self.worker = Worker("Checking the labels", self._find_disputes)
        self._checked_fit = 0
        self._disputes: list[Dispute] = []

    def doubts(self, snapshot: Snapshot) -> list[Doubt]:
        """What is known now. The disputes may be those of an earlier fit while `worker` is busy."""
        if self._is_due(snapshot) and not self.worker.status.busy:
            self.worker.request(_PAUSE)
        return doubts(self._book, snapshot, self._disputes)[:_LONGEST]

    def _is_due(self, snapshot: Snapshot) -> bool:
        fit = snapshot.fit
        fresh = fit.final and fit.number != self._checked_fit
        return fresh and np.array_equal(fit.learned_from, snapshot.given)

    def _find_disputes(self, _: Progress) -> None:
        snapshot = self._model.snapshot
        if snapshot and self._is_due(snapshot):
            self._checked_fit = snapshot.fit.number
            self._disputes = disputes_of(snapshot)


def disputes_of(snapshot: Snapshot) -> list[Dispute]:
    """The human labels that the other labels speak against, the clearest case first."""
    found = disputed_labels(snapshot.fit.learned, snapshot.given)
    return [(int(snapshot.rows[d.node]), int(snapshot.given[d.node]), d.preferred) for d in found]


def doubts(book: LabelBook, snapshot: Snapshot, disputes: list[Dispute]) -> list[Doubt]:
    """Without the labels that were changed or confirmed meanwhile."""
    suspects = _conflicts(snapshot)
    with book.lock:
        labels, classes = book.labels.of_row, book.labels.classes

        def said(vote: Vote) -> str:
            name = classes.living[classes.resolve(vote.class_id)].name
            return f"{vote.entry.origin.author or 'somebody'} said {name}"

        found = {
            row: Doubt(row, int(labels[row]), ", ".join(map(said, reversed(votes))))
            for row, votes in book.ledger.disagreements().items()
        }
        for row, label, preferred in disputes:
            rival = classes.living.get(classes.resolve(preferred))
            if rival and rival.id != classes.resolve(label):
                suspects.append(
                    Doubt(row, classes.resolve(label), f"the other labels suggest {rival.name}")
                )
        for doubt in suspects:
            vote = book.ledger.deciding_vote(doubt.row)
            if (
                0 <= doubt.label == labels[doubt.row]
                and vote
                and not vote.entry.details.get("reviewed")
            ):
                found.setdefault(doubt.row, doubt)
    return list(found.values())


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
