"""Lead a hunt to its target: by rank, then at random, until the test is passed."""

from typing import Final

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.quality.audits import open_audit
from jgcviz.core.quality.hunt_progress import HuntProgress, Phase
from jgcviz.core.quality.hunts import add_random_order, random_orders, start_hunt
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.evaluation.drying_up import head_size
from jgcviz.queries.queue import Strategy
from jgcviz.store.log import Origin

_FEWEST: Final = 10  # in a batch; the ranking learns between batches
_BATCHES: Final = 200  # at most, for all the unread


def advance_hunt(
    workspace: Workspace, class_id: int, rng: np.random.Generator
) -> HuntProgress | None:
    """Of the hunt for this class, if that is set. It draws the random order once that is due."""
    book = workspace.book
    while True:
        inputs = workspace.inputs()
        progress = HuntProgress.of(book, inputs)
        if progress is None or progress.goal.class_id != class_id:
            return None
        if not progress.needs_order or not inputs.dataset.is_encoded:
            return progress
        if not workspace.folder.is_writable:
            return progress  # reading by rank also ends, at worst when hardly any are unread
        head = None if progress.has_test else _head(workspace, progress)
        with workspace.changing():
            # Answers that came meanwhile stay in the pool, where they count as any others do.
            orders = random_orders(book.ledger, class_id)
            if len(orders) == len(progress.orders) and workspace.dataset is inputs.dataset:
                add_random_order(book, class_id, progress.next_pool, head, rng)


def _head(workspace: Workspace, progress: HuntProgress) -> Array:
    goal, pool = progress.goal, np.flatnonzero(progress.next_pool)
    assert goal.recall is not None
    size = head_size(int(progress.is_found.sum()), len(pool), goal.recall)
    ranked = workspace.model.likeliest(goal.class_id, size, pool[:0], pool)
    return pool[:0] if ranked is None else ranked


def rows_to_recall(
    workspace: Workspace, class_id: int, recall: float, confidence: float, rng: np.random.Generator
) -> list[int]:
    """Empty once the hunt may stop."""
    with workspace.changing() as book:
        start_hunt(book, class_id, recall, confidence, Origin())
    workspace.model.current()
    progress = advance_hunt(workspace, class_id, rng)
    target = float(recall), float(confidence)
    if progress is None or (progress.goal.recall, progress.goal.confidence) != target:
        raise InputError("Somebody else has changed the hunt meanwhile. Ask again to set yours.")
    if progress.phase is Phase.REACHED:
        return []
    count = max(_FEWEST, int(progress.is_unread.sum()) // _BATCHES)
    for due in progress.outside, progress.owed, progress.due:
        if len(due):
            return list(due[:count].tolist())
    # A place in the ranking would give an audited sample's prediction away.
    audit = open_audit(book)
    barred = np.array(audit.waiting if audit else [], int)
    rows = workspace.model.next_rows(
        QueueRequest(Strategy.INFLUENCE, None, class_id), count, barred
    )
    return list((rows if len(rows) else np.flatnonzero(progress.is_unread)[:count]).tolist())
