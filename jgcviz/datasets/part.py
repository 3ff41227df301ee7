"""What a reader takes and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from jgcviz.datasets.options import ReadOptions
from jgcviz.progress import Progress
from jgcviz.schema import PartReading, Pictures, View


@dataclass(frozen=True)
class LooseFiles:
    paths: tuple[Path, ...]


@dataclass(frozen=True)
class Source:
    value: Any  # a Path, or an object in memory
    title: str  # what messages call it
    view_name: str  # for its view, if it has only one and no better name


@dataclass(frozen=True)
class Part:
    """One source's samples, in its own order. Labels are text as written, and "" is empty.

    Checking ids, finding absent samples and cleaning class names are left to the assembly.
    """

    title: str
    count: int
    ids: list[str] | None = None
    ids_from_index: bool = False  # a table's row index, which may only count the rows
    views: list[View] = field(default_factory=list)
    label_columns: dict[str, list[str]] = field(default_factory=dict)  # the likeliest first
    exact_labels: bool = False  # from an export, whose names must not be cleaned
    starting: Sequence[str] = ()  # label columns that are starting labels even if they are full
    columns: dict[str, pa.Array] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)  # of `columns`; by default they are shown
    written: dict[str, pa.Array] = field(default_factory=dict)  # see `Dataset`
    marks: list[str] | None = None
    empty: Sequence[int] = ()  # blank rows, kept so that row numbers match the source
    waiting: Sequence[int] = ()  # see `Dataset`
    awaits_encoders: bool = False  # likewise
    pictures: Pictures | None = None
    texts: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    reading: PartReading = field(default_factory=PartReading)


Reader: TypeAlias = Callable[[Source, ReadOptions, Progress], Part]
