"""The state that the log's entries add up to: classes, labels and what can be undone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evidence import Evidence, Source, WeakLabels
from jgcviz.store import weak
from jgcviz.store.classes import Classes
from jgcviz.store.log import Entry, Kind, Origin

CLASS_CHANGES = {Kind.RENAME_CLASS, Kind.MERGE_CLASS, Kind.DELETE_CLASS}
_UNDOABLE = {Kind.LABEL, Kind.ADD_CLASS, Kind.WEAK, *CLASS_CHANGES}
_CLASS_DETAILS = ("new", "keys", "keyed_below")


@dataclass(frozen=True, slots=True)
class Vote:
    """One entry's class for one row. A vote from a page that was out of date does not count."""

    entry: Entry
    class_id: int
    counts: bool


@dataclass(frozen=True)
class Labels:
    """The labels at one revision. Never changed, so any thread may hold one."""

    revision: int
    evidence: Evidence  # its samples are rows
    classes: Classes
    last_row: int | None  # the row that was labeled last
    entry_ids: Array  # for each labeled row, the entry that gave it its label
    entries: Mapping[int, Entry]  # the log, which only grows
    imported: Array  # each row's class as it came with the data, whatever was said since
    trusts_imported: bool  # by the user's declaration

    @property
    def of_row(self) -> Array:
        """A class id or ``UNLABELED``."""
        return self.evidence.labels

    @property
    def is_checked(self) -> Array:
        """Whether each row's label counts as right: a person gave it here, or vouches for it."""
        is_labeled = self.of_row != UNLABELED
        return np.asarray(is_labeled & (self.trusts_imported | ~self.evidence.is_imported))

    def entry_of(self, row: int) -> Entry | None:
        """The action that labeled the row, if it has a label."""
        return None if self.of_row[row] == UNLABELED else self.entries[self.entry_ids[row]]


class Ledger:
    """A row's label is its latest vote that has not been undone."""

    def __init__(self, rows: int, entries: Iterable[Entry]) -> None:
        self.entries: dict[int, Entry] = {}
        self.undone: set[int] = set()
        self.last_seq: dict[str, int] = {}
        self.model: dict[str, Any] = {}
        self.settings: dict[str, Any] = {}
        self.audit_steps: dict[int, list[Entry]] = {}  # by the id of the entry that began the audit
        self._votes: defaultdict[int, list[Vote]] = defaultdict(list)
        self._voted = np.full(rows, UNLABELED, np.int32)
        self._entry_ids = np.zeros(rows, np.int32)
        self._sources = np.zeros(rows, np.uint8)
        self._imported = np.full(rows, UNLABELED, np.int32)
        self._weak_entries: list[Entry] = []
        self._weak_sources: dict[str, weak.WeakSource] | None = None  # None after a change
        self._weak_labels: tuple[object, list[int], tuple[WeakLabels, ...]] = None, [], ()
        self._uses: Counter[int] = Counter()
        self._class_entries: list[Entry] = []
        self._done: defaultdict[str, list[Entry]] = defaultdict(list)
        self._redoable: defaultdict[str, list[Entry]] = defaultdict(list)
        self._revoted: set[int] = set()  # by another person, or from a page that was out of date
        self.withdrawals: list[Entry] = []
        self._additions: list[Entry] = []
        for entry in _without_withdrawn(list(entries)):
            self._record(entry)
        self.labels = self._publish(self._replay_classes())

    @property
    def last_addition(self) -> Entry | None:
        return self._additions[-1] if self._additions else None

    @property
    def withdrawal(self) -> int:
        """The id of the last entry that took an addition out, or 0."""
        return self.withdrawals[-1].id if self.withdrawals else 0

    @property
    def weak_sources(self) -> dict[str, weak.WeakSource]:
        if self._weak_sources is None:
            standing = (one for one in self._weak_entries if one.id not in self.undone)
            self._weak_sources = weak.replayed(standing, len(self._voted))
        return self._weak_sources

    def apply(self, entry: Entry) -> None:
        self._record(entry)
        plain = entry.kind is Kind.LABEL and "new" not in entry.details
        self.labels = self._publish(self.labels.classes if plain else self._replay_classes())

    def add_rows(self, count: int) -> None:
        """They are published with the next entry."""
        self._voted = np.pad(self._voted, (0, count), constant_values=UNLABELED)
        self._entry_ids = np.pad(self._entry_ids, (0, count))
        self._sources = np.pad(self._sources, (0, count))
        self._imported = np.pad(self._imported, (0, count), constant_values=UNLABELED)
        self._weak_sources = None

    def next_undo(self, origin: Origin) -> Entry | None:
        return _latest(self._done.get(origin.author, []), origin)

    def next_redo(self, origin: Origin) -> Entry | None:
        return _latest(self._redoable.get(origin.author, []), origin)

    def deciding_vote(self, row: int) -> Vote | None:
        return next((vote for vote in self._standing_votes(row) if vote.counts), None)

    def disagreements(self) -> dict[int, list[Vote]]:
        """Rows on which people's latest votes differ, until somebody reviews them."""
        resolve = self.labels.classes.resolve
        by_row = ((row, self._open_votes(row)) for row in sorted(self._revoted))
        return {
            row: votes
            for row, votes in by_row
            if len({resolve(vote.class_id) for vote in votes}) > 1
        }

    def is_reviewed(self, row: int) -> bool:
        """Whether the row's label was confirmed in a review. Repeating it changes nothing."""
        same = self._while_agreeing(row, self._standing_votes(row))
        return any(vote.entry.details.get("reviewed") for vote in same)

    def labeled_since(self, row: int) -> int:
        """The id of the entry since which the row has had its label, or 0. Repeats do not count."""
        counting = (vote for vote in self._standing_votes(row) if vote.counts)
        return min((vote.entry.id for vote in self._while_agreeing(row, counting)), default=0)

    def second_opinions(self) -> dict[int, tuple[Vote, Vote]]:
        """The vote that a second person gave blindly, with the one that stood then."""
        found = {}
        for row in self._revoted:
            for later, earlier in pairwise(self._standing_votes(row)):
                authors = {vote.entry.origin.author for vote in (later, earlier)}
                if later.entry.details.get("second") and len(authors) == 2:
                    found[row] = earlier, later
        return found

    def authors_of(self, row: int) -> set[str]:
        return {vote.entry.origin.author for vote in self._standing_votes(row)}

    def _while_agreeing(self, row: int, votes: Iterable[Vote]) -> Iterable[Vote]:
        """The leading votes that give the row the label it has now."""
        resolve, label = self.labels.classes.resolve, self.labels.of_row[row]
        return takewhile(lambda vote: resolve(vote.class_id) == label, votes)

    def _standing_votes(self, row: int) -> Iterator[Vote]:
        return (v for v in reversed(self._votes.get(row, ())) if v.entry.id not in self.undone)

    def _open_votes(self, row: int) -> list[Vote]:
        """Each person's latest, newest first, back to the last review or clearing."""
        votes, heard = [], set()
        for vote in self._standing_votes(row):
            author = vote.entry.origin.author
            if self.labels.classes.resolve(vote.class_id) == UNLABELED:
                if vote.counts:
                    break
                continue
            if author not in heard:
                votes.append(vote)
            if vote.counts:
                heard.add(author)
            if vote.entry.details.get("reviewed"):
                break
        return votes

    def _record(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        origin = entry.origin
        if origin.client is not None and origin.seq is not None:
            self.last_seq[origin.client] = max(origin.seq, self.last_seq.get(origin.client, 0))
        if {"new", "keys"} & entry.details.keys() or entry.kind in CLASS_CHANGES:
            self._class_entries.append(entry)
        if entry.kind is Kind.MODEL:
            self.model = entry.details
        elif entry.kind is Kind.SETTING:
            self.settings |= entry.details
        elif entry.kind is Kind.WITHDRAW:
            self.withdrawals += [entry] * ("rows" in entry.details)
            self.undone.add(entry.id)  # so that a class that came with the samples goes, if unused
        elif entry.target is not None:
            self._set_standing(self.entries[entry.target], stands=entry.kind is Kind.REDO)
        else:
            self._cast_votes(entry)
        if "weak" in entry.details:
            self._weak_entries.append(entry)
            self._turn_weak_labels(entry, 1)
        if entry.kind is Kind.ADD:
            self._additions.append(entry)
        if "audit" in entry.details:
            self.audit_steps[entry.details["audit"]].append(entry)
        elif entry.kind is Kind.AUDIT:
            self.audit_steps[entry.id] = []
        if entry.kind in _UNDOABLE or "audit" in entry.details:
            self._done[origin.author].append(entry)
            redoable = self._redoable[origin.author]
            redoable[:] = [other for other in redoable if not _is_own(other, origin)]

    def _cast_votes(self, entry: Entry) -> None:
        stale = set(entry.details.get("stale", ()))
        for class_id, rows in entry.details.get("labels", ()):
            self._uses[class_id] += 1
            if source_of(entry) is Source.IMPORTED:
                self._imported[rows] = class_id
            fresh, overruled = Vote(entry, class_id, True), Vote(entry, class_id, False)
            for row in rows:
                votes = self._votes[row]
                if votes and (row in stale or votes[-1].entry.origin.author != entry.origin.author):
                    self._revoted.add(row)
                votes.append(overruled if row in stale else fresh)
            self._decide([row for row in rows if row not in stale], fresh)

    def _turn_weak_labels(self, entry: Entry, by: int) -> None:
        self._uses.update(dict.fromkeys(weak.classes_named(entry), by))
        self._weak_sources = None

    def _decide(self, rows: list[int] | int, vote: Vote | None) -> None:
        self._voted[rows] = UNLABELED if vote is None else vote.class_id
        if vote:
            self._entry_ids[rows] = vote.entry.id
            self._sources[rows] = source_of(vote.entry)

    def _set_standing(self, entry: Entry, *, stands: bool) -> None:
        stacks = self._redoable[entry.origin.author], self._done[entry.origin.author]
        source, destination = stacks if stands else stacks[::-1]
        source[:] = [other for other in source if other is not entry]
        destination.append(entry)
        (self.undone.discard if stands else self.undone.add)(entry.id)
        if "weak" in entry.details:
            self._turn_weak_labels(entry, 1 if stands else -1)
        for class_id, rows in entry.details.get("labels", ()):
            self._uses[class_id] += 1 if stands else -1
            for row in rows:
                self._decide(row, self.deciding_vote(row))

    def _replay_classes(self) -> Classes:
        entries = [(entry, entry.id not in self.undone) for entry in self._class_entries]
        merged_into = {e.details["into"] for e, stands in entries if stands and "into" in e.details}
        return Classes(entries, set(+self._uses) | merged_into)

    def _publish(self, classes: Classes) -> Labels:
        resolved = np.array([*map(classes.resolve, range(classes.next_id)), UNLABELED], np.int32)
        standing = (e for e in reversed(self.entries.values()) if e.id not in self.undone)
        last = next((e for e in standing if e.kind is Kind.LABEL), None)
        return Labels(
            revision=next(reversed(self.entries), 0),
            evidence=Evidence.of_labels(resolved[self._voted], self._sources, self._weak(resolved)),
            classes=classes,
            last_row=last.details["labels"][0][1][0] if last else None,
            entry_ids=self._entry_ids.copy(),
            entries=self.entries,
            imported=resolved[self._imported],
            trusts_imported=bool(self.settings.get("trusts_imported")),
        )

    def _weak(self, resolved: Array) -> tuple[WeakLabels, ...]:
        """The same objects for as long as nothing changes them, so that a label stays quick."""
        sources, (known, ids, labels) = self.weak_sources, self._weak_labels
        if known is not sources or ids != resolved.tolist():
            labels = tuple(one.labels(resolved) for one in sources.values())
            self._weak_labels = sources, resolved.tolist(), labels
        return labels


def _without_withdrawn(entries: list[Entry]) -> list[Entry]:
    """Later additions use a withdrawn one's rows again, so nothing said of those may remain."""
    for at, withdrawal in enumerate(entries):
        if withdrawal.kind is not Kind.WITHDRAW or "rows" not in withdrawal.details:
            continue
        end, batch = withdrawal.details["rows"], withdrawal.details["withdrawn"]
        void = {entry.id for entry in entries[:at] if entry.details.get("batch") == batch}
        for place, entry in enumerate(entries[:at]):
            votes = [
                [class_id, kept]
                for class_id, rows in entry.details.get("labels", ())
                if (kept := [row for row in rows if row < end])
            ]
            if {entry.id, entry.target} & void or (entry.kind is Kind.LABEL and not votes):
                void.add(entry.id)
                classes = {k: one for k, one in entry.details.items() if k in _CLASS_DETAILS}
                entries[place] = replace(entry, kind=Kind.WITHDRAW, details=classes, target=None)
            elif entry.kind is Kind.LABEL:
                entries[place] = replace(entry, details=entry.details | {"labels": votes})
            elif changes := [weak.before_row(one, end) for one in weak.changes_of(entry)]:
                entries[place] = replace(entry, details=entry.details | {"weak": changes})
    return entries


def source_of(entry: Entry) -> Source:
    is_given_here = entry.kind is Kind.LABEL and not entry.details.get("imported")
    return Source.PERSON if is_given_here else Source.IMPORTED


def last_row_named(entry: Entry) -> int:
    groups = [rows for _, rows in entry.details.get("labels", ())]
    groups += [change["rows"] for change in weak.changes_of(entry)]
    return max((max(rows, default=0) for rows in groups), default=0)


def _latest(stack: list[Entry], origin: Origin) -> Entry | None:
    """The person's latest entry; one from the same tab comes first."""
    of_tab = (entry for entry in reversed(stack) if entry.origin.client == origin.client)
    own = (entry for entry in reversed(stack) if _is_own(entry, origin))
    return (next(of_tab, None) if origin.client else None) or next(own, None)


def _is_own(entry: Entry, origin: Origin) -> bool:
    """Among the entries of one author's name. People with no name are told apart by browser."""
    return bool(origin.author) or not origin.client or entry.origin.browser == origin.browser
