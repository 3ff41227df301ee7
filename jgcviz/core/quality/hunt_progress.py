"""How far a hunt has come, and what must be read next. It follows from the log, with no model."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.seeking import answers_on
from jgcviz.core.quality.hunts import Goal, RandomOrder, random_orders
from jgcviz.evaluation.drying_up import reads_until_dry
from jgcviz.evaluation.recall import Draws, RecallTest
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Entry, Kind

# Unread rows outside the pool must all be read. Beyond this share of it, a new test costs less.
_MOST_OUTSIDE = 0.5


class Phase(StrEnum):
    RANKED = "ranked"
    RANDOM = "random"
    REACHED = "reached"


class _Round(NamedTuple):
    rows: Array  # of its pool, in their random order
    draws: Draws


@dataclass(frozen=True, eq=False)
class HuntProgress:
    """Its arrays of flags have one entry a row."""

    goal: Goal
    is_read: Array  # here, or by whoever gave an imported label
    is_found: Array
    is_empty: Array  # and not read; the promise leaves these out
    orders: list[RandomOrder]
    answers: list[Entry]  # the labels that were given here, and stand
    last_addition: int = 0  # its entry

    @classmethod
    def of(cls, book: LabelBook, inputs: Inputs) -> "HuntProgress | None":
        labels, dataset = inputs.labels, inputs.dataset
        with book.lock:
            ledger = book.ledger
            if (goal := Goal.of(ledger)) is None or goal.class_id not in labels.classes.living:
                return None
            orders, addition = random_orders(ledger, goal.class_id), ledger.last_addition
            entries, undone = [*labels.entries.values()], ledger.undone.copy()
        is_read, is_found = answers_on(labels.evidence, goal.class_id)
        is_empty = ~dataset.described() & ~is_read
        is_empty[dataset.waiting] = False
        # The log may be newer than these inputs.
        orders = [one for one in orders if one.revision <= labels.revision]
        given = (one for one in entries if one.kind is Kind.LABEL and one.id <= labels.revision)
        answers = [one for one in given if one.id not in undone]
        return cls(
            goal, is_read, is_found, is_empty, orders, answers, addition.id if addition else 0
        )

    @cached_property
    def is_unread(self) -> Array:
        return np.asarray(~self.is_read & ~self.is_empty)

    @cached_property
    def phase(self) -> Phase:
        if self.goal.recall is None:
            return Phase.RANKED
        if self.is_certain or (self._test.is_passed and not self.has_duties):
            return Phase.REACHED
        is_drawing = self._rounds and (self._test.is_passed or not self._rounds[-1].draws.is_over)
        return Phase.RANDOM if is_drawing else Phase.RANKED

    @cached_property
    def is_certain(self) -> bool:
        """Whether the target is met even if all the unread are members."""
        return self.goal.recall is not None and replace(self._test, rounds=()).is_passed

    @cached_property
    def outside(self) -> Array:
        """The unread rows that no draw can meet: added ones, and those that lost their label."""
        return np.flatnonzero(self.is_unread & ~self.next_pool)

    @cached_property
    def owed(self) -> Array:
        """The unread rows that were ranked above a member which the draws have met."""
        rows = [one.rows[one.draws.owed] for one in self._rounds]
        return np.concatenate([np.zeros(0, int), *rows])

    @property
    def has_duties(self) -> bool:
        """Whether some rows must be read whatever the draws find. They come first."""
        return len(self.outside) + len(self.owed) > 0

    @cached_property
    def next_pool(self) -> Array:
        """The unread rows that every round could have drawn."""
        pools = np.zeros(len(self.is_unread), int)
        for one in self._rounds:
            pools[one.rows] += 1
        return np.asarray(self.is_unread & (pools == len(self._rounds)))

    @cached_property
    def due(self) -> Array:
        """The drawn rows that are left to read if none is a member, in their order."""
        unread = self._asked[~self.is_read[self._asked]]
        return np.setdiff1d(unread, self.owed, assume_unique=True)

    @property
    def needs_order(self) -> bool:
        """Whether the finds have dried up, so that random draws are next."""
        is_ranked = self.goal.recall is not None and self.phase is Phase.RANKED
        return is_ranked and not self.has_duties and self._reads_by_rank == 0

    @property
    def has_test(self) -> bool:
        return bool(self._rounds)

    @property
    def tests_dropped(self) -> int:
        return sum(one.is_first for one in self.orders) - self.has_test

    @cached_property
    def more(self) -> int | None:
        """About how many are left to read if none is a member. None with no target."""
        if self.goal.recall is None:
            return None
        if self.phase is Phase.REACHED:
            return 0
        duties = len(np.union1d(self.outside, self.owed))
        if self.phase is Phase.RANDOM:
            return duties + len(self.due) + self._more_for_early_finds
        by_rank = max(self._reads_by_rank, duties)
        then = replace(self._test, unread=max(0, self._test.unread - by_rank))
        return max(1, by_rank + then.misses_needed(then.unread))

    @property
    def _more_for_early_finds(self) -> int:
        """A find beyond a skipped draw sets the test back only once that gap closes."""
        if not self.is_found[self._asked].any():
            return 0
        is_read = self.is_read.copy()
        is_read[np.concatenate([self.outside, self.owed, self.due])] = True
        return replace(self, is_read=is_read).more or 0

    @cached_property
    def is_drawn(self) -> Array:
        """Whether each row has been read as a random draw of the test."""
        is_drawn = np.zeros_like(self.is_read)
        for one in self._rounds:
            end = one.draws.counted + (len(self._asked) if one is self._rounds[-1] else 0)
            is_drawn[one.rows[:end]] = ~one.draws.is_by_rank[:end]
        return np.asarray(is_drawn & self.is_read)

    @cached_property
    def reading(self) -> tuple[Array, Array]:
        """The rows that were read here, in the order of their first answers, and those entries."""
        votes = [(one.id, rows) for one in self.answers for _, rows in one.details["labels"]]
        every = np.array([row for _, rows in votes for row in rows], int)
        ids = np.repeat([entry for entry, _ in votes], [len(rows) for _, rows in votes] or 0)
        first = np.sort(np.unique(every, return_index=True)[1])
        first = first[self.is_read[every[first]]]
        return every[first], ids[first]

    @cached_property
    def _rounds(self) -> list[_Round]:
        """Of the present test, up to the first that is not over."""
        starts = [at for at, one in enumerate(self.orders) if one.is_first]
        orders, rounds = self.orders[starts[-1] :] if starts else [], []
        for order in orders:
            rounds.append(_Round(order.rows, order.draws(self.is_read, self.is_found)))
            if not rounds[-1].draws.is_over:
                break
        if not rounds:
            return []
        pool, added = rounds[0].rows, len(self.is_read) - orders[0].row_count
        outside = self.is_unread.sum() - self.is_unread[pool].sum()
        return rounds if max(added, outside) <= _MOST_OUTSIDE * len(pool) else []

    @cached_property
    def _test(self) -> RecallTest:
        assert self.goal.recall is not None
        found, unread = int(self.is_found.sum()), int(self.is_unread.sum())
        draws = [one.draws for one in self._rounds]
        return RecallTest(found, unread, self.goal.recall, self.goal.confidence, draws)

    @cached_property
    def _asked(self) -> Array:
        """The last round's rows beyond those counted, as far as the test needs them."""
        if self.phase is not Phase.RANDOM:
            return np.zeros(0, int)
        rows, draws = self._rounds[-1]
        left = rows[draws.counted :]
        return np.asarray(left[: self._test.misses_needed(len(left))])

    @cached_property
    def _reads_by_rank(self) -> int:
        """That are left of this turn, if none is a member."""
        (rows, entries), test = self.reading, self._test
        since = max(self.goal.since, self.last_addition)
        if self._rounds:
            since = max(since, entries[self.is_drawn[rows]].max(initial=0))
        is_find = self.is_found[rows[entries > since]]
        return reads_until_dry(is_find, test.found, test.unread, test.recall, again=self.has_test)
