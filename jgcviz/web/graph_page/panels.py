"""The Graph page's panels and its table, from the project's numbers."""

from typing import Any

import numpy as np
from dash import html

from jgcviz.core.inspection.changes import Changes
from jgcviz.core.inspection.heatmaps import Heatmaps, Rounds
from jgcviz.web.figures.heatmap import CHANGE, IDEAL, WEIGHTS, Panel, shared_top
from jgcviz.web.figures.theme import as_text


def panels_of(found: Heatmaps) -> list[Panel]:
    measure = "share" if found.side.rows is None else "weight"
    if found.views:
        limits = 0, shared_top(*found.graphs)
        return [
            Panel(graph, WEIGHTS, limits, f"{as_text(name, 18)}, weight {weight:.0%}", measure)
            for (name, weight), graph in zip(found.views, found.graphs, strict=True)
        ]
    initial, later, ideal = found.graphs
    limits, reach = (0, shared_top(initial, later)), shared_top(np.abs(later - initial))
    name = "Final S" if found.round is None else f"S after round {found.round}"
    return [
        Panel(initial, WEIGHTS, limits, "Initial S", measure),
        Panel(later, WEIGHTS, limits, name, measure),
        Panel(ideal, IDEAL, (0, 1), f"Ideal S, from {found.basis}", measure),
        Panel(later - initial, CHANGE, (-reach, reach), "Gained in blue, lost in red", "change"),
    ]


def account_of(changes: Changes) -> list[Any]:
    def table(title: str, rows: list[tuple[str, str, bool]]) -> list[Any]:
        body = [
            html.Tr(
                [html.Td(name, title=name), html.Td(text, className="gained" if rose else "lost")]
            )
            for name, text, rose in rows
        ]
        return [html.H3(title), html.Table(html.Tbody(body))] if rows else []

    if changes.moved < 0.0005:
        return [html.P("Next to nothing: the final S is the initial one.", className="hint")]
    edges = [(f"{a} → {b}", f"{x:.2f} to {y:.2f}", y > x) for a, b, x, y in changes.edges]
    views = [(name, f"{x:.0%} to {y:.0%}", y > x) for name, x, y in changes.views]
    features = [(name, f"{gain:+.0%}", gain > 0) for name, gain in changes.features]
    return [
        html.P(
            f"{changes.moved:.1%} of the weight has moved. {changes.added:,} edges are new, "
            f"and {changes.cut:,} are cut."
        ),
        *table("Edges that gained and lost most", edges),
        *table("The views' shares", views),
        *table("How alike neighbours are in", features),
    ]


def table_of(rounds: Rounds) -> list[html.Table | html.P]:
    columns = rounds.figures
    judged = {
        "Within classes*": [_percent(one.within) for one in columns],
        "Distance to ideal*": [_percent(one.distance) for one in columns],
    }
    rows = {
        **(judged if rounds.is_truth else {}),
        "Components": [f"{one.components:,}" for one in columns],
        **{
            f"{name} degree": [f"{one.degrees[at]:,}" for one in columns]
            for at, name in enumerate(["Least", "Median", "Most"])
        },
    }
    shown = "Final" if rounds.shown == rounds.last else f"Round {rounds.shown}"
    header = html.Tr([html.Th(cell) for cell in ["", "Initial", shown, "Ideal*"]])
    body = [html.Tr([html.Td(cell) for cell in [name, *cells]]) for name, cells in rows.items()]
    basis = "the ground truth" if rounds.is_truth else "the model's own predictions, right or not"
    return [
        html.Table(html.Tbody([header, *body])),
        html.P(f"Of the whole graph. *Rests on {basis}.", className="hint"),
    ]


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
