"""The study's maps: side by side, and as one map that moves."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from jgcviz.arrays import UNLABELED
from jgcviz.core.inspection.study.findings import Findings, Panel
from jgcviz.palette import HUES, NO_CLASS_COLOUR, PALETTE, colour_of
from jgcviz.web.figures.study_words import count_name, panel_figures
from jgcviz.web.figures.theme import (
    INK,
    MUTED,
    RULE,
    as_text,
    figure,
    key_below,
    key_entry,
    key_height,
)

_SYMBOLS = ("circle", "square", "triangle-up", "diamond")
_COLOURS = (*PALETTE, NO_CLASS_COLOUR)
_MOST_IN_KEY = 40  # the colours and symbols repeat beyond
_MOST_ACROSS, _LEAST_ACROSS = 5, 3
_GAP = 0.01
_MAP, _CAPTION, _PAGE = 240, 48, 1100  # pixels


def maps_in_rows(findings: Findings) -> go.Figure:
    key, count, titles = _key(findings), len(findings.panels), []
    rows = math.ceil(count / _MOST_ACROSS)
    across = math.ceil(count / rows)
    width, inner = (1 + _GAP) / max(across, _LEAST_ACROSS), rows * (_MAP + _CAPTION) - _CAPTION
    traces, layout = [*key], dict[str, Any]()
    for at, panel in enumerate(findings.panels):
        (row, column), suffix = divmod(at, across), str(at + 1) if at else ""
        left, top = (
            (1 + _GAP - across * width) / 2 + column * width,
            inner - row * (_MAP + _CAPTION),
        )
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        traces += [trace | axes for trace in _traces(findings, panel)]
        x, y = _axes([panel], suffix)
        layout[f"xaxis{suffix}"] = x | {"domain": [max(0, left), min(1, left + width - _GAP)]}
        layout[f"yaxis{suffix}"] = y | {"domain": [(top - _MAP) / inner, top / inner]}
        titles.append(_title(findings, panel, suffix))
    return figure(
        traces,
        annotations=titles,
        showlegend=True,
        legend=key_below(),
        margin={"l": 1, "r": 1, "t": _CAPTION, "b": 8},
        meta={"height": inner + _CAPTION + 8 + key_height(key, _PAGE)},
        **layout,
    )


def moving_map(findings: Findings) -> go.Figure:
    """The first count. ``figures/film.js`` moves through the frames that ``meta`` holds."""
    panels, key = findings.panels, _key(findings)
    across, up = _axes(panels, "")
    frames = [
        {
            "name": count_name(findings, panel.count),
            "figures": " · ".join(panel_figures(findings, panel)),
            "title": _title(findings, panel, ""),
            "traces": _traces(findings, panel),
        }
        for panel in panels
    ]
    names = [one.name for one in findings.classes] if len(key) > 1 else []
    return figure(
        [*_traces(findings, panels[0]), *key],
        annotations=[frames[0]["title"]],
        xaxis=across,
        yaxis=up,
        legend=key_below(),
        margin={"l": 1, "r": 1, "t": _CAPTION, "b": 2},
        meta={"frames": frames, "colours": _COLOURS, "names": names, "key": key_height(key, 760)},
    )


def _traces(findings: Findings, panel: Panel) -> list[dict[str, Any]]:
    """Every sample, and the labeled ones again on top. Ids let a point keep its place in motion."""
    known = findings.drawn_classes
    places = np.array([*(one.colour for one in findings.classes), 0])[known]
    colours = np.where(known == UNLABELED, len(PALETTE), places % len(PALETTE))
    symbols = np.array(_SYMBOLS)[places // len(HUES) % len(_SYMBOLS)]
    names = [*(as_text(one.name) for one in findings.classes), "none"]
    scale = [[at / len(PALETTE), colour] for at, colour in enumerate(_COLOURS)]

    def trace(nodes: Any, **marker: Any) -> dict[str, Any]:
        shapes = symbols[nodes].tolist() if places.max() >= len(HUES) else _SYMBOLS[0]
        tint = {
            "color": colours[nodes].tolist(),
            "colorscale": scale,
            "cmin": 0,
            "cmax": len(PALETTE),
        }
        return {
            "type": "scatter",
            "mode": "markers",
            "x": panel.positions[nodes, 0].astype(float).round(3).tolist(),
            "y": panel.positions[nodes, 1].astype(float).round(3).tolist(),
            "ids": nodes.astype(str).tolist(),
            "text": [f"{as_text(findings.drawn_ids[n])}<br>Class {names[known[n]]}" for n in nodes],
            "hoverinfo": "text",
            "showlegend": False,
            "marker": tint | marker | {"symbol": shapes},
        }

    size = 4 if len(known) > 400 else 6
    ring = 3 if panel.labeled.sum() <= 60 else 1.5  # many large rings would hide the rest
    return [
        trace(np.arange(len(known)), size=size, opacity=0.75),
        trace(np.flatnonzero(panel.labeled), size=size + ring, line={"color": INK, "width": 1}),
    ]


def _key(findings: Findings) -> list[dict[str, Any]]:
    entries = [
        key_entry(
            one.name,
            color=colour_of(one.colour),
            symbol=_SYMBOLS[one.colour // len(HUES) % len(_SYMBOLS)],
        )
        for one in (findings.classes if len(findings.classes) <= _MOST_IN_KEY else ())
    ]
    return [*entries, key_entry("labeled", color="white", line={"color": INK, "width": 1.2})]


def _axes(panels: Any, suffix: str) -> tuple[dict[str, Any], dict[str, Any]]:
    positions = np.vstack([panel.positions for panel in panels])
    low, high = positions.min(axis=0) - 0.15, positions.max(axis=0) + 0.15
    bare = {"showgrid": False, "zeroline": False, "showticklabels": False, "fixedrange": True}
    framed = bare | {"showline": True, "mirror": True, "linecolor": RULE}
    return (
        framed | {"range": [float(low[0]), float(high[0])], "anchor": f"y{suffix}"},
        framed | {"range": [float(low[1]), float(high[1])], "anchor": f"x{suffix}"},
    )


def _title(findings: Findings, panel: Panel, suffix: str) -> dict[str, Any]:
    figures = " · ".join(panel_figures(findings, panel))
    below = f'<span style="font-size:11px;color:{MUTED}">{figures}</span>'
    return {
        "text": f"<b>{count_name(findings, panel.count)}</b><br>{below}",
        "font": {"size": 14, "color": INK},
        "showarrow": False,
        "xref": f"x{suffix} domain",
        "x": 0.5,
        "xanchor": "center",
        "yref": f"y{suffix} domain",
        "y": 1,
        "yanchor": "bottom",
        "yshift": 1,
    }
