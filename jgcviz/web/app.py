"""Put the page and its routes together."""

import mimetypes
from typing import Any

from dash import Dash
from flask import redirect, request
from werkzeug.exceptions import MethodNotAllowed, NotFound
from werkzeug.wrappers import Response

from jgcviz.bundled import bundled_folder
from jgcviz.errors import InputError
from jgcviz.project import Project
from jgcviz.web import shell
from jgcviz.web.graph_page import callbacks as graph_page
from jgcviz.web.guard import Access
from jgcviz.web.library import Library
from jgcviz.web.requests import DashCall
from jgcviz.web.routes import library as library_routes
from jgcviz.web.routes import project as project_routes
from jgcviz.web.study_page import callbacks as study_page
from jgcviz.web.v1 import projects
from jgcviz.web.v1.base import guarded_server

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="./assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer>
<script type="module" src="./assets/js/main.js"></script></body>
</html>"""
_HERE = "this-folder"


class _RelativeDash(Dash):
    """Dash wants an absolute prefix. With none, the page works wherever a proxy puts it."""

    def interpolate_index(self, *parts: Any, **named: Any) -> str:
        page: str = super().interpolate_index(*parts, **named)
        return page.replace(f"/{_HERE}", ".").replace(f"\\u002f{_HERE}", ".")


def create_app(project: Project | Library | None, access: Access | None = None) -> Dash:
    """The Dash app, whose ``server`` is the WSGI entry. With no project, it asks for data."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules care
    if isinstance(project, Library):
        library = project
    else:
        library = Library(project._workspace if project else None, is_lent=True)  # noqa: SLF001
    server = guarded_server("jgcviz", access or Access(), library.invitation)
    server.register_api(projects.blueprint(library))
    for routes in project_routes, library_routes:
        server.register_blueprint(routes.blueprint(library))
    app = _RelativeDash(
        __name__,
        server=server,  # type: ignore[arg-type]
        title="jgcviz",
        update_title=None,
        index_string=_INDEX,
        requests_pathname_prefix=f"/{_HERE}/",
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

    @server.before_request
    def lead_strays() -> Response | None:
        """Dash answers any other path with the page, whose addresses would then be wrong."""
        if request.url_rule is None or request.url_rule.rule != "/<path:path>":
            return None
        if not request.path.startswith("/v1/"):
            return redirect("./" + "../" * (request.path.count("/") - 1))
        routes = server.url_map.bind("")
        methods = [one for one in ("POST", "PUT", "DELETE") if routes.test(request.path, one)]
        raise MethodNotAllowed(methods) if methods else NotFound()

    return app
