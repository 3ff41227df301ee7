"""Downloads."""

from io import BytesIO

from flask import Blueprint, Response, send_file

from jgcviz.datasets.export import write_table
from jgcviz.web.stage import Stage


def register(api: Blueprint, stage: Stage) -> None:
    @api.get("/export")
    def export(uid: str) -> Response:
        scene, content = stage.scene_for(uid), BytesIO()
        write_table(scene.project.predictions(), content, "csv")
        content.seek(0)
        name = f"{scene.workspace.name}-labels.csv"
        return send_file(content, as_attachment=True, download_name=name)
