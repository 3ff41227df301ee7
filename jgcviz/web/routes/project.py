"""The routes of an open project. Each reads the request, calls `Project` once and answers."""

import json
import re
from io import BytesIO
from typing import Any

import numpy as np
from flask import Blueprint, Response, g, jsonify, request, send_file

from jgcviz.core.library import Library
from jgcviz.core.opening import folder_name
from jgcviz.errors import InputError
from jgcviz.fields import Fields
from jgcviz.project import Project
from jgcviz.web.figures.heatmap import shared_top
from jgcviz.web.study_page.report import download_of

_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>', "image/svg+xml"

_FILE_KINDS = {
    "npz": "model",
    "mat": "model",
    "zip": "by-class",
    "jgcviz": "classifier",
    "html": "report",
}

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
def actions() -> dict[str, Any]:
    return _project().deliver(_body().get("actions", list))


@routes.get("/facts")
def facts() -> dict[str, Any]:
    return _project().facts()


@routes.post("/selection")
def selection() -> dict[str, Any]:
    _project().select(_body().rows("rows"))
    return {}


@routes.get("/frame")
def frame() -> Response:
    """The summary's length (uint32), the summary as JSON, and then the arrays."""
    asked = request.args
    summary, arrays = _project().frame(
        asked.get("client", ""),
        asked.get("author", ""),
        has=(asked.get("stamp", ""), asked.get("map", "")),
        space=asked.get("space"),
        border_share=float(np.nan_to_num(np.clip(asked.get("border", 0.05, float), 0, 1))),
        weak=bool(asked.get("weak")),
        pair=_pair(asked.get("pair")),
    )
    text = json.dumps(summary).encode()
    text += b" " * (-len(text) % 4)  # typed arrays must be aligned
    parts = [len(text).to_bytes(4, "little"), text, *(array.tobytes() for array in arrays)]
    return Response(b"".join(parts), mimetype="application/octet-stream")


@routes.post("/queue")
def queue() -> dict[str, Any]:
    asked = _body()
    offers = _project().deal(
        asked.get("client", str),
        asked.rows("holding"),
        asked.rows("skipped"),
        asked.optional("query", dict),
        asked.author,
        seeking=asked.optional("seeking", int),
        strategy=asked.optional("strategy", str) or "influence",
        pair=_pair(asked.optional("pair", str)),
    )
    return {"offers": offers}


@routes.post("/find")
def find() -> Response:
    """The rows, as uint32."""
    asked = _body()
    rows, is_whole = _project().found(asked.optional("query", dict), asked.optional("sort", str))
    headers = {} if is_whole else {"Jgcviz-Partial": "1"}
    return Response(rows.astype("<u4").tobytes(), 200, headers, "application/octet-stream")


@routes.post("/find/prepare")
def prepare_search() -> dict[str, Any]:
    _project().prepare_search()
    return {}


@routes.get("/choices")
def choices() -> dict[str, Any]:
    return _project().choices(request.args.get("field", ""))


@routes.get("/colours")
def colours() -> dict[str, Any]:
    return _project().colours(request.args.get("field", ""))


@routes.get("/clusters")
def clusters() -> Response:
    return jsonify(_project().clusters())


@routes.post("/redraw")
def redraw() -> dict[str, Any]:
    _project().redraw(_body().get("space", str))
    return {}


@routes.post("/captions")  # its name in the first release
@routes.post("/previews")
def previews() -> Response:
    return jsonify(_project().previews(_body().rows("rows"), whole="whole" in request.args))


@routes.get("/pictures/<int:row>")
def picture(row: int) -> Response:
    found = _project().picture(row, large="large" in request.args)
    content, media_type = found or _BLANK  # the picture may be yet to come
    headers = {"Cache-Control": "private, max-age=86400, immutable" if found else "no-store"}
    return Response(content, mimetype=media_type, headers=headers)


@routes.get("/samples/<int:row>")
def card(row: int) -> Response:
    return jsonify(_project().card(row))


@routes.get("/samples/<int:row>/why")
def why(row: int) -> Response:
    return jsonify(_project().explanation(row))


@routes.get("/heatmaps")
def heatmaps() -> Response:
    """The initial and the final S, as cells of ``[row, column, weight]``."""
    if (found := _project().heatmaps()) is None:
        return jsonify(None)
    graphs = found.graphs[:2]
    cells = [[[*at, round(float(s[*at]), 4)] for at in np.argwhere(s).tolist()] for s in graphs]
    top, ideal = shared_top(*graphs), found.graphs[2].diagonal().tolist()
    return jsonify(
        side=found.side, cells=cells, top=top, classed=ideal, within=found.within, basis=found.basis
    )


@routes.get("/insights")
def insights() -> dict[str, Any]:
    return _project().insights()


@routes.get("/findings")
def findings() -> Response:
    return jsonify(_project().findings())


@routes.get("/advice")
def advice() -> Response:
    return jsonify(_project().audit_advice(request.args.get("target", 0.95, float)))


@routes.get("/audit")
def audit_state() -> dict[str, Any]:
    """For programs. The page has the same from its frames and insights."""
    return _project().audit_state()


@routes.post("/audit")
def audit() -> dict[str, Any]:
    asked = _body()
    return _project().begin_audit(asked.get("size", int), asked.author)


@routes.get("/model")
def model() -> dict[str, Any]:
    return _project().model_form()


@routes.post("/model")
def choose_model() -> dict[str, Any]:
    asked = _body()
    return _project().model_form(asked.get("model", dict), asked.author)


@routes.route("/export", methods=["GET", "POST"])
def export() -> Response:
    """A POST holds the filter."""
    content, format = BytesIO(), request.args.get("format", "csv")
    query = _body().optional("query", dict) if request.method == "POST" else None
    wishes = {name: name in request.args for name in ("probabilities", "columns")}
    notes = _project().download(content, format, query, **wishes)
    content.seek(0)
    name = folder_name(_project().folder.resolve().name)
    name += f"-{_FILE_KINDS.get(format, 'labels')}.{format}"
    response = send_file(content, as_attachment=True, download_name=name)
    response.headers.update({"Jgcviz-Audit": " ".join(notes)} if notes else {})
    return response


@routes.get("/study")
def study() -> Response:
    if (findings := _project().studies.findings) is None:
        raise InputError("No study has been run.")
    name, with_tables = _project().folder.resolve().name, request.args.get("format") == "zip"
    file = f"{folder_name(name)}-study.{'zip' if with_tables else 'html'}"
    content = download_of(findings, name, with_tables=with_tables)
    return send_file(content, as_attachment=True, download_name=file)


def _project() -> Project:
    project: Project = g.project
    return project


def _body() -> Fields:
    return Fields(request.get_json())


def _pair(text: str | None) -> tuple[int, int] | None:
    if not text:
        return None
    if not (found := re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", text)):
        raise InputError("pair must be two class ids with a comma between them.")
    return int(found[1]), int(found[2])
