"""Put the page and its routes together."""

import mimetypes

from dash import Dash
from flask import Blueprint, Flask, Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from jgcviz import limits
from jgcviz.bundled import bundled_folder
from jgcviz.errors import JgcvizError
from jgcviz.service.project import Project
from jgcviz.web import shell
from jgcviz.web.graph_page import callbacks as graph_page
from jgcviz.web.guard import Access, guard
from jgcviz.web.label_page import heatmaps
from jgcviz.web.routes import actions, data, exports, frames, models, samples, trust
from jgcviz.web.stage import OtherProjectError, Stage
from jgcviz.web.study_page import callbacks as study_page

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer>
<script type="module" src="/assets/js/main.js"></script></body>
</html>"""


def create_app(project: Project | Stage | None, access: Access | None = None) -> Dash:
    """The Dash app, whose ``server`` is the WSGI entry. With no project, it asks for data."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules care
    stage = project if isinstance(project, Stage) else Stage(project)
    server = Flask(__name__, static_folder=None)
    guard(server, access or Access())
    server.config["MAX_CONTENT_LENGTH"] = limits.REQUEST.most
    _add_routes(server, stage)
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="jgcviz",
        update_title=None,
        index_string=_INDEX,
        assets_folder=str(bundled_folder("assets")),
        assets_path_ignore=["js"],  # modules, which main.js imports
        suppress_callback_exceptions=True,  # with no project, only the Data page exists
        add_log_handler=False,
        enable_mcp=False,
        shared_storage=None,
    )
    app.layout = lambda: shell.layout(stage)
    for page in shell, heatmaps, graph_page, study_page:
        page.register(app, stage)
    return app


def _add_routes(server: Flask, stage: Stage) -> None:
    api = Blueprint("api", __name__, url_prefix="/api/<uid>")
    for routes in actions, exports, frames, models, samples, trust:
        routes.register(api, stage)
    server.register_blueprint(api)
    intake = Blueprint("data", __name__, url_prefix="/data")
    data.register_catalogue(intake, stage)
    data.register_uploads(intake, stage)
    server.register_blueprint(intake)

    @server.get("/healthz")
    def health() -> Response:
        return Response("ok", mimetype="text/plain")

    @server.errorhandler(RequestEntityTooLarge)
    def too_large(_: RequestEntityTooLarge) -> tuple[dict[str, str], int]:
        return {
            "error": f"The request is too large: the limit is {request.max_content_length:,} bytes."
        }, 413

    @server.errorhandler(JgcvizError)
    def explain(error: JgcvizError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409 if isinstance(error, OtherProjectError) else 400
