"""The frame that holds the pages. The scripts mount the Label and Data pages in ``#app``."""

import json
from dataclasses import asdict
from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from flask import g, has_request_context

from jgcviz.palette import HUES, NO_CLASS_COLOUR, PALETTE
from jgcviz.web.graph_page import layout as graph_page
from jgcviz.web.guard import Access, is_framed
from jgcviz.web.ids import Id
from jgcviz.web.library import Library
from jgcviz.web.roles import annotator
from jgcviz.web.service import PageService
from jgcviz.web.study_page import layout as study_page


def layout(library: Library) -> html.Div:
    """Every page stays mounted, so that switching loses neither a zoom nor a selection."""
    access: Access = g.access if has_request_context() else Access()
    person = annotator() if has_request_context() else None
    shared = access.token is not None and not is_framed()
    common = {
        "shared": shared,
        "hosts": [] if person else access.public_hosts,
        "annotator": person and asdict(person),
        "palette": HUES,
        "shades": PALETTE,
        "noClassColour": NO_CLASS_COLOUR,
    }
    attributes: dict[str, Any] = {"data-facts": json.dumps(common)}
    # Programs read the uid for their requests here. The page asks for that of its own project.
    home = None if person else library.home
    of_home: dict[str, Any] = {"data-facts": json.dumps(home and {**home.facts(), **common})}
    return html.Div(
        [
            html.Div(id="app", **attributes),
            *(html.Main(id=f"page-{name}", className="page") for name in ("graph", "study")),
            dcc.Store(id=Id.PROJECT, data=home.uid if home else None),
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
