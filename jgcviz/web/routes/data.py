"""The Data page: demos, stored projects and uploads."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, request

from jgcviz import limits
from jgcviz.datasets.demos import DEMOS
from jgcviz.errors import InputError
from jgcviz.service.intake import Intake
from jgcviz.service.model_choice import ModelChoice
from jgcviz.service.opening import open_demo
from jgcviz.service.project import Project
from jgcviz.service.summary import summarise
from jgcviz.store.folder import require_vacant
from jgcviz.web.routes import fields
from jgcviz.web.stage import Stage


def register_catalogue(data: Blueprint, stage: Stage) -> None:
    @data.get("/catalogue")
    def catalogue() -> dict[str, Any]:
        projects = stage.projects().items()
        return {
            "demos": DEMOS,
            "projects": [{"name": name, "open": stage.is_showing(path)} for name, path in projects],
            "summary": stage.scene.workspace.summary() if stage.scene else None,
            "largestUpload": limits.UPLOAD.most,
        }

    @data.post("/open")
    def open_project() -> dict[str, Any]:
        asked = fields.body()
        if demo := fields.optional(asked, "demo", str):
            stage.show(stage.folder_for(demo), lambda folder: open_demo(demo, folder))
        elif folder := stage.projects().get(fields.field(asked, "project", str)):
            stage.show(folder, Project.open)
        else:
            raise InputError("There is no project of that name.")
        return {}


def is_upload(path: str, stage: Stage) -> bool:
    """Only somebody with access can have been given an upload's key."""
    return path.removeprefix("/data/uploads/") in stage.intakes


def register_uploads(data: Blueprint, stage: Stage) -> None:
    def intake(key: str) -> Intake:
        if found := stage.intakes.get(key):
            return found
        raise InputError("The server no longer has these files. Drop them again.")

    @data.post("/uploads")
    def begin() -> dict[str, str]:
        return {"key": stage.new_intake()}

    @data.put("/uploads/<key>")
    def upload(key: str) -> dict[str, Any]:
        request.max_content_length = limits.UPLOAD.most
        intake(key).receive(
            request.args.get("name", ""), request.stream, request.content_length or 0
        )
        return {}

    @data.post("/uploads/<key>/read")
    def read(key: str) -> dict[str, Any]:
        intake(key).read(dict(fields.body()))
        return {}

    @data.get("/uploads/<key>")
    def status(key: str) -> dict[str, Any]:
        files = intake(key)
        state, dataset = asdict(files.worker.status), files.dataset
        summary = summarise(dataset) if dataset else None
        return state | {"failure": files.failure(), "names": files.names, "summary": summary}

    @data.post("/uploads/<key>/discard")
    def discard(key: str) -> dict[str, Any]:
        if files := stage.intakes.pop(key, None):
            files.close()
        return {}

    @data.post("/uploads/<key>/start")
    def start(key: str) -> dict[str, Any]:
        dataset = intake(key).dataset
        if dataset is None:
            raise InputError("The files have not been read yet.")
        folder = stage.folder_for(fields.field(fields.body(), "name", str))
        require_vacant(folder)
        stage.show(folder, lambda folder: Project.from_dataset(folder, dataset, ModelChoice()))
        stage.intakes.pop(key).close()
        return {}
