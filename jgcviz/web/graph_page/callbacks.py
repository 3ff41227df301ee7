"""The Graph page follows its controls and the model, but only while it is shown."""

from typing import Any, TypeVar

from dash import Dash, Input, Output, State, ctx
from dash.exceptions import PreventUpdate

from jgcviz.arrays import fingerprint
from jgcviz.core.inspection.heatmaps import Heatmaps, Rounds, Show
from jgcviz.web.figures.heatmap import class_key, domains_of, linked_heatmaps
from jgcviz.web.figures.objective import objective_curve
from jgcviz.web.figures.theme import figure, key_height, when_saved
from jgcviz.web.graph_page.layout import Panels
from jgcviz.web.graph_page.panels import account_of, panels_of, table_of
from jgcviz.web.ids import Id
from jgcviz.web.library import Library
from jgcviz.web.requests import person_of
from jgcviz.web.service import PageService
from jgcviz.words import counted

T = TypeVar("T")
_WHERE = {
    "page": Input(Id.PAGE, "data"),
    "fit": Input(Id.FIT, "data"),
    "author": Input(Id.AUTHOR, "data"),
    "uid": State(Id.PROJECT, "data"),
}
_OF_NEIGHBOURHOOD = {Id.FOCUS, Id.GRAPH_SAMPLE}
_EMPTY = {
    Show.CLASSES: "Choose one or more classes that have samples.",
    Show.SELECTION: "Lasso some samples on the Label page first.",
    Show.NEIGHBOURHOOD: "Select a sample, or type the id of one.",
}


def register(app: Dash, library: Library) -> None:
    def project_at(where: dict[str, Any]) -> PageService:
        return _needed(library.project(where["uid"]) if where["page"] == "graph" else None)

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
        return _controls(_needed(project_at(where).rounds(person_of(where["author"]), whole=False)))

    @app.callback(
        Output(Id.GRAPH_OBJECTIVE, "figure"),
        Output(Id.GRAPH_FIGURES, "children"),
        Output(Id.GRAPH_CHANGES, "children"),
        inputs={"where": _WHERE, "round_": Input(Id.GRAPH_ROUND, "value")},
    )
    def measure(where: dict[str, Any], round_: int | None) -> tuple[Any, ...]:
        rounds = _needed(project_at(where).rounds(person_of(where["author"]), round_))
        curve = objective_curve(rounds.objective, rounds.shown)
        return curve, table_of(rounds), account_of(_needed(rounds.changes), rounds)

    @app.callback(
        Output(Id.GRAPH_HEATMAPS, "figure"),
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
                "focus": Input(Id.FOCUS, "data"),
            },
        },
    )
    def draw(where: dict[str, Any], round_: int | None, choice: dict[str, Any]) -> tuple[Any, ...]:
        by_view = choice.pop("panels") == Panels.VIEWS
        selection, focus = choice.pop("selection") or {}, choice.pop("focus")
        if choice["show"] == Show.NEIGHBOURHOOD:
            selection = {"rows": focus}
        elif ctx.triggered_id and set(ctx.triggered_prop_ids.values()) <= _OF_NEIGHBOURHOOD:
            raise PreventUpdate
        choice |= {"rows": selection.get("rows"), "selected": selection.get("count")}
        chosen = {name: value for name, value in choice.items() if value}
        person = person_of(where["author"])
        found = project_at(where).heatmaps(person, round_=round_, by_view=by_view, **chosen)
        return _heatmaps(_needed(found), choice["show"], is_by_id=bool(choice["sample"]))

    _register_in_browser(app)


def _register_in_browser(app: Dash) -> None:
    for control, show in (Id.GRAPH_CLASSES, Show.CLASSES), (Id.GRAPH_SAMPLE, Show.NEIGHBOURHOOD):
        app.clientside_callback(
            f"(show) => show === '{show}' ? {{}} : {{display: 'none'}}",
            Output(control, "style"),
            Input(Id.GRAPH_SHOW, "value"),
        )
    app.clientside_callback(  # graph_cells.js listens
        "(figure) => void dispatchEvent(new CustomEvent('heatmaps', {detail: figure.layout.meta}))",
        Input(Id.GRAPH_HEATMAPS, "figure"),
        prevent_initial_call=True,
    )


def _needed(value: T | None) -> T:
    if value is None:
        raise PreventUpdate
    return value


def _controls(rounds: Rounds) -> dict[str, Any]:
    last = rounds.last
    marks = {at: str(at) for at in range(0, last + 1, max(1, last // 10))}
    return {
        "slider": {"max": max(1, last), "value": last, "marks": marks, "disabled": last == 0},
        "classes": [{"label": name, "value": at} for at, name in rounds.classes.items()],
        "note": rounds.note,
    }


def _heatmaps(found: Heatmaps, show: Show, *, is_by_id: bool) -> tuple[Any, str]:
    side = found.side
    if not side.names:
        return figure(), " ".join(found.notes) or _EMPTY.get(show, "")
    samples = f"{counted(len(side.names), 'sample')}."
    what = samples if side.rows else "Each row: where a class's weight goes."
    note = " ".join([what, f"The bands show {found.basis}.", *found.notes])
    view_key = fingerprint(side.rows or side.names, bool(found.views))
    panels = panels_of(found)
    drawn = linked_heatmaps(panels, side, view_key)
    saved = when_saved(show, note, 1000, 980 + key_height(class_key(side), 1000))
    saved |= {"margin": {"l": 30, "r": 10, "t": 124, "b": 16}} | domains_of(drawn)
    asked = side.marked if is_by_id and show == Show.NEIGHBOURHOOD else None
    focus = side.rows[asked] if side.rows and asked is not None else None
    cells = {"rows": side.rows, "names": side.names, "captions": [one.caption for one in panels]}
    drawn.layout.meta = cells | {"focus": focus, "saved": saved}
    return drawn, note
