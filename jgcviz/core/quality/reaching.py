"""Lead a program to its target, a batch of samples at a time."""

import logging
from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.quality.audits import open_audit, start_round
from jgcviz.core.quality.next_step import Step, Way, next_step
from jgcviz.core.quality.skew import skew_warning
from jgcviz.core.quality.standing import Standing, set_target
from jgcviz.core.workspace import Workspace
from jgcviz.queries.queue import Strategy
from jgcviz.store.log import Origin

_FEWEST, _BATCHES = 10, 6  # the model learns between batches, which saves answers
_MOST_QUEUED: Final = 40
_MOST_AT_ONCE: Final = 100
_log = logging.getLogger(__name__)


def rows_to_reach(workspace: Workspace, accuracy: float, rng: np.random.Generator) -> list[int]:
    """None once the target is proven. It starts the audits that the proof needs."""
    is_new = accuracy != workspace.book.ledger.settings.get("target")
    if is_writable := workspace.folder.is_writable:
        with workspace.changing() as book:
            set_target(book, accuracy, Origin())
    while True:
        standing = Standing.of(workspace.book, workspace.model.settled())
        step = next_step(standing, accuracy, may_draw=is_writable)
        # At the start and at the end: in between it would come with every batch.
        if (is_new or step.way is Way.DONE) and (warning := skew_warning(standing, accuracy)):
            _log.warning("Warning: %s In Python, that is to_reach(recall=, of=).", warning)
        is_new = False
        if step.way is not Way.DONE and (under_way := open_audit(workspace.book)):
            return under_way.waiting
        if step.way is Way.IMPROVE:
            return list(_batch(workspace, standing, step).tolist())
        if not step.draws:  # in portions, as the way may change with what they find
            return list(step.due[: _MOST_AT_ONCE if is_writable else None].tolist())
        # A round has nothing to ask if all that it drew had been checked.
        if rows := start_round(workspace, standing, step, Origin(), rng).rows:
            return rows


def _batch(workspace: Workspace, standing: Standing, step: Step) -> Array:
    """The queue chooses among the predictions, since it also weighs what an answer teaches."""
    rows = step.rows[: max(_FEWEST, len(step.rows) // _BATCHES)]
    is_predicted = ~standing.snapshot.labels.evidence.is_answered
    imported, count = rows[~is_predicted[rows]], int(is_predicted[rows].sum())
    request = QueueRequest(Strategy.INFLUENCE, None, None)
    snapshot, queue = workspace.model.solver.rank(
        request, min(count, _MOST_QUEUED), rows[:0], step.among
    )
    queued = snapshot.rows[[one.node for one in queue]] if snapshot else rows[:0]
    return np.concatenate([imported, queued]) if len(queued) else rows
