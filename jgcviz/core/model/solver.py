"""The solver thread. It alone changes the scores, and it publishes each result as a snapshot."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from jgcviz.arrays import Array
from jgcviz.blas import one_blas_thread
from jgcviz.core.model.asking import POOL, QueueRequest, seeking, situation_of, wanted_pool
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.errors import ProjectError
from jgcviz.progress import Progress
from jgcviz.queries.queue import Strategy, Suggestion, build_queue
from jgcviz.solvers.follower import Follower
from jgcviz.store.ledger import Labels
from jgcviz.worker import Worker

T = TypeVar("T")
_BREATH = 0.02  # seconds before prefetching, so that the caller goes first
_NEXT = 8  # suggestions whose columns are made ready


class Solver:
    """Its tasks are short. Long arithmetic runs in workers, which hand their results to it."""

    def __init__(self, current: Callable[[], Labels], on_breakdown: Callable[[], None]) -> None:
        self.snapshot: Snapshot | None = None
        self.listeners: list[Callable[[Snapshot], None]] = []  # called on the solver thread
        self.prefetcher = Worker("Preparing the queue", self._prefetch)
        self._current, self._on_breakdown = current, on_breakdown
        self._thread = ThreadPoolExecutor(1, "Solver")
        self._thread.submit(int)  # started by a worker, it would inherit its low priority
        self._follower: Follower | None = None
        self._offered = np.zeros(0, int)  # rows

    @property
    def is_fresh(self) -> bool:
        """Whether no label has changed since the graph was learned."""
        follower = self._follower
        return follower is not None and follower.is_fresh

    def labels_changed(self) -> None:
        with suppress(ProjectError):
            self._submit(self._follow)

    def caught_up(self) -> Snapshot | None:
        """The snapshot, once it has every label that was given before this call."""
        if (snapshot := self.snapshot) and snapshot.labels is not self._current():
            return self._submit(self._follow).result()
        return snapshot

    def take_over(self, follower: Follower, snapshot: Snapshot) -> None:
        def swap() -> None:
            self._follower = follower
            self._follow(snapshot)

        self._submit(swap).result()
        self.prefetcher.request()

    def rank(
        self, wish: QueueRequest, count: int, barred: Array, among: Array | None = None
    ) -> tuple[Snapshot | None, list[Suggestion]]:
        """The best nodes to ask about, without the ``barred`` rows, and perhaps ``among`` some."""

        def build() -> tuple[Snapshot | None, list[Suggestion]]:
            snapshot = self._follow()
            if snapshot is None or self._follower is None:
                return None, []
            held = snapshot.nodes_of(barred)
            askable = ~snapshot.human & (snapshot.between(*wish.pair) if wish.pair else True)
            askable[held] = False
            if among is not None:
                askable &= np.isin(snapshot.rows, among, kind="table")
            known = snapshot.geometry, snapshot.fit.node_set.coverage, self._follower
            situation = situation_of(*known, snapshot.own, askable, held, not wish.pair)
            if not wish.pair:
                situation = replace(situation, unfamiliar=snapshot.fit.newcomers)
            if wish.seeking in snapshot.scores.classes:
                queue = build_queue(
                    seeking(situation, snapshot.scores, wish.seeking), count, Strategy.MARGIN
                )
            else:
                queue = build_queue(situation, count, wish.strategy)
            self._offered = snapshot.rows[[one.node for one in queue[:_NEXT]]]
            self.prefetcher.request(_BREATH)
            return snapshot, queue

        return self._submit(build).result()

    def release(self) -> tuple[Follower, Snapshot] | None:
        """Give the follower up to another solver. The last snapshot stays."""

        def take() -> tuple[Follower, Snapshot] | None:
            snapshot, follower, self._follower = self._follow(), self._follower, None
            return (follower, snapshot) if follower and snapshot else None

        return self._submit(take).result()

    def close(self) -> None:
        self.prefetcher.close()
        self._thread.shutdown()
        self.listeners.clear()

    def _submit(self, task: Callable[[], T]) -> Future[T]:
        try:
            return self._thread.submit(one_blas_thread()(task))
        except RuntimeError:
            raise ProjectError("The project is closed.") from None

    def _follow(self, start: Snapshot | None = None) -> Snapshot | None:
        snapshot, labels = start or self.snapshot, self._current()
        if snapshot and self._follower and snapshot.labels is not labels:
            try:
                snapshot = Snapshot.of(snapshot.fit, self._follower, labels)
            except (ArithmeticError, ValueError, MemoryError):
                self.snapshot = self._follower = None  # half updated, so start again
                self._on_breakdown()
                return None
        if snapshot and snapshot is not self.snapshot:
            self.snapshot = snapshot
            for listener in self.listeners:
                listener(snapshot)
        return snapshot

    @one_blas_thread()
    def _prefetch(self, progress: Progress) -> None:
        """Solve the columns that the next labels will need while the user thinks."""
        for _ in range(POOL):
            follower, snapshot = self._follower, self.snapshot
            if follower is None or snapshot is None:
                return
            wanted = snapshot.nodes_of(self._offered)
            if snapshot.is_large:
                wanted = np.concatenate([wanted, wanted_pool(snapshot.own, ~snapshot.human)])
            wanted = self._submit(partial(follower.unprepared, wanted)).result()
            if len(wanted) == 0:
                return
            progress("Preparing the queue", 0)
            self._submit(follower.solve_aside(wanted[:_NEXT])).result()
