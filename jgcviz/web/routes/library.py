"""The Data page's routes: demos, stored projects and uploads."""

from typing import Any

from flask import Blueprint, Response, jsonify, request

from jgcviz import limits
from jgcviz.core.intake.uploads import UploadStatus
from jgcviz.validation import Request
from jgcviz.web import requests
from jgcviz.web.library import Library
from jgcviz.web.replies import Catalogue


def blueprint(library: Library) -> Blueprint:
    data = Blueprint("data", __name__, url_prefix="/data")

    @data.get("/catalogue")
    def catalogue() -> Catalogue:
        return library.catalogue(request.args.get("uid"))

    @data.get("/facts")
    def facts() -> Response:
        project = library.named(request.args.get("project"))
        return jsonify(project and project.facts())

    @data.post("/open")
    def open_project() -> dict[str, Any]:
        asked = requests.OpenProject.of(request.get_json())
        return {"name": library.open(asked.demo, asked.project)}

    @data.post("/rename")
    def rename() -> dict[str, Any]:
        asked = requests.Rename.of(request.get_json())
        return {"name": library.rename(asked.project, asked.name)}

    @data.post("/copy-as-tags")
    def copy_as_tags() -> dict[str, Any]:
        return {"name": library.copy_as_tags(requests.Named.of(request.get_json()).name)}

    @data.post("/remove")
    def remove_project() -> dict[str, Any]:
        library.remove(requests.Named.of(request.get_json()).name)
        return {}

    @data.post("/restore")
    def restore() -> dict[str, Any]:
        library.restore(requests.Named.of(request.get_json()).name)
        return {}

    @data.post("/undo-addition")
    def undo_addition() -> dict[str, Any]:
        asked = requests.UndoAddition.of(request.get_json())
        return {"removed": len(library.project(asked.uid).withdraw(asked.author, asked.addition))}

    @data.post("/uploads")
    def begin() -> dict[str, str]:
        return {"key": library.begin_upload()}

    @data.put("/uploads/<key>")
    def upload(key: str) -> dict[str, Any]:
        request.max_content_length = limits.UPLOAD.most
        size = request.content_length or 0
        name, offset = request.args.get("name", ""), request.args.get("offset", type=int)
        library.upload(key).files.receive(name, request.stream, size, offset and abs(offset))
        library.upload(key).changed()
        return {}

    @data.post("/uploads/<key>/expect")
    def expect(key: str) -> dict[str, Any]:
        files = [(f.name, f.size, f.changed) for f in requests.Expect.of(request.get_json()).files]
        library.upload(key).changed()
        return {"offsets": list(library.upload(key).files.expect(files).items())}

    @data.post("/uploads/<key>/give-up")
    def give_up(key: str) -> dict[str, Any]:
        library.upload(key).files.give_up()
        return {}

    @data.post("/uploads/<key>/read")
    def read(key: str) -> UploadStatus:
        """With a ``uid``, as more samples of that project; with ``or-new``, only if they fit it."""
        Request.of(options := request.get_json())  # `ReadOptions` checks the fields
        if uid := request.args.get("uid"):
            may_be_new = "or-new" in request.args
            library.project(uid).read_upload(library.upload(key), options, may_be_new=may_be_new)
        else:
            library.upload(key).read(options)
        return library.upload(key).status()

    @data.post("/uploads/<key>/remove")
    def remove(key: str) -> dict[str, Any]:
        library.upload(key).files.remove(requests.Named.of(request.get_json()).name)
        library.upload(key).changed()
        return {}

    @data.get("/uploads/<key>")
    def status(key: str) -> UploadStatus:
        return library.upload(key).status()

    @data.post("/uploads/<key>/discard")
    def discard(key: str) -> dict[str, Any]:
        library.discard(key)
        return {}

    @data.post("/uploads/<key>/start")
    def start(key: str) -> dict[str, Any]:
        return {"name": library.create(key, requests.Named.of(request.get_json()).name)}

    @data.post("/uploads/<key>/add")
    def add(key: str) -> dict[str, Any]:
        asked = requests.AddUpload.of(request.get_json())
        return {"added": library.add(key, asked.uid, asked.author)}

    return data
