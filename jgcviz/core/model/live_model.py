"""The one owner of a project's model, from its opening to its closing."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.blas import one_blas_thread
from jgcviz.core.model.asking import POOL, QueueRequest, wanted_pool
from jgcviz.core.model.cache import Cache
from jgcviz.core.model.familiarity import unfamiliar_nodes
from jgcviz.core.model.fit import Fit, named_classes
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.meaning import Meaning
from jgcviz.core.model.node_set import NodeSet, node_set_for
from jgcviz.core.model.seeking import Seeker
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.model.solver import Solver
from jgcviz.core.model.tag_names import TagNames, named_tags
from jgcviz.core.workers import Workers
from jgcviz.errors import ProjectError
from jgcviz.evidence import Evidence, TagEvidence
from jgcviz.progress import Progress
from jgcviz.schema import Dataset
from jgcviz.solvers.learned import Learned
from jgcviz.solvers.method import Method
from jgcviz.solvers.system import classes_of
from jgcviz.solvers.tags.model import learn_tags
from jgcviz.worker import Status

_PAUSE = 0.15  # seconds before learning again, so that the page is updated first
# A program that asks for samples waits for a new graph once this many labels are not learned.
_MOST_UNLEARNED, _UNLEARNED_SHARE = 5, 0.1
_CATCH_UP = 120  # incremental updates; up to this many beat a new solve, which loses cached columns


class LiveModel:
    """It follows what ``inputs`` returns: labels, samples, views and settings alike.

    Its one message is `changed`. It learns in the background, and hands each fit to its solver.
    """

    def __init__(self, inputs: Callable[[], Inputs], workers: Workers) -> None:
        self.cache, self.meaning = Cache(), Meaning()
        self.learning = workers.learning.job("Learning the graph", self._run)
        self.solver = Solver(inputs, self.learning.request, workers.queue)
        self._placing = workers.long_jobs.job(
            "Placing the samples outside the graph", self._place_outsiders
        )
        self._inputs, self._seeker = inputs, Seeker(self.meaning)
        self._is_started = False
        self._runs_begun = self._runs_ended = 0
        self._tag_names: TagNames | None = None

    @property
    def snapshot(self) -> Snapshot | None:
        """The newest one. It may lack the changes of the last few milliseconds."""
        return self.solver.snapshot

    @property
    def status(self) -> Status:
        learning, placing = self.learning.status, self._placing.status
        return learning if learning.busy or learning.failure else placing

    def start(self) -> None:
        """Nothing is computed until somebody asks."""
        if not self._is_started:
            self.learning.request()
            self._is_started = True  # afterwards, or a second caller could find the job idle

    def changed(self, *, outdates_learning: bool = False) -> None:
        """Call it after any entry in the log. It returns at once."""
        self.start()
        self.learning.request(0 if outdates_learning else _PAUSE, cancel=outdates_learning)
        self.solver.follow_soon()

    def prepare_for(self, dataset: Dataset) -> None:
        """Attach samples that are about to be added, so that the solver thread need not."""
        if snapshot := self.snapshot:
            snapshot.fit.covering(dataset)

    def current(self) -> Snapshot | None:
        """Waits for the chosen model and views, and the labels so far. None if learning failed."""
        self.start()
        self.solver.caught_up()  # first, as an update that fails asks for a new model
        if not self._is_ready():
            self.learning.wait(self._is_ready)
        return self.solver.caught_up()

    def settled(self, timeout: float | None = None) -> Snapshot:
        self.start()
        if not self.learning.wait(timeout=timeout):
            raise TimeoutError(f"The model has not settled within {timeout} seconds.")
        snapshot = self.current()
        if snapshot is None or self.learning.status.failure:
            raise self.failure()
        return snapshot

    def learned_so_far(self, progress: Progress) -> Snapshot | None:
        """As `current`, once every change before this call has been learned from.

        Unlike `settled`, it does not wait for a pause in other people's labeling.
        """
        self.start()
        begun = self._runs_begun
        while not self.learning.wait(lambda: self._runs_ended > begun and self._is_ready(), 0.2):
            progress(self.status.step, self.status.share)
        return self.current()

    def catch_up(self, *, for_batch: bool) -> None:
        """Wait for a model that is well behind a program's labels, where learning is quick."""
        if (snapshot := self.current()) and not snapshot.is_large:
            fit = snapshot.fit
            unlearned = np.count_nonzero(snapshot.evidence.differs_from(fit.learned_from))
            most = np.clip(snapshot.human.sum() * _UNLEARNED_SHARE, 1, _MOST_UNLEARNED)
            if unlearned >= most or (for_batch and not fit.final) or not snapshot.has_all_features:
                self.learning.wait()

    def likeliest(
        self, class_id: int, count: int, barred: Array, among: Array | None = None
    ) -> Array | None:
        """The unread rows that are likeliest to be of a class. None if nothing tells which are."""
        if (snapshot := self.solver.caught_up()) is None:
            return None
        every = np.arange(len(snapshot.dataset))
        is_open = ~np.isin(every, barred) & (among is None or np.isin(every, among))
        if (rows := self._seeker.likeliest(snapshot, class_id, count, is_open)) is not None:
            self.solver.expect(rows)
        return rows

    def next_rows(
        self, request: QueueRequest, count: int, barred: Array, among: Array | None = None
    ) -> Array:
        """For a program. Until a sought class is known, the ordinary queue looks for it."""
        sought = request.seeking
        if sought is None or not (now := self.current()) or self._seeker.needs_model(now, sought):
            self.catch_up(for_batch=count > 1)
        if sought is not None:
            if (rows := self.likeliest(sought, count, barred, among)) is None:
                self.learning.wait()  # its name or its weak labels may be on their way
                rows = self.likeliest(sought, count, barred, among)
            if rows is not None:
                return rows
        snapshot, queue = self.solver.rank(request, count, barred, among)
        if snapshot is None:
            raise self.failure()
        return np.asarray(snapshot.rows[[one.node for one in queue]])

    def failure(self) -> ProjectError:
        cause = self.learning.status.failure or "the project is closed"
        return ProjectError(f"The model could not be learned ({cause}). Your labels are safe.")

    def close(self) -> None:
        """Once its jobs have ended."""
        self.solver.close()
        if self.snapshot and (fit := self.snapshot.fit).final and not self.snapshot.tags:
            key = _cache_key(fit.node_set, fit.choice.method, fit.learned_from)
            self.cache.set(fit.learned, *key)

    def _is_ready(self) -> bool:
        snapshot, inputs = self.snapshot, self._inputs()
        return (
            snapshot is not None
            and snapshot.fit.choice == inputs.choice
            and snapshot.fit.node_set.fixed.has_views_of(inputs)
            and not (snapshot.tags and snapshot.tags.is_behind)
            and not (snapshot.tags and snapshot.fit.named != named_tags(inputs))
            and _sources(snapshot.fit.learned_from) == _sources(inputs.labels.evidence)
        )

    def _run(self, progress: Progress) -> None:
        self._runs_begun += 1
        self._relearn(progress)
        self._runs_ended = self._runs_begun

    def _relearn(self, progress: Progress) -> None:
        snapshot, inputs = self.solver.caught_up(), self._inputs()
        last, choice = snapshot.fit if snapshot else None, inputs.choice
        node_set = node_set_for(
            inputs.dataset,
            inputs.data_key,
            choice,
            last.node_set if last else None,
            self.cache,
            progress,
            inputs.labels.evidence.samples,
        )
        if (newer := self._inputs()).data_key == inputs.data_key:  # preparing can take long
            inputs = replace(inputs, labels=newer.labels)
        evidence = inputs.labels.evidence.at(node_set.rows)
        if isinstance(evidence, TagEvidence):
            return self._relearn_tags(inputs, node_set, evidence, last, progress)
        named = named_classes(inputs, self.meaning)

        def hand_over(learned: Learned, *, final: bool) -> None:
            fit = Fit(choice, node_set, learned, evidence, final)
            if last and last.node_set is node_set and last.named == named:
                fit = replace(fit, named=named, names=last.names)
            elif final and named:  # the quick start does not wait for an encoder to load
                progress("Reading the classes' names", 0)
                fit = fit.with_names(named, inputs.dataset, self.meaning)
            if evidence.weak:
                progress("Weighing the weak labels", 0.9 * final)
            newest = self.snapshot.fit if self.snapshot else None
            self._hand_over(fit.tested(newest), progress)

        if last and last.choice == choice:
            is_same = last.node_set is node_set and last.learned_from.key == evidence.key
            if last.final and is_same and self.solver.is_fresh:
                return None if last.named == named else hand_over(last.learned, final=True)
        elif cached := self.cache.get(*_cache_key(node_set, choice.method, evidence)):
            return hand_over(replace(cached, classes=classes_of(evidence.labels)), final=True)
        else:
            progress("Spreading the labels", 0)
            if quick := choice.method.first_guess(node_set.geometry, evidence):
                hand_over(quick, final=False)
        progress("Learning the graph", 0)
        return hand_over(choice.method.learn(node_set.geometry, evidence, progress), final=True)

    def _relearn_tags(
        self,
        inputs: Inputs,
        node_set: NodeSet,
        evidence: TagEvidence,
        last: Fit | None,
        progress: Progress,
    ) -> None:
        choice, named, names = inputs.choice, named_tags(inputs), self._tag_names

        def learn(names: TagNames, *, final: bool) -> None:
            progress("Learning the tags", 0.5)
            model = learn_tags(
                choice.for_tags(), node_set.geometry, evidence, names.reader, names.terms
            )
            self._hand_over(Fit(choice, node_set, model, evidence, final, named * final), progress)

        if names is None or names.node_set is not node_set or names.named != named:
            if last is None and named and self.meaning.is_possible(inputs.dataset):
                learn(TagNames.of(inputs, node_set, None), final=False)
            progress("Reading the tags' names", 0)
            names = self._tag_names = TagNames.of(inputs, node_set, self.meaning)
        elif last and last.final and self.solver.is_fresh and last.node_set is node_set:
            was = last.choice, last.named, last.learned_from.key
            if was == (choice, named, evidence.key):
                return
        learn(names, final=True)

    @one_blas_thread()
    def _hand_over(self, fit: Fit, progress: Progress) -> None:
        """Catch a new fit up with the changes made meanwhile, so that the solver need not."""
        follower = fit.follower()
        progress("Preparing the queue", 0.9 * fit.final)
        snapshot = Snapshot.of(fit, follower, self._inputs(), _CATCH_UP)
        if snapshot.fit.final and (start := snapshot.dataset.starts[-1]):
            known = snapshot.geometry, snapshot.own, snapshot.rows >= start, snapshot.human
            unfamiliar = tuple(unfamiliar_nodes(*known))
            snapshot = replace(snapshot, fit=replace(snapshot.fit, unfamiliar=unfamiliar))
        if fit.final or snapshot.is_large:
            count = POOL // 4 if snapshot.is_large else POOL  # the rest is prefetched
            follower.prepare(wanted_pool(snapshot.asked_by, ~snapshot.human, count))
        for _ in range(3):
            if snapshot.labels is not (inputs := self._inputs()).labels:
                snapshot = Snapshot.of(snapshot.fit, follower, inputs, _CATCH_UP)
        self.solver.take_over(follower, snapshot)
        if fit.final and fit.node_set.fixed.is_sampled:
            self._placing.request()
        progress("Learning the graph", float(fit.final))

    def _place_outsiders(self, progress: Progress) -> None:
        if snapshot := self.snapshot:
            snapshot.fit.node_set.fixed.attachments(progress)


def _sources(evidence: Evidence) -> list[str]:
    return [one.name for one in evidence.weak]


def _cache_key(node_set: NodeSet, method: Method, evidence: Evidence) -> tuple[object, ...]:
    return "learned", node_set.key, method, evidence.anonymous().key
