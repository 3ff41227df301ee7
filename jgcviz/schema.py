"""The checked data set that readers make, the store keeps and the service uses."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from jgcviz.arrays import Array, Matrix, fingerprint


@dataclass(frozen=True)
class View:
    """One description of every sample. Empty cells are NaN; the preparation fills them."""

    name: str
    values: Matrix  # (samples, features), dense or CSR
    present: Array | None = None  # False for samples that lack the view; None if none does
    columns: tuple[str, ...] | None = None  # where the source names them

    @property
    def features(self) -> int:
        return int(self.values.shape[1])

    @property
    def missing(self) -> int:
        return 0 if self.present is None else int((~self.present).sum())


@dataclass(frozen=True)
class Pictures:
    """Thumbnails: a stack of uint8 pixels, or encoded image files laid end to end."""

    data: Array  # (samples, height, width[, 3]), or all the files' bytes
    offsets: Array | None = None  # samples + 1 positions in the bytes; an empty span has no picture


@dataclass(frozen=True)
class Dataset:
    """Every list and every view has one entry a sample, in the order of ``ids``."""

    ids: list[str]
    views: list[View]
    labels: list[str | None] | None = None
    truth: list[str | None] | None = None
    pictures: Pictures | None = None
    texts: list[str] | None = None
    details: dict[str, list[str]] = field(default_factory=dict)  # columns that are not features
    notes: list[str] = field(default_factory=list)  # each guess made and everything skipped
    sources: list[dict[str, str]] = field(default_factory=list)  # the name and sha256 of each
    reading: dict[str, Any] = field(default_factory=dict)  # JSON: how to read more such samples

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def classes(self) -> list[str]:
        """The names in the labels and the truth, in the order in which they get their keys."""
        names = {name for column in (self.labels, self.truth) for name in column or () if name}
        if names <= set("0123456789"):
            return sorted(names, key="1234567890".index)  # so that a digit's key is that digit
        return sorted(names, key=_numbers_first)

    def presence(self) -> Array:
        """Which sample has which view, shape (samples, views)."""
        everywhere = np.ones(len(self), bool)
        return np.column_stack([everywhere if v.present is None else v.present for v in self.views])

    def fingerprint(self) -> str:
        """Changes with the features, and with nothing else."""
        return fingerprint(*(part for view in self.views for part in (view.values, view.present)))


def _numbers_first(name: str) -> tuple[int, int, str, str]:
    return (0, int(name), "", name) if name.isdecimal() else (1, 0, name.casefold(), name)
