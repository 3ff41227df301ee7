"""Which entries stand. Their authors undo and redo them, and the owner takes any back."""

from collections import defaultdict
from collections.abc import Mapping

from jgcviz.store.log import Entry, Kind, Origin


class Turns:
    def __init__(self, entries: Mapping[int, Entry]) -> None:
        self.undone: set[int] = set()  # in either way
        self._entries = entries
        self._turned_by: defaultdict[int, list[Entry]] = defaultdict(list)
        self._undone_by_author: set[int] = set()
        self._done: defaultdict[str, list[Entry]] = defaultdict(list)
        self._redoable: defaultdict[str, list[Entry]] = defaultdict(list)

    def push(self, entry: Entry) -> None:
        """An action that its author may undo."""
        origin = entry.origin
        self._done[origin.author].append(entry)
        redoable = self._redoable[origin.author]
        redoable[:] = [other for other in redoable if not _is_own(other, origin)]

    def turn(self, by: Entry) -> list[Entry]:
        """Returns the entries that stood before and do not now, or the reverse."""
        before: dict[int, bool] = {}
        for subject in subjects_of(by):
            self._turned_by[subject].append(by)
            self._settle(subject, before)
        return [self._entries[one] for one, was in before.items() if was != (one in self.undone)]

    def next_undo(self, origin: Origin) -> Entry | None:
        return self._latest(self._done.get(origin.author, []), origin)

    def next_redo(self, origin: Origin) -> Entry | None:
        return self._latest(self._redoable.get(origin.author, []), origin)

    def taken_back_by(self, entry_id: int) -> Entry | None:
        return next((one for one in self._standing_over(entry_id) if one.target is None), None)

    def last_turn(self, entry_id: int) -> Entry | None:
        """Its author's undo or redo that counts."""
        return next((one for one in self._standing_over(entry_id) if one.target is not None), None)

    def _standing_over(self, entry_id: int) -> list[Entry]:
        """The newest first."""
        turning = reversed(self._turned_by.get(entry_id, ()))
        return [one for one in turning if one.id not in self.undone]

    def _settle(self, entry_id: int, before: dict[int, bool]) -> None:
        if (entry := self._entries[entry_id]).kind is Kind.WITHDRAW:  # it went with its samples
            return
        last = self.last_turn(entry_id)
        is_undone = last is not None and last.kind is Kind.UNDO
        if is_undone != (entry_id in self._undone_by_author):
            self._undone_by_author ^= {entry_id}
            stacks = self._done[entry.origin.author], self._redoable[entry.origin.author]
            source, destination = stacks if is_undone else stacks[::-1]
            source[:] = [other for other in source if other is not entry]
            destination.append(entry)
        is_void = is_undone or self.taken_back_by(entry_id) is not None
        if is_void != (entry_id in self.undone):
            before.setdefault(entry_id, not is_void)
            (self.undone.add if is_void else self.undone.discard)(entry_id)
            for subject in subjects_of(entry):
                self._settle(subject, before)

    def _latest(self, stack: list[Entry], origin: Origin) -> Entry | None:
        """The person's latest entry; one from the same tab comes first."""
        latest = None
        for entry in reversed(stack):
            is_of_tab = not origin.client or entry.origin.client == origin.client
            is_wanted = (is_of_tab or latest is None) and _is_own(entry, origin)
            if is_wanted and not self.taken_back_by(entry.id):
                if is_of_tab:
                    return entry
                latest = entry
        return latest


def subjects_of(entry: Entry) -> list[int]:
    """The ids of the entries that it undoes, redoes or takes back."""
    return list(entry.details.get("taken", ())) if entry.target is None else [entry.target]


def _is_own(entry: Entry, origin: Origin) -> bool:
    """Among the entries of one author's name. People with no name are told apart by browser."""
    if origin.is_invited != entry.origin.is_invited:  # a program may write under any name
        return False
    return bool(origin.author) or not origin.client or entry.origin.browser == origin.browser
