"""The three small heatmaps under the map."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from dash.exceptions import PreventUpdate

from jgcviz.evaluation.graph_measures import within_class_share
from jgcviz.service.graph_excerpt import Excerpt
from jgcviz.web.figures.heatmap import IDEAL, WEIGHTS, Axis, Panel, heatmap, shared_top
from jgcviz.web.figures.theme import GRAPH_CONFIG, figure
from jgcviz.web.ids import Id
from jgcviz.web.stage import Stage


def layout() -> list[html.Div]:
    def tile(title: html.H2, graph: Id, caption: Id) -> html.Div:
        plot = dcc.Graph(id=graph, figure=figure(), config=GRAPH_CONFIG, responsive=True)
        return html.Div([title, html.P(id=caption), html.Div(plot, className="plot")])

    return [
        tile(html.H2("Initial S"), Id.HEATMAP_INITIAL, Id.CAPTION_INITIAL),
        tile(html.H2("Final S"), Id.HEATMAP_FINAL, Id.CAPTION_FINAL),
        tile(html.H2("Ideal S", id=Id.TITLE_IDEAL), Id.HEATMAP_IDEAL, Id.CAPTION_IDEAL),
    ]


def register(app: Dash, stage: Stage) -> None:
    @app.callback(
        output={
            "initial": Output(Id.HEATMAP_INITIAL, "figure"),
            "final": Output(Id.HEATMAP_FINAL, "figure"),
            "ideal": Output(Id.HEATMAP_IDEAL, "figure"),
            "initial_caption": Output(Id.CAPTION_INITIAL, "children"),
            "final_caption": Output(Id.CAPTION_FINAL, "children"),
            "ideal_caption": Output(Id.CAPTION_IDEAL, "children"),
            "ideal_title": Output(Id.TITLE_IDEAL, "children"),
        },
        inputs={"_": Input(Id.FIT, "data"), "uid": State(Id.PROJECT, "data")},
    )
    def draw(_: str, uid: str) -> dict[str, Any]:
        workspace = stage.scene_for(uid).workspace
        snapshot = workspace.model.snapshot()
        if snapshot is None:
            raise PreventUpdate
        excerpt, learned = Excerpt.of(workspace, snapshot), snapshot.fit.learned
        initial, final = excerpt.cut(learned.initial_affinity), excerpt.cut(learned.affinity)
        axis, limits = Axis.of(excerpt), (0, shared_top(initial, final))
        reference = excerpt.reference
        marked = "; ▸ last label" if axis.marked is not None else ""
        return {
            "initial": heatmap(Panel(initial, WEIGHTS, limits), axis),
            "final": heatmap(Panel(final, WEIGHTS, limits), axis),
            "ideal": heatmap(Panel(excerpt.ideal(), IDEAL, (0, 1)), axis),
            "initial_caption": _share(
                within_class_share(learned.initial_affinity, reference.classes)
            ),
            "final_caption": _share(within_class_share(learned.affinity, reference.classes)),
            "ideal_caption": f"{len(axis.ids)} samples near borders{marked}",
            "ideal_title": f"Ideal S, from {reference.source}",
        }


def _share(share: float | None) -> str:
    return "No classes yet" if share is None else f"{share:.1%} of all weight within classes"
