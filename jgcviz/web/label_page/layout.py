"""The frame of the labeling page. The scripts fill its empty elements, at the speed of a key."""

from dash import html

from jgcviz.service.map_keeper import Space
from jgcviz.web.ids import Id
from jgcviz.web.widgets import button

_SPACES = {
    Space.LABELS: ("Labels F", "t-SNE of the soft labels F"),
    Space.PROJECTION: ("Projection", "t-SNE of the linear scores xQ + b (equation 16)"),
    Space.FEATURES: ("Features", "t-SNE of the features; shows classes that nobody has named"),
}


def layout() -> list[html.Aside | html.Div | html.Section]:
    return [
        html.Aside([_classes(), _progress(), _model()], className="column"),
        html.Div(
            [_map(), html.Section(id=Id.HEATMAPS, className="card heatmaps")],
            className="column middle",
        ),
        html.Aside([html.Section(id="sample", className="card"), _queue()], className="column"),
        html.Section(id="audit", className="card"),
        html.Section(id="model-editor", className="card", hidden=True),
    ]


def _classes() -> html.Section:
    return html.Section(
        [html.H2("Classes"), html.Div(id="class-list"), html.Div(id="class-adder")],
        className="card classes",
    )


def _progress() -> html.Section:
    parts = [html.Div(id=name) for name in ("progress", "churn", "audit-offer")]
    return html.Section([html.H2("Progress"), *parts], className="card telling")


def _model() -> html.Section:
    edit = button("Change", id="edit-model", className="link", title="Choose or tune the model")
    return html.Section(
        [html.Div([html.H2("Model"), edit], className="heading"), html.Div(id="model-summary")],
        className="card model telling",
    )


def _map() -> html.Section:
    spaces = [
        button(name, title=hint, data={"space": space.value})
        for space, (name, hint) in _SPACES.items()
    ]
    tools = [
        button("Lasso", title="Drag to select", data={"drag": "lasso"}),
        button("Pan", title="Drag to move; scroll to zoom", data={"drag": "pan"}),
    ]
    focus = html.Div(id="pair-focus", hidden=True)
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
            html.Div([html.Div(id="map"), html.Div(id="map-wait"), focus], className="plot"),
            html.Div(id="map-legend", className="bar legend"),
        ],
        className="card map",
    )


def _queue() -> html.Section:
    tabs = [
        button("Up next", data={"pane": "up-next"}),
        button("Mixed pairs", data={"pane": "pairs"}),
        button(["Review", html.Span(id="review-count")], data={"pane": "review"}),
    ]
    order = html.Div(id="queue-order", className="bar")
    return html.Section(
        [
            html.Div(tabs, id="queue-tabs", className="segments"),
            html.Div([html.Div(id="queue"), order], id="up-next", className="pane"),
            html.Div(id="pairs", className="pane", hidden=True),
            html.Div(id="review", className="pane", hidden=True),
        ],
        className="card telling",
    )
