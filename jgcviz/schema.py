"""The checked data set that readers make, the store keeps and the service uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa
from scipy import sparse

from jgcviz.arrays import Array, Matrix, fingerprint
from jgcviz.errors import Code, InputError
from jgcviz.tags import names_in
from jgcviz.words import counted

INDEX_PREFIX = "index:"  # of the columns with that role
BETWEEN_TEXTS = "\n\n"  # joins the cells of several text columns
_COUNTS_FROM = 50  # columns of a sparse view


class ViewKind(StrEnum):
    """Where a view comes from, which says how far to trust it before there are labels."""

    ARRAY = "array"  # the user's own numbers
    TABLE = "table"  # columns that each mean something by themselves
    SIDE = "side"  # such columns beside a text, a picture or a vector
    ENCODED = "encoded"  # from a pretrained model
    WORDS = "words"
    DESCRIPTOR = "descriptor"


class Role(StrEnum):
    """What a column is for. A user can choose the first nine."""

    ID = "id"
    TEXT = "text"
    PICTURE = "picture"
    FEATURE = "feature"
    SHOWN = "shown"
    LABELS = "labels"
    TRUTH = "truth"
    WEAK = "weak"  # labels that may be wrong
    CONFIDENCE = "confidence"  # of those
    CLASSES = "classes"  # labels if partly filled, and else the truth
    FILE = "file"  # a file's path, which is its id
    INDEX = "index"  # a level of a DataFrame's index, kept only to be handed back


@dataclass(frozen=True)
class View:
    """One description of every sample. Empty cells are NaN; the preparation fills them."""

    name: str
    values: Matrix  # (samples, features), dense or CSR
    present: Array | None = None  # False for samples that lack the view; None if none does
    columns: tuple[str, ...] | None = None  # where the source names them
    kind: ViewKind = ViewKind.ARRAY
    encoder: str | None = None  # the pretrained model, which new samples need too
    revision: str | None = None  # of that model; earlier releases stored none
    is_pooled: bool = False  # over a long text's passages; before format 7, such a text was cut

    @property
    def features(self) -> int:
        return int(self.values.shape[1])

    @property
    def identity(self) -> tuple[str, str | None, str | None, bool]:
        """Two views' values can be compared only if this is the same."""
        return self.name, self.encoder, self.revision, self.is_pooled

    @property
    def is_raw(self) -> bool:
        """Whether it is made from a text or a picture."""
        return self.kind in (ViewKind.ENCODED, ViewKind.WORDS, ViewKind.DESCRIPTOR)

    @property
    def missing(self) -> int:
        return 0 if self.present is None else int((~self.present).sum())


@dataclass(frozen=True)
class Pictures:
    """Thumbnails: a stack of uint8 pixels, or encoded image files laid end to end."""

    data: Array  # (samples, height, width[, 3]), or all the files' bytes
    offsets: Array | None = None  # samples + 1 positions in the bytes; an empty span has no picture
    large: "Pictures | None" = None  # copies to zoom into, of those that a thumbnail shrinks
    later: tuple[tuple[int, "Pictures | None"], ...] = ()  # of added batches, by their first row
    filled: tuple[tuple[Array, "Pictures"], ...] = ()  # of rows that waited, with those rows
    load: Callable[[], "Pictures"] | None = None  # if they stay on the disk until one is wanted


class StoredPlan(TypedDict, total=False):
    """The fields of `datasets.tables.plan.Plan`. Earlier releases stored fewer of them."""

    groups: dict[str, list[str]]
    vectors: list[str]
    dates: list[str]
    spellings: dict[str, str]
    cycles: dict[str, list[str]]
    categories: dict[str, list[str]]
    texts: list[str]
    text: str | None  # in place of `texts`, before format 7
    text_views: bool
    images: str | None
    image_views: bool
    side: str | None
    all_scripts: bool
    ranges: dict[str, tuple[float, float]]  # each pair comes back from JSON as a list


class Habits(TypedDict, total=False):
    """What a table showed of how it is written, for a later one that is too small to show it."""

    encoding: str | None  # as the user named it
    decimal: str | None
    sheet: str | None
    skipped: list[list[str]]  # the header's further rows
    places: list[int]  # of the columns that were not empty, if there is no header


class PartReading(TypedDict, total=False):
    """How one source was read. Each reader fills the keys that apply to its format."""

    id_column: str | None
    matched: list[str]  # the patterns of --view and --ignore that named something in the source

    # Tables
    text_column: str | None  # the last, if the plan has several
    image_column: str | None
    sheet: str | None
    columns: list[str]  # those that --role named
    plan: StoredPlan
    habits: Habits

    # Arrays
    shapes: dict[str, list[int]]  # of one sample, by variable
    samples_last: bool  # whether the last axis counted the samples
    zero_is_absent: list[str]  # the variables in which a row of zeros is a missing view
    variables: list[str]

    # Added when the parts are joined
    source: str  # its title
    views: list[str]  # the names of its views in the data set


class Reading(TypedDict, total=False):
    """How a data set was read, so that more samples can be read the same way. Stored as JSON."""

    parts: list[PartReading]
    options: dict[str, Any]  # keywords of `ReadOptions.of`
    picture_size: int | None
    label_columns: dict[str, str]  # the column or file behind "labels" and "truth"
    unowned: str | None  # a full column of classes that was taken for the truth unasked
    weak_columns: list[tuple[str, str | None]]  # each with the column of its confidences
    label_files: list[dict[str, str]]  # as `Dataset.sources`
    paths: list[str]  # of the sources; those of uploaded photos start from the project's folder
    keeps_repeats: bool  # of a batch: its rows are new even if they repeat known ones
    tags: bool  # then the labels, the truth and weak columns hold each answer's `Tags.text`
    awaits_encoders: bool  # see `Dataset`
    demo: str  # the name of a bundled set
    class_values: list[tuple[str, Any]]  # a saved classifier's names, each with what it answers

    # Only in a stored batch that adds no samples
    rows: list[int]  # the waiting rows whose views it supplies
    replaces_views: bool  # its views take the place of all the data set's


@dataclass(frozen=True)
class Dataset:
    """Every list and every view has one entry a sample, in the order of ``ids``."""

    ids: list[str]
    views: list[View]
    labels: list[str | None] | None = None
    truth: list[str | None] | None = None
    pictures: Pictures | None = None
    texts: list[str] | None = None
    columns: dict[str, pa.Array] = field(default_factory=dict)  # the user's own, typed, in order
    roles: dict[str, str] = field(default_factory=dict)  # of those
    written: dict[str, pa.Array] = field(default_factory=dict)  # as they came; see `jgcviz.written`
    marks: list[str] | None = None  # tell each picture's file from others of its name
    notes: list[str] = field(default_factory=list)  # each guess made and everything skipped
    sources: list[dict[str, str]] = field(default_factory=list)  # the name and sha256 of each
    reading: Reading = field(default_factory=Reading)
    starts: tuple[int, ...] = (0,)  # the first row of each batch
    # Rows whose text or photo is yet to be described; see `datasets.portions`.
    waiting: Array = field(default_factory=lambda: np.zeros(0, int))

    def __len__(self) -> int:
        return len(self.ids)

    def row(self, sample: object) -> int:
        if (row := self.row_of.get(str(sample))) is None:
            text = f"There is no sample with the id {sample!r}."
            raise InputError(text, code=Code.UNKNOWN_SAMPLE, subject=str(sample))
        return row

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {sample: row for row, sample in enumerate(self.ids)}

    @cached_property
    def id_column(self) -> Array:
        return np.array(self.ids, object)

    def require_no_waiting(self, action: str) -> None:
        if waiting := len(self.waiting):
            subject = counted(waiting, "sample is", "samples are")
            raise InputError(f"{subject} not encoded yet. {action} once all are.")

    @property
    def awaits_encoders(self) -> bool:
        """Whether it began on words or descriptors, and its pretrained models are yet to join."""
        return bool(self.reading.get("awaits_encoders"))

    @property
    def is_encoded(self) -> bool:
        return not self.awaits_encoders and len(self.waiting) == 0

    def require_encoded(self, action: str) -> None:
        self.require_no_waiting(action)
        if self.awaits_encoders:
            raise InputError(f"The samples are not encoded yet. {action} once all are.")

    @property
    def has_tags(self) -> bool:
        return bool(self.reading.get("tags"))

    @property
    def classes(self) -> list[str]:
        """The names in any labels and in the truth, in the order in which they get their keys."""
        weak = (self.columns[one].unique().to_pylist() for one in self.weak)
        names = {n for column in (self.labels, self.truth, *weak) for n in column or () if n}
        names = set(names_in(names)) if self.has_tags else names
        if names <= set("0123456789"):
            return sorted(names, key="1234567890".index)  # so that a digit's key is that digit
        return sorted(names, key=_numbers_first)

    @property
    def text_columns(self) -> list[str]:
        """Those whose cells make ``texts``."""
        for part in self.reading.get("parts", ()):
            if last := part.get("text_column"):
                return part.get("plan", {}).get("texts", [last])
        return []

    @property
    def weak(self) -> list[str]:
        """The columns of weak labels."""
        return [column for column, _ in self.reading.get("weak_columns", ())]

    @property
    def shown(self) -> list[str]:
        """The columns that anybody may see beside a sample, and filter by."""
        return [name for name, role in self.roles.items() if role in (Role.FEATURE, Role.SHOWN)]

    def presence(self) -> Array:
        """Which sample has which view, shape (samples, views)."""
        everywhere = np.ones(len(self), bool)
        return np.column_stack([everywhere if v.present is None else v.present for v in self.views])

    def source_column(self, feature: str) -> str:
        """The column that a feature such as ``colour=red`` was made from."""
        return next((name for name in self.columns if feature.startswith(f"{name}=")), feature)

    def described(self, views: Sequence[int] | None = None) -> Array:
        """Whether any of these views says something about each sample. Empty counts do not."""
        described = np.zeros(len(self), bool)
        for view in self.views if views is None else [self.views[at] for at in views]:
            has = True if view.present is None else view.present
            if sparse.issparse(view.values) and view.features >= _COUNTS_FROM:
                has = has & (np.diff(view.values.indptr) > 0)
            described |= has
        described[self.waiting] = False
        return described

    def fingerprint(self) -> str:
        """Changes with the features, and with nothing else."""
        parts = (part for v in self.views for part in (v.values, v.present, v.kind.value))
        return fingerprint(*parts)


def _numbers_first(name: str) -> tuple[int, int, str, str]:
    return (0, int(name), "", name) if name.isdecimal() else (1, 0, name.casefold(), name)
