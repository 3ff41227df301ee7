"""The queue, and what is shown of single samples."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, abort, request

from jgcviz.queries.queue import Strategy
from jgcviz.schema import Dataset
from jgcviz.service.explanation import explain
from jgcviz.service.sample_card import blind_card, sample_card
from jgcviz.service.thumbnails import thumbnail
from jgcviz.service.workspace import Workspace
from jgcviz.web.routes import fields
from jgcviz.web.stage import Stage

_SNIPPET = 160
_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>', "image/svg+xml"


def register(api: Blueprint, stage: Stage) -> None:
    def holding(uid: str, row: int) -> Workspace:
        workspace = stage.scene_for(uid).workspace
        if row >= len(workspace.dataset):
            abort(404)
        return workspace

    @api.post("/queue")
    def queue(uid: str) -> dict[str, Any]:
        scene, asked = stage.scene_for(uid), fields.body()
        dataset = scene.workspace.dataset
        offers = scene.desk.offer(
            fields.field(asked, "client", str),
            fields.rows(asked, "holding", len(dataset)),
            fields.rows(asked, "skipped", len(dataset)),
            Strategy.parse(fields.optional(asked, "strategy", str) or Strategy.INFLUENCE),
            fields.pair(fields.optional(asked, "pair", str)),
        )
        if offers is None:
            return {"offers": None}
        return {"offers": [asdict(offer) | _caption(dataset, offer.row) for offer in offers]}

    @api.post("/captions")
    def captions(uid: str) -> list[dict[str, Any]]:
        dataset = stage.scene_for(uid).workspace.dataset
        return [_caption(dataset, row) for row in fields.rows(fields.body(), "rows", len(dataset))]

    @api.get("/samples/<int:row>")
    def card(uid: str, row: int) -> dict[str, Any]:
        workspace = holding(uid, row)
        if "blind" in request.args:
            return asdict(blind_card(workspace.dataset, row))
        return asdict(sample_card(workspace, row))

    @api.get("/samples/<int:row>/why")
    def why(uid: str, row: int) -> dict[str, Any]:
        explanation = explain(holding(uid, row), row)
        return asdict(explanation) if explanation else {}

    @api.get("/pictures/<int:row>")
    def picture(uid: str, row: int) -> Response:
        content, media_type = thumbnail(holding(uid, row).dataset.pictures, row) or _BLANK
        headers = {"Cache-Control": "private, max-age=86400, immutable"}
        return Response(content, mimetype=media_type, headers=headers)


def _caption(dataset: Dataset, row: int) -> dict[str, Any]:
    text = dataset.texts[row][:_SNIPPET] if dataset.texts else None
    return {"row": row, "id": dataset.ids[row], "text": text}
