"""The state that the log's entries add up to: classes, labels and what can be undone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evidence import Evidence, Source, TagEvidence, WeakLabels
from jgcviz.store import weak
from jgcviz.store.classes import Classes
from jgcviz.store.log import Entry, Kind, Origin
from jgcviz.store.remarks import Remarks
from jgcviz.store.tag_sheet import ONE_CLASS, Answer, Decisions, TagSheet, contested, decisions_of
from jgcviz.store.turns import Turns, subjects_of
from jgcviz.store.withdrawn import without_withdrawn
from jgcviz.tags import GIVEN, OPEN, answer_texts

CLASS_CHANGES = {Kind.RENAME_CLASS, Kind.MERGE_CLASS, Kind.DELETE_CLASS, Kind.GROUP}
UNDOABLE = {Kind.LABEL, Kind.ADD_CLASS, Kind.WEAK, Kind.REMARK, Kind.TAKE_BACK, *CLASS_CHANGES}


@dataclass(frozen=True, slots=True)
class Vote:
    """One entry's answer for one row. A vote from a page that was out of date does not count."""

    entry: Entry
    answer: Answer
    counts: bool
    yields: bool = False  # an annotator's, which counts only once the owner's label is gone


class Opinion(NamedTuple):
    author: str
    decisions: Decisions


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
    remarks: Remarks
    annotated: Array  # whether each row's last answer is an annotator's
    trusts_annotators: bool

    @property
    def of_row(self) -> Array:
        """A class id or ``UNLABELED``, which in a project of tags it always is."""
        return self.evidence.labels

    @property
    def tags(self) -> TagEvidence | None:
        """The evidence, if this is a project of tags."""
        return self.evidence if isinstance(self.evidence, TagEvidence) else None

    @property
    def noun(self) -> str:
        """What this project's classes are called."""
        return "class" if self.tags is None else "tag"

    def texts(self) -> list[str | None]:
        """Each row's label, as `Dataset.labels` would hold it."""
        names = self.classes.names
        if (tags := self.tags) is None:
            return [*map(names.get, self.of_row.tolist())]
        texts = np.full(tags.sample_count, None, object)
        texts[tags.samples] = answer_texts(tags.classes, [*names.values()])
        return list(texts)

    def decisions(self, row: int) -> Decisions:
        if not self.evidence.has_answer[row]:
            return {}
        if (tags := self.tags) is None:
            return {ONE_CLASS: int(self.of_row[row])}
        cells = tags.classes[np.searchsorted(tags.samples, row)].tolist()
        return {tag: cell for tag, cell in zip(tags.tags, cells, strict=True) if cell != OPEN}

    @property
    def is_checked(self) -> Array:
        """Whether each row's label counts as right: an owner gave it here, or vouches for it."""
        is_doubted = self.evidence.is_imported & (not self.trusts_imported)
        is_doubted |= self.is_annotated & (not self.trusts_annotators)
        return np.asarray(self.evidence.is_answered & ~is_doubted)

    @property
    def is_annotated(self) -> Array:
        """Whether each row has a whole label, which rests on an annotator."""
        return np.asarray(self.annotated & self.evidence.is_answered)

    @property
    def is_second_hand(self) -> Array:
        """Whether each row's label is imported or an annotator's, so that an owner can check it."""
        return np.asarray(self.evidence.is_imported | self.is_annotated)

    def unsorted(self, class_id: int) -> Array:
        """The rows whose labels wait to be sorted into the parts of this class."""
        if not (parts := self.classes.parts(class_id)):
            return np.zeros(0, int)
        is_old = self.entry_ids < self.classes.splits[class_id].entry_id
        return np.flatnonzero((self.of_row == class_id) & (is_old | (class_id not in parts)))

    def examples(self) -> dict[int, list[int]]:
        """The pinned rows of each class. One with no label yet is in none."""
        found: dict[int, list[int]] = {class_id: [] for class_id in self.classes.living}
        for row in self.remarks.pinned:
            for key, cell in self.decisions(row).items():
                if key == ONE_CLASS or cell == GIVEN:
                    found[cell if key == ONE_CLASS else key].append(row)
        return found

    def entry_of(self, row: int) -> Entry | None:
        """The action that labeled the row, if it has a label."""
        return self.entries[self.entry_ids[row]] if self.evidence.has_answer[row] else None


class Ledger:
    """A row's label, or each of its tags, is as its latest vote that has not been undone."""

    def __init__(self, rows: int, entries: Iterable[Entry]) -> None:
        self.entries: dict[int, Entry] = {}
        self.turns = Turns(self.entries)
        self.undone = self.turns.undone
        self.last_seq: dict[str, int] = {}
        self.model: dict[str, Any] = {}
        self.settings: dict[str, Any] = {}
        self.audit_steps: dict[int, list[Entry]] = {}  # by the id of the entry that began the audit
        self._votes: defaultdict[int, list[Vote]] = defaultdict(list)
        self._voted = np.full(rows, UNLABELED, np.int32)
        self._tags: TagSheet | None = None  # then `_voted` only tells which rows have a vote
        self._entry_ids = np.zeros(rows, np.int32)
        self._sources = np.zeros(rows, np.uint8)
        self._imported = np.full(rows, UNLABELED, np.int32)
        self._annotated = np.zeros(rows, bool)
        self._weak_entries: list[Entry] = []
        self._weak_sources: dict[str, weak.WeakSource] | None = None  # None after a change
        self._weak_labels: tuple[object, list[int], tuple[WeakLabels, ...]] = None, [], ()
        self._uses: Counter[int] = Counter()
        self._class_entries: list[Entry] = []
        self._remark_entries: list[Entry] = []
        self._remarks: Remarks | None = None  # None after a change
        self._revoted: set[int] = set()  # by another person, or from a page that was out of date
        self.withdrawals: list[Entry] = []
        self._additions: list[Entry] = []
        for entry in without_withdrawn(list(entries)):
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
        classes = self.labels.classes
        plain = entry.kind is Kind.LABEL and not {"new", "split"} & entry.details.keys()
        stays = plain and not classes.ending
        self.labels = self._publish(classes if stays else self._replay_classes())

    def add_rows(self, count: int) -> None:
        """They are published with the next entry."""
        self._voted = np.pad(self._voted, (0, count), constant_values=UNLABELED)
        self._entry_ids = np.pad(self._entry_ids, (0, count))
        self._sources = np.pad(self._sources, (0, count))
        self._annotated = np.pad(self._annotated, (0, count))
        self._imported = np.pad(self._imported, (0, count), constant_values=UNLABELED)
        self._weak_sources = None

    def next_undo(self, origin: Origin) -> Entry | None:
        return self.turns.next_undo(origin)

    def next_redo(self, origin: Origin) -> Entry | None:
        return self.turns.next_redo(origin)

    def is_used(self, class_id: int) -> bool:
        """Whether a standing label names it, weak or not."""
        return self._uses[class_id] > 0

    def deciding_vote(self, row: int) -> Vote | None:
        return next((vote for vote in self.standing_votes(row) if vote.counts), None)

    def decisions(self, vote: Vote) -> Decisions:
        return decisions_of(vote.answer, self.labels.classes)

    def disagreements(self) -> dict[int, list[Opinion]]:
        """Rows on which people's latest votes differ, until somebody reviews them."""
        by_row = ((row, self._opinions(row)) for row in sorted(self._revoted))
        return {row: said for row, said in by_row if contested(*(one.decisions for one in said))}

    def is_reviewed(self, row: int) -> bool:
        """Whether the row's label was confirmed in a review. Repeating it changes nothing."""
        same = self._while_agreeing(row, self.standing_votes(row))
        return any(vote.entry.details.get("reviewed") for vote in same)

    def labeled_since(self, row: int) -> int:
        """The id of the entry since which the row has had its label, or 0. Repeats do not count."""
        counting = (vote for vote in self.standing_votes(row) if vote.counts)
        return min((vote.entry.id for vote in self._while_agreeing(row, counting)), default=0)

    def second_opinions(self) -> dict[int, tuple[Vote, Vote]]:
        """The vote that a second person gave blindly, with the one that stood then."""
        found = {}
        for row in self._revoted:
            for later, earlier in pairwise(self.standing_votes(row)):
                authors = {vote.entry.origin.author for vote in (later, earlier)}
                if later.entry.details.get("second") and len(authors) == 2:
                    found[row] = earlier, later
        return found

    def authors_of(self, row: int) -> set[str]:
        return {vote.entry.origin.author for vote in self.standing_votes(row)}

    def standing_votes(self, row: int) -> list[Vote]:
        """The newest first."""
        votes, is_owners = [], False
        for vote in self._votes.get(row, ()):
            if vote.entry.id not in self.undone:
                votes.append(replace(vote, counts=False) if vote.yields and is_owners else vote)
                if vote.counts and is_by_owner(vote.entry):
                    is_owners = vote.answer != UNLABELED
        return votes[::-1]

    def owners_decisions(self, row: int) -> Decisions:
        """What the owner has said of the row here, whatever annotators have."""
        votes = (one for one in self.standing_votes(row) if one.counts and is_by_owner(one.entry))
        return summed(votes, self.labels.classes)

    def _while_agreeing(self, row: int, votes: Iterable[Vote]) -> Iterable[Vote]:
        """The leading votes that give the row the label it has now."""
        now = self.labels.decisions(row)

        def agrees(vote: Vote) -> bool:
            said = self.decisions(vote)
            return bool(said) == bool(now) and said.items() <= now.items()

        return takewhile(agrees, votes)

    def _opinions(self, row: int) -> list[Opinion]:
        """Each person's latest, newest first, back to the last review, sorting or clearing."""
        opinions, heard = [], defaultdict[str, set[int]](set)
        is_overruled = False  # an owner who corrects an annotator has settled that
        for vote in self.standing_votes(row):
            if is_overruled and vote.entry.origin.is_invited:
                continue
            is_overruled |= is_by_owner(vote.entry) and not vote.entry.details.get("second")
            author = vote.entry.origin.author
            if not (said := self.decisions(vote)):
                if vote.counts:
                    break
                continue
            if unheard := {key: one for key, one in said.items() if key not in heard[author]}:
                opinions.append(Opinion(author, unheard))
            if vote.counts:
                heard[author].update(said)
            if vote.entry.details.get("reviewed") or vote.entry.details.get("sorts"):
                break
        return opinions

    def _record(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        origin = entry.origin
        if entry.kind is Kind.START and entry.details.get("tags"):
            self._tags = TagSheet()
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
        elif subjects_of(entry):
            for turned in self.turns.turn(entry):
                self._follow_turn(turned)
        else:
            self._cast_votes(entry)
        if "weak" in entry.details:
            self._weak_entries.append(entry)
            self._turn_weak_labels(entry, 1)
        if entry.kind is Kind.ADD:
            self._additions.append(entry)
        if entry.kind is Kind.REMARK:
            self._remark_entries.append(entry)
            self._remarks = None
        if "audit" in entry.details:
            self.audit_steps[entry.details["audit"]].append(entry)
        elif entry.kind is Kind.AUDIT:
            self.audit_steps[entry.id] = []
        if entry.kind in UNDOABLE or "audit" in entry.details:
            self.turns.push(entry)

    def _cast_votes(self, entry: Entry) -> None:
        stale, yielding = (set(entry.details.get(mark, ())) for mark in ("stale", "yields"))
        for answer, rows in entry.details.get("labels", ()):
            self._uses.update(_given_by(answer))
            if source_of(entry) is Source.IMPORTED and not self._tags:
                self._imported[rows] = answer
            fresh, overruled = Vote(entry, answer, True), Vote(entry, answer, False)
            for row in rows:
                votes = self._votes[row]
                if votes and (row in stale or votes[-1].entry.origin.author != entry.origin.author):
                    self._revoted.add(row)
                vote = replace(fresh, yields=True) if row in yielding else fresh
                votes.append(overruled if row in stale else vote)
            self._decide([row for row in rows if row not in stale and row not in yielding], fresh)
        for row in yielding & self._votes.keys():  # some may have been withdrawn
            self._decide_again(row)

    def _turn_weak_labels(self, entry: Entry, by: int) -> None:
        self._uses.update(dict.fromkeys(weak.classes_named(entry), by))
        self._weak_sources = None

    def _decide(self, rows: list[int], vote: Vote | None) -> None:
        answer = vote.answer if vote else UNLABELED
        source = source_of(vote.entry) if vote else Source.PERSON
        self._voted[rows], self._sources[rows] = answer if isinstance(answer, int) else 0, source
        self._annotated[rows] = is_annotated = vote is not None and vote.entry.origin.is_invited
        if vote:
            self._entry_ids[rows] = vote.entry.id
        if self._tags:
            self._tags.write(rows, answer, source, is_annotated)

    def _decide_again(self, row: int) -> None:
        """A vote on some tags leaves the others as earlier ones had them."""
        if self._tags is None:
            return self._decide([row], self.deciding_vote(row))
        for vote in None, *[one for one in self.standing_votes(row) if one.counts][::-1]:
            self._decide([row], vote)
        return None

    def _follow_turn(self, entry: Entry) -> None:
        stands = entry.id not in self.undone
        if "weak" in entry.details:
            self._turn_weak_labels(entry, 1 if stands else -1)
        if entry.kind in (Kind.MODEL, Kind.SETTING):
            self._replay_settings()
        self._remarks = None
        for answer, rows in entry.details.get("labels", ()):
            (self._uses.update if stands else self._uses.subtract)(_given_by(answer))
            for row in rows:
                self._decide_again(row)

    def _replay_settings(self) -> None:
        standing = [one for one in self.entries.values() if one.id not in self.undone]
        self.model = next((one.details for one in standing[::-1] if one.kind is Kind.MODEL), {})
        settings = (one.details for one in standing if one.kind is Kind.SETTING)
        self.settings = {name: value for one in settings for name, value in one.items()}

    def _replay_classes(self) -> Classes:
        entries = [(entry, entry.id not in self.undone) for entry in self._class_entries]
        merged_into = {e.details["into"] for e, stands in entries if stands and "into" in e.details}
        is_split = any("split" in entry.details for entry in self._class_entries)
        held = np.unique(self._voted).tolist() if is_split else []
        return Classes(entries, set(+self._uses) | merged_into, held)

    def _publish(self, classes: Classes) -> Labels:
        resolved = np.array([*map(classes.resolve, range(classes.next_id)), UNLABELED], np.int32)
        standing = (e for e in reversed(self.entries.values()) if e.id not in self.undone)
        last = next((e for e in standing if e.kind is Kind.LABEL), None)
        said = self._weak(resolved, classes)
        if self._remarks is None:
            self._remarks = Remarks.of(e for e in self._remark_entries if e.id not in self.undone)
        annotated = self._annotated.copy()
        if self._tags:
            annotated[self._tags.annotated_rows(classes)] = True
        return Labels(
            revision=next(reversed(self.entries), 0),
            evidence=self._tags.evidence(self._voted != UNLABELED, classes, said)
            if self._tags
            else Evidence.of_labels(resolved[self._voted], self._sources, said),
            classes=classes,
            last_row=last.details["labels"][0][1][0] if last else None,
            entry_ids=self._entry_ids.copy(),
            entries=self.entries,
            imported=resolved[self._imported],
            trusts_imported=bool(self.settings.get("trusts_imported")),
            remarks=self._remarks,
            annotated=annotated,
            trusts_annotators=bool(self.settings.get("trusts_annotators")),
        )

    def _weak(self, resolved: Array, classes: Classes) -> tuple[WeakLabels, ...]:
        """The same objects for as long as nothing changes them, so that a label stays quick."""
        sources, (known, ids, labels) = self.weak_sources, self._weak_labels
        if known is not sources or ids != resolved.tolist():
            tags = list(classes.living) if self._tags else None
            labels = tuple(one.labels(resolved, tags) for one in sources.values())
            self._weak_labels = sources, resolved.tolist(), labels
        return labels


def summed(newest_first: Iterable[Vote], classes: Classes) -> Decisions:
    """Back to the last vote that cleared. One on some tags leaves the others as they were."""
    decisions: Decisions = {}
    for vote in takewhile(lambda one: one.answer != UNLABELED, newest_first):
        decisions = decisions_of(vote.answer, classes) | decisions
        if isinstance(vote.answer, int):
            break
    return decisions


def _given_by(answer: Answer) -> list[int]:
    return [answer] if isinstance(answer, int) else answer["yes"]


def source_of(entry: Entry) -> Source:
    is_given_here = entry.kind is Kind.LABEL and not entry.details.get("imported")
    return Source.PERSON if is_given_here else Source.IMPORTED


def is_by_owner(entry: Entry) -> bool:
    """Whether it holds labels that were given here, by anybody but an annotator."""
    return source_of(entry) is Source.PERSON and not entry.origin.is_invited


def last_row_named(entry: Entry) -> int:
    groups = [rows for _, rows in entry.details.get("labels", ())]
    groups += [change["rows"] for change in weak.changes_of(entry)]
    groups += [[entry.details["row"]]] if entry.kind is Kind.REMARK else []
    return max((max(rows, default=0) for rows in groups), default=0)
