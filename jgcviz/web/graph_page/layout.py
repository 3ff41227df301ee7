"""The Graph page's controls and frames."""

from enum import StrEnum
from typing import Any

from dash import dcc, html

from jgcviz.core.inspection.heatmaps import Show
from jgcviz.web.figures.theme import GRAPH_CONFIG, figure
from jgcviz.web.ids import Id
from jgcviz.web.widgets import saveable


class Panels(StrEnum):
    GRAPHS = "The learned graph"
    VIEWS = "Each view"


def layout() -> list[Any]:
    return [
        html.Aside(
            [
                _choices(),
                _rounds(),
                _card("What the labels changed", html.Div(id=Id.GRAPH_CHANGES)),
                _card("Figures", html.Div(id=Id.GRAPH_FIGURES)),
            ],
            className="column",
        ),
        _heatmaps(),
        html.Aside(id="graph-cards", className="column"),
    ]


def _card(title: str, *children: Any) -> html.Section:
    return html.Section([html.H2(title), *children], className="card")


def _choices() -> html.Section:
    return _card(
        "Show",
        dcc.RadioItems(list(Show), Show.CHANGE, id=Id.GRAPH_SHOW),
        dcc.Dropdown(
            id=Id.GRAPH_CLASSES, multi=True, placeholder="Choose classes", style={"display": "none"}
        ),
        dcc.Input(
            id=Id.GRAPH_SAMPLE,
            placeholder="Select another by its id",
            debounce=True,
            style={"display": "none"},
        ),
    )


def _rounds() -> html.Section:
    curve = dcc.Graph(id=Id.GRAPH_OBJECTIVE, figure=figure(), config=GRAPH_CONFIG, responsive=True)
    return _card(
        "Objective by round",
        html.Div(curve, className="plot objective"),
        dcc.Slider(0, 1, 1, value=1, id=Id.GRAPH_ROUND, allow_direct_input=False),
        html.P(id=Id.GRAPH_OBJECTIVE_NOTE, className="hint"),
    )


def _heatmaps() -> html.Section:
    # Plotly's reset keeps the ranges of the first figure it drew, so graph_cells.js zooms out.
    config = GRAPH_CONFIG | {"doubleClick": False}
    plot = dcc.Graph(id=Id.GRAPH_HEATMAPS, figure=figure(), config=config, responsive=True)
    bar = [
        dcc.RadioItems(list(Panels), Panels.GRAPHS, id=Id.GRAPH_PANELS, inline=True),
        html.Span("Drag to zoom; double-click to go back.", className="hint grow"),
        saveable(Id.GRAPH_HEATMAPS, "graphs", "Heatmaps"),
    ]
    keys = "Arrows move, P changes the panel, + and - zoom, 0 shows all, and Enter selects."
    name: dict[str, Any] = {"aria-label": f"Heatmaps. {keys}"}
    parts = [
        html.Div(bar, className="bar"),
        html.P(id=Id.GRAPH_NOTE, className="hint", role="status"),
        html.Div(plot, id="graph-frame", className="plot", tabIndex=0, role="application", **name),
        html.P(keys, id="graph-keys", className="hint"),
    ]
    return html.Section(parts, className="card")
