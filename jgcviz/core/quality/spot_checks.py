"""Spot checks: some of the owner's labels, which an annotator is asked as if they had none."""

import random
from dataclasses import dataclass

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.quality.second_opinions import due_to
from jgcviz.errors import InputError
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Labels, Ledger, Vote, is_by_owner
from jgcviz.store.log import Entry, Kind, Origin

SETTING = "spot_checks"
_USUAL, _MOST = 10, 50  # percent of an annotator's queue
_MOST_WAITING = 40


@dataclass(frozen=True)
class SpotChecks:
    """Of one annotator. They never see the owner's label of these rows, even after answering."""

    waiting: list[int]  # in the order of asking
    answered: dict[int, list[Vote]]  # the annotator's own, the newest first
    since_last: int  # their actions that labeled anything else
    percent: int
    name: str

    @classmethod
    def of(cls, book: LabelBook, name: str) -> "SpotChecks":
        with book.lock:
            ledger, percent = book.ledger, share_of(book.ledger)
            own = [one for one in _standing_labels(ledger) if _is_by(one, name)]
            asked = [at for at, one in enumerate(own) if SETTING in one.details]
            rows = {row for at in asked for row in own[at].details[SETTING]}
            answered = {
                row: [vote for vote in ledger.standing_votes(row) if _is_by(vote.entry, name)]
                for row in sorted(rows)
                if ledger.owners_decisions(row)
            }
            waiting = _waiting(book, name) if percent else []
        return cls(waiting, answered, len(own) - 1 - max(asked, default=-1), percent, name)

    @property
    def rows(self) -> list[int]:
        return [*self.waiting, *self.answered]

    def next_place(self, holding: list[int], skipped: list[int]) -> int | None:
        """How many suggestions come before the next one. The gaps vary, so none is foreseen."""
        left = [row for row in self.waiting if row not in skipped]
        if not left or not set(left).isdisjoint(holding):
            return None
        passed = len(self.waiting) - len(left)
        chance = random.Random(f"{self.name}/{len(self.answered)}").random()
        gap = (100 / self.percent - 1) * (0.5 + chance) * (1 + passed)
        return max(0, round(gap) - self.since_last - len(holding))


def share_of(ledger: Ledger) -> int:
    return int(ledger.settings.get(SETTING, _USUAL))


def set_share(book: LabelBook, percent: int, origin: Origin) -> None:
    if not 0 <= percent <= _MOST:
        raise InputError(f"The share must be from 0 to {_MOST}%, not {percent}.")
    book.commit(Kind.SETTING, origin, {SETTING: percent})


def supply(book: LabelBook) -> int:
    """About how many checks a newcomer could get."""
    return len(_shuffled_half(_owners_rows(book.labels)))


def _standing_labels(ledger: Ledger) -> list[Entry]:
    labels = (one for one in ledger.entries.values() if one.kind is Kind.LABEL)
    return [one for one in labels if one.id not in ledger.undone]


def _is_by(entry: Entry, name: str) -> bool:
    return entry.origin.author == name and entry.origin.is_invited


def _waiting(book: LabelBook, name: str) -> list[int]:
    """Half of the owner's labels may be asked. The other half stay in view, as examples."""
    labels, waiting = book.labels, list[int]()
    noted = (one.row for one in labels.remarks.flags.values() if one.author != name)
    barred = {*labels.remarks.pinned, *noted, *due_to(book, name)}
    barred.update(row for one in labels.classes.splits for row in labels.unsorted(one).tolist())
    for row in _shuffled_half(_owners_rows(labels)).tolist():
        if row not in barred and name not in book.ledger.authors_of(row):
            waiting.append(row)
        if len(waiting) == _MOST_WAITING:
            break
    return sorted(waiting, key=lambda row: random.Random(f"{name}:{row}").random())


def _owners_rows(labels: Labels) -> Array:
    rows = np.flatnonzero(labels.evidence.is_answered & ~labels.evidence.is_imported)
    ids = labels.entry_ids[rows]
    owners = [one for one in np.unique(ids).tolist() if is_by_owner(labels.entries[one])]
    return np.asarray(rows[np.isin(ids, owners)])


def _shuffled_half(rows: Array) -> Array:
    """By Fibonacci hashing, so a row stays in or out whatever else is labeled."""
    places = (rows + 1) * ((5**0.5 - 1) / 2) % 1
    return np.asarray(rows[np.argsort(places)][: int((places < 0.5).sum())])
