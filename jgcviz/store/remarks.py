"""What people say of a sample beside its label: a flag with a note, or a pin in the guideline."""

from collections.abc import Iterable
from dataclasses import dataclass

from jgcviz.store.log import Entry


@dataclass(frozen=True)
class Flag:
    row: int
    note: str
    author: str
    time: str


@dataclass(frozen=True)
class Remarks:
    """A pinned sample is an example of whatever its label is, so it follows merges and splits."""

    flags: dict[int, Flag]  # by row, the oldest first
    pinned: tuple[int, ...]

    @classmethod
    def of(cls, standing: Iterable[Entry]) -> "Remarks":
        flags, is_pinned = dict[int, Flag](), dict[int, bool]()
        for entry in standing:
            details, row = entry.details, entry.details["row"]
            if "pinned" in details:
                is_pinned[row] = details["pinned"]
            elif details["note"] is None:
                flags.pop(row, None)
            else:
                flags[row] = Flag(row, details["note"], entry.origin.author, entry.time)
        return cls(flags, tuple(row for row, pinned in is_pinned.items() if pinned))
