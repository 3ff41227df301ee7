"""Start an audit or its next round, and record its steps."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.quality.next_step import Step, Way, next_step
from jgcviz.core.quality.standing import Standing
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.store.audits import Round, last_round, round_details, start_details
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Kind, Origin

LARGEST_AUDIT = 2000


def start_audit(
    workspace: Workspace,
    size: int | None,
    origin: Origin,
    rng: np.random.Generator,
    timeout: float | None = None,
) -> Round:
    """With no size, it is the draw that the project's target needs next.

    It waits for the learning, at most ``timeout`` seconds, since a prediction that changes after
    the start is not covered.
    """
    workspace.dataset.require_encoded("Audit")
    workspace.model.start()
    workspace.model.learning.wait(timeout=timeout)
    if (snapshot := workspace.model.solver.caught_up()) is None:
        raise InputError("There is no model to audit yet.")
    standing = Standing.of(workspace.book, snapshot)
    if size is None:
        step = standing.target and next_step(standing, standing.target, is_eager=True)
        if not (step and step.draws):
            raise InputError("The target needs no audit just now.")
        return start_round(workspace, standing, step, origin, rng)
    rows = np.flatnonzero(~standing.checked & (standing.now != UNLABELED))
    if (most := min(LARGEST_AUDIT, len(rows))) == 0:
        raise InputError("No label is unchecked, so there is nothing to audit.")
    if not isinstance(size, Integral) or not 1 <= size <= most:
        raise InputError(f"An audit here takes from 1 to {most:,} samples, not {size!r}.")
    return _commit(workspace, _first_round(standing, rows, size, rng), origin)


def start_round(
    workspace: Workspace, standing: Standing, step: Step, origin: Origin, rng: np.random.Generator
) -> Round:
    if (audited := step.extends) is None:
        marks = {"planned": True, "partial": step.way is Way.AUDIT_REST}
        return _commit(
            workspace, _first_round(standing, step.rows, step.size, rng, **marks), origin
        )
    drawn, asked = rng.choice(step.rows, step.size, replace=False), audited.audit.answers
    left_over = [row for row in audited.rows.tolist() if row not in asked]
    rows = [row for row in (*left_over, *drawn.tolist()) if not standing.checked[row]]
    return _commit(workspace, round_details(audited.audit, drawn.tolist(), rows), origin)


def _first_round(
    standing: Standing, rows: Array, size: int, rng: np.random.Generator, **marks: bool
) -> dict[str, Any]:
    frozen = np.full(len(standing.now), UNLABELED)
    frozen[rows] = standing.now[rows]
    drawn, expected = rng.choice(rows, size, replace=False), float(standing.doubts[rows].sum())
    if standing.sets is None:
        return start_details(frozen, drawn, expected, **marks)
    numbers, frozen[rows] = np.unique(frozen[rows], return_inverse=True)
    return start_details(frozen, drawn, expected, **marks) | {
        "tags": [*standing.snapshot.labels.classes.living],
        "sets": [*map(standing.sets.members, numbers.tolist())],
    }


def _commit(workspace: Workspace, details: dict[str, Any], origin: Origin) -> Round:
    with workspace.changing() as book:
        if open_audit(book):
            raise InputError("An audit is under way. Finish or end it first.")
        return Round(book.commit(Kind.AUDIT, origin, details), {}, ended_early=False)


def open_audit(book: LabelBook) -> Round | None:
    with book.lock:
        last = last_round(book.ledger)
    return last if last and last.waiting else None


def answer_marks(book: LabelBook, rows_by_name: Mapping[str | None, list[int]]) -> dict[str, int]:
    """The details that make these labels count as answers, if the open audit waits for any."""
    audit = open_audit(book)
    rows = (row for name, rows in rows_by_name.items() if name is not None for row in rows)
    return {"audit": audit.start.id} if audit and not set(audit.waiting).isdisjoint(rows) else {}


def skip_sample(book: LabelBook, audit_id: int, row: int, origin: Origin) -> None:
    with book.lock:
        if answer_marks(book, {"": [row]}).get("audit") != audit_id:
            raise InputError("The audit is not waiting for that sample.")
        book.commit(Kind.AUDIT, origin, {"audit": audit_id, "skip": row})


def end_audit(book: LabelBook, audit_id: int, origin: Origin) -> None:
    """The size stays as it was fixed: the samples that are left count as skipped."""
    with book.lock:
        audit = open_audit(book)
        if audit is None or audit.start.id != audit_id:
            raise InputError("That audit is over already.")
        book.commit(Kind.AUDIT, origin, {"audit": audit_id, "end": True})
