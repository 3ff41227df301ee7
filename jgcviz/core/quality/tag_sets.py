"""A number for each set of tags, so that an audit can judge whole samples as it judges classes."""

from collections.abc import Iterable
from itertools import count

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.store.classes import Classes


class TagSets:
    """Any thread may add a set. The numbers mean nothing outside this object."""

    def __init__(self, classes: Classes) -> None:
        self._classes, self._numbers = classes, count()
        self._number_of: dict[frozenset[int], int] = {}
        self._members: dict[int, frozenset[int]] = {}

    def number(self, class_ids: Iterable[int]) -> int:
        """After merges and deletions."""
        members = frozenset(map(self._classes.resolve, class_ids)) - {UNLABELED}
        number = self._number_of.setdefault(members, next(self._numbers))
        self._members[number] = members
        return number

    def numbers(self, has_tag: Array) -> Array:
        """Of each row. The columns are the living tags."""
        tags = np.array([*self._classes.living], int)
        packed = np.packbits(np.pad(has_tag, ((0, 0), (0, 1))), axis=1)
        keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
        _, first, places = np.unique(keys, return_index=True, return_inverse=True)
        return np.asarray(
            np.array([self.number(tags[has_tag[at]].tolist()) for at in first])[places]
        )

    def members(self, number: int) -> list[int]:
        """In the tags' order."""
        return [tag for tag in self._classes.living if tag in self._members[number]]

    def marks(self, numbers: Array, tag: int) -> Array:
        """1 where a set has the tag, and 0 where not. Unlabeled stays so."""
        having = [number for number, members in self._members.copy().items() if tag in members]
        return np.where(numbers == UNLABELED, UNLABELED, np.isin(numbers, having))
