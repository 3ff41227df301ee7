"""Put the page and its routes together."""

import mimetypes
from typing import Protocol

from dash import Dash
from flask import Flask, Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from jgcviz import limits
from jgcviz.bundled import bundled_folder
from jgcviz.core.workspace import Workspace
from jgcviz.errors import Code, InputError, JgcvizError, cause_of
from jgcviz.web import shell
from jgcviz.web.graph_page import callbacks as graph_page
from jgcviz.web.guard import Access, guard
from jgcviz.web.library import Library
from jgcviz.web.replies import ErrorReply
from jgcviz.web.requests import DashCall
from jgcviz.web.routes import library as library_routes
from jgcviz.web.routes import project as project_routes
from jgcviz.web.study_page import callbacks as study_page

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer>
<script type="module" src="/assets/js/main.js"></script></body>
</html>"""
_HTTP_STATUS = {Code.OTHER_PROJECT: 409, Code.TOO_LARGE: 413, Code.DISK: 507}


class OpenProject(Protocol):
    """A `Project`, which lies above this package."""

    @property
    def _workspace(self) -> Workspace: ...


def create_app(project: OpenProject | Library | None, access: Access | None = None) -> Dash:
    """The Dash app, whose ``server`` is the WSGI entry. With no project, it asks for data."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules care
    if isinstance(project, Library):
        library = project
    else:
        library = Library(project._workspace if project else None, is_lent=True)  # noqa: SLF001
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
        if is_call and DashCall.of(request.get_json()).output not in app.callback_map:
            raise InputError("The page is of another version than the server. Reload it.")

    return app


def _add_routes(server: Flask, library: Library) -> None:
    for routes in project_routes, library_routes:
        server.register_blueprint(routes.blueprint(library))

    @server.get("/healthz")
    def health() -> Response:
        return Response("ok", mimetype="text/plain")

    @server.errorhandler(RequestEntityTooLarge)
    def too_large(_: RequestEntityTooLarge) -> tuple[ErrorReply, int]:
        text = f"The request is too large: the limit is {request.max_content_length:,} bytes."
        return explain(JgcvizError(text, code=Code.TOO_LARGE))

    @server.errorhandler(RecursionError)
    def too_deep(_: RecursionError) -> tuple[ErrorReply, int]:
        return explain(InputError("The request is nested too deeply."))

    @server.errorhandler(OSError)
    def no_room(error: OSError) -> tuple[ErrorReply, int]:
        text = f"The server cannot use its disk: {cause_of(error)}."
        return explain(JgcvizError(text, code=Code.DISK))

    @server.errorhandler(JgcvizError)
    def explain(error: JgcvizError) -> tuple[ErrorReply, int]:
        reply = ErrorReply(error=str(error), code=error.code, subject=error.subject)
        return reply, _HTTP_STATUS.get(error.code, 400)
