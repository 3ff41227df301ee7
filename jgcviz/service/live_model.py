"""The model at its three speeds: labels as committed, F updated at once, S re-learned behind."""

import itertools
import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.errors import ProjectError
from jgcviz.priority import urgent
from jgcviz.progress import Progress
from jgcviz.queries.queue import Strategy, Suggestion, build_queue
from jgcviz.schema import Dataset
from jgcviz.service.asking import POOL, situation_of, wanted_pool
from jgcviz.service.cache import Cache
from jgcviz.service.ground import Ground, ground_for
from jgcviz.service.model_choice import ModelChoice
from jgcviz.service.snapshot import Fit, Snapshot
from jgcviz.service.worker import Status, Worker
from jgcviz.solvers.engine import MOST_AT_ONCE
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.system import classes_of
from jgcviz.store.ledger import Labels

_PAUSE = 0.15  # seconds before re-learning, so that the colours go first
_BREATH = 0.02  # seconds before prefetching, so that the caller goes first
_NEXT = 8  # suggestions whose columns are made ready
_LARGE = 8000  # nodes; beyond, a new graph takes over before its whole pool is ready
_OUTRUN = 5  # labels that the graph has not been learned from
_CATCH_UP = 120  # steps; a fresh solve would also discard the columns at hand


class LiveModel:
    """Follows the labels that ``current`` returns. It never sees the ground truth."""

    def __init__(
        self,
        dataset: Dataset,
        data_key: str,
        choice: ModelChoice,
        current: Callable[[], Labels],
        cache: Cache,
    ) -> None:
        self.choice = choice
        self.worker = Worker("Learning the graph", self._run)
        self._prefetcher = Worker("Preparing the queue", self._prefetch)
        self._placer = Worker("Placing the samples outside the graph", self._place_outsiders)
        self._offered = np.zeros(0, int)
        self._dataset = replace(dataset, truth=None, details={})
        self._data_key, self._current, self._cache = data_key, current, cache
        self._lock, self._starting = threading.RLock(), threading.Lock()
        self._state: tuple[Fit, Follower] | None = None
        self._snapshot: Snapshot | None = None
        self._numbers = itertools.count(1)
        self._wanted = False
        self._runs_begun = self._runs_ended = 0

    @property
    def status(self) -> Status:
        learning, placing = self.worker.status, self._placer.status
        return learning if learning.busy or learning.failure else placing

    def labels_changed(self) -> None:
        if self._wanted:
            self.worker.request(_PAUSE)

    def choose(self, choice: ModelChoice) -> None:
        with self._starting:
            self.choice, self._wanted = choice, True
            self.worker.request(cancel=True)

    def start(self) -> None:
        """Nothing is computed until somebody asks."""
        with self._starting:  # or a second caller could find the worker idle, and not wait
            if not self._wanted:
                self._wanted = True
                self.worker.request()

    def snapshot(self) -> Snapshot | None:
        """F for the newest labels, or None while there is no model."""
        self.start()
        with self._lock:
            if self._state is None:
                return None
            fit, follower = self._state
            labels, last = self._current(), self._snapshot
            if last is None or last.labels is not labels or last.fit is not fit:
                try:
                    with urgent():
                        self._snapshot = _follow(fit, follower, labels)
                except (ArithmeticError, ValueError, MemoryError):
                    self._state = self._snapshot = None  # half updated, so start again
                    self.worker.request()
            return self._snapshot

    def first_snapshot(self) -> Snapshot | None:
        """As `snapshot`, but waits for the chosen model. None only if that has failed."""
        self.snapshot()  # first, as an update that fails drops the model and asks for a new one
        if not self._is_ready():
            self.worker.wait(self._is_ready)
        return self.snapshot()

    def settled(self, timeout: float | None = None) -> Snapshot:
        self.start()
        if not self.worker.wait(timeout=timeout):
            raise TimeoutError(f"The model has not settled within {timeout} seconds.")
        snapshot = self.snapshot()
        if snapshot is None or self.worker.status.failure:
            raise self.failure()
        return snapshot

    def learned_so_far(self) -> Snapshot | None:
        """As `first_snapshot`, once every label given before this call has been learned from.

        Unlike `settled`, it does not wait for a pause in other people's labeling.
        """
        self.start()
        begun = self._runs_begun

        def has_learned() -> bool:
            return self._runs_ended > begun and self._is_ready()

        self.worker.wait(has_learned)
        return self.first_snapshot()

    def catch_up(self) -> None:
        """Wait for a model that a program has outrun, where learning is quick."""
        snapshot = self.first_snapshot()
        if snapshot and len(snapshot.given) <= _LARGE:
            unlearned = np.count_nonzero(snapshot.given != snapshot.fit.learned_from)
            if not snapshot.fit.final or unlearned >= min(_OUTRUN, snapshot.human.sum() / 4):
                self.worker.wait()

    def failure(self) -> ProjectError:
        cause = self.worker.status.failure or "the project is closed"
        return ProjectError(f"The model could not be learned ({cause}). Your labels are safe.")

    def queue(
        self,
        count: int,
        barred: Array,
        strategy: Strategy = Strategy.INFLUENCE,
        pair: tuple[int, int] | None = None,
    ) -> tuple[Snapshot | None, list[Suggestion]]:
        """Suggestions without the ``barred`` rows; with ``pair``, only between those classes."""
        with self._lock:
            snapshot = self.snapshot()
            if snapshot is None or self._state is None:
                return None, []
            ground, askable = snapshot.ground, _askable(snapshot, barred, pair)
            held = ground.node_of[barred]
            situation = situation_of(
                ground.geometry,
                ground.coverage,
                self._state[1],
                snapshot.scores,
                askable,
                held=held[held >= 0],
                explores=not pair,
            )
            queue = build_queue(situation, count, strategy)
            self._offered = snapshot.ground.rows[[one.node for one in queue[:_NEXT]]]
        self._prefetcher.request(_BREATH)
        return snapshot, queue

    def close(self) -> None:
        for worker in self.worker, self._prefetcher, self._placer:
            worker.close()
        if self._state and self._state[0].final:
            fit = self._state[0]
            self._cache.set(fit.learned, *_key(fit.ground, fit.choice, fit.learned_from))

    def _is_ready(self) -> bool:
        state = self._state
        return state is not None and state[0].choice == self.choice

    def _run(self, progress: Progress) -> None:
        self._runs_begun += 1
        self._relearn(progress)
        self._runs_ended = self._runs_begun

    def _relearn(self, progress: Progress) -> None:
        state = self._state
        choice, last = self.choice, state[0] if state else None
        previous = last.ground if last else None
        labeled = np.flatnonzero(self._current().of_row != UNLABELED)
        ground = ground_for(
            self._dataset, self._data_key, choice, previous, self._cache, progress, labeled
        )
        given = self._current().of_row[ground.rows]
        method = choice.method
        if last and last.choice == choice:
            if last.final and last.ground is ground and self._is_untouched(given):
                return
        elif cached := self._cache.get(*_key(ground, choice, given)):
            learned = replace(cached, classes=classes_of(given))
            self._install(choice, ground, learned, given, progress, final=True)
            return
        else:
            progress("Spreading the labels", 0)
            if quick := method.first_guess(ground.geometry, given):
                self._install(choice, ground, quick, given, progress, final=False)
        progress("Learning the graph", 0)
        learned = method.learn(ground.geometry, given, progress)
        self._install(choice, ground, learned, given, progress, final=True)

    def _is_untouched(self, given: Array) -> bool:
        with self._lock:
            if self._state is None or not self._state[1].is_fresh:
                return False
            return np.array_equal(self._state[0].learned_from, given)

    def _install(
        self,
        choice: ModelChoice,
        ground: Ground,
        learned: Learned,
        given: Array,
        progress: Progress,
        *,
        final: bool,
    ) -> None:
        """Catch a new model up with the labels given meanwhile, and only then let it take over."""
        fit = Fit(next(self._numbers), choice, ground, learned, given, final)
        follower = Follower(ground.geometry, learned, given)
        progress("Preparing the queue", 0.9 * final)
        large = len(given) > _LARGE
        snapshot = _follow(fit, follower, self._current(), _CATCH_UP)
        if final or large:
            pool = wanted_pool(snapshot.scores, ~snapshot.human, POOL // 4 if large else POOL)
            follower.prepare(pool)
        for _ in range(3):
            if snapshot.labels is not self._current():
                snapshot = _follow(fit, follower, self._current(), _CATCH_UP)
        with self._lock:
            self._state, self._snapshot = (fit, follower), snapshot
        self._prefetcher.request()
        if final and ground.core.is_sampled:
            self._placer.request()
        progress("Learning the graph", float(final))

    def _prefetch(self, progress: Progress) -> None:
        """Solve the columns that the next labels will need while the user thinks."""
        for _ in range(POOL):
            with self._lock:
                if self._state is None or self._snapshot is None:
                    return
                follower, snapshot = self._state[1], self._snapshot
                inverses = [(engine, engine.inverse) for engine in follower.engines.values()]
                known, offered = follower.prepared(), snapshot.ground.node_of[self._offered]
            wanted = offered[offered >= 0]
            if len(snapshot.given) > _LARGE:
                wanted = np.concatenate([wanted, wanted_pool(snapshot.scores, ~snapshot.human)])
            adrift = inverses[0][1].adrift
            missing = wanted[~np.isin(wanted, known) & ~adrift[wanted]][:_NEXT]
            if len(missing) == 0:
                return
            progress("Preparing the queue", 0)
            solved = [inverse.columns(missing) for _, inverse in inverses]
            with self._lock:
                for (engine, inverse), columns in zip(inverses, solved, strict=True):
                    engine.remember(inverse, missing, columns)

    def _place_outsiders(self, progress: Progress) -> None:
        if state := self._state:
            state[0].ground.core.attachments(progress)


def _follow(
    fit: Fit, follower: Follower, labels: Labels, most_steps: int = MOST_AT_ONCE
) -> Snapshot:
    given = labels.of_row[fit.ground.rows]
    return Snapshot(labels, fit, given, follower.follow(given, most_steps))


def _askable(snapshot: Snapshot, barred: Array, pair: tuple[int, int] | None) -> Array:
    askable = ~snapshot.human & (snapshot.between(*pair) if pair else True)
    nodes = snapshot.ground.node_of[barred]
    askable[nodes[nodes >= 0]] = False
    return askable


def _key(ground: Ground, choice: ModelChoice, given: Array) -> tuple[object, ...]:
    """Classes count by their order of appearance, as they do in F."""
    ranks = np.full(given.max(initial=0) + 2, UNLABELED)
    classes = classes_of(given)
    ranks[classes] = np.arange(len(classes))
    return "learned", ground.key, choice.method, ranks[given]
