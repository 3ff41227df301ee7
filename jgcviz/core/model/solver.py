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
from jgcviz.core.model.asking import QueueRequest, situation_of, wanted_pool
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.errors import ProjectError
from jgcviz.pauses import wait_out_pause
from jgcviz.progress import Progress
from jgcviz.queries.queue import Suggestion, build_queue
from jgcviz.solvers.follower import Follower
from jgcviz.worker import Worker

T = TypeVar("T")
_PAUSE = 0.02  # seconds before prefetching, so that the caller goes first
_NEXT = 8  # suggestions whose columns are made ready


class Solver:
    """Its tasks are short. Long arithmetic runs in workers, which hand their results to it."""

    def __init__(
        self, inputs: Callable[[], Inputs], on_breakdown: Callable[[], None], worker: Worker
    ) -> None:
        self.snapshot: Snapshot | None = None
        self.prefetching = worker.job("Preparing the queue", self._prefetch)
        self._inputs, self._on_breakdown = inputs, on_breakdown
        self._thread = ThreadPoolExecutor(1, "Solver")
        self._follower: Follower | None = None
        self._listeners: list[Callable[[Snapshot], None]] = []
        self._offered = self._selected = np.zeros(0, int)  # rows

    @property
    def is_fresh(self) -> bool:
        """Whether no label has changed since the graph was learned."""
        follower = self._follower
        return follower is not None and follower.is_fresh

    def listen(self, listener: Callable[[Snapshot], None]) -> None:
        """It is called on the solver thread, with the present snapshot and every later one."""

        def add() -> None:
            self._listeners.append(listener)
            if self.snapshot:
                listener(self.snapshot)

        self._submit(add).result()

    def follow_soon(self) -> None:
        with suppress(ProjectError):
            if (snapshot := self.snapshot) and snapshot.is_large:
                self._submit(wait_out_pause)  # a large map is not drawn any sooner
            self._submit(self._follow)

    def caught_up(self) -> Snapshot | None:
        """The snapshot, once it has every change that was made before this call."""
        if (snapshot := self.snapshot) and snapshot.labels is not self._inputs().labels:
            return self._submit(self._follow).result()
        return snapshot

    def take_over(self, follower: Follower, snapshot: Snapshot) -> None:
        def swap() -> None:
            self._follower = follower
            self._follow(snapshot)

        self._submit(swap).result()
        self.prefetching.request()

    def rank(
        self, request: QueueRequest, count: int, barred: Array, among: Array | None = None
    ) -> tuple[Snapshot | None, list[Suggestion]]:
        """The best nodes to ask about, without the ``barred`` rows, and perhaps ``among`` some."""

        @one_blas_thread()
        def build() -> tuple[Snapshot | None, list[Suggestion]]:
            snapshot = self._follow()
            if snapshot is None or self._follower is None:
                return None, []
            held = snapshot.nodes_of(barred)
            askable = ~snapshot.human & (snapshot.between(*request.pair) if request.pair else True)
            askable[held] = False
            if among is not None:
                askable &= np.isin(snapshot.rows, among, kind="table")
            known = snapshot.geometry, snapshot.fit.node_set.coverage, self._follower
            situation = situation_of(*known, snapshot.asked_by, askable, held, not request.pair)
            if not request.pair:
                situation = replace(situation, unfamiliar=snapshot.fit.unfamiliar)
            queue = build_queue(situation, count, request.strategy)
            self.expect(snapshot.rows[[one.node for one in queue[:_NEXT]]])
            return snapshot, queue

        return self._submit(build).result()

    def expect(self, rows: Array) -> None:
        """These are likely to be labeled next, so their columns are made ready."""
        self._offered = rows[:_NEXT]
        self.prefetching.request(_PAUSE)

    def expect_first(self, rows: Array) -> None:
        """As `expect`, for what somebody has picked by hand."""
        self._selected = rows[:_NEXT]
        self.prefetching.request()

    def close(self) -> None:
        """The last snapshot has every label."""
        self.follow_soon()
        self._thread.shutdown()
        self._listeners.clear()

    def _submit(self, task: Callable[[], T]) -> Future[T]:
        try:
            return self._thread.submit(task)
        except RuntimeError:
            raise ProjectError("The project is closed.") from None

    def _follow(self, start: Snapshot | None = None) -> Snapshot | None:
        snapshot, inputs = start or self.snapshot, self._inputs()
        if snapshot and self._follower and snapshot.labels is not inputs.labels:
            try:
                with one_blas_thread():
                    snapshot = Snapshot.of(snapshot.fit, self._follower, inputs)
            except (ArithmeticError, ValueError, MemoryError):
                self.snapshot = self._follower = None  # half updated, so start again
                self._on_breakdown()
                return None
        if snapshot and snapshot is not self.snapshot:
            self.snapshot = snapshot
            for listener in self._listeners:
                listener(snapshot)
        return snapshot

    @one_blas_thread()
    def _prefetch(self, _: Progress) -> None:
        """Solve the columns that the next labels will need while the user thinks."""
        follower, snapshot = self._follower, self.snapshot
        if follower is None or snapshot is None:
            return
        offered = np.concatenate([self._selected, self._offered])
        wanted = snapshot.nodes_of(offered[offered < len(snapshot.dataset)])
        if snapshot.is_large:
            wanted = np.concatenate([wanted, wanted_pool(snapshot.asked_by, ~snapshot.human)])
        wanted = wanted[np.sort(np.unique(wanted, return_index=True)[1])]
        before = self._submit(partial(follower.unprepared, wanted)).result()
        if len(before):
            self._submit(follower.solve_aside(before[:_NEXT])).result()
            after = self._submit(partial(follower.unprepared, wanted)).result()
            if 0 < len(after) < len(before):  # a few at a time, so that rankings get their turn
                self.prefetching.request()
