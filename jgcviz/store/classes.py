"""The classes that a list of entries leaves. A class keeps its id through renames."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from jgcviz.arrays import UNLABELED
from jgcviz.store.log import Entry, Kind


@dataclass(frozen=True)
class LabelClass:
    id: int
    name: str
    colour: int  # a place in the page's palette


class Classes:
    """The living classes in the order of their keys, and where merged ones went."""

    def __init__(self, entries: Iterable[tuple[Entry, bool]], used: Collection[int]) -> None:
        """Replay entries, each with whether it stands. ``used`` are the ids that labels name."""
        self.living: dict[int, LabelClass] = {}
        self.by_name: dict[str, int] = {}
        self._merged: dict[int, int] = {}
        self.next_id = 0
        for entry, stands in entries:
            for new in (LabelClass(*fields) for fields in entry.details.get("new", ())):
                self.next_id = max(self.next_id, new.id + 1)
                # Undoing a class's creation must not take other people's labels with it.
                if stands or new.id in used:
                    self._admit(new)
            if stands:
                self._change(entry)

    def resolve(self, class_id: int) -> int:
        """The living class that an id now means, or ``UNLABELED``."""
        while class_id in self._merged:
            class_id = self._merged[class_id]
        return class_id if class_id in self.living else UNLABELED

    def _admit(self, new: LabelClass) -> None:
        twin = self.by_name.setdefault(new.name, new.id)
        if twin == new.id:
            self.living[new.id] = new
        else:
            self._merged[new.id] = twin
            self.living.pop(new.id, None)

    def _change(self, entry: Entry) -> None:
        subject = self.resolve(entry.details.get("class", UNLABELED))
        if subject == UNLABELED:
            return
        into = self.resolve(entry.details.get("into", UNLABELED))
        if entry.kind is Kind.RENAME_CLASS:
            del self.by_name[self.living[subject].name]
            self._admit(replace(self.living[subject], name=entry.details["name"]))
        elif entry.kind is Kind.DELETE_CLASS:
            del self.by_name[self.living.pop(subject).name]
        elif entry.kind is Kind.MERGE_CLASS and into not in (UNLABELED, subject):
            del self.by_name[self.living.pop(subject).name]
            self._merged[subject] = into
