"""The routes of an open project. Each reads the request, calls its service once and answers."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from flask import Blueprint, Response, g, jsonify, request, send_file

from jgcviz.arrays import Array
from jgcviz.core.exports.exporting import Contents
from jgcviz.core.inspection.facts import ProjectFacts
from jgcviz.core.inspection.frames import Marking
from jgcviz.core.inspection.model_account import ModelForm
from jgcviz.core.labeling.actions import Delivery
from jgcviz.core.opening import folder_name
from jgcviz.core.search.finder import Choices, Colours
from jgcviz.errors import InputError
from jgcviz.pauses import begin_pause
from jgcviz.web import requests, roles
from jgcviz.web.downloads import export_response
from jgcviz.web.figures.heatmap import shared_top
from jgcviz.web.library import Library
from jgcviz.web.replies import (
    AuditState,
    History,
    Insights,
    Roster,
    SmallHeatmaps,
    Sorting,
    Sources,
    StartedAudit,
)
from jgcviz.web.service import PageService
from jgcviz.web.study_page.report import download_of

_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>', "image/svg+xml"

routes = Blueprint("project", __name__)


def blueprint(library: Library) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api/<uid>")

    @api.url_value_preprocessor
    def take_uid(_: str | None, values: dict[str, Any] | None) -> None:
        g.uid = (values or {}).pop("uid")

    @api.before_request  # after the guard, which a preprocessor would precede
    def find_project() -> None:
        g.project = library.project(g.uid)

    api.register_blueprint(routes)
    return api


@routes.post("/actions")
def actions() -> Delivery:
    begin_pause()
    admit = partial(roles.admit_action, _project())
    return _project().deliver(requests.Outbox.of(request.get_json()).actions, admit)


@routes.get("/facts")
def facts() -> ProjectFacts:
    return _project().facts(_person())


@routes.post("/selection")
def selection() -> dict[str, Any]:
    _project().select(requests.SomeRows.of(request.get_json()).rows)
    return {}


@routes.get("/frame")
def frame() -> Response:
    """The summary's length (uint32), the summary as JSON, and then the arrays."""
    asked = request.args
    marking = Marking(
        space=asked.get("space"),
        border_share=float(np.nan_to_num(np.clip(asked.get("border", 0.05, float), 0, 1))),
        weak=bool(asked.get("weak")),
        pair=requests.class_pair(asked.get("pair")),
        tag=asked.get("tag", type=int),
    )
    has = asked.get("stamp", ""), asked.get("map", "")
    summary, arrays = _project().frame(_person(), asked.get("client", ""), marking, has)
    text = json.dumps(summary, default=asdict).encode()
    text += b" " * (-len(text) % 4)  # typed arrays must be aligned
    parts = [len(text).to_bytes(4, "little"), text, *(array.tobytes() for array in arrays)]
    return Response(b"".join(parts), mimetype="application/octet-stream")


@routes.post("/queue")
def queue() -> dict[str, Any]:
    asked = requests.Refill.of(request.get_json())
    author = roles.acting_name(_project(), asked.author)
    return {"offers": _project().queue(asked.model_copy(update={"author": author}))}


@routes.post("/find")
def find() -> Response:
    """The rows, as uint32."""
    asked = requests.Find.of(request.get_json())
    found = _project().find(_person(), asked.query.parsed(), asked.sort)
    headers = {"Jgcviz-With-Words": str(found.with_words)}
    if not found.is_whole:
        headers["Jgcviz-Partial"] = "1"
    if found.id_row is not None:
        headers["Jgcviz-Id-Row"] = str(found.id_row)
    return Response(found.rows.astype("<u4").tobytes(), 200, headers, "application/octet-stream")


@routes.get("/classes")
def classes() -> Response:
    arrays = _project().classes_of_rows(_person(), request.args.get("tag", type=int))
    content = b"".join(array.tobytes() for array in arrays)
    return Response(content, mimetype="application/octet-stream")


@routes.post("/find/prepare")
def prepare_search() -> dict[str, Any]:
    _project().prepare_search()
    return {}


@routes.get("/choices")
def choices() -> Choices:
    return _project().choices(_person(), request.args.get("field", ""))


@routes.get("/colours")
def colours() -> Colours:
    return _project().colours(_person(), request.args.get("field", ""))


@routes.get("/clusters")
def clusters() -> Response:
    return jsonify(_project().clusters(_person()))


@routes.get("/classes/<int:class_id>/parts")
def parts(class_id: int) -> Response:
    return jsonify(_project().parts(_person(), class_id, request.args.get("count", type=int)))


@routes.get("/classes/<int:class_id>/sorting")
def sorting(class_id: int) -> Sorting:
    return _project().sorting(_person(), class_id)


@routes.get("/flags")
def flags() -> Response:
    return jsonify(_project().flags(_person()))


@routes.post("/redraw")
def redraw() -> dict[str, Any]:
    _project().redraw(requests.Redraw.of(request.get_json()).space)
    return {}


@routes.post("/captions")  # its name in the first release
@routes.post("/previews")
def previews() -> Response:
    rows = requests.SomeRows.of(request.get_json()).rows
    return jsonify(_project().previews(rows, whole="whole" in request.args))


@routes.get("/pictures/<int:row>")
def picture(row: int) -> Response:
    found = _project().picture(row, large="large" in request.args)
    content, media_type = found or _BLANK  # the picture may be yet to come
    headers = {"Cache-Control": "private, max-age=86400, immutable" if found else "no-store"}
    return Response(content, mimetype=media_type, headers=headers)


@routes.get("/samples/<int:row>")
def card(row: int) -> Response:
    return jsonify(_project().card(_person(), row))


@routes.get("/samples/<int:row>/why")
def why(row: int) -> Response:
    return jsonify(_project().explanation(_person(), row))


@routes.get("/heatmaps")
def heatmaps() -> Response:
    if (found := _project().heatmaps(_person())) is None:
        return jsonify(None)
    initial, final, ideal = found.graphs
    reply: SmallHeatmaps = {
        "side": found.side,
        "cells": [*map(_edges, found.graphs[: 2 + found.is_overlap])],
        "top": shared_top(initial, final),
        "classed": ideal.diagonal().tolist(),
        "within": list(found.within),
        "basis": found.basis,
    }
    return jsonify(reply)


@routes.get("/insights")
def insights() -> Insights:
    return _project().insights(_person())


@routes.get("/team")
def team() -> Roster:
    return _project().team.roster()


@routes.post("/team/invite")
def invite() -> dict[str, str]:
    asked = requests.Invite.of(request.get_json())
    return {"link": _project().team.invite(asked.name, renews=asked.renews)}


@routes.post("/team/withdraw")
def withdraw_invitation() -> dict[str, Any]:
    _project().team.people.withdraw(requests.Named.of(request.get_json()).name)
    return {}


@routes.get("/history")
def history() -> History:
    asked = request.args
    return _project().team.history(_person(), asked.get("of"), asked.get("before", type=int))


@routes.get("/findings")
def findings() -> Response:
    return jsonify(_project().audit_findings(_person()))


@routes.get("/advice")
def advice() -> Response:
    return jsonify(_project().audit_advice(_person(), request.args.get("target", 0.95, float)))


@routes.get("/audit")
def audit_state() -> AuditState:
    """For programs. The page has the same from its frames and insights."""
    return _project().audit_state(_person())


@routes.post("/audit")
def audit() -> StartedAudit:
    asked = requests.StartAudit.of(request.get_json())
    return _project().start_audit(_person(asked.author), asked.size)


@routes.post("/audit/next")
def next_draw() -> StartedAudit:
    """The one that the target needs."""
    return _project().start_audit(_person(), None)


@routes.get("/sources")
def sources() -> Sources:
    return _project().sources(_person())


@routes.post("/llm/preview")
def preview_llm() -> Response:
    return jsonify(_project().preview_llm(_person(), requests.AskLlm.of(request.get_json())))


@routes.post("/llm")
def ask_llm() -> dict[str, Any]:
    """The frames tell how it goes on."""
    _project().ask_llm(_person(), requests.AskLlm.of(request.get_json()))
    return {}


@routes.post("/llm/stop")
def stop_llm() -> dict[str, Any]:
    _project().stop_llm()
    return {}


@routes.get("/model")
def model() -> ModelForm:
    return _project().model_form(_person())


@routes.post("/model")
def choose_model() -> ModelForm:
    asked = requests.ChooseModel.of(request.get_json())
    return _project().choose_model(_person(asked.author), asked.model)


@routes.post("/encoders")
def choose_encoders() -> dict[str, Any]:
    """The frames tell how the change goes on."""
    asked = requests.ChooseEncoders.of(request.get_json())
    _project().choose_encoders(_person(asked.author), are_used=asked.use == "usual")
    return {}


@routes.route("/export", methods=["GET", "POST"])
def export() -> Response:
    """A POST holds the filter."""
    format, flags = request.args.get("format", "csv"), request.args
    asked = requests.Filtered.of(request.get_json() if request.method == "POST" else {})
    contents = Contents(
        "probabilities" in flags,
        "columns" in flags,
        audited="audited" in flags,
        wide="wide" in flags,
    )
    return export_response(_project(), _person(), format, asked.query.parsed(), contents)


@routes.get("/study")
def study() -> Response:
    if (findings := _project().study_findings(_person())) is None:
        raise InputError("No study has been run.")
    name, with_tables = _project().folder.resolve().name, request.args.get("format") == "zip"
    file = f"{folder_name(name)}-study.{'zip' if with_tables else 'html'}"
    is_outdated = _project().studies.is_outdated
    content = download_of(findings, name, with_tables=with_tables, is_outdated=is_outdated)
    return send_file(content, as_attachment=True, download_name=file)


def _project() -> PageService:
    project: PageService = g.project
    return project


def _person(in_body: str = "") -> str:
    return roles.acting_name(_project(), in_body or request.args.get("author", ""))


def _edges(graph: Array) -> list[tuple[int, int, float]]:
    """A row, a column and a weight."""
    cells = np.argwhere(graph).tolist()
    return [(row, column, round(float(graph[row, column]), 4)) for row, column in cells]
