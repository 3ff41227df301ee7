"""Colours and Plotly settings that every figure shares."""

from html import escape
from typing import Any, Final

import plotly.graph_objects as go

# Paul Tol's muted scheme and one orange: they stay apart under the common colour blindnesses.
# Beyond ten classes the colours repeat with another marker.
PALETTE: Final = (
    *("#332288", "#E8601C", "#44AA99", "#CC6677", "#88CCEE"),
    *("#117733", "#DDCC77", "#882255", "#999933", "#AA4499"),
)
NO_CLASS_COLOUR: Final = "#A9AFBC"
INK: Final = "#1C2230"
MUTED: Final = "#626B7F"
RULE: Final = "#E3E6EC"
FONT: Final = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"

GRAPH_CONFIG: Final[Any] = {
    "showSendToCloud": False,
    "displaylogo": False,
    "displayModeBar": False,
    "showTips": False,
}


def colour_of(place: int | None) -> str:
    return NO_CLASS_COLOUR if place is None else PALETTE[place % len(PALETTE)]


def as_text(text: str, longest: int = 60) -> str:
    """Plotly reads tags in its labels and ``%{...}`` in its templates; users' text has neither."""
    shortened = text if len(text) <= longest else f"{text[: longest - 1]}…"
    return escape(shortened, quote=False).replace("%", "&#37;")


def figure(data: list[Any] | None = None, **layout: Any) -> go.Figure:
    plain = {
        "template": {},
        "font": {"family": FONT, "size": 11, "color": MUTED},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "showlegend": False,
        "hoverlabel": {"bgcolor": "white", "bordercolor": RULE, "font": {"color": INK}},
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
    }
    return go.Figure(data, plain | layout)
