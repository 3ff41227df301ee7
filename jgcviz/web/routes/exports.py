"""Downloads."""

from io import BytesIO

from flask import Blueprint, Response, request, send_file

from jgcviz.errors import InputError
from jgcviz.service.exporting import FORMATS, TABLE_FORMATS, audit_statement, export_to_stream
from jgcviz.service.opening import folder_name
from jgcviz.web.stage import Stage


def register(api: Blueprint, stage: Stage) -> None:
    @api.get("/export")
    def export(uid: str) -> Response:
        workspace, content = stage.scene_for(uid).workspace, BytesIO()
        format = request.args.get("format", "csv")
        if format not in FORMATS:
            raise InputError(f"There is no format {format!r}. Use {', '.join(FORMATS)}.")
        snapshot = workspace.model.learned_so_far()
        export_to_stream(workspace, snapshot, content, format, "probabilities" in request.args)
        content.seek(0)
        name = f"{folder_name(workspace.name)}-{'labels' if format in TABLE_FORMATS else 'model'}"
        response = send_file(content, as_attachment=True, download_name=f"{name}.{format}")
        if statement := audit_statement(workspace, snapshot):
            response.headers["Jgcviz-Audit"] = statement
        return response
