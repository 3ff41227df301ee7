"""The classes that a list of entries leaves. A class keeps its id through renames."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count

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
        self._twins: dict[int, list[int]] = {}
        self.next_id = 0
        for entry, stands in entries:
            for new in (LabelClass(*fields) for fields in entry.details.get("new", ())):
                self.next_id = max(self.next_id, new.id + 1)
                # Undoing a class's creation must not take other people's labels with it.
                if stands or new.id in used:
                    self.living[new.id] = new
            if stands:
                self._change(entry)
        self._join_twins()
        self._part_colours()

    @property
    def names(self) -> dict[int, str]:
        """By id, in the order of the keys."""
        return {one.id: one.name for one in self.living.values()}

    def resolve(self, class_id: int) -> int:
        """The living class that an id now means, or ``UNLABELED``."""
        while class_id in self._merged:
            class_id = self._merged[class_id]
        return class_id if class_id in self.living else UNLABELED

    def twins(self, class_id: int) -> list[int]:
        """The classes that count as this one only because they have its name."""
        return self._twins.get(class_id, [])

    def _change(self, entry: Entry) -> None:
        into = self.resolve(entry.details.get("into", UNLABELED))
        named = entry.details.get("class", UNLABELED), *entry.details.get("twins", ())
        for subject in {self.resolve(class_id) for class_id in named} - {UNLABELED}:
            if entry.kind is Kind.RENAME_CLASS:
                self.living[subject] = replace(self.living[subject], name=entry.details["name"])
            elif entry.kind is Kind.DELETE_CLASS:
                del self.living[subject]
            elif entry.kind is Kind.MERGE_CLASS and into not in (UNLABELED, subject):
                del self.living[subject]
                self._merged[subject] = into

    def _join_twins(self) -> None:
        """Undoing out of turn can leave two classes with one name.

        They are joined last, or a change that was meant for one would strike the other as well.
        """
        for living in list(self.living.values()):
            first = self.by_name.setdefault(living.name, living.id)
            if first != living.id:
                del self.living[living.id]
                self._merged[living.id] = first
                self._twins.setdefault(first, []).append(living.id)

    def _part_colours(self) -> None:
        """A deleted class's colour is given out again, and undo can bring that class back."""
        taken = {living.colour for living in self.living.values()}
        free, seen = (colour for colour in count() if colour not in taken), set()
        for living in list(self.living.values()):
            if living.colour in seen:
                self.living[living.id] = replace(living, colour=next(free))
            seen.add(living.colour)
