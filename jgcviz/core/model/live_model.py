"""Learns the graph again in the background, and hands each new one to the solver."""

import itertools
import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.blas import one_blas_thread
from jgcviz.core.model.asking import POOL, wanted_pool
from jgcviz.core.model.cache import Cache
from jgcviz.core.model.choice import ModelChoice
from jgcviz.core.model.familiarity import unfamiliar_newcomers
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.model.node_set import NodeSet, node_set_for
from jgcviz.core.model.snapshot import Fit, Named, Snapshot
from jgcviz.core.model.solver import Solver
from jgcviz.errors import ProjectError
from jgcviz.evidence import Evidence
from jgcviz.progress import Progress
from jgcviz.schema import Dataset
from jgcviz.solvers.follower import Follower
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.names import NamePrior, says_something
from jgcviz.solvers.system import classes_of
from jgcviz.store.ledger import Labels
from jgcviz.worker import Status, Worker

_PAUSE = 0.15  # seconds before re-learning, so that the colours go first
_OUTRUN = 5  # labels that the graph has not been learned from
_CATCH_UP = 120  # steps; a fresh solve would also discard the columns at hand


class LiveModel:
    """Follows the labels that ``current`` returns. It never sees the ground truth."""

    def __init__(
        self, dataset: Dataset, key: str, choice: ModelChoice, current: Callable[[], Labels]
    ) -> None:
        self.choice, self.cache, self.meaning = choice, Cache(), Meaning(dataset)
        self.worker = Worker("Learning the graph", self._run)
        self.solver = Solver(current, self.worker.request)
        self._placer = Worker("Placing the samples outside the graph", self._place_outsiders)
        self._dataset = replace(dataset, truth=None, columns={})
        self._data_key, self._current = key, current
        self._starting, self._wanted = threading.Lock(), False
        self._numbers = itertools.count(1)
        self._runs_begun = self._runs_ended = 0

    @property
    def snapshot(self) -> Snapshot | None:
        """The newest one. It may lack the labels of the last few milliseconds."""
        return self.solver.snapshot

    @property
    def status(self) -> Status:
        learning, placing = self.worker.status, self._placer.status
        return learning if learning.busy or learning.failure else placing

    def start(self) -> None:
        """Nothing is computed until somebody asks."""
        with self._starting:  # or a second caller could find the worker idle, and not wait
            if not self._wanted:
                self._wanted = True
                self.worker.request()

    def succeed(self, earlier: "LiveModel") -> None:
        """Go on from the model of fewer rows. Until the new rows have joined the graph, they take
        their neighbours' scores."""
        self.meaning.share_encoders(earlier.meaning)
        if handed := earlier.solver.release():
            follower, snapshot = handed
            nodes = snapshot.fit.node_set
            if len(self._dataset) > nodes.fixed.row_count:
                fixed = nodes.fixed.grown(self._dataset)
                nodes = NodeSet(fixed.key, fixed, nodes.geometry, nodes.rows)
            fit = replace(snapshot.fit, number=next(self._numbers), node_set=nodes, final=False)
            self.solver.take_over(follower, Snapshot.of(fit, follower, self._current()))
        self.start()

    def labels_changed(self) -> None:
        self.start()
        self.worker.request(_PAUSE)
        self.solver.labels_changed()

    def choose(self, choice: ModelChoice) -> None:
        with self._starting:
            self.choice, self._wanted = choice, True
            self.worker.request(cancel=True)

    def current(self) -> Snapshot | None:
        """Waits for the chosen model and the labels so far. None only if learning has failed."""
        self.start()
        self.solver.caught_up()  # first, as an update that fails asks for a new model
        if not self._is_ready():
            self.worker.wait(self._is_ready)
        return self.solver.caught_up()

    def settled(self, timeout: float | None = None) -> Snapshot:
        self.start()
        if not self.worker.wait(timeout=timeout):
            raise TimeoutError(f"The model has not settled within {timeout} seconds.")
        snapshot = self.current()
        if snapshot is None or self.worker.status.failure:
            raise self.failure()
        return snapshot

    def learned_so_far(self, progress: Progress) -> Snapshot | None:
        """As `current`, once every label given before this call has been learned from.

        Unlike `settled`, it does not wait for a pause in other people's labeling.
        """
        self.start()
        begun = self._runs_begun
        while not self.worker.wait(lambda: self._runs_ended > begun and self._is_ready(), 0.2):
            progress(self.status.step, self.status.share)
        return self.current()

    @property
    def is_joining(self) -> bool:
        """Whether added rows still wait outside the graph."""
        return bool(self.snapshot and self.snapshot.fit.node_set.fixed.is_provisional)

    def catch_up(self) -> None:
        """Wait for a model that a program has outrun, where learning is quick."""
        if (snapshot := self.current()) and not snapshot.is_large:
            unlearned = np.count_nonzero(snapshot.given != snapshot.fit.learned_from)
            if not snapshot.fit.final or unlearned >= min(_OUTRUN, snapshot.human.sum() / 4):
                self.worker.wait()

    def failure(self) -> ProjectError:
        cause = self.worker.status.failure or "the project is closed"
        return ProjectError(f"The model could not be learned ({cause}). Your labels are safe.")

    def close(self, *, keeps: bool = True) -> None:
        for part in self.worker, self._placer, self.solver:
            part.close()
        if keeps and self.snapshot and (fit := self.snapshot.fit).final:
            self.cache.set(fit.learned, *_key(fit.node_set, fit.choice, fit.learned_from))

    def _is_ready(self) -> bool:
        snapshot = self.snapshot
        return snapshot is not None and snapshot.fit.choice == self.choice

    def _run(self, progress: Progress) -> None:
        self._runs_begun += 1
        self._relearn(progress)
        self._runs_ended = self._runs_begun

    def _relearn(self, progress: Progress) -> None:
        snapshot, choice = self.solver.caught_up(), self.choice
        last = snapshot.fit if snapshot else None
        labeled = np.flatnonzero(self._current().of_row != UNLABELED)
        earlier = last.node_set if last else None
        node_set = node_set_for(
            self._dataset, self._data_key, choice, earlier, self.cache, progress, labeled
        )
        given = self._current().of_row[node_set.rows]
        named = self._named() if choice.name == "default" else ()

        def hand_over(learned: Learned, *, final: bool) -> None:
            fit = Fit(next(self._numbers), choice, node_set, learned, given, final)
            if last and last.node_set is node_set and last.named == named:
                fit = replace(fit, named=named, names=last.names)
            elif final and named:  # the quick start does not wait for an encoder to load
                progress("Reading the classes' names", 0)
                fit = replace(fit, named=named, names=self._name_prior(named, fit))
            self._hand_over(fit, progress)

        if last and last.choice == choice:
            is_same = last.node_set is node_set and np.array_equal(last.learned_from, given)
            if last.final and is_same and self.solver.is_fresh:
                return None if last.named == named else hand_over(last.learned, final=True)
        elif cached := self.cache.get(*_key(node_set, choice, given)):
            return hand_over(replace(cached, classes=classes_of(given)), final=True)
        else:
            progress("Spreading the labels", 0)
            if quick := choice.method.first_guess(node_set.geometry, Evidence.of_labels(given)):
                hand_over(quick, final=False)
        progress("Learning the graph", 0)
        return hand_over(
            choice.method.learn(node_set.geometry, Evidence.of_labels(given), progress), final=True
        )

    def _named(self) -> Named:
        living = self._current().classes.living.values() if self.meaning.is_possible else ()
        words = [
            (one.id, ": ".join(filter(says_something, (one.name, one.description))))
            for one in living
        ]
        named = tuple(one for one in words if one[1])
        return named if len(named) > 1 else ()

    def _name_prior(self, named: Named, fit: Fit) -> NamePrior | None:
        classes, words = zip(*named, strict=True)
        cosines = [one[fit.node_set.rows] for one in self.meaning.fits(words)]
        return NamePrior.of(classes, cosines, fit.learned.initial_affinity) if cosines else None

    @one_blas_thread()
    def _hand_over(self, fit: Fit, progress: Progress) -> None:
        """Catch a new graph up with the labels given meanwhile, so that the solver need not."""
        follower = Follower(fit.node_set.geometry, fit.learned, fit.learned_from)
        progress("Preparing the queue", 0.9 * fit.final)
        snapshot = Snapshot.of(fit, follower, self._current(), _CATCH_UP)
        if fit.final and (start := self._dataset.starts[-1]):
            known = snapshot.geometry, snapshot.own, snapshot.rows >= start, snapshot.human
            fit = replace(fit, newcomers=tuple(unfamiliar_newcomers(*known)))
            snapshot = replace(snapshot, fit=fit)
        if fit.final or snapshot.is_large:
            count = POOL // 4 if snapshot.is_large else POOL  # the rest is prefetched
            follower.prepare(wanted_pool(snapshot.own, ~snapshot.human, count))
        for _ in range(3):
            if snapshot.labels is not self._current():
                snapshot = Snapshot.of(fit, follower, self._current(), _CATCH_UP)
        self.solver.take_over(follower, snapshot)
        if fit.final and fit.node_set.fixed.is_sampled:
            self._placer.request()
        progress("Learning the graph", float(fit.final))

    def _place_outsiders(self, progress: Progress) -> None:
        if snapshot := self.snapshot:
            snapshot.fit.node_set.fixed.attachments(progress)


def _key(node_set: NodeSet, choice: ModelChoice, given: Array) -> tuple[object, ...]:
    """Classes count by their order of appearance, as they do in F."""
    ranks = np.full(given.max(initial=0) + 2, UNLABELED)
    classes = classes_of(given)
    ranks[classes] = np.arange(len(classes))
    return "learned", node_set.key, choice.method, ranks[given]
