"""Where the labels stand: what each is now, who vouches for it, and what the audits prove."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Final, Literal, cast

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.tag_sets import TagSets
from jgcviz.datasets.cells import listed
from jgcviz.errors import InputError
from jgcviz.evaluation.counting import at_least
from jgcviz.evaluation.target import RISK, Cover, Draw, allowed_errors, cover_by_cut, most_errors
from jgcviz.solvers.default.doubts import error_chances, held_out_support
from jgcviz.solvers.tags.model import TagModel
from jgcviz.store.audits import Audit, audits
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Kind, Origin
from jgcviz.store.tag_sheet import Answer

Trusted = Literal["imported", "annotators"]
DELETED: Final = -2  # stands for a frozen class that was deleted, and so matches no answer
HOPEFUL: Final = 0.9  # of the risk that is left; the rest is kept for an audit after this one
_HOPE = 0.75  # of the allowed errors: with more expected, an audit will likely be replaced
_LARGE = 100  # draws; so many get half of the risk anyway, as the model may be too modest
_HEDGED = 0.8  # the probabilities allow for slips and unknown classes, which audits seldom meet
_UNCALIBRATED = 0.3  # turns a score that is no probability into a rough chance of error
_PROOFS_TRIED = 3


@dataclass(frozen=True, eq=False)
class Audited:
    """An audit, in the terms of today's classes and labels."""

    audit: Audit
    frozen: Array
    rows: Array  # drawn
    answers: Array  # of those; unlabeled where there is none

    @property
    def is_old(self) -> bool:
        return self.audit.expected is None

    @property
    def ends(self) -> tuple[int, ...]:
        return tuple(np.cumsum([len(one.drawn) for one in self.audit.rounds]).tolist())

    @property
    def is_abandoned(self) -> bool:
        first = self.audit.rounds[0]
        return first.ended_early and 2 * len(first.answers) < len(first.rows) and not self.is_old

    def allowed(self, accuracy: float) -> int:
        return allowed_errors(accuracy, len(self.audit.frozen))

    def share_of_risk(self, accuracy: float) -> float:
        """Of what is left. It is known before any answer, as it must be."""
        if self.audit.is_planned or (self.audit.expected or 0) <= _HOPE * self.allowed(accuracy):
            return HOPEFUL
        return 0.5 if self.ends[0] >= _LARGE else 1 - HOPEFUL

    def draw(self, accuracy: float, risk: float) -> Draw:
        is_bad = self.answers != self.frozen[self.rows]
        return Draw(self.frozen, self.rows, self.ends, is_bad, risk, self.allowed(accuracy))


@dataclass(frozen=True)
class Proof:
    """An audit of all unchecked labels, and then those of the rows that it left out."""

    audits: list[Audited]
    draws: list[Draw]
    covers: list[Cover]
    risk_left: float  # for a fresh audit in its place


@dataclass(frozen=True, eq=False)
class Standing:
    """In a project of tags, a label is the number of a sample's whole set of them."""

    snapshot: Snapshot
    log: list[Audit]
    target: float | None
    sets: TagSets | None = None
    lapse: str | None = None  # why the last audit does not count

    @classmethod
    def of(cls, book: LabelBook, snapshot: Snapshot) -> "Standing":
        with book.lock:
            # The snapshot may be older than the last audit, and lack its samples or its classes.
            known = [one for one in audits(book.ledger) if one.start.id <= snapshot.labels.revision]
            target, classes = book.ledger.settings.get("target"), snapshot.labels.classes
        if snapshot.tags is None:
            return cls(snapshot, known, target)

        def newer_tags(audit: Audit) -> list[str]:
            audited = {*map(classes.resolve, audit.tags)}
            return [name for tag, name in classes.names.items() if tag not in audited]

        lapse = None
        if newer := known and newer_tags(known[-1]):
            lapse = f"The audit no longer counts, as it did not ask about {listed(newer, 3)}."
        return cls(
            snapshot, [a for a in known if not newer_tags(a)], target, TagSets(classes), lapse
        )

    def label_of(self, label: int) -> str | list[str] | None:
        """As a table has it."""
        names = self.snapshot.labels.classes.names
        if self.sets is None or label < 0:
            return names.get(label)
        return [names[tag] for tag in self.sets.members(label)]

    @cached_property
    def now(self) -> Array:
        if self.sets and (tags := self.snapshot.row_tags):
            has_label = tags.reached | self.snapshot.labels.evidence.is_answered
            return np.where(has_label, self.sets.numbers(tags.has_tag), UNLABELED)
        given = self.snapshot.labels.of_row
        return np.where(given == UNLABELED, self.snapshot.row_scores.predicted, given)

    @cached_property
    def checked(self) -> Array:
        return self.snapshot.labels.is_checked

    @cached_property
    def audited(self) -> list[Audited]:
        """Those whose first round is over, and has an answer."""
        finished = (one for one in self.log if one.answers and not one.rounds[0].waiting)
        return [*map(self._in_present_terms, finished)]

    @cached_property
    def doubts(self) -> Array:
        """Each label's estimated chance of being wrong."""
        snapshot, scores = self.snapshot, self.snapshot.row_scores
        doubts = (1 - scores.confidence) * (_HEDGED if scores.is_calibrated else _UNCALIBRATED)
        is_second_hand = snapshot.labels.is_second_hand
        if (is_second_hand & ~self.checked).any():
            doubts = np.where(is_second_hand, self._doubts_of_second_hand(), doubts)
        return np.where(self.checked, 0, np.where(self.now == UNLABELED, 1, doubts))

    def proofs(self, accuracy: float) -> list[Proof]:
        """The newest first. How the risk is shared out never depends on an audit's own answers."""
        groups: list[list[tuple[Audited, float]]] = []
        risks_left, left = [], RISK
        for one in (one for one in self.audited if not one.is_abandoned):
            audit = one.audit
            if audit.is_partial and groups:
                groups[-1].append((one, RISK * HOPEFUL))
                continue
            left = left if audit.is_planned else RISK
            risk = left * one.share_of_risk(accuracy)
            groups.append([(one, risk)])
            risks_left.append(left := left - risk)
        last = [*zip(groups, risks_left, strict=True)][-_PROOFS_TRIED:]
        return [self._proof(group, accuracy, left) for group, left in reversed(last)]

    def proof_of(self, accuracy: float) -> Proof | None:
        """What shows that the target is met. An earlier proof stands unless an audit refutes it."""
        allowed = allowed_errors(accuracy, len(self.now))
        if most_errors([], self.checked) <= allowed:
            return Proof([], [], [], RISK)
        for proof in self.proofs(accuracy):
            later = (
                one for one in self.audited if one.audit.number > proof.audits[-1].audit.number
            )
            if most_errors(proof.covers, self.checked) <= allowed and not any(
                self._least_errors(one) > allowed for one in later
            ):
                return proof
        return None

    def _proof(self, group: list[tuple[Audited, float]], accuracy: float, left: float) -> Proof:
        draws, covers = [one.draw(accuracy, risk) for one, risk in group], list[Cover]()
        is_taken = np.zeros(len(self.now), bool)  # by a later audit
        for (one, _), draw in zip(reversed(group), reversed(draws), strict=True):
            if one.is_old:
                ranks = np.resize(one.audit.confidence_ranks, len(self.now))
                cover = cover_by_cut(draw, ranks, draw.allowed, self.now, self.checked)
            else:
                cover = draw.cover(self.now, self.checked)
            covers.insert(0, Cover(cover.rows & ~is_taken, cover.errors))
            is_taken |= cover.rows
        return Proof([one for one, _ in group], draws, covers, left)

    def _least_errors(self, one: Audited) -> int:
        """That are left among its labels."""
        is_answered, covered = one.answers != UNLABELED, one.frozen != UNLABELED
        wrong = int((is_answered & (one.answers != one.frozen[one.rows])).sum())
        least = at_least(wrong, int(is_answered.sum()), int(covered.sum()), RISK)
        return least - int((covered & (self.now != one.frozen)).sum())

    def _in_present_terms(self, audit: Audit) -> Audited:
        classes, given = self.snapshot.labels.classes, audit.answers

        def followed(answer: Answer) -> int:
            if isinstance(answer, int):
                return classes.resolve(answer)
            return cast(TagSets, self.sets).number(answer["yes"])

        if self.sets:
            today = [*map(self.sets.number, audit.sets)]
        else:
            ids = map(classes.resolve, range(audit.frozen.max() + 1))
            today = [DELETED if one == UNLABELED else one for one in ids]
        added = len(self.now) - len(audit.frozen)
        frozen = np.pad(audit.frozen, (0, added), constant_values=UNLABELED)
        frozen = np.array([*today, UNLABELED])[frozen]
        rows = np.array([row for one in audit.rounds for row in one.drawn])
        blind = np.array([followed(given.get(row, UNLABELED)) for row in rows.tolist()])
        # A later label mends a slip. But it cannot acquit the frozen one, which was seen by then.
        is_acquittal = (self.now[rows] == frozen[rows]) & (blind != UNLABELED)
        answers = np.where(self.checked[rows] & ~is_acquittal, self.now[rows], blind)
        return Audited(audit, frozen, rows, answers)

    def _doubts_of_second_hand(self) -> Array:
        snapshot, fit = self.snapshot, self.snapshot.fit
        labels, support = snapshot.labels, np.full(len(self.now), 0.5)
        imported = labels.imported
        claimed = np.where(labels.is_annotated, labels.of_row, imported)
        if isinstance(fit.learned, TagModel):
            by_tag = fit.learned.support_of(fit.learned_from.classes)
            support[snapshot.rows[fit.learned_from.samples]] = by_tag.min(axis=1, initial=1)
        else:
            support[snapshot.rows] = held_out_support(
                fit.learned, fit.held_out, fit.learned_from.labels, claimed[snapshot.rows]
            )
        is_checked = self.checked & (imported != UNLABELED) & ~labels.is_annotated
        return error_chances(support, is_checked, imported != self.now)


def checked_target(accuracy: object) -> float:
    if isinstance(accuracy, bool) or not isinstance(accuracy, Real) or not 0 < float(accuracy) <= 1:
        raise InputError(
            f"The accuracy must be above 0 and at most 1, such as 0.95, not {accuracy!r}."
        )
    return float(accuracy)


def set_target(book: LabelBook, accuracy: float | None, origin: Origin) -> None:
    with book.lock:
        if accuracy != book.ledger.settings.get("target"):
            book.commit(Kind.SETTING, origin, {"target": accuracy})


def trust(book: LabelBook, whom: Trusted, trusts: object, origin: Origin) -> None:
    if not isinstance(trusts, bool | np.bool_):
        raise InputError(f"trusts_{whom} must be True or False, not {trusts!r}.")
    with book.lock:
        if trusts != bool(book.ledger.settings.get(f"trusts_{whom}")):
            book.commit(Kind.SETTING, origin, {f"trusts_{whom}": bool(trusts)})
