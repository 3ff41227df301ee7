"""Put the page and its routes together."""

import mimetypes

from dash import Dash
from flask import Flask, Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from jgcviz import limits
from jgcviz.bundled import bundled_folder
from jgcviz.core.library import Library, OtherProjectError
from jgcviz.errors import InputError, JgcvizError, cause_of
from jgcviz.fields import Fields
from jgcviz.project import Project
from jgcviz.web import shell
from jgcviz.web.graph_page import callbacks as graph_page
from jgcviz.web.guard import Access, guard
from jgcviz.web.routes import library as library_routes
from jgcviz.web.routes import project as project_routes
from jgcviz.web.study_page import callbacks as study_page

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer>
<script type="module" src="/assets/js/main.js"></script></body>
</html>"""


def create_app(project: Project | Library | None, access: Access | None = None) -> Dash:
    """The Dash app, whose ``server`` is the WSGI entry. With no project, it asks for data."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules care
    library = project if isinstance(project, Library) else Library(project)
    server = Flask(__name__, static_folder=None)
    guard(server, access or Access())
    server.config["MAX_CONTENT_LENGTH"] = limits.REQUEST.most
    _add_routes(server, library)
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
    app.layout = lambda: shell.layout(library)
    for page in shell, graph_page, study_page:
        page.register(app, library)

    @server.before_request
    def require_callback() -> None:  # Dash would answer 500
        is_call = (request.method, request.path) == ("POST", "/_dash-update-component")
        if is_call and Fields(request.get_json()).get("output", str) not in app.callback_map:
            raise InputError("The page is of another version than the server. Reload it.")

    return app


def _add_routes(server: Flask, library: Library) -> None:
    for routes in project_routes, library_routes:
        server.register_blueprint(routes.blueprint(library))

    @server.get("/healthz")
    def health() -> Response:
        return Response("ok", mimetype="text/plain")

    @server.errorhandler(RequestEntityTooLarge)
    def too_large(_: RequestEntityTooLarge) -> tuple[dict[str, str], int]:
        return {
            "error": f"The request is too large: the limit is {request.max_content_length:,} bytes."
        }, 413

    @server.errorhandler(RecursionError)
    def too_deep(_: RecursionError) -> tuple[dict[str, str], int]:
        return {"error": "The request is nested too deeply."}, 400

    @server.errorhandler(OSError)
    def no_room(error: OSError) -> tuple[dict[str, str], int]:
        return {"error": f"The server cannot use its disk: {cause_of(error)}."}, 507

    @server.errorhandler(JgcvizError)
    def explain(error: JgcvizError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409 if isinstance(error, OtherProjectError) else 400
