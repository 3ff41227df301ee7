"""Answers in a project of tags, where each tag of a sample is given, denied or still open."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.errors import InputError

OPEN, DENIED, GIVEN = -1, 0, 1  # of two merged tags, the higher one counts
BAR: Final = "|"


@dataclass(frozen=True)
class Tags:
    """An answer, by the tags' names. Wherever a class would be a name, it is its `text`."""

    given: tuple[str, ...]
    denied: tuple[str, ...] | None = None  # None for all others that exist at the time

    @classmethod
    def of(cls, given: Iterable[str], denied: Iterable[str] | None = None) -> "Tags":
        def checked(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(map(tag_name, names)))

        return cls(checked(given), None if denied is None else checked(denied))

    @classmethod
    def parse(cls, text: str) -> "Tags":
        given, is_partial, denied = text.partition(2 * BAR)
        return cls(split(given), split(denied) if is_partial else None)

    @property
    def text(self) -> str:
        """Such as ``a|b``, a lone bar where none applies, or ``a||c`` to give a and deny c."""
        if self.denied is None:
            return BAR.join(self.given) or BAR
        return BAR.join(self.given) + 2 * BAR + BAR.join(self.denied)

    @property
    def names(self) -> tuple[str, ...]:
        return *self.given, *(self.denied or ())

    def renamed(self, name_of: Callable[[str], str | None]) -> "Tags":
        """A tag that gets no name is dropped. Of two that get the same, the given one counts."""
        given = [*filter(None, map(name_of, self.given))]
        denied = [one for one in map(name_of, self.denied or ()) if one and one not in given]
        return Tags.of(given, None if self.denied is None else denied)


def tag_name(name: str) -> str:
    if not (name := name.strip()):
        raise InputError("A tag's name cannot be empty.")
    if BAR in name:
        raise InputError(f"A tag's name cannot hold a bar, which parts tags in exports: {name!r}.")
    return name


def split(joined: str) -> tuple[str, ...]:
    return tuple(filter(None, joined.split(BAR)))


def names_in(texts: Iterable[str | None]) -> list[str]:
    """Every tag that these answers name, once."""
    answers = map(Tags.parse, filter(None, dict.fromkeys(texts)))
    return list(dict.fromkeys(name for answer in answers for name in answer.names))


def renamed(texts: Sequence[str | None], name_of: Callable[[str], str | None]) -> list[str | None]:
    changed: Mapping[str | None, str] = {
        text: Tags.parse(text).renamed(name_of).text for text in set(texts) if text
    }
    return [*map(changed.get, texts)]


def name_lists(has_tag: Array, names: Sequence[str]) -> list[list[str]]:
    """From a row a sample and a column a tag."""
    rows, columns = np.nonzero(has_tag)
    flat = np.array(names, object)[columns].tolist()
    ends = np.searchsorted(rows, np.arange(len(has_tag) + 1)).tolist()
    return [flat[start:end] for start, end in pairwise(ends)]


def answer_texts(cells: Array, names: Sequence[str]) -> list[str]:
    """The `Tags.text` of each row of given, denied and open cells."""
    given, denied = (name_lists(cells == state, names) for state in (GIVEN, DENIED))
    return [
        Tags(tuple(yes), tuple(no) if len(yes) + len(no) < len(names) else None).text
        for yes, no in zip(given, denied, strict=True)
    ]


def overlap(some: Array, others: Array) -> Array:
    """Of the tags that either of two samples has, the share that both have."""
    some, others = some.astype(np.float32), others.astype(np.float32)
    both = some @ others.T
    return np.asarray(both / np.maximum(some.sum(axis=1)[:, None] + others.sum(axis=1) - both, 1))
