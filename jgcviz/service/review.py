"""The human labels that deserve a second look, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jgcviz.progress import Progress
from jgcviz.service.live_model import LiveModel
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.worker import Worker
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Vote

_PAUSE = 0.5  # seconds; somebody who is labeling quickly needs the processor more
_LONGEST = 100


@dataclass(frozen=True)
class Doubt:
    row: int
    label: int
    why: str


class Reviewer:
    """Disputes take linear solves, so they are found in the background, once for a settled fit."""

    def __init__(self, model: LiveModel, book: LabelBook) -> None:
        self._model, self._book = model, book
        self.worker = Worker("Checking the labels", self._find_disputes)
        self._checked_fit = 0
        self._disputes: list[tuple[int, int, int]] = []  # row, its label, the preferred class

    def doubts(self, snapshot: Snapshot) -> list[Doubt]:
        """What is known now. The disputes may be those of an earlier fit while `worker` is busy."""
        if self._is_due(snapshot) and not self.worker.status.busy:
            self.worker.request(_PAUSE)
        conflicts = _conflicts(snapshot)
        found: dict[int, Doubt] = {}
        with self._book.lock:
            for doubt in (*self._disagreements(), *self._open([*conflicts, *self._disputed()])):
                found.setdefault(doubt.row, doubt)
        return list(found.values())[:_LONGEST]

    def _is_due(self, snapshot: Snapshot) -> bool:
        fit = snapshot.fit
        fresh = fit.final and fit.number != self._checked_fit
        return fresh and np.array_equal(fit.learned_from, snapshot.given)

    def _find_disputes(self, _: Progress) -> None:
        snapshot = self._model.snapshot()
        if snapshot and self._is_due(snapshot):
            self._checked_fit = snapshot.fit.number
            rows, given = snapshot.ground.rows, snapshot.given
            self._disputes = [
                (int(rows[one.node]), int(given[one.node]), one.preferred)
                for one in snapshot.disputes
            ]

    def _disputed(self) -> Iterator[Doubt]:
        classes = self._book.labels.classes
        for row, label, preferred in self._disputes:
            rival = classes.living.get(classes.resolve(preferred))
            if rival and rival.id != classes.resolve(label):
                yield Doubt(row, classes.resolve(label), f"the other labels suggest {rival.name}")

    def _disagreements(self) -> Iterator[Doubt]:
        labels = self._book.labels

        def said(vote: Vote) -> str:
            name = labels.classes.living[labels.classes.resolve(vote.class_id)].name
            return f"{vote.entry.origin.author or 'somebody'} said {name}"

        for row, votes in self._book.ledger.disagreements().items():
            yield Doubt(row, int(labels.of_row[row]), ", ".join(map(said, reversed(votes))))

    def _open(self, doubts: list[Doubt]) -> Iterator[Doubt]:
        """Without the labels that were changed or confirmed meanwhile."""
        for doubt in doubts:
            vote = self._book.ledger.deciding_vote(doubt.row)
            stands = doubt.label >= 0 and self._book.labels.of_row[doubt.row] == doubt.label
            if stands and vote and not vote.entry.details.get("reviewed"):
                yield doubt


def _conflicts(snapshot: Snapshot) -> list[Doubt]:
    """Identical samples that were given different classes."""
    nodes = np.flatnonzero(snapshot.human)
    groups, given = snapshot.ground.geometry.original[nodes], snapshot.given[nodes]
    lowest = np.full(len(snapshot.given), given.max(initial=0))
    highest = np.zeros_like(lowest)
    np.minimum.at(lowest, groups, given)
    np.maximum.at(highest, groups, given)
    rivals = np.where(given == lowest[groups], highest[groups], lowest[groups])
    living = snapshot.labels.classes.living
    return [
        Doubt(
            int(snapshot.ground.rows[nodes[at]]),
            int(given[at]),
            f"an identical sample is labeled {living[rivals[at]].name}",
        )
        for at in np.flatnonzero(rivals != given)
    ]
