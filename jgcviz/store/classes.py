"""The classes that a list of entries leaves. A class keeps its id through renames."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Final

from jgcviz.arrays import UNLABELED
from jgcviz.errors import Code, InputError
from jgcviz.store.groups import grouped_order, shared_hues
from jgcviz.store.log import Entry, Kind

KEYS: Final = "1234567890"


@dataclass(frozen=True)
class LabelClass:
    id: int
    name: str
    colour: int  # a place in the page's palette
    key: int | None = None  # a place among the ten digit keys
    description: str = ""
    group: str = ""

    @property
    def summary(self) -> str:
        """The description's first line. Later ones often say what does not belong."""
        return self.description.partition("\n")[0].strip()


@dataclass(frozen=True)
class Split:
    """A class's old labels stay with it until a person has sorted them into its parts."""

    entry_id: int
    seeds: dict[int, list[int]]  # by each part's class id, the rows that are typical of it


class _Keys:
    """Each entry that adds or changes a class, or turns such an entry, records the keys it found.

    So none shifts. The first release recorded none, and its classes get the keys in order.
    """

    def __init__(self) -> None:
        self._latest: dict[int, int | None] = {}
        self._ever: dict[int, int | None] = {}
        self._first_new = 0

    def note(self, entry: Entry, stands: bool) -> None:
        if "keys" in entry.details:
            changes = entry.details.get("new_keys", ()) if stands else ()
            self._latest = dict([*entry.details["keys"], *changes])
            self._ever |= self._latest
            self._first_new = entry.details["keyed_below"]

    def of(self, living: Collection[int]) -> dict[int, int | None]:
        keys = {class_id: key for class_id, key in self._latest.items() if class_id in living}
        free = [key for key in range(len(KEYS)) if key not in self._latest.values()]
        keys |= zip((one for one in living if one >= self._first_new), free, strict=False)
        for class_id, key in self._ever.items():  # a class that undo brought back
            if class_id in living and class_id not in keys and key not in keys.values():
                keys[class_id] = key
        return keys


class Classes:
    """The living classes in the order of their making, and where merged ones went."""

    def __init__(
        self, entries: Iterable[tuple[Entry, bool]], used: Collection[int], held: Collection[int]
    ) -> None:
        """Replay entries, each with whether it stands.

        ``used`` are the ids that labels name, and ``held`` those that a row has now.
        """
        self.splits: dict[int, Split] = {}
        self.living: dict[int, LabelClass] = {}
        self.by_name: dict[str, int] = {}
        self._merged: dict[int, int] = {}
        self._twins: dict[int, list[int]] = {}
        self.next_id = 0
        keys = _Keys()
        for entry, stands in entries:
            for new in (LabelClass(*fields) for fields in entry.details.get("new", ())):
                self.next_id = max(self.next_id, new.id + 1)
                # Undoing a class's creation must not take other people's labels with it.
                if stands or new.id in used:
                    self.living[new.id] = replace(
                        new, description=entry.details.get("description", "")
                    )
            if stands:
                self._change(entry)
                self._note_groups_and_split(entry)
            keys.note(entry, stands)
        self._retire_sorted(held)
        self._join_twins()
        self._part_colours()
        self._share_hues()
        for class_id, key in keys.of(self.living).items():
            self.living[class_id] = replace(self.living[class_id], key=key)

    @property
    def names(self) -> dict[int, str]:
        """By id, in order."""
        return {one.id: one.name for one in self.living.values()}

    @property
    def by_group(self) -> dict[int, LabelClass]:
        """The living classes, with each group's together."""
        every = [*self.living.values()]
        return {every[at].id: every[at] for at in grouped_order([one.group for one in every])}

    def parts(self, class_id: int) -> dict[int, list[int]]:
        """The living parts that a class was split into, each with its typical rows."""
        split, parts = self.splits.get(class_id), dict[int, list[int]]()
        for part, rows in split.seeds.items() if split else ():
            parts.setdefault(self.resolve(part), []).extend(rows)
        parts.pop(UNLABELED, None)
        return parts

    @property
    def ending(self) -> list[int]:
        """The split classes that end with their last label. One that is its own part does not."""
        return [
            class_id
            for class_id in self.splits
            if class_id in self.living and (parts := self.parts(class_id)) and class_id not in parts
        ]

    def named(self, name: object) -> int:
        if (found := self.by_name.get(str(name).strip())) is None:
            text = f"There is no class named {name!r}."
            raise InputError(text, code=Code.UNKNOWN_CLASS, subject=str(name))
        return found

    def groups_by_id(self, groups: Mapping[str | None, Iterable[str]]) -> dict[int, str]:
        """From each group's class names."""
        found: dict[int, str] = {}
        if not isinstance(groups, Mapping) or any(isinstance(one, str) for one in groups.values()):
            raise InputError("groups must map each group's name to a list of class names.")
        for group, names in groups.items():
            for name in names:
                wanted = "" if group is None else str(group)
                if found.setdefault(self.named(name), wanted) != wanted:
                    raise InputError(f"The class {name!r} cannot be in two groups.")
        return found

    def resolve(self, class_id: int) -> int:
        """The living class that an id now means, or ``UNLABELED``."""
        while class_id in self._merged:
            class_id = self._merged[class_id]
        return class_id if class_id in self.living else UNLABELED

    def merges(self) -> list[tuple[int, int]]:
        """Each merged class's id, and that of the living class which has its labels."""
        pairs = ((old, self.resolve(old)) for old in self._merged)
        return [(old, new) for old, new in pairs if new != UNLABELED]

    def twins(self, class_id: int) -> list[int]:
        """The classes that count as this one only because they have its name."""
        return self._twins.get(class_id, [])

    def key_details(self) -> dict[str, Any]:
        """For an entry that adds or removes a class, so that no other class's key moves."""
        keys = [(one.id, one.key) for one in self.living.values() if one.key is not None]
        return {"keys": keys, "keyed_below": self.next_id}

    def rekeyed(self, wanted: Mapping[int, int | None]) -> list[tuple[int, int | None]]:
        """The changes that give classes these keys. Who loses a key gets the taker's."""
        keys = {one.id: one.key for one in self.living.values()}
        for class_id in wanted.keys() & keys.keys():
            key = wanted[class_id]
            holders = [one for one in keys if key is not None and keys[one] == key]
            keys |= dict.fromkeys(holders, keys[class_id]) | {class_id: key}
        return [(one, key) for one, key in keys.items() if key != self.living[one].key]

    def _change(self, entry: Entry) -> None:
        into = self.resolve(entry.details.get("into", UNLABELED))
        named = entry.details.get("class", UNLABELED), *entry.details.get("twins", ())
        for subject in {self.resolve(class_id) for class_id in named} - {UNLABELED}:
            if entry.kind is Kind.RENAME_CLASS:
                edits = {
                    key: entry.details[key]
                    for key in ("name", "description")
                    if key in entry.details
                }
                self.living[subject] = replace(self.living[subject], **edits)
            elif entry.kind is Kind.DELETE_CLASS:
                del self.living[subject]
            elif entry.kind is Kind.MERGE_CLASS and into not in (UNLABELED, subject):
                del self.living[subject]
                self._merged[subject] = into

    def _note_groups_and_split(self, entry: Entry) -> None:
        for class_id, group in entry.details.get("groups", ()):
            if class_id in self.living:
                self.living[class_id] = replace(self.living[class_id], group=group)
        if split := entry.details.get("split"):
            self.splits[split["class"]] = Split(entry.id, dict(split["parts"]))

    def _retire_sorted(self, held: Collection[int]) -> None:
        has_labels = {*map(self.resolve, held)}
        for class_id in self.ending:
            # Its parts may just have ended themselves.
            if class_id not in has_labels and self.parts(class_id):
                del self.living[class_id]

    def _share_hues(self) -> None:
        every = [*self.living.values()]
        if any(groups := [one.group for one in every]):
            colours = shared_hues([one.colour for one in every], groups)
            for one, colour in zip(every, colours, strict=True):
                self.living[one.id] = replace(one, colour=colour)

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
