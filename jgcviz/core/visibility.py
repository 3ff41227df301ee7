"""What a person may see. Whatever shows samples or classes on a page reads a `Visible`."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from jgcviz.arrays import UNLABELED, Array, fingerprint
from jgcviz.core.model.inputs import Inputs
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.audits import open_audit
from jgcviz.core.quality.counts import class_counts
from jgcviz.core.quality.disguise import disguised_inputs, disguised_snapshot
from jgcviz.core.quality.hunt_progress import HuntProgress
from jgcviz.core.quality.hunt_report import Hunt
from jgcviz.core.quality.next_step import Advice, Step, advice, next_step
from jgcviz.core.quality.report import Report
from jgcviz.core.quality.second_opinions import due_to
from jgcviz.core.quality.spot_checks import SpotChecks
from jgcviz.core.quality.standing import Standing
from jgcviz.core.truth import Truth
from jgcviz.core.workspace import Workspace
from jgcviz.evidence import Evidence, WeakLabels
from jgcviz.schema import Dataset
from jgcviz.solvers.scores import Scores
from jgcviz.store.audits import Round
from jgcviz.store.label_book import LabelBook
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Origin

_MOST_PEOPLE = 100  # whose views are kept


@dataclass(frozen=True)
class Hidden:
    """The samples that a person is yet to judge blindly."""

    audit: Round | None = None
    second_opinions: tuple[int, ...] = ()

    @classmethod
    def from_person(cls, person: str, book: LabelBook) -> "Hidden":
        """The rule. A new reason to hide a sample goes here, and into `rows`."""
        with book.lock:
            return cls(open_audit(book), tuple(due_to(book, person)))

    @cached_property
    def rows(self) -> list[int]:
        return sorted({*(self.audit.waiting if self.audit else ()), *self.second_opinions})


@dataclass(frozen=True)
class Totals:
    """Of the whole project. They name no sample, so they count the hidden ones too."""

    human: list[int]  # by class id plus one; the first is for no class
    assigned: list[int]
    accuracy: float | None
    imported: int
    partial: int  # samples with some tags answered, and others open


class Visible:
    """The project at one moment, for one person.

    A hidden sample has no label, prediction or truth here. Its place on the map and its
    neighbours would still give its class away, so lists of samples are filtered by `shows`.
    """

    spot_checks: SpotChecks | None = None  # an annotator's

    def __init__(
        self,
        book: LabelBook,
        inputs: Inputs,
        snapshot: Snapshot | None,
        hidden: Hidden,
        truth: Truth | None = None,
    ) -> None:
        if snapshot and len(snapshot.dataset) != len(inputs.dataset):
            inputs = snapshot.inputs  # added samples appear once the solver has them
        self.hidden, self.choice = hidden, inputs.choice
        self._book, self._inputs, self._snapshot, self._truth = book, inputs, snapshot, truth

    @classmethod
    def everything(cls, workspace: Workspace, snapshot: Snapshot | None) -> "Visible":
        """For the program that has the project open."""
        return cls(workspace.book, workspace.inputs(), snapshot, Hidden())

    @property
    def dataset(self) -> Dataset:
        return self._inputs.dataset

    @cached_property
    def labels(self) -> Labels:
        """They can be a few milliseconds newer than the snapshot's."""
        return self._masked_labels(self._inputs.labels)

    @cached_property
    def snapshot(self) -> Snapshot | None:
        if (whole := self._snapshot) is None or not self.hidden.rows:
            return whole
        is_shown = self._is_shown[whole.rows]
        evidence = whole.evidence.showing(is_shown)
        masked = replace(
            whole,
            inputs=replace(whole.inputs, labels=self._masked_labels(whole.labels)),
            evidence=evidence,
            own=_masked_scores(whole.own, is_shown, evidence),
            scores=_masked_scores(whole.scores, is_shown, evidence),
        )
        parts = {field.name: getattr(masked, field.name) for field in fields(Snapshot)}
        return _MaskedSnapshot(**parts, _whole=whole, _is_shown=self._is_shown)

    @cached_property
    def truth(self) -> Array | None:
        """Each row's true class id."""
        if self._truth is None:
            return None
        classes = (self._snapshot or self._inputs).labels.classes
        true_ids = self._truth.of_row(classes)[: len(self.dataset)]
        return np.where(self._is_shown, true_ids, UNLABELED)

    @cached_property
    def true_tags(self) -> Array | None:
        """Shape (rows, tags), in a project of tags with ground truth."""
        labels = (self._snapshot or self._inputs).labels
        if self._truth is None or labels.tags is None:
            return None
        has_tag = self._truth.has_tag(labels.classes)[: len(self.dataset)]
        return np.asarray(has_tag & self._is_shown[:, None])

    def shows(self, rows: Array | list[int] | int) -> Array:
        return np.asarray(self._is_shown[rows])

    def disputed(self, source: WeakLabels) -> Array:
        """Whether the model gives each unlabeled row another class than this source does."""
        if (snapshot := self.snapshot) is None:
            return np.zeros(len(source.classes), bool)
        predicted, said = snapshot.row_scores.predicted, source.classes
        if tags := snapshot.row_tags:
            known = next(
                (one for one in snapshot.labels.evidence.weak if one.name == source.name), None
            )
            if known is None:  # it is newer than the snapshot
                return np.zeros(len(said), bool)
            differs = ((known.has_tag != tags.has_tag) & known.vocabulary).any(axis=1)
            is_open = tags.reached & ~snapshot.labels.evidence.is_answered
            return np.asarray(differs & is_open & (known.classes != UNLABELED))
        is_open = (snapshot.labels.of_row == UNLABELED) & (predicted != UNLABELED)
        return np.asarray(is_open & (said != UNLABELED) & (said != predicted))

    @cached_property
    def hidden_key(self) -> str:
        """Changes with the hidden samples. Empty if there is none."""
        return fingerprint(self.hidden.rows)[:12] if self.hidden.rows else ""

    @cached_property
    def totals(self) -> Totals:
        snapshot, labels = self._snapshot, (self._snapshot or self._inputs).labels

        evidence = labels.evidence
        human, imported = class_counts(labels, evidence), int(evidence.is_imported.sum())
        partial = int(evidence.is_partial.sum())
        if snapshot is None:
            return Totals(human, human, None, imported, partial)
        accuracy = self._truth.accuracy(snapshot) if self._truth else None
        assigned = class_counts(labels, snapshot.evidence, snapshot.scores)
        return Totals(human, assigned, accuracy, imported, partial)

    @cached_property
    def report(self) -> Report | None:
        """Of the last finished audit, and of all samples. None while another is open."""
        return Report.of(self._standing) if self._standing and not self.hidden.audit else None

    @cached_property
    def next_step(self) -> Step | None:
        """Towards the project's target. None while an audit is open, whose score it would tell."""
        if (standing := self._standing) is None or not standing.target or self.hidden.audit:
            return None
        return self.report.step if self.report else next_step(standing, standing.target)

    @cached_property
    def left_to_check(self) -> Array:
        """The rows whose checks would reach the project's target with no further audit."""
        if (standing := self._standing) is None or not standing.target:
            return np.zeros(0, int)
        due = next_step(standing, standing.target, may_draw=False).due
        return np.asarray(due[self.shows(due)])

    @cached_property
    def next_to_check(self) -> Array:
        """The rows that the project's target needs next, the most doubtful first."""
        due = self.next_step.due if self.next_step else np.zeros(0, int)
        return np.asarray(due[self.shows(due)])

    @cached_property
    def hunt(self) -> Hunt | None:
        """Like the totals, it names no sample, and so counts the hidden ones too."""
        return _hunt_of(self._book, self._inputs)

    @property
    def audit(self) -> Round | None:
        """The open one, if this person may answer it."""
        return self.hidden.audit

    @property
    def audit_lapse(self) -> str | None:
        return self._standing.lapse if self._standing else None

    def audit_advice(self, accuracy: float) -> Advice | None:
        return advice(self._standing, accuracy) if self._standing else None

    @cached_property
    def _standing(self) -> Standing | None:
        return Standing.of(self._book, self._snapshot) if self._snapshot else None

    @cached_property
    def _is_shown(self) -> Array:
        is_shown = np.ones(len(self.dataset), bool)
        is_shown[[row for row in self.hidden.rows if row < len(is_shown)]] = False
        return is_shown

    def _masked_labels(self, labels: Labels) -> Labels:
        if not self.hidden.rows:
            return labels
        last = labels.last_row
        return replace(
            labels,
            evidence=labels.evidence.showing(self._is_shown),
            last_row=last if last is not None and self._is_shown[last] else None,
        )


class _VisibleToAnnotator(Visible):
    """With no ground truth and no audit, and with their spot checks in disguise."""

    def __init__(
        self,
        book: LabelBook,
        inputs: Inputs,
        snapshot: Snapshot | None,
        hidden: Hidden,
        checks: SpotChecks,
    ) -> None:
        self.spot_checks, self._undisguised = checks, inputs
        if checks.rows:
            inputs = disguised_inputs(inputs, checks)
            snapshot = snapshot and disguised_snapshot(snapshot, checks)
        super().__init__(book, inputs, snapshot, hidden)

    @cached_property
    def hunt(self) -> Hunt | None:
        return _hunt_of(self._book, self._undisguised)

    @property
    def audit(self) -> None:
        return None

    @cached_property
    def _standing(self) -> None:
        return None


class Visibility:
    """Gives each person the newest `Visible`, which is worked out once for each change."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: tuple[Snapshot | None, Labels | None, dict[Origin, Visible]] = None, None, {}
        self._truth: tuple[int, Truth | None] = 0, None

    def to(self, person: Origin) -> Visible:
        workspace = self._workspace
        snapshot = workspace.model.snapshot  # first, so that it holds nothing newer than the rule
        with workspace.book.lock:
            inputs, (last_snapshot, last_labels, by_person) = workspace.inputs(), self._known
            if last_snapshot is not snapshot or last_labels is not inputs.labels:
                self._known = snapshot, inputs.labels, (by_person := {})
            if known := by_person.get(person):
                return known
            hidden = Hidden.from_person(person.author, workspace.book)
            checks = SpotChecks.of(workspace.book, person.author) if person.is_invited else None
        visible = (
            _VisibleToAnnotator(workspace.book, inputs, snapshot, hidden, checks)
            if checks
            else Visible(workspace.book, inputs, snapshot, hidden, self._truth_of(inputs))
        )
        if len(by_person) < _MOST_PEOPLE:
            by_person[person] = visible
        return visible

    def _truth_of(self, inputs: Inputs) -> Truth | None:
        count, truth = self._truth
        if count < len(inputs.dataset):
            truth = Truth.of(inputs.dataset, inputs.labels)
            self._truth = len(inputs.dataset), truth
        return truth


@dataclass(frozen=True)
class _MaskedSnapshot(Snapshot):
    _whole: Snapshot
    _is_shown: Array

    @cached_property
    def row_scores(self) -> Scores:
        return _masked_scores(self._whole.row_scores, self._is_shown, self.labels.evidence)


def _hunt_of(book: LabelBook, inputs: Inputs) -> Hunt | None:
    progress = HuntProgress.of(book, inputs)
    return Hunt.of(progress, inputs.labels) if progress else None


def _masked_scores(scores: Scores, is_shown: Array, shown: Evidence) -> Scores:
    reached = scores.reached & is_shown
    return scores.for_others(scores.values, reached, scores.support, scores.remote).answered_by(
        shown
    )
