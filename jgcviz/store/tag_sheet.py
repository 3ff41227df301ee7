"""The cells that the standing votes of a project of tags add up to."""

from collections.abc import Sequence
from itertools import compress
from typing import TypedDict

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.evidence import Source, TagEvidence, WeakLabels
from jgcviz.store.classes import Classes
from jgcviz.tags import DENIED, GIVEN, OPEN


class TagVote(TypedDict):
    """What the log holds in place of a class id. The other tags stay as they are."""

    yes: list[int]
    no: list[int]


Answer = int | TagVote  # UNLABELED clears a sample in either kind of project
Decisions = dict[int, int]  # by tag, given or denied; or the one class, under ONE_CLASS
ONE_CLASS = -1


def classes_in(answer: Answer) -> list[int]:
    """Those that it gives or denies."""
    if isinstance(answer, int):
        return [] if answer == UNLABELED else [answer]
    return [*answer["yes"], *answer["no"]]


def decisions_of(answer: Answer, classes: Classes) -> Decisions:
    """In the terms of today's classes. Empty if it clears, or its classes are gone."""
    if isinstance(answer, int):
        now = classes.resolve(answer)
        return {} if now == UNLABELED else {ONE_CLASS: now}
    decisions = dict.fromkeys(map(classes.resolve, answer["no"]), DENIED)
    decisions |= dict.fromkeys(map(classes.resolve, answer["yes"]), GIVEN)
    decisions.pop(UNLABELED, None)
    return decisions


def contested(*several: Decisions) -> list[int]:
    """The tags, or ONE_CLASS, on which they differ."""
    keys = dict.fromkeys(key for one in several for key in one)
    return [key for key in keys if len({one[key] for one in several if key in one}) > 1]


class TagSheet:
    """It has a line for each row with a vote, and a column for each class id ever given out."""

    def __init__(self) -> None:
        self._line_of: dict[int, int] = {}
        self._cells = np.full((0, 0), OPEN, np.int8)
        self._is_imported = np.zeros((0, 0), bool)
        self._is_annotated = np.zeros((0, 0), bool)

    def write(
        self, rows: Sequence[int], answer: Answer, source: Source, is_annotated: bool
    ) -> None:
        lines = np.array([self._line_of.setdefault(row, len(self._line_of)) for row in rows], int)
        self._make_room(max(classes_in(answer), default=-1) + 1)
        if isinstance(answer, int):
            self._cells[lines], self._is_imported[lines] = OPEN, False
            self._is_annotated[lines] = False
            return
        self._cells[lines[:, None], answer["no"]] = DENIED
        self._cells[lines[:, None], answer["yes"]] = GIVEN
        self._is_imported[lines[:, None], classes_in(answer)] = source is Source.IMPORTED
        self._is_annotated[lines[:, None], classes_in(answer)] = is_annotated

    def annotated_rows(self, classes: Classes) -> list[int]:
        """Those with a living tag on which an annotator has the last word."""
        self._make_room(classes.next_id)
        has_any = self._is_annotated[: len(self._line_of), [*classes.living]].any(axis=1)
        return [*compress(self._line_of, np.asarray(has_any))]

    def evidence(
        self, is_voted: Array, classes: Classes, weak: tuple[WeakLabels, ...]
    ) -> TagEvidence:
        self._make_room(classes.next_id)
        rows, tags = np.flatnonzero(is_voted), list(classes.living)
        lines = np.array([*map(self._line_of.__getitem__, rows.tolist())], int)
        written, was_imported = self._cells[lines], self._is_imported[lines]
        cells, is_imported = written[:, tags], was_imported[:, tags].any(axis=1)
        for former, heir in classes.merges():
            column = cells[:, tags.index(heir)]
            is_imported |= was_imported[:, former] & (written[:, former] > column)
            np.maximum(column, written[:, former], out=column)
        items = (cells != OPEN).any(axis=1) | (not tags)
        sources = np.where(is_imported, Source.IMPORTED, Source.PERSON).astype(np.uint8)
        return TagEvidence(
            len(is_voted), rows[items], cells[items], sources[items], weak, tuple(tags)
        )

    def _make_room(self, columns: int) -> None:
        height, width = self._cells.shape
        if len(self._line_of) > height or columns > width:
            more = (0, max(0, 2 * len(self._line_of) - height)), (0, max(0, columns - width))
            self._cells = np.pad(self._cells, more, constant_values=OPEN)
            self._is_imported = np.pad(self._is_imported, more)
            self._is_annotated = np.pad(self._is_annotated, more)
