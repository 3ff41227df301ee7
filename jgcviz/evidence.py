"""What is known about the samples' classes, and where each piece of it comes from."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from jgcviz.arrays import UNLABELED, Array, fingerprint


class Source(IntEnum):
    PERSON = 0  # given in this project
    IMPORTED = 1  # came with the data


@dataclass(frozen=True, eq=False)
class WeakLabels:
    """What one model, rule or crowd says. It may be wrong, and never counts as a label."""

    name: str
    classes: Array  # a class id or UNLABELED for each sample
    confidence: Array | None = None  # on any scale; NaN where it is not known

    def at(self, samples: Array) -> "WeakLabels":
        confidence = None if self.confidence is None else self.confidence[samples]
        return WeakLabels(self.name, self.classes[samples], confidence)

    def where(self, is_kept: Array) -> "WeakLabels":
        return replace(self, classes=np.where(is_kept, self.classes, UNLABELED))

    @cached_property
    def key(self) -> str:
        return fingerprint(self.name, self.classes.astype(np.int32), self.confidence)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Items, each of a sample, its classes and a source, and the weak labels beside them.

    The samples are rows in a project, and nodes in a solver; `at` turns one into the other.
    """

    sample_count: int
    samples: Array  # (items,), ascending and distinct
    classes: Array  # (items, most classes of an item): class ids, padded with UNLABELED
    sources: Array  # (items,)
    weak: tuple[WeakLabels, ...] = ()

    @classmethod
    def of_labels(
        cls,
        labels: Array,
        sources: Array | Source = Source.PERSON,
        weak: tuple[WeakLabels, ...] = (),
    ) -> "Evidence":
        """From a class id or ``UNLABELED`` for each sample, and one source for each or for all."""
        samples = np.flatnonzero(labels != UNLABELED)
        of_items = np.broadcast_to(sources, labels.shape)[samples].astype(np.uint8)
        return cls(len(labels), samples, labels[samples, None], of_items, weak)

    @cached_property
    def labels(self) -> Array:
        """Each sample's class, where a person or the data gave it exactly one."""
        is_single = (self.classes != UNLABELED).sum(axis=1) == 1
        labels = np.full(self.sample_count, UNLABELED, self.classes.dtype)
        labels[self.samples[is_single]] = self.classes[is_single, 0]
        return labels

    @cached_property
    def is_imported(self) -> Array:
        """Whether each sample's label came with the data, and nobody has checked it here."""
        is_imported = np.zeros(self.sample_count, bool)
        is_imported[self.samples] = self.sources == Source.IMPORTED
        return is_imported

    def at(self, samples: Array) -> "Evidence":
        """Of these distinct samples, numbered by their place among them."""
        place = np.full(self.sample_count, -1)
        place[samples] = np.arange(len(samples))
        places = place[self.samples]
        items = np.flatnonzero(places >= 0)
        items = items[np.argsort(places[items], kind="stable")]
        weak = tuple(one.at(samples) for one in self.weak)
        return Evidence(len(samples), places[items], self.classes[items], self.sources[items], weak)

    def where(self, is_kept: Array) -> "Evidence":
        """Without the items of the other samples. ``is_kept`` has an entry for each sample."""
        items = is_kept[self.samples]
        samples, classes, sources = self.samples[items], self.classes[items], self.sources[items]
        return replace(self, samples=samples, classes=classes, sources=sources)

    def showing(self, is_shown: Array) -> "Evidence":
        """As `where`, and without the other samples' weak labels too."""
        return replace(self.where(is_shown), weak=tuple(one.where(is_shown) for one in self.weak))

    def anonymous(self) -> "Evidence":
        """The items, with the classes numbered as they first appear: all that a method sees."""
        found, first = np.unique(self.classes[self.classes != UNLABELED], return_index=True)
        number = np.full(found.max(initial=0) + 2, UNLABELED)
        number[found[np.argsort(first)]] = np.arange(len(found))
        return replace(self, classes=number[self.classes], weak=())

    @cached_property
    def key(self) -> str:
        """The same for equal evidence."""
        parts = (part.astype(np.int64) for part in (self.samples, self.classes, self.sources))
        return fingerprint(self.sample_count, *parts, *(one.key for one in self.weak))
