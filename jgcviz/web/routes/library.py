"""The Data page's routes: demos, stored projects and uploads."""

from typing import Any

from flask import Blueprint, Response, jsonify, request

from jgcviz import limits
from jgcviz.core.library import Library
from jgcviz.fields import Fields


def is_upload(path: str, library: Library) -> bool:
    """Only somebody with access can have been given an upload's key."""
    return library.has_upload(path.removeprefix("/data/uploads/"))


def blueprint(library: Library) -> Blueprint:
    data = Blueprint("data", __name__, url_prefix="/data")

    @data.get("/catalogue")
    def catalogue() -> dict[str, Any]:
        return library.catalogue(request.args.get("uid")) | {"largestUpload": limits.UPLOAD.most}

    @data.get("/facts")
    def facts() -> Response:
        project = library.named(request.args.get("project"))
        return jsonify(project and project.facts())

    @data.post("/open")
    def open_project() -> dict[str, Any]:
        asked = Fields(request.get_json())
        return {"name": library.open(asked.optional("demo", str), asked.optional("project", str))}

    @data.post("/uploads")
    def begin() -> dict[str, str]:
        return {"key": library.begin_upload()}

    @data.put("/uploads/<key>")
    def upload(key: str) -> dict[str, Any]:
        request.max_content_length = limits.UPLOAD.most
        size = request.content_length or 0
        library.upload(key).receive(request.args.get("name", ""), request.stream, size)
        return {}

    @data.post("/uploads/<key>/read")
    def read(key: str) -> dict[str, Any]:
        library.upload(key).read(Fields(request.get_json()).content)
        return library.upload(key).status()

    @data.post("/uploads/<key>/remove")
    def remove(key: str) -> dict[str, Any]:
        library.upload(key).remove(Fields(request.get_json()).get("name", str))
        return {}

    @data.get("/uploads/<key>")
    def status(key: str) -> dict[str, Any]:
        return library.upload(key).status()

    @data.post("/uploads/<key>/discard")
    def discard(key: str) -> dict[str, Any]:
        library.discard(key)
        return {}

    @data.post("/uploads/<key>/start")
    def start(key: str) -> dict[str, Any]:
        return {"name": library.create(key, Fields(request.get_json()).get("name", str))}

    @data.post("/uploads/<key>/add")
    def add(key: str) -> dict[str, Any]:
        asked = Fields(request.get_json())
        return {"added": library.add(key, asked.get("uid", str), asked.author)}

    return data
