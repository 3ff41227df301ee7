"""The Graph page's panels and its table, from the project's numbers."""

from typing import Any

import numpy as np
from dash import html

from jgcviz.arrays import Array
from jgcviz.core.inspection.changes import Changes
from jgcviz.core.inspection.heatmaps import Heatmaps, Rounds
from jgcviz.web.figures.heatmap import CHANGE, IDEAL, WEIGHTS, Limits, Panel, Scale, shared_top
from jgcviz.web.figures.theme import as_text
from jgcviz.words import counted


def panels_of(found: Heatmaps) -> list[Panel]:
    is_by_class = found.side.rows is None
    measure = "share" if is_by_class else "weight"

    def top_of(*graphs: Array) -> float:
        """The few cells of a class with itself are the point, and no outliers."""
        most = max(float(graph.max()) for graph in graphs)
        return most if is_by_class and most > 0 else shared_top(*graphs)

    def panel(graph: Array, scale: Scale, limits: Limits, name: str, title: str = "") -> Panel:
        caption = f"{measure.capitalize()} in {name}"
        return Panel(graph, scale, limits, title or name[0].upper() + name[1:], measure, caption)

    if found.views:
        limits = 0, top_of(*found.graphs)
        return [
            panel(graph, WEIGHTS, limits, name, f"{as_text(name, 18)}, weight {weight:.0%}")
            for (name, weight), graph in zip(found.views, found.graphs, strict=True)
        ]
    initial, later, ideal = found.graphs
    change = later - initial
    limits, reach = (0, top_of(initial, later)), top_of(np.abs(change))
    name = "final S" if found.round is None else f"S after round {found.round}"
    return [
        panel(initial, WEIGHTS, limits, "initial S"),
        panel(later, WEIGHTS, limits, name),
        panel(ideal, IDEAL, (0, 1), "ideal S", f"Ideal S, from {found.basis}"),
        Panel(change, CHANGE, (-reach, reach), "Gained in blue, lost in red", "change", "Change"),
    ]


def account_of(changes: Changes, rounds: Rounds) -> list[Any]:
    def table(title: str, rows: list[tuple[str, str, bool]]) -> list[Any]:
        body = [
            html.Tr(
                [html.Td(name, title=name), html.Td(text, className="gained" if rose else "lost")]
            )
            for name, text, rose in rows
        ]
        return [html.H3(title), html.Table(html.Tbody(body))] if rows else []

    is_final = rounds.shown == rounds.last
    if rounds.shown == 0 and not is_final:
        return [html.P("Nothing yet: round 0 is the initial S.", className="hint")]
    if changes.moved < 0.0005:
        name = "the final S" if is_final else f"S after round {rounds.shown}"
        return [html.P(f"Next to nothing: {name} is the initial one.", className="hint")]
    edges = [(f"{a} → {b}", f"{x:.2f} to {y:.2f}", y > x) for a, b, x, y in changes.edges]
    views = [(name, f"{x:.0%} to {y:.0%}", y > x) for name, x, y in changes.views]
    features = [(name, f"{gain:+.0%}", gain > 0) for name, gain in changes.features]
    until = "" if is_final else f" by round {rounds.shown}"
    return [
        html.P(
            f"{changes.moved:.1%} of the weight has moved{until}. "
            f"{counted(changes.added, 'edge is', 'edges are')} new, "
            f"and {counted(changes.cut, 'is', 'are')} cut."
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
