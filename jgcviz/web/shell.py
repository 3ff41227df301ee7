"""The header, and the frame that holds the pages."""

import json
from typing import Any

from dash import dcc, html

from jgcviz.web.figures.theme import NO_CLASS_COLOUR, PALETTE
from jgcviz.web.ids import Id
from jgcviz.web.label_page import layout as label_page
from jgcviz.web.stage import Stage
from jgcviz.web.widgets import button


def layout(stage: Stage) -> html.Div:
    assert stage.scene
    workspace = stage.scene.workspace
    dataset = workspace.dataset
    facts = {
        "uid": workspace.folder.uid,
        "samples": len(dataset),
        "pictures": dataset.pictures is not None,
        "texts": bool(dataset.texts),
        "palette": PALETTE,
        "noClassColour": NO_CLASS_COLOUR,
    }
    attributes: dict[str, Any] = {"data-facts": json.dumps(facts)}
    return html.Div(
        [
            _header(workspace.name),
            html.Div(id="alerts", role="alert"),
            html.Main(label_page.layout(), id="page-label", className="page"),
            dcc.Store(id=Id.PROJECT, data=workspace.folder.uid),
            dcc.Store(id=Id.FIT),
        ],
        id="shell",
        **attributes,
    )


def _header(name: str) -> html.Header:
    return html.Header(
        [
            html.Img(src="/assets/logo.svg", alt=""),
            html.H1("jgcviz"),
            html.Span(name, className="project-name"),
            html.Span(className="grow"),
            html.Div(id="activity"),
            html.Span(id="save-state", role="status"),
            button("Undo", id="undo", title="Undo (Z)"),
            button("Redo", id="redo", title="Redo (Y)"),
            button("Keys", id="show-keys", title="List the keys (?)"),
            button("Export", id="export", className="primary", title="Download the labels as CSV"),
        ]
    )
