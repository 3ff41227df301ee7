"""The solver's objective, round by round."""

from collections.abc import Sequence

import plotly.graph_objects as go

from jgcviz.web.figures.theme import RULE, figure


def objective_curve(objective: Sequence[float], shown: int) -> go.Figure:
    rounds = list(range(len(objective)))
    curve = go.Scatter(
        x=rounds,
        y=list(objective),
        mode="lines+markers",
        line={"color": "#2450D8", "width": 2},
        marker={"size": [12 if at == shown else 6 for at in rounds], "opacity": 1},
        cliponaxis=False,
        hovertemplate="Round %{x}: %{y:.6g}<extra></extra>",
    )
    plain = {"zeroline": False, "gridcolor": RULE, "automargin": True, "fixedrange": True}
    return figure(
        [curve],
        xaxis=plain | {"showgrid": False, "dtick": max(1, len(rounds) // 6)},
        yaxis=plain | {"nticks": 4},
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
    )
