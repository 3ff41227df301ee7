"""The frame that holds the pages. The scripts mount the Label and Data pages in ``#app``."""

import json
from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from flask import g, has_request_context

from jgcviz.palette import HUES, NO_CLASS_COLOUR, PALETTE
from jgcviz.web.graph_page import layout as graph_page
from jgcviz.web.ids import Id
from jgcviz.web.library import Library
from jgcviz.web.service import PageService
from jgcviz.web.study_page import layout as study_page


def layout(library: Library) -> html.Div:
    """Every page stays mounted, so that switching loses neither a zoom nor a selection."""
    shared = has_request_context() and g.get("shared", False)
    common = {
        "shared": shared,
        "palette": HUES,
        "shades": PALETTE,
        "noClassColour": NO_CLASS_COLOUR,
    }
    attributes: dict[str, Any] = {"data-facts": json.dumps(common)}
    # Programs read the uid for their requests here. The page asks for that of its own project.
    home = {**library.home.facts(), **common} if library.home else None
    of_home: dict[str, Any] = {"data-facts": json.dumps(home)}
    return html.Div(
        [
            html.Div(id="app", **attributes),
            *(html.Main(id=f"page-{name}", className="page") for name in ("graph", "study")),
            dcc.Store(id=Id.PROJECT, data=library.home.uid if library.home else None),
            *(dcc.Store(id=name) for name in (Id.PAGE, Id.FIT, Id.READY)),
            *(dcc.Store(id=name) for name in (Id.SELECTION, Id.FOCUS)),
            dcc.Store(id=Id.AUTHOR, data={"name": ""}),
        ],
        id="shell",
        **of_home,
    )


def register(app: Dash, library: Library) -> None:
    @app.callback(
        Output("page-graph", "children"),
        Output("page-study", "children"),
        Input(Id.READY, "data"),
        State(Id.PROJECT, "data"),
        prevent_initial_call=True,
    )
    def add_figures(_: bool, uid: str) -> tuple[Any, ...]:
        return figures(library.project(uid))


def figures(project: PageService) -> tuple[Any, ...]:
    """Whatever needs Plotly. Loading it holds the browser for a second, so it comes late."""
    return graph_page.layout(), study_page.layout(project.facts(), project.studies.plan)
