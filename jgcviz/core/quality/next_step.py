"""The next step on the cheapest way to a target."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Final

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.quality.skew import skew_warning
from jgcviz.core.quality.standing import HOPEFUL, Audited, Proof, Standing
from jgcviz.evaluation.counting import at_most
from jgcviz.evaluation.planning import FreshAudit, checks_for
from jgcviz.evaluation.target import RISK, Draw, allowed_errors, most_errors, risk_of_round

_PRIOR_ERRORS: Final = 3.0  # how many errors in audits it takes to outweigh the model's estimate
_MARGIN: Final = 1.3  # on the checks that must find errors, since they may find fewer
_ANEW: Final = 1.3  # on the cost of dropping an audit, so that a close call does not
_EAGER: Final = 2  # times the cheapest way's cost, up to which an offered draw is kept
_DRIFT: Final = 1.5  # further checks for each, if they are as many as the labels so far
_ROUNDS_AHEAD: Final = 4


class Way(StrEnum):
    DONE = "done"
    IMPROVE = "improve"  # label doubtful samples, so that an audit will be cheap
    CHECK = "check"  # label these samples, which brings the bound down
    AUDIT = "audit"  # of all unchecked labels
    AUDIT_REST = "audit the rest"  # of those that no audit covers
    EXTEND = "extend"  # another round of an audit


@dataclass(frozen=True)
class Step:
    way: Way
    cost: float = 0  # the expected answers from here to the target
    rows: Array = field(default_factory=lambda: np.zeros(0, int))  # to label, or to draw from
    size: int = 0  # of a draw
    extends: Audited | None = None
    among: Array | None = None  # for improving, any of these rows will do

    @property
    def answers(self) -> int:
        """The cost, to no more digits than it deserves."""
        return int(float(f"{max(self.cost, self.size, len(self.due)):.2g}"))

    @property
    def draws(self) -> bool:
        return self.size > 0

    @property
    def due(self) -> Array:
        """The rows to check, the most doubtful first."""
        return self.rows[:0] if self.draws else self.rows


@dataclass(frozen=True)
class Advice:
    """The expected cost of a target, for whoever has not audited yet."""

    size: int  # of the audit
    checks: int  # after it
    saved: int  # the answers saved overall by giving `more` ordinary labels first
    more: int
    warning: str | None  # of what the target does not promise


def advice(standing: Standing, accuracy: float) -> Advice | None:
    doubts = standing.doubts[~standing.checked & (standing.now != UNLABELED)]
    known = doubts, allowed_errors(accuracy, len(standing.now)), RISK * HOPEFUL
    best, at_once = FreshAudit.cheapest(*known), FreshAudit.cheapest(*known, at_once=True)
    if not best.size:
        return None
    after, saved = best.cost - best.checks - best.size, min(at_once.cost, len(doubts)) - best.cost
    warning = skew_warning(standing, accuracy)
    return Advice(best.size, round(after), max(0, round(saved)), best.checks, warning)


def next_step(
    standing: Standing, accuracy: float, *, may_draw: bool = True, is_eager: bool = False
) -> Step:
    """It ``is_eager`` for a draw that a page has offered, and which a close call must not undo."""
    if standing.proof_of(accuracy):
        return Step(Way.DONE)
    proof = next(iter(standing.proofs(accuracy)), Proof([], [], [], RISK))
    planner = _Planner(standing, proof, allowed_errors(accuracy, len(standing.now)))
    ways = [planner.checking()]
    if may_draw:
        ways += planner.fresh_audits(at_once=is_eager) + planner.extensions()
    return min(ways, key=lambda step: step.cost / (_EAGER if is_eager and step.draws else 1))


class _Planner:
    def __init__(self, standing: Standing, proof: Proof, allowed: int) -> None:
        self._standing, self._proof, self._allowed = standing, proof, allowed
        self._excess = most_errors(proof.covers, standing.checked) - allowed
        self._doubts = np.minimum(1, standing.doubts * _surprise(proof))
        is_covered, was_frozen = np.zeros((2, len(standing.now)), bool)
        counts = np.zeros(len(standing.now), bool)  # whether a check there can lower a bound
        for audit, cover in zip(proof.audits, proof.covers, strict=True):
            is_covered |= cover.rows & (cover.errors < cover.rows.sum())
            was_frozen |= audit.frozen != UNLABELED
            counts |= (audit.frozen != UNLABELED) & (not audit.is_old)
        self._is_new = ~was_frozen & ~standing.checked & (standing.now != UNLABELED)
        # An uncovered label stops counting as wrong. If it has changed, its old class is suspect.
        gains = np.where(is_covered, counts * self._doubts / _MARGIN, 1 + counts * 0.5)
        unchecked = np.flatnonzero(~standing.checked)
        self._order = unchecked[np.lexsort((-self._doubts[unchecked], -gains[unchecked]))]
        self._gains = gains[self._order]

    def checking(self) -> Step:
        """It always ends, at worst when no more are unchecked than may be wrong."""
        most = len(self._order) - self._allowed
        count = min(most, self._checks(self._excess))
        if self._proof.covers:
            count = min(most, count + 2 + count // 10)
        return Step(Way.CHECK, self._with_drift(count), self._order[:count])

    def fresh_audits(self, *, at_once: bool) -> list[Step]:
        standing, proof = self._standing, self._proof
        unlabeled = standing.now == UNLABELED
        steps = []
        if not any(one.is_old for one in proof.audits):  # those have spent all of the risk
            rows, room = ~standing.checked & ~unlabeled, self._allowed - int(unlabeled.sum())
            step = self._fresh(Way.AUDIT, rows, room, proof.risk_left, at_once)
            steps.append(replace(step, cost=step.cost * (_ANEW if proof.audits else 1)))
        if proof.audits and self._is_new.any():
            room = int(self._is_new.sum()) - self._excess
            steps.append(self._fresh(Way.AUDIT_REST, self._is_new, room, RISK, at_once))
        return steps

    def extensions(self) -> list[Step]:
        known = zip(self._proof.audits, self._proof.draws, self._proof.covers, strict=True)
        return [
            self._extension(audit, draw, cover.errors)
            for audit, draw, cover in known
            if not audit.is_old and draw.ends[-1] < draw.population
        ]

    def _with_drift(self, checks: int) -> float:
        """Answers change other predictions, which then need checks too."""
        growth = checks / max(1, int(self._standing.checked.sum()))
        return min(len(self._order) - self._allowed, checks * (1 + _DRIFT * growth))

    def _checks(self, excess: float) -> int:
        count = checks_for(excess, self._gains)
        return len(self._gains) if count is None else count

    def _fresh(self, way: Way, is_drawn_from: Array, room: int, risk: float, at_once: bool) -> Step:
        """Where the room is short, what else counts as wrong is checked first."""
        rows, first = np.flatnonzero(is_drawn_from), self._order[:0]
        if (short := self._allowed * len(rows) // len(is_drawn_from) * 3 // 4 - room) > 0:
            others = self._order[~is_drawn_from[self._order]]
            first, room = others[:short], room + short
        rows = rows[np.argsort(-self._doubts[rows], kind="stable")]
        plan = FreshAudit.cheapest(self._doubts[rows], room, risk * HOPEFUL, at_once=at_once)
        if len(first):
            return Step(Way.CHECK, plan.cost + len(first), first)
        if plan.checks or not plan.size:
            return Step(Way.IMPROVE, plan.cost, rows[: plan.checks], among=rows)
        return Step(way, plan.cost, np.sort(rows), plan.size)

    def _extension(self, audit: Audited, draw: Draw, errors: int) -> Step:
        """By the cheapest of its next rounds, if they find errors at the rate that is expected."""
        standing, population = self._standing, draw.population
        undrawn = np.setdiff1d(np.flatnonzero(draw.frozen != UNLABELED), draw.rows)
        is_known = standing.checked[undrawn]
        has_changed = standing.now[undrawn] != draw.frozen[undrawn]
        chances = np.where(has_changed, 1 - self._doubts[undrawn], self._doubts[undrawn])
        rate, found = float(chances.mean()), draw.found(standing.now, standing.checked)
        costs, first = [], draw.end_after(draw.ends[-1], len(draw.tests))
        end = first
        for number in range(len(draw.tests), len(draw.tests) + _ROUNDS_AHEAD):
            more = end - draw.ends[-1]
            bad = round(draw.is_bad.sum() + more * rate)
            bound = at_most(bad, end, population, risk_of_round(number, draw.risk))
            left = bound - found - more * float((chances * ~is_known).mean())
            costs.append(
                self._with_drift(
                    round(more * (1 - is_known.mean())) + self._checks(self._excess - errors + left)
                )
            )
            end = draw.end_after(end, number + 1)
        return Step(Way.EXTEND, min(costs), undrawn, first - draw.ends[-1], audit)


def _surprise(proof: Proof) -> float:
    """The errors that the audits found, over those that the model expected there."""
    found = expected = _PRIOR_ERRORS
    for audit, draw in zip(proof.audits, proof.draws, strict=True):
        if (estimate := audit.audit.expected) is not None:
            is_answered = audit.answers != UNLABELED
            found += int((draw.is_bad & is_answered).sum())
            expected += estimate * is_answered.sum() / draw.population
    return found / expected
