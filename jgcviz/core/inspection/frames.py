"""What a page polls for: the state of the work, and the parts of the map that it lacks."""

from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

import numpy as np

from jgcviz.arrays import Array
from jgcviz.core.model.maps import Map, Space
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.audits import hidden_rows, open_audit
from jgcviz.core.workspace import Workspace
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Origin

NO_CLASS = 0xFFFF
HUMAN, BORDER, WEAK, FADED = 1, 2, 4, 8


@dataclass(frozen=True)
class Marking:
    """What a page wants on its map. With no space, it shows none."""

    space: str | None = None
    border_share: float = 0.05
    weak: bool = False
    pair: tuple[int, int] | None = None

    def marks(self, snapshot: Snapshot) -> Array:
        marks = snapshot.human * np.uint8(HUMAN)
        marks[snapshot.borders(self.border_share)] |= BORDER
        if self.weak:
            marks[snapshot.geometry.weak] |= WEAK
        if self.pair:
            given = np.isin(snapshot.given, self.pair)
            marks[~np.where(snapshot.human, given, snapshot.between(*self.pair))] |= FADED
        return np.asarray(marks)


def frame(
    workspace: Workspace, origin: Origin, marking: Marking, has_stamp: str, has_map: str
) -> tuple[dict[str, Any], list[Array]]:
    """A summary, and arrays with an entry a point.

    A new map brings rows (uint32), x and y (float32); new colours bring the class's place
    (uint16), the confidence and the marks (uint8).
    """
    book, solving = (
        workspace.book,
        workspace.model.status,
    )  # first, or a last result could be missed
    mapping, snapshot = workspace.maps.worker.status, workspace.model.snapshot
    labels = snapshot.labels if snapshot else book.labels
    space = Space.parse(marking.space) if marking.space else None
    shown = workspace.maps.current(space, snapshot) if snapshot and space else None
    fit = f"{workspace.opening}.{snapshot.fit.number if snapshot else 0}"
    hidden = hidden_rows(book)
    map_stamp = f"{workspace.opening}.{shown.number}.{hash(tuple(hidden))}" if shown else ""
    stamp = f"{labels.revision}/{fit}/{map_stamp}/{astuple(marking)}"
    with book.lock:
        undo, redo = book.ledger.next_undo(origin), book.ledger.next_redo(origin)
    mapping = mapping if mapping.busy else workspace.maps.worker.status
    status = {"solver": asdict(solving), "mapper": asdict(mapping)}
    summary: dict[str, Any] = {
        "stamp": stamp,
        "status": status | {"canUndo": undo is not None, "canRedo": redo is not None},
    }
    if has_stamp == stamp:
        return summary, []
    summary["labels"] = _tally(workspace, labels, snapshot) | {"fit": fit}
    if not (shown and snapshot):
        return summary, []
    if hidden:
        kept = ~np.isin(shown.rows, hidden)
        shown = replace(shown, rows=shown.rows[kept], positions=shown.positions[kept])
    moved = has_map != map_stamp
    summary["map"] = {
        "stamp": map_stamp,
        "count": len(shown.rows),
        "moved": moved,
        "shown": shown.shown,
    }
    positions = [shown.rows.astype("<u4"), shown.positions.T.astype("<f4")] if moved else []
    return summary, [*positions, *_colours(shown, snapshot, marking)]


def _tally(workspace: Workspace, labels: Labels, snapshot: Snapshot | None) -> dict[str, Any]:
    def count(classes: Array) -> list[int]:
        return list(np.bincount(classes + 1, minlength=labels.classes.next_id + 1).tolist())

    human, audit = count(labels.of_row), open_audit(workspace.book)
    assigned = count(snapshot.assigned) if snapshot else human
    return {
        "revision": labels.revision,
        "samples": len(labels.of_row),
        "labeled": len(labels.of_row) - human[0],
        "unreached": assigned[0] if snapshot else None,
        "accuracy": workspace.accuracy(snapshot) if snapshot else None,
        "audit": audit and audit.progress(),
        "classes": [
            vars(one) | {"human": human[one.id + 1], "assigned": assigned[one.id + 1]}
            for one in labels.classes.living.values()
        ],
    }


def _colours(shown: Map, snapshot: Snapshot, marking: Marking) -> list[Array]:
    classes = snapshot.labels.classes
    place = np.full(classes.next_id + 1, NO_CLASS, "<u2")
    place[list(classes.living)] = np.arange(len(classes.living))
    confidence = (snapshot.scores.confidence * 255).astype(np.uint8)
    nodes = snapshot.node_of[shown.rows]
    assigned = np.where(nodes < 0, -1, snapshot.assigned[nodes])  # a sampled graph may have changed
    return [place[assigned], confidence[nodes], marking.marks(snapshot)[nodes]]
