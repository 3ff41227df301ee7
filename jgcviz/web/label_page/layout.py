"""The frame of the labeling page. The scripts fill its empty elements, at the speed of a key."""

from dash import html

from jgcviz.service.map_keeper import Space
from jgcviz.web.label_page import heatmaps
from jgcviz.web.widgets import button

_SPACES = {
    Space.LABELS: ("Labels F", "t-SNE of the soft labels F"),
    Space.PROJECTION: ("Projection", "t-SNE of the linear scores xQ + b (equation 16)"),
    Space.FEATURES: ("Features", "t-SNE of the features; shows classes that nobody has named"),
}


def layout() -> list[html.Aside | html.Div]:
    return [
        html.Aside([_classes(), _progress()], className="column"),
        html.Div([_map(), heatmaps.layout()], className="column middle"),
        html.Aside([html.Section(id="sample", className="card"), _queue()], className="column"),
    ]


def _classes() -> html.Section:
    return html.Section(
        [html.H2("Classes"), html.Div(id="class-list"), html.Div(id="class-adder")],
        className="card classes",
    )


def _progress() -> html.Section:
    return html.Section([html.H2("Progress"), html.Div(id="progress")], className="card")


def _map() -> html.Section:
    spaces = [
        button(name, title=hint, data={"space": space.value})
        for space, (name, hint) in _SPACES.items()
    ]
    tools = [
        button("Lasso", title="Drag to select", data={"drag": "lasso"}),
        button("Pan", title="Drag to move; scroll to zoom", data={"drag": "pan"}),
    ]
    bar = [
        html.Div(spaces, className="segments", id="map-spaces"),
        html.Span(id="map-note", className="hint grow"),
        html.Div(tools, className="segments", id="map-tools"),
        button("Fit", id="map-fit", title="Show the whole map"),
        button("Redraw", id="map-redraw", title="Lay the map out afresh"),
    ]
    return html.Section(
        [
            html.Div(bar, className="bar"),
            html.Div([html.Div(id="map"), html.Div(id="map-wait")], className="plot"),
            html.Div(id="map-legend", className="bar legend"),
        ],
        className="card map",
    )


def _queue() -> html.Section:
    return html.Section([html.H2("Up next"), html.Div(id="queue")], className="card")
