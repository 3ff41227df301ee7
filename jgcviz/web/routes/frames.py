"""What a page polls for: a JSON summary, followed by the arrays that it does not have yet.

The bytes are the summary's length (uint32), the summary, then for a new map each point's row
(uint32), x and y (float32), then for new colours its class (uint16), confidence and marks (uint8).
"""

import json
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np
from flask import Blueprint, Response, request

from jgcviz.arrays import Array
from jgcviz.service.map_keeper import Map, Space
from jgcviz.service.snapshot import Snapshot
from jgcviz.service.workspace import Workspace
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Origin
from jgcviz.web.routes import fields
from jgcviz.web.stage import Stage

NO_CLASS = 0xFFFF
HUMAN, BORDER, WEAK, FADED = 1, 2, 4, 8


@dataclass(frozen=True)
class _Marking:
    """What a page wants marked on its map."""

    border_share: float
    weak: bool
    pair: tuple[int, int] | None

    @classmethod
    def asked(cls) -> "_Marking":
        share = float(np.nan_to_num(np.clip(request.args.get("border", 0.05, float), 0, 1)))
        return cls(share, "weak" in request.args, fields.pair(request.args.get("pair")))

    def marks(self, snapshot: Snapshot) -> Array:
        marks = snapshot.human * np.uint8(HUMAN)
        marks[snapshot.borders(self.border_share)] |= BORDER
        if self.weak:
            marks[snapshot.ground.geometry.weak] |= WEAK
        if self.pair:
            given = np.isin(snapshot.given, self.pair)
            marks[~np.where(snapshot.human, given, snapshot.between(*self.pair))] |= FADED
        return np.asarray(marks)


def register(api: Blueprint, stage: Stage) -> None:
    @api.get("/frame")
    def frame(uid: str) -> Response:
        scene = stage.scene_for(uid)
        workspace, asked = scene.workspace, request.args
        origin = Origin(asked.get("author", ""), asked.get("client"))
        scene.desk.renew(origin.client or "")
        snapshot = workspace.model.snapshot()
        labels = snapshot.labels if snapshot else workspace.book.labels
        space = asked.get("space", type=Space)
        shown = workspace.maps.current(space, snapshot) if snapshot and space else None
        marking = _Marking.asked()
        if snapshot:
            scene.churn.see(snapshot)
        fit = f"{scene.nonce}.{snapshot.fit.number if snapshot else 0}"
        map_stamp = f"{scene.nonce}.{shown.number}" if shown else ""
        stamp = f"{labels.revision}/{fit}/{map_stamp}/{astuple(marking)}"
        summary = _status(workspace, origin) | {"stamp": stamp}
        arrays: list[Array] = []
        if asked.get("stamp") != stamp:
            summary["labels"] = _tally(workspace, labels, snapshot) | {"fit": fit}
            if shown and snapshot:
                moved = asked.get("map") != map_stamp
                summary["map"] = {
                    "stamp": map_stamp,
                    "points": len(shown.rows),
                    "moved": moved,
                    "shown": shown.shown,
                }
                arrays = (_positions(shown) if moved else []) + _colours(shown, snapshot, marking)
        return Response(_pack(summary, arrays), mimetype="application/octet-stream")

    @api.post("/redraw")
    def redraw(uid: str) -> dict[str, Any]:
        workspace = stage.scene_for(uid).workspace
        asked = fields.field(fields.body(), "space", str)
        snapshot = workspace.model.snapshot()
        if snapshot and asked in list(Space):
            workspace.maps.redraw(Space(asked), snapshot)
        return {}


def _status(workspace: Workspace, origin: Origin) -> dict[str, Any]:
    with workspace.book.lock:
        ledger = workspace.book.ledger
        undo, redo = ledger.next_undo(origin), ledger.next_redo(origin)
    return {
        "solver": asdict(workspace.model.status),
        "mapper": asdict(workspace.maps.worker.status),
        "canUndo": undo is not None,
        "canRedo": redo is not None,
    }


def _tally(workspace: Workspace, labels: Labels, snapshot: Snapshot | None) -> dict[str, Any]:
    def count(classes: Array) -> list[int]:
        return list(np.bincount(classes + 1, minlength=labels.classes.next_id + 1).tolist())

    human = count(labels.of_row)
    assigned = count(snapshot.assigned) if snapshot else human
    return {
        "revision": labels.revision,
        "labeled": len(labels.of_row) - human[0],
        "unreached": assigned[0] if snapshot else None,
        "accuracy": workspace.accuracy(snapshot) if snapshot else None,
        "classes": [
            asdict(one) | {"human": human[one.id + 1], "assigned": assigned[one.id + 1]}
            for one in labels.classes.living.values()
        ],
    }


def _positions(shown: Map) -> list[Array]:
    return [shown.rows.astype("<u4"), shown.positions.T.astype("<f4")]


def _colours(shown: Map, snapshot: Snapshot, marking: _Marking) -> list[Array]:
    classes = snapshot.labels.classes
    place = np.full(classes.next_id + 1, NO_CLASS, "<u2")
    place[list(classes.living)] = np.arange(len(classes.living))
    marks = marking.marks(snapshot)
    confidence = (snapshot.scores.confidence * 255).astype(np.uint8)
    nodes = snapshot.ground.node_of[shown.rows]
    return [place[snapshot.assigned[nodes]], confidence[nodes], marks[nodes]]


def _pack(summary: dict[str, Any], arrays: list[Array]) -> bytes:
    text = json.dumps(summary).encode()
    text += b" " * (-len(text) % 4)  # typed arrays must be aligned
    return b"".join([len(text).to_bytes(4, "little"), text, *(a.tobytes() for a in arrays)])
