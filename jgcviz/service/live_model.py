"""The model at its three speeds: labels as committed, F updated at once, S re-learned behind."""

import itertools
import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.errors import ProjectError
from jgcviz.graph.laplacian import reached
from jgcviz.progress import Progress
from jgcviz.queries.queue import Situation, Strategy, Suggestion, build_queue, candidate_pool
from jgcviz.schema import Dataset
from jgcviz.service.cache import Cache
from jgcviz.service.ground import Ground, ground_for
from jgcviz.service.model_choice import ModelChoice
from jgcviz.service.snapshot import Fit, Snapshot
from jgcviz.service.worker import Worker
from jgcviz.solvers.engine import Engine
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.learning import learn
from jgcviz.solvers.scores import Scores
from jgcviz.solvers.system import classes_of
from jgcviz.store.ledger import Labels

_PAUSE = 0.15  # seconds before re-learning, so that the colours go first
_POOL = 96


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
        self.worker = Worker("Learning the graph", self._relearn)
        self._dataset = replace(dataset, truth=None, details={})
        self._data_key, self._current, self._cache = data_key, current, cache
        self._lock, self._starting = threading.RLock(), threading.Lock()
        self._state: tuple[Fit, Engine] | None = None
        self._snapshot: Snapshot | None = None
        self._numbers = itertools.count(1)
        self._wanted = False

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
            fit, engine = self._state
            labels, last = self._current(), self._snapshot
            if last is None or last.labels is not labels or last.fit is not fit:
                try:
                    self._snapshot = _follow(fit, engine, labels)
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
            situation = _situation(snapshot, self._state[1], barred, pair)
            return snapshot, build_queue(situation, count, strategy)

    def close(self) -> None:
        self.worker.close()
        if self._state and self._state[0].final:
            fit = self._state[0]
            self._cache.set(fit.learned, *_key(fit.ground, fit.choice, fit.learned_from))

    def _is_ready(self) -> bool:
        state = self._state
        return state is not None and state[0].choice == self.choice

    def _relearn(self, progress: Progress) -> None:
        state = self._state
        choice, last = self.choice, state[0] if state else None
        previous = last.ground if last else None
        ground = ground_for(self._dataset, self._data_key, choice, previous, self._cache, progress)
        given = self._current().of_row[ground.rows]
        settings = choice.settings
        if last and last.choice == choice:
            if last.final and self._is_untouched(given):
                return
        elif cached := self._cache.get(*_key(ground, choice, given)):
            self._install(choice, ground, cached, given, progress, final=True)
            return
        elif settings.method == "jgc" and settings.max_iter:
            progress("Spreading the labels", 0)
            quick = learn(ground.geometry, given, replace(settings, max_iter=0), ground.linear_term)
            self._install(choice, ground, quick, given, progress, final=False)
        progress("Learning the graph", 0)
        learned = learn(ground.geometry, given, settings, ground.linear_term, progress)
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
        engine = Engine(learned.system, given, learned.soft_labels)
        snapshot = _follow(fit, engine, self._current())
        if final:
            progress("Preparing the queue", 0.9)
            engine.remember(engine.inverse, _pool(snapshot, ~snapshot.human, _POOL))
            snapshot = _follow(fit, engine, self._current())
        with self._lock:
            self._state, self._snapshot = (fit, engine), snapshot
        progress("Learning the graph", float(final))


def _follow(fit: Fit, engine: Engine, labels: Labels) -> Snapshot:
    given = labels.of_row[fit.ground.rows]
    engine.update(given)
    offset = fit.learned.offset(engine.soft_labels)
    within_reach = reached(fit.ground.geometry.component, given)
    scores = Scores(engine.soft_labels - offset, engine.classes, within_reach, fit.learned.support)
    return Snapshot(labels, fit, given, scores, offset)


def _pool(snapshot: Snapshot, askable: Array, count: int) -> Array:
    if len(snapshot.scores.classes) < 2:
        return np.zeros(0, int)
    return candidate_pool(snapshot.scores.doubt, askable & snapshot.scores.reached, count)


def _situation(
    snapshot: Snapshot, engine: Engine, barred: Array, pair: tuple[int, int] | None
) -> Situation:
    ground, scores = snapshot.ground, snapshot.scores
    askable = ~snapshot.human & (snapshot.between(*pair) if pair else True)
    nodes = ground.node_of[barred]
    askable[nodes[nodes >= 0]] = False
    wanted = _pool(snapshot, askable, 8 * _POOL)
    at_hand = wanted[np.isin(wanted, engine.known_columns())]
    return Situation(
        labeled=snapshot.human,
        askable=askable,
        class_count=len(scores.classes),
        reached=scores.reached,
        component=ground.geometry.component,
        original=ground.geometry.original,
        neighbours=ground.geometry.candidates[0].indices,
        margin=scores.margin,
        doubt=scores.doubt,
        entropy=scores.entropy,
        explores=pair is None,
        coverage=ground.coverage,
        pool=at_hand[:_POOL] if len(at_hand) >= _POOL // 8 else wanted[: _POOL // 4],
        columns=engine.columns,
        label_weight=engine.system.label_weight,
    )


def _key(ground: Ground, choice: ModelChoice, given: Array) -> tuple[object, ...]:
    """Classes count by their order of appearance, as they do in F."""
    ranks = np.full(given.max(initial=0) + 2, UNLABELED)
    classes = classes_of(given)
    ranks[classes] = np.arange(len(classes))
    return "learned", ground.key, choice.settings, ground.rows, ranks[given]
