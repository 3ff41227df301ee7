"""The Graph page follows its controls and the model, but only while it is shown."""

from dataclasses import dataclass
from typing import Any

from dash import Dash, Input, Output, State
from dash.exceptions import PreventUpdate

from jgcviz.arrays import Array, fingerprint
from jgcviz.service import graph_excerpt
from jgcviz.service.graph_excerpt import Excerpt
from jgcviz.service.snapshot import Snapshot
from jgcviz.solvers.alternation import JgcMfme
from jgcviz.web.figures.heatmap import Axis, linked_heatmaps
from jgcviz.web.figures.objective import objective_curve
from jgcviz.web.figures.theme import figure
from jgcviz.web.graph_page.content import Content
from jgcviz.web.graph_page.layout import Panels, Show
from jgcviz.web.ids import Id
from jgcviz.web.stage import Stage

_WHERE = {
    "page": Input(Id.PAGE, "data"),
    "fit": Input(Id.FIT, "data"),
    "uid": State(Id.PROJECT, "data"),
}
_EMPTY = {
    Show.CLASSES: "Choose one or more classes that have samples.",
    Show.SELECTION: "Lasso some samples on the Label page first.",
    Show.NEIGHBOURHOOD: "Select a sample on the Label page, or type the id of one.",
}


@dataclass(frozen=True)
class _Choice:
    show: str
    panels: str
    classes: list[int] | None
    sample: str | None
    selection: list[int] | None


def register(app: Dash, stage: Stage) -> None:
    def snapshot_at(where: dict[str, Any]) -> Snapshot:
        snapshot = (
            where["page"] == "graph" and stage.scene_for(where["uid"]).workspace.model.snapshot()
        )
        if not snapshot:
            raise PreventUpdate
        return snapshot

    def content_at(where: dict[str, Any], round_: int | None) -> Content:
        snapshot = snapshot_at(where)
        last = len(snapshot.fit.learned.graphs) - 1
        shown = last if round_ is None else min(max(int(round_), 0), last)
        return Content(stage.scene_for(where["uid"]).workspace, snapshot, shown)

    @app.callback(
        output={
            "slider": {
                name: Output(Id.GRAPH_ROUND, name) for name in ("max", "value", "marks", "disabled")
            },
            "classes": Output(Id.GRAPH_CLASSES, "options"),
            "note": Output(Id.GRAPH_OBJECTIVE_NOTE, "children"),
        },
        inputs={"where": _WHERE},
    )
    def set_controls(where: dict[str, Any]) -> dict[str, Any]:
        return _controls(snapshot_at(where))

    @app.callback(
        Output(Id.GRAPH_OBJECTIVE, "figure"),
        Output(Id.GRAPH_FIGURES, "children"),
        inputs={"where": _WHERE, "round_": Input(Id.GRAPH_ROUND, "value")},
    )
    def measure(where: dict[str, Any], round_: int | None) -> tuple[Any, Any]:
        content = content_at(where, round_)
        objective = content.snapshot.fit.learned.objective
        return objective_curve(objective, content.round), content.figures()

    @app.callback(
        Output(Id.GRAPH_HEATMAPS, "figure"),
        Output(Id.GRAPH_ROWS, "data"),
        Output(Id.GRAPH_NOTE, "children"),
        inputs={
            "where": _WHERE,
            "round_": Input(Id.GRAPH_ROUND, "value"),
            "choice": {
                "show": Input(Id.GRAPH_SHOW, "value"),
                "panels": Input(Id.GRAPH_PANELS, "value"),
                "classes": Input(Id.GRAPH_CLASSES, "value"),
                "sample": Input(Id.GRAPH_SAMPLE, "value"),
                "selection": Input(Id.SELECTION, "data"),
            },
        },
    )
    def draw(where: dict[str, Any], round_: int | None, choice: dict[str, Any]) -> tuple[Any, ...]:
        return _heatmaps(content_at(where, round_), _Choice(**choice))

    _register_in_browser(app)


def _register_in_browser(app: Dash) -> None:
    for control, show in (Id.GRAPH_CLASSES, Show.CLASSES), (Id.GRAPH_SAMPLE, Show.NEIGHBOURHOOD):
        app.clientside_callback(
            f"(show) => show === '{show}' ? {{}} : {{display: 'none'}}",
            Output(control, "style"),
            Input(Id.GRAPH_SHOW, "value"),
        )
    for event in "hoverData", "clickData":  # graph_page.js listens
        app.clientside_callback(
            f"(...detail) => void dispatchEvent(new CustomEvent('{event}', {{detail}}))",
            Input(Id.GRAPH_HEATMAPS, event),
            State(Id.GRAPH_ROWS, "data"),
            prevent_initial_call=True,
        )


def _controls(snapshot: Snapshot) -> dict[str, Any]:
    last, method = len(snapshot.fit.learned.graphs) - 1, snapshot.fit.choice.method
    note = "The slider picks the round that is shown."
    if not isinstance(method, JgcMfme):
        note = "This model keeps its graph as it is."
    elif last == 0:
        note = "The graph is learned once two classes have labels."
    elif method.feedback or method.learn_metric:
        note = "The extensions add to the paper's objective, so it need not fall."
    marks = {at: str(at) for at in range(0, last + 1, max(1, last // 10))}
    living = snapshot.labels.classes.living.values()
    return {
        "slider": {"max": max(1, last), "value": last, "marks": marks, "disabled": last == 0},
        "classes": [{"label": one.name, "value": one.id} for one in living],
        "note": note,
    }


def _heatmaps(content: Content, choice: _Choice) -> tuple[Any, list[int] | None, str]:
    by_view, snapshot = choice.panels == Panels.VIEWS, content.snapshot
    if choice.show == Show.SUMMARY:
        panels, axis = content.class_panels(by_view)
        note = "Each row shows where a class's weight goes."
        return linked_heatmaps(panels, axis, fingerprint(axis, by_view)), None, note
    nodes = _nodes(content, choice)
    if nodes is not None and len(nodes) == 0:
        return figure(), None, _EMPTY[Show(choice.show)]
    excerpt = Excerpt.of(content.workspace, snapshot, nodes)
    panels, view_key = content.sample_panels(excerpt, by_view), fingerprint(excerpt.nodes, by_view)
    return (
        linked_heatmaps(panels, Axis.of(excerpt), view_key),
        snapshot.ground.rows[excerpt.nodes].tolist(),
        f"{len(excerpt.nodes)} samples. Drag to zoom; double-click to go back.",
    )


def _nodes(content: Content, choice: _Choice) -> Array | None:
    snapshot, count = content.snapshot, len(content.workspace.dataset)
    rows = [row for row in choice.selection or () if 0 <= row < count]
    match choice.show:
        case Show.FIRST:
            return graph_excerpt.first_by_class(content.reference)
        case Show.CLASSES:
            return graph_excerpt.of_classes(snapshot, content.reference, choice.classes or [])
        case Show.SELECTION:
            return graph_excerpt.of_rows(snapshot, rows)
        case Show.NEIGHBOURHOOD:
            if choice.sample:
                row = content.workspace.row_of.get(choice.sample)
                rows = [] if row is None else [row]
            return graph_excerpt.around(snapshot, graph_excerpt.of_rows(snapshot, rows))
    return None
