"""Check an action, commit it to the log, and only then let it take effect."""

import threading
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np

from jgcviz import limits
from jgcviz.arrays import UNLABELED
from jgcviz.errors import InputError, ProjectError
from jgcviz.store.classes import KEYS
from jgcviz.store.ledger import CLASS_CHANGES, Labels, Ledger
from jgcviz.store.log import Entry, Kind, Log, Origin
from jgcviz.store.tag_sheet import Answer, contested, decisions_of
from jgcviz.store.weak import Said
from jgcviz.tags import Tags, names_in, tag_name
from jgcviz.words import counted


class LabelBook:
    """Every method is one atomic action.

    Hold `lock` to read the ledger, or to make a check and an action one step. Never wait for the
    model or read a data file while you hold it: every label waits for it.
    """

    def __init__(self, log: Log, rows: int, entries: Iterable[Entry] | None = None) -> None:
        self._log: Log | None = log
        self.ledger = Ledger(rows, log.entries() if entries is None else entries)
        self.lock = threading.RLock()

    @property
    def labels(self) -> Labels:
        return self.ledger.labels

    def has_applied(self, origin: Origin) -> bool:
        """Whether this numbered action was delivered before."""
        return origin.seq is not None and origin.seq <= self.ledger.last_seq.get(
            origin.client or "", 0
        )

    def start(
        self,
        classes: Sequence[str],
        rows_by_name: Mapping[str | None, list[int]],
        weak: Sequence[Said] = (),
        *,
        tags: bool = False,
    ) -> Entry:
        with self.lock:
            details = self._votes(rows_by_name, classes, weak=weak, tags=tags)
            return self.commit(Kind.START, Origin(), details | ({"tags": True} if tags else {}))

    def add_rows(
        self, batch: str, labels: Sequence[str | None], origin: Origin, weak: Sequence[Said] = ()
    ) -> Entry:
        """A row more for each of the ``labels``."""
        with self.lock:
            start = len(self.labels.of_row)
            votes = self._votes(rows_by_class(labels, start), more_rows=len(labels), weak=weak)
            entry = self._append(Kind.ADD, origin, votes | {"batch": batch})
            self.ledger.add_rows(len(labels))
            self.ledger.apply(entry)
            return entry

    def require_withdrawable(self, start: int) -> Entry:
        """The last addition, whose first row is ``start``, unless somebody's work rests on it."""
        with self.lock:
            if (addition := self.ledger.last_addition) is None:
                raise InputError("There is no addition to undo.")
            if max(self.ledger.audit_steps, default=0) > addition.id:
                raise InputError(
                    "The addition stays, as an audit has counted on its samples since."
                )
            rows = np.flatnonzero(self.labels.evidence.has_answer[start:]) + start
            later = [one for one in self.labels.entry_ids[rows].tolist() if one != addition.id]
            if later:
                subject = counted(len(later), "of its samples has", "of its samples have")
                names = {self.ledger.entries[one].origin.author for one in later} - {""}
                by = f", by {' and '.join(sorted(names)[:3])}" * bool(names)
                raise InputError(
                    f"The addition stays, as {subject} been labeled since{by}. "
                    "Undo or clear those labels first."
                )
            if flagged := sum(row >= start for row in self.labels.remarks.flags):
                subject = counted(flagged, "of its samples is", "of its samples are")
                raise InputError(f"The addition stays, as {subject} flagged. Unflag them first.")
            return addition

    def withdraw(self, start: int, origin: Origin) -> Entry:
        with self.lock:
            batch = self.require_withdrawable(start).details["batch"]
            details = {"withdrawn": batch, "rows": start}
            entry = self._append(Kind.WITHDRAW, origin, details | self.labels.classes.key_details())
            self.ledger = Ledger(start, [*self.ledger.entries.values(), entry])
            return entry

    def label(
        self,
        rows_by_name: Mapping[str | None, list[int]],
        origin: Origin,
        *,
        seen: int | None = None,
        marks: Mapping[str, Any] | None = None,
    ) -> Entry:
        """Give rows classes by name, or tags by `Tags.text`; None clears.

        ``seen`` is the revision that the page showed.
        """
        with self.lock:
            ends = [
                one.details["rows"] for one in self.ledger.withdrawals if one.id > (seen or one.id)
            ]
            if ends and any(row >= min(ends) for rows in rows_by_name.values() for row in rows):
                raise InputError("That sample was taken out meanwhile, with its addition.")
            details = self._votes(rows_by_name) | dict(marks or {})
            if not details["labels"]:
                raise InputError("There is no sample to label.")
            yielding = set(details.get("yields", ()))
            stale = [
                row
                for answer, rows in (details["labels"] if seen is not None else ())
                for row in rows
                if row not in yielding and self._is_newer(row, answer, origin, seen or 0)
            ]
            return self.commit(Kind.LABEL, origin, details | ({"stale": stale} if stale else {}))

    def set_weak_labels(self, said: Said, origin: Origin, kind: Kind = Kind.WEAK) -> Entry:
        with self.lock:
            details = self._votes({}, weak=[said])
            del details["labels"]
            return self.commit(kind, origin, details)

    def remove_weak_labels(self, source: str, origin: Origin) -> Entry:
        with self.lock:
            if (source := str(source).strip()) not in self.ledger.weak_sources:
                raise InputError(f"There are no weak labels named {source!r}.")
            return self.set_weak_labels(Said(source, marks={"clears": True}), origin)

    def class_named(self, name: object) -> int:
        return self.labels.classes.named(name)

    def add_class(
        self, name: str, origin: Origin, description: str | None = None, group: str | None = None
    ) -> Entry:
        with self.lock:
            name, tags = self._class_name(name), self.labels.tags is not None
            if name in self.labels.classes.by_name:
                raise InputError(f"There is a {self.labels.noun} named {name!r} already.")
            [new] = self._new_classes([name], tags)
            details = {"new": [new]} | _described(description) | _grouped({new[0]: group or None})
            return self.commit(Kind.ADD_CLASS, origin, details)

    def rename_class(
        self,
        class_id: int,
        name: str | None,
        origin: Origin,
        *,
        may_merge: bool = True,
        key: int | None = None,
        description: str | None = None,
        group: str | None = None,
    ) -> Entry:
        """The name of another class merges the two. The ``key`` of another swaps their keys.

        What is None stays as it is, so that an undo of somebody else's edit can still change it.
        """
        with self.lock:
            details, classes = self._subject(class_id), self.labels.classes
            if name is not None:
                name = self._class_name(name)
                if (into := classes.by_name.get(name, class_id)) != class_id:
                    if not may_merge:
                        raise InputError(f"There is a {self.labels.noun} named {name!r} already.")
                    return self.commit(Kind.MERGE_CLASS, origin, details | {"into": into})
                details["name"] = name
            if key is not None:
                if not 0 <= key < len(KEYS):
                    raise InputError(f"There are {len(KEYS)} keys, and none has the place {key}.")
                details["new_keys"] = classes.rekeyed({class_id: key})
            details |= _described(description) | _grouped({class_id: group})
            return self.commit(Kind.RENAME_CLASS, origin, details)

    def group_classes(self, groups: Mapping[int, str], origin: Origin) -> Entry:
        """By class id. An empty name takes the class out of its group."""
        with self.lock:
            if not (living := {c: g for c, g in groups.items() if c in self.labels.classes.living}):
                raise InputError(f"There is no {self.labels.noun} to group.")
            return self.commit(Kind.GROUP, origin, _grouped(living))

    def split_class(
        self,
        class_id: int,
        seeds: Mapping[str, list[int]],
        origin: Origin,
        rows_by_name: Mapping[str | None, list[int]] | None = None,
    ) -> Entry:
        """``seeds`` names the parts, each with typical rows. New ones join the class's group."""
        with self.lock:
            self._subject(class_id)
            names = [*map(clean_name, seeds)]
            if len(set(names)) < max(2, len(names)):
                raise InputError("A split needs at least two parts, each with a name of its own.")
            details, classes = self._votes(rows_by_name or {}, names), self.labels.classes
            new = {name: part for part, name, _ in details.get("new", ())}
            ids, group = classes.by_name | new, classes.living[class_id].group
            typical = (self._checked(rows, 0) for rows in seeds.values())
            parts = [*zip(map(ids.__getitem__, names), typical, strict=True)]
            details |= {"split": {"class": class_id, "parts": parts}, "sorts": True}
            details |= _grouped(dict.fromkeys(new.values(), group or None)) | classes.key_details()
            return self.commit(Kind.LABEL if details["labels"] else Kind.ADD_CLASS, origin, details)

    def flag(self, row: int, note: str | None, origin: Origin) -> Entry:
        """With no note at all, it takes the flag off."""
        with self.lock:
            [row] = self._checked([row], 0)
            if note is None and row not in self.labels.remarks.flags:
                raise InputError("That sample has no flag.")
            note = None if note is None else _prose(note, "A note")
            return self.commit(Kind.REMARK, origin, {"row": row, "note": note})

    def pin(self, row: int, is_pinned: bool, origin: Origin) -> Entry:
        with self.lock:
            [row] = self._checked([row], 0)
            if not is_pinned and row not in self.labels.remarks.pinned:
                raise InputError("That sample is not pinned.")
            return self.commit(Kind.REMARK, origin, {"row": row, "pinned": is_pinned})

    def delete_class(self, class_id: int, origin: Origin) -> Entry:
        with self.lock:
            return self.commit(Kind.DELETE_CLASS, origin, self._subject(class_id))

    def undo(self, origin: Origin) -> Entry | None:
        """Take back the author's last action and return it, if there is one."""
        with self.lock:
            if target := self.ledger.next_undo(origin):
                self.commit(Kind.UNDO, origin, self._turned_keys(target, Kind.UNDO), target.id)
            return target

    def redo(self, origin: Origin) -> Entry | None:
        with self.lock:
            if target := self.ledger.next_redo(origin):
                self.commit(Kind.REDO, origin, self._turned_keys(target, Kind.REDO), target.id)
            return target

    def take_back(self, entries: Sequence[Entry], origin: Origin, **marks: Any) -> Entry:
        with self.lock:
            details = {"taken": [one.id for one in entries], **marks}
            for one in entries:
                if "new_keys" in one.details:
                    details |= self._turned_keys(one, Kind.UNDO)
            return self.commit(Kind.TAKE_BACK, origin, self.labels.classes.key_details() | details)

    def commit(
        self, kind: Kind, origin: Origin, details: dict[str, Any], target: int | None = None
    ) -> Entry:
        with self.lock:
            entry = self._append(kind, origin, details, target)
            self.ledger.apply(entry)
            return entry

    def close(self) -> None:
        with self.lock:
            if self._log is not None:
                self._log.close()
            self._log = None

    def _append(
        self, kind: Kind, origin: Origin, details: dict[str, Any], target: int | None = None
    ) -> Entry:
        if self._log is None:
            raise ProjectError("The project is closed.")
        if origin.author:
            clean_name(origin.author, "An author's name")
        if "new" in details or kind in CLASS_CHANGES:
            details = details | self.labels.classes.key_details()
        return self._log.append(Entry(kind, origin, details, target))

    def _votes(
        self,
        rows_by_name: Mapping[str | None, list[int]],
        first: Iterable[str] = (),
        more_rows: int = 0,
        weak: Sequence[Said] = (),
        tags: bool = False,
    ) -> dict[str, Any]:
        tags, classes = tags or self.labels.tags is not None, self.labels.classes
        said = dict.fromkeys([*first, *rows_by_name, *(n for one in weak for n in one.names)])
        every = names_in(said) if tags else [name for name in said if name is not None]
        names = {name: clean_name(name) for name in every}
        new = self._new_classes(names.values(), tags)
        ids = classes.by_name | {name: class_id for class_id, name, _ in new}

        @cache
        def answer(text: str | None) -> Answer:
            if text is None or not tags:
                return UNLABELED if text is None else ids[names[text]]
            named = Tags.parse(text)
            yes = [ids[names[name]] for name in named.given]
            no = {*ids.values()} if named.denied is None else {ids[names[n]] for n in named.denied}
            no -= {*yes}
            # A tag that was merged into a denied one must not keep it given.
            no |= {former for former, heir in classes.merges() if heir in no}
            return {"yes": yes, "no": sorted(no)}

        labels = [
            [answer(name), self._checked(rows, more_rows)]
            for name, rows in rows_by_name.items()
            if len(rows)
        ]
        changes = [
            {
                "source": clean_name(one.source, "A source's name"),
                "rows": self._checked(one.rows, more_rows),
                "classes": [a if isinstance(a, int) else a["yes"] for a in map(answer, one.names)],
                **({"confidence": list(one.confidence)} if one.confidence else {}),
                **one.marks,
            }
            for one in weak
        ]
        if changes:
            sources = {*self.ledger.weak_sources, *(one["source"] for one in changes)}
            limits.SOURCES.check(len(sources), "With these, the project")
        return {"labels": labels} | {k: one for k, one in (("new", new), ("weak", changes)) if one}

    def _class_name(self, name: str) -> str:
        return tag_name(clean_name(name)) if self.labels.tags else clean_name(name)

    def _new_classes(self, names: Iterable[str], tags: bool) -> list[tuple[int, str, int]]:
        classes = self.labels.classes
        fresh = [name for name in dict.fromkeys(names) if name not in classes.by_name]
        limit = limits.TAGS if tags else limits.CLASSES
        limit.check(len(classes.living) + len(fresh), "With these, the project")
        taken = {living.colour for living in classes.living.values()} if fresh else set()
        free_colours = (colour for colour in count() if colour not in taken)
        return list(zip(count(classes.next_id), fresh, free_colours))

    def _turned_keys(self, target: Entry, kind: Kind) -> dict[str, Any]:
        """Later entries have recorded the keys as the target left them, so its undo must too."""
        if "keys" not in target.details:
            return {}
        before, classes = dict(target.details["keys"]), self.labels.classes
        wanted = {
            class_id: key if kind is Kind.REDO else before.get(class_id)
            for class_id, key in target.details.get("new_keys", ())
            if key != before.get(class_id)
        }
        return classes.key_details() | {"new_keys": classes.rekeyed(wanted)}

    def _is_newer(self, row: int, answer: Answer, origin: Origin, seen: int) -> bool:
        """Whether another page gave the row another class after this one last looked."""
        vote = self.ledger.deciding_vote(row)
        if vote is None or vote.entry.id <= seen or vote.entry.origin.client == origin.client:
            return False
        now, said = self.labels.decisions(row), decisions_of(answer, self.labels.classes)
        return bool(contested(now, said) if said or isinstance(answer, dict) else now)

    def _subject(self, class_id: int) -> dict[str, Any]:
        """The details that say which class a change is for."""
        classes = self.labels.classes
        if class_id not in classes.living:
            raise InputError(f"That {self.labels.noun} no longer exists.")
        twins = classes.twins(class_id)
        return {"class": classes.living[class_id].id} | ({"twins": twins} if twins else {})

    def _checked(self, rows: Iterable[int], more_rows: int) -> list[int]:
        """An entry that names a row outside the data could never be replayed."""
        rows, size = list(rows), len(self.labels.of_row) + more_rows
        for row in rows:
            if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= row < size:
                raise InputError(f"There is no row {row!r} among the {size:,} samples.")
        return [int(row) for row in rows]


def rows_by_class(labels: Sequence[str | None], start: int = 0) -> dict[str | None, list[int]]:
    rows: dict[str | None, list[int]] = {}
    for row, name in enumerate(labels, start):
        if name is not None:
            rows.setdefault(name, []).append(row)
    return rows


def _described(description: str | None) -> dict[str, Any]:
    if description is None:
        return {}
    return {"description": _prose(description, "A class's description")}


def _grouped(groups: Mapping[int, str | None]) -> dict[str, Any]:
    """None leaves a class where it is."""
    pairs = [
        (class_id, group.strip() and clean_name(group, "A group's name"))
        for class_id, group in groups.items()
        if group is not None
    ]
    return {"groups": pairs} if pairs else {}


def _prose(text: str, what: str) -> str:
    text = "\n".join(str(text).strip().splitlines())  # a form sends CRLF
    limits.DESCRIPTION.check(len(text), what)
    if any(unicodedata.category(character) == "Cs" for character in text):
        raise InputError(f"{what} cannot hold half a character: {text[:30]!r}.")
    return text


def clean_name(name: str, what: str = "A class name") -> str:
    """Without outer spaces, or an error if it cannot be a name."""
    name = name.strip()
    if not name:
        raise InputError(f"{what} cannot be empty.")
    limits.NAME.check(len(name), f"{what} that starts {name[:30]!r}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"{what} cannot hold a line break or a control character: {name!r}.")
    return name
