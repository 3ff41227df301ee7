"""What is known about the samples' classes, and where each piece of it comes from."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from jgcviz.arrays import UNLABELED, Array, fingerprint


class Source(IntEnum):
    PERSON = 0  # given in this project
    IMPORTED = 1  # came with the data
    WEAK = 2  # may be wrong, and never counts as a label


@dataclass(frozen=True, eq=False)
class Evidence:
    """Items, each of a sample, its classes and a source. A sample has at most one that is not weak.

    The samples are rows in a project, and nodes in a solver; `at` turns one into the other.
    """

    sample_count: int
    samples: Array  # (items,), ascending
    classes: Array  # (items, most classes of an item): class ids, padded with UNLABELED
    sources: Array  # (items,)

    @classmethod
    def of_labels(cls, labels: Array, sources: Array | Source = Source.PERSON) -> "Evidence":
        """From a class id or ``UNLABELED`` for each sample, and one source for each or for all."""
        samples = np.flatnonzero(labels != UNLABELED)
        of_items = np.broadcast_to(sources, labels.shape)[samples].astype(np.uint8)
        return cls(len(labels), samples, labels[samples, None], of_items)

    @cached_property
    def labels(self) -> Array:
        """Each sample's class, where a person or the data gave it exactly one."""
        is_single = (self.classes != UNLABELED).sum(axis=1) == 1
        is_label = is_single & (self.sources != Source.WEAK)
        labels = np.full(self.sample_count, UNLABELED, self.classes.dtype)
        labels[self.samples[is_label]] = self.classes[is_label, 0]
        return labels

    def at(self, samples: Array) -> "Evidence":
        """Of these distinct samples, numbered by their place among them."""
        place = np.full(self.sample_count, -1)
        place[samples] = np.arange(len(samples))
        places = place[self.samples]
        items = np.flatnonzero(places >= 0)
        items = items[np.argsort(places[items], kind="stable")]
        return Evidence(len(samples), places[items], self.classes[items], self.sources[items])

    def where(self, is_kept: Array) -> "Evidence":
        """Without the items of the other samples. ``is_kept`` has an entry for each sample."""
        items = is_kept[self.samples]
        return Evidence(
            self.sample_count, self.samples[items], self.classes[items], self.sources[items]
        )

    def anonymous(self) -> "Evidence":
        """With the classes numbered as they first appear, which is all that a solver sees."""
        found, first = np.unique(self.classes[self.classes != UNLABELED], return_index=True)
        number = np.full(found.max(initial=0) + 2, UNLABELED)
        number[found[np.argsort(first)]] = np.arange(len(found))
        return replace(self, classes=number[self.classes])

    @cached_property
    def key(self) -> str:
        """The same for equal evidence."""
        parts = self.samples, self.classes, self.sources
        return fingerprint(self.sample_count, *(part.astype(np.int64) for part in parts))
