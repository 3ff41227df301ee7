"""Start an audit, and record its steps."""

from collections.abc import Mapping
from numbers import Integral

import numpy as np

from jgcviz.arrays import UNLABELED
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.evaluation.audit import draw
from jgcviz.store.audits import Audit, audits, start_details
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Kind, Origin

LARGEST_AUDIT = 2000
_RANKS = 4096  # confidence is stored in this many levels, so that the log's entry stays small


def start_audit(
    workspace: Workspace,
    size: int,
    origin: Origin,
    rng: np.random.Generator,
    timeout: float | None = None,
) -> Audit:
    """It waits for the learning, at most ``timeout`` seconds.

    Predictions that change after the start widen the audit's interval.
    """
    workspace.dataset.require_no_waiting("Audit")
    workspace.model.start()
    workspace.model.learning.wait(timeout=timeout)
    snapshot, book = workspace.model.solver.caught_up(), workspace.book
    if snapshot is None:
        raise InputError("There is no model to audit yet.")
    scores = snapshot.row_scores
    predicted, order = scores.predicted, np.lexsort((scores.margin, scores.confidence))
    ranks = np.argsort(order) * min(_RANKS, len(order)) // len(order)
    with workspace.changing():
        if open_audit(book):
            raise InputError("An audit is under way. Finish or end it first.")
        given = book.labels.of_row[: len(predicted)]  # samples may have been added meanwhile
        predicted = np.where(given == UNLABELED, predicted, UNLABELED)
        most = min(LARGEST_AUDIT, int((predicted != UNLABELED).sum()))
        if most == 0:
            raise InputError("The model has labeled no sample, so there is nothing to audit.")
        if not isinstance(size, Integral) or not 1 <= size <= most:
            raise InputError(f"An audit here takes from 1 to {most:,} samples, not {size!r}.")
        book.commit(Kind.AUDIT, origin, start_details(predicted, draw(predicted, size, rng), ranks))
        return audits(book.ledger)[-1]


def open_audit(book: LabelBook) -> Audit | None:
    with book.lock:
        every = audits(book.ledger)
    return every[-1] if every and every[-1].waiting else None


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
