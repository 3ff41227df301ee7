"""What is known about the samples' classes, and where each piece of it comes from."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from jgcviz.arrays import UNLABELED, Array, fingerprint
from jgcviz.tags import OPEN


class Source(IntEnum):
    PERSON = 0  # given in this project
    IMPORTED = 1  # came with the data


@dataclass(frozen=True, eq=False)
class WeakLabels:
    """What one model, rule or crowd says. It may be wrong, and never counts as a label."""

    name: str
    classes: Array  # a class id or UNLABELED for each sample
    confidence: Array | None = None  # on any scale; NaN where it is not known
    sets: Array | None = None  # (sets, tags); in a project of tags, `classes` are its rows

    def at(self, samples: Array) -> "WeakLabels":
        confidence = None if self.confidence is None else self.confidence[samples]
        return replace(self, classes=self.classes[samples], confidence=confidence)

    def where(self, is_kept: Array) -> "WeakLabels":
        return replace(self, classes=np.where(is_kept, self.classes, UNLABELED))

    @property
    def has_tag(self) -> Array:
        """Shape (samples, tags)."""
        assert self.sets is not None
        return np.asarray(np.pad(self.sets, ((0, 1), (0, 0)))[self.classes])

    @property
    def vocabulary(self) -> Array:
        """Whether it gives each tag anywhere. Of the others it says nothing."""
        assert self.sets is not None
        return np.asarray(self.sets.any(axis=0))

    @cached_property
    def key(self) -> str:
        return fingerprint(self.name, self.classes.astype(np.int32), self.confidence, self.sets)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Items, each of a sample, its class and a source, and the weak labels beside them.

    The samples are rows in a project, and nodes in a solver; `at` turns one into the other.
    """

    sample_count: int
    samples: Array  # (items,), ascending and distinct
    classes: Array  # (items,): class ids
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
        return cls(len(labels), samples, labels[samples], of_items, weak)

    @cached_property
    def labels(self) -> Array:
        """Each sample's class, where a person or the data gave it one."""
        labels = np.full(self.sample_count, UNLABELED, self.classes.dtype)
        labels[self.samples] = self.classes
        return labels

    @cached_property
    def has_answer(self) -> Array:
        """Whether a person or the data has said anything of each sample."""
        return self._flags(True)

    @property
    def is_answered(self) -> Array:
        """Whether nothing of each sample is left to predict."""
        return self.has_answer

    @property
    def is_partial(self) -> Array:
        """Whether each sample has some tags answered, and others open."""
        return np.asarray(self.has_answer & ~self.is_answered)

    @cached_property
    def is_imported(self) -> Array:
        """Whether each sample's label came with the data, and nobody has checked it here."""
        return self._flags(self.sources == Source.IMPORTED)

    def origins(self, is_predicted: Array) -> Array:
        """An export's ``source``. A partial sample has tags from people and from the model."""
        kinds = np.where(self.has_answer, 2 + self.is_partial, is_predicted.astype(int))
        return np.asarray(np.array(["none", "model", "human", "partial"], object).take(kinds))

    def differs_from(self, other: "Evidence") -> Array:
        """For each sample."""
        return np.asarray(self.labels != other.labels)

    def at(self, samples: Array) -> Self:
        """Of these distinct samples, numbered by their place among them."""
        place = np.full(self.sample_count, -1)
        place[samples] = np.arange(len(samples))
        places = place[self.samples]
        items = np.flatnonzero(places >= 0)
        items = items[np.argsort(places[items], kind="stable")]
        weak = tuple(one.at(samples) for one in self.weak)
        return replace(
            self,
            sample_count=len(samples),
            samples=places[items],
            classes=self.classes[items],
            sources=self.sources[items],
            weak=weak,
        )

    def where(self, is_kept: Array) -> Self:
        """Without the items of the other samples. ``is_kept`` has an entry for each sample."""
        items = is_kept[self.samples]
        samples, classes, sources = self.samples[items], self.classes[items], self.sources[items]
        return replace(self, samples=samples, classes=classes, sources=sources)

    def joined(self, samples: Array, classes: Array) -> Self:
        """With a person's items for these samples, which have none."""
        order = np.argsort(every := np.concatenate([self.samples, samples]))
        return replace(
            self,
            samples=every[order],
            classes=np.concatenate([self.classes, classes.astype(self.classes.dtype)])[order],
            sources=np.pad(self.sources, (0, len(samples)), constant_values=Source.PERSON)[order],
        )

    def showing(self, is_shown: Array) -> Self:
        """As `where`, and without the other samples' weak labels too."""
        return replace(self.where(is_shown), weak=tuple(one.where(is_shown) for one in self.weak))

    def anonymous(self) -> "Evidence":
        """The items, with the classes numbered as they first appear: all that a method sees."""
        found, first = np.unique(self.classes, return_index=True)
        number = np.full(found.max(initial=0) + 2, UNLABELED)
        number[found[np.argsort(first)]] = np.arange(len(found))
        return replace(self, classes=number[self.classes], weak=())

    @cached_property
    def key(self) -> str:
        """The same for equal evidence."""
        parts = (part.astype(np.int64) for part in (self.samples, self.classes, self.sources))
        return fingerprint(self.sample_count, *parts, *(one.key for one in self.weak))

    def _flags(self, of_items: Array | bool) -> Array:
        flags = np.zeros(self.sample_count, bool)
        flags[self.samples] = of_items
        return flags


@dataclass(frozen=True, eq=False)
class TagEvidence(Evidence):
    """In a project of tags, an item's ``classes`` are a row of cells: given, denied or open."""

    tags: tuple[int, ...] = ()  # the class id of each column

    @cached_property
    def labels(self) -> Array:
        """No sample has one class."""
        return np.full(self.sample_count, UNLABELED, np.int32)

    @cached_property
    def is_answered(self) -> Array:
        return self._flags((self.classes != OPEN).all(axis=1))

    def differs_from(self, other: Evidence) -> Array:
        if not isinstance(other, TagEvidence) or other.tags != self.tags:
            return np.asarray(self.has_answer | other.has_answer)
        differs = self.has_answer != other.has_answer
        differs[self.samples] = (self.classes != other.cells(self.samples)).any(axis=1)
        return np.asarray(differs)

    def cells(self, samples: Array | list[int] | slice = slice(None)) -> Array:
        """Shape (samples, tags), of all samples unless some are named."""
        items = np.full(self.sample_count, -1)
        items[self.samples] = np.arange(len(self.samples))
        padded = np.pad(self.classes, ((0, 1), (0, 0)), constant_values=OPEN)
        return np.asarray(padded[items[samples]])

    @cached_property
    def key(self) -> str:
        return fingerprint(super().key, self.tags)
