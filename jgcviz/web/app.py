"""Put the page and its routes together."""

import mimetypes
from collections.abc import Sequence

from dash import Dash
from flask import Blueprint, Flask, Response

from jgcviz.bundled import bundled_folder
from jgcviz.errors import JgcvizError
from jgcviz.service.project import Project
from jgcviz.web import shell
from jgcviz.web.label_page import heatmaps
from jgcviz.web.routes import actions, exports, frames, samples
from jgcviz.web.stage import OtherProjectError, Stage

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer>
<script type="module" src="/assets/js/main.js"></script></body>
</html>"""


def create_app(project: Project, *, allowed_hosts: Sequence[str] = ()) -> Dash:
    """The Dash app for an open project. Its ``server`` is the WSGI application."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules care
    stage = Stage(project)
    server = Flask(__name__, static_folder=None)
    server.config["TRUSTED_HOSTS"] = [*LOOPBACK_NAMES, *allowed_hosts]
    _add_routes(server, stage)
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="jgcviz",
        update_title=None,
        index_string=_INDEX,
        assets_folder=str(bundled_folder("assets")),
        assets_path_ignore=["js"],  # modules, which main.js imports
        add_log_handler=False,
        enable_mcp=False,
        shared_storage=None,
    )
    app.layout = lambda: shell.layout(stage)
    heatmaps.register(app, stage)
    return app


def _add_routes(server: Flask, stage: Stage) -> None:
    api = Blueprint("api", __name__, url_prefix="/api/<uid>")
    for routes in actions, exports, frames, samples:
        routes.register(api, stage)
    server.register_blueprint(api)

    @server.get("/healthz")
    def health() -> Response:
        return Response("ok", mimetype="text/plain")

    @server.errorhandler(JgcvizError)
    def explain(error: JgcvizError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409 if isinstance(error, OtherProjectError) else 400
