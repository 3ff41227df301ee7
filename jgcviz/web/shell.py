"""The header, and the frame that holds the pages."""

import json
from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from flask import g, has_request_context

from jgcviz.service.workspace import Workspace
from jgcviz.web import data_page
from jgcviz.web.figures.theme import NO_CLASS_COLOUR, PALETTE
from jgcviz.web.graph_page import layout as graph_page
from jgcviz.web.ids import Id
from jgcviz.web.label_page import heatmaps
from jgcviz.web.label_page import layout as label_page
from jgcviz.web.stage import Stage
from jgcviz.web.study_page import layout as study_page
from jgcviz.web.widgets import button


def layout(stage: Stage) -> html.Div:
    """Every page stays mounted, so that switching loses neither a zoom nor a selection."""
    workspace = stage.scene.workspace if stage.scene else None
    pages: dict[str, Any] = {}
    if workspace:
        pages["label"] = label_page.layout()
        pages |= {"graph": [], "study": []}
    pages["data"] = data_page.layout()
    facts: dict[str, Any] = {"data-facts": json.dumps(_facts(workspace) if workspace else None)}
    return html.Div(
        [
            _header(workspace, list(pages)),
            html.Div(id="alerts", role="alert"),
            *(html.Main(page, id=f"page-{name}", className="page") for name, page in pages.items()),
            dcc.Store(id=Id.PROJECT, data=workspace.folder.uid if workspace else None),
            dcc.Store(id=Id.PAGE),
            dcc.Store(id=Id.FIT),
            dcc.Store(id=Id.READY),
            dcc.Store(id=Id.SELECTION),
        ],
        id="shell",
        **facts,
    )


def register(app: Dash, stage: Stage) -> None:
    @app.callback(
        Output(Id.HEATMAPS, "children"),
        Output("page-graph", "children"),
        Output("page-study", "children"),
        Input(Id.READY, "data"),
        State(Id.PROJECT, "data"),
        prevent_initial_call=True,
    )
    def add_figures(_: bool, uid: str) -> tuple[Any, ...]:
        return figures(stage.scene_for(uid).workspace)


def figures(workspace: Workspace) -> tuple[Any, ...]:
    """Whatever needs Plotly. Loading it holds the browser for a second, so the map goes first."""
    return heatmaps.layout(), graph_page.layout(), study_page.layout(workspace)


def _facts(workspace: Workspace) -> dict[str, Any]:
    return {
        "uid": workspace.folder.uid,
        "name": workspace.name,
        "samples": len(workspace.dataset),
        "pictures": workspace.dataset.pictures is not None,
        "texts": bool(workspace.dataset.texts),
        "shared": has_request_context() and g.get("shared", False),
        "palette": PALETTE,
        "noClassColour": NO_CLASS_COLOUR,
    }


def _header(workspace: Workspace | None, pages: list[str]) -> html.Header:
    brand = [html.Img(src="/assets/logo.svg", alt=""), html.H1("jgcviz")]
    if workspace is None:
        return html.Header(brand)
    export = [
        button("Export", id="export", className="primary", title="Download the labels as CSV"),
        button("▾", id="export-as", className="primary", title="Other formats"),
    ]
    return html.Header(
        [
            *brand,
            html.Span(workspace.name, className="project-name"),
            html.Nav([html.A(name.title(), href=f"#{name}") for name in pages]),
            html.Span(className="grow"),
            html.Div(id="activity"),
            html.Span(id="save-state", role="status"),
            button("", id="author", title="The name that your actions are saved under"),
            button("Undo", id="undo", title="Undo (Z)"),
            button("Redo", id="redo", title="Redo (Y)"),
            button("Keys", id="show-keys", title="List the keys (?)"),
            html.Div(export, className="joined"),
        ]
    )
