"""Weak labels as the log holds them: an entry's ``weak`` is a list of changes, one a source."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evidence import WeakLabels
from jgcviz.schema import Dataset
from jgcviz.store.log import Entry
from jgcviz.tags import answer_texts


class Change(TypedDict):
    source: str
    rows: list[int]
    classes: list[Any]  # an id or a list of tags; UNLABELED where the source named no class
    confidence: NotRequired[list[float | None]]
    clears: NotRequired[bool]  # what the source said before; with no rows or rule, it is removed
    rule: NotRequired[dict[str, Any]]  # the search and the class, for samples that come later
    counts: NotRequired[dict[str, int]]  # of a language model's calls and tokens


@dataclass(frozen=True)
class Said:
    """What a source says of some rows, by the classes' names."""

    source: str
    rows: Sequence[int] = ()
    names: Sequence[str | None] = ()
    confidence: Sequence[float | None] | None = None
    marks: Mapping[str, Any] = field(default_factory=dict)  # further keys of the `Change`


@dataclass
class WeakSource:
    """What the standing changes of one source add up to."""

    name: str
    said: Array  # class ids as they were written, before any merge; or the values of `sets`
    is_asked: Array
    confidence: Array | None = None
    rule: dict[str, Any] | None = None
    counts: Counter[str] = field(default_factory=Counter)
    sets: dict[tuple[int, ...], int] = field(default_factory=dict)  # of tags

    def take(self, change: Change) -> None:
        rows = change["rows"]
        self.is_asked[rows] = True
        self.said[rows] = [
            one if isinstance(one, int) else self.sets.setdefault(tuple(one), len(self.sets))
            for one in change["classes"]
        ]
        if "confidence" in change and self.confidence is None:
            self.confidence = np.full(len(self.said), np.nan)
        if self.confidence is not None:
            self.confidence[rows] = np.array(change.get("confidence", np.nan), float)
        self.rule = change.get("rule", self.rule)
        self.counts.update(change.get("counts", {}))

    def labels(self, resolved: Array, tags: list[int] | None = None) -> WeakLabels:
        """``resolved`` has each class id's living class, and last of all ``UNLABELED``."""
        if tags is None:
            return WeakLabels(self.name, resolved[self.said], self.confidence)
        sets = np.zeros((len(self.sets), len(resolved)), bool)
        for ids, number in self.sets.items():
            sets[number, resolved[list(ids)]] = True
        return WeakLabels(self.name, self.said, self.confidence, sets[:, tags])


def changes_of(entry: Entry) -> list[Change]:
    return list(entry.details.get("weak", ()))


def classes_named(entry: Entry) -> set[int]:
    said = (one for change in changes_of(entry) for one in change["classes"])
    return {one for ids in said for one in ([ids] if isinstance(ids, int) else ids)} - {UNLABELED}


def replayed(entries: Iterable[Entry], rows: int) -> dict[str, WeakSource]:
    sources: dict[str, WeakSource] = {}
    for change in (change for entry in entries for change in changes_of(entry)):
        name = change["source"]
        if change.get("clears"):
            sources.pop(name, None)
            if not change["rows"] and "rule" not in change:
                continue
        if name not in sources:
            said = np.full(rows, UNLABELED, np.int32)
            sources[name] = WeakSource(name, said, np.zeros(rows, bool))
        sources[name].take(change)
    return sources


def before_row(change: Change, end: int) -> dict[str, Any]:
    """Without what it says of the rows from ``end`` on."""
    kept = [at for at, row in enumerate(change["rows"]) if row < end]
    return {
        key: [value[at] for at in kept] if isinstance(value, list) else value
        for key, value in change.items()
    }


def said_in(dataset: Dataset, start: int = 0) -> list[Said]:
    """By the weak columns of a data set, whose first row is ``start`` in its project."""
    found = []
    for column, confidence_column in dataset.reading.get("weak_columns", ()):
        names = dataset.columns[column].to_pylist()
        filled = [at for at, name in enumerate(names) if name]
        sure = dataset.columns[confidence_column].to_pylist() if confidence_column else None
        rows, confidence = [start + at for at in filled], sure and [sure[at] for at in filled]
        found.append(Said(column, rows, [names[at] for at in filled], confidence))
    return [one for one in found if one.rows]


def weak_texts(source: WeakLabels, names: Mapping[int, str]) -> list[str | None]:
    """Each row's weak label, as a column of them would hold it."""
    if source.sets is not None:
        names = dict(enumerate(answer_texts(source.sets, [*names.values()])))
    return [*map(names.get, source.classes.tolist())]
