"""Heatmaps of an excerpt of a graph, with a band of class colours along two sides."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, cycle, groupby
from typing import Any, Final

import numpy as np
import plotly.graph_objects as go

from jgcviz.arrays import Array
from jgcviz.core.inspection.heatmaps import Side
from jgcviz.palette import HUES, NO_CLASS_COLOUR, PALETTE, SPARE_COLOURS, colour_of
from jgcviz.web.figures.theme import INK, RULE, as_text, figure, key_below, key_entry

WEIGHTS: Final = ((0, "#FFFFFF"), (0.02, "#D5DDF3"), (0.35, "#5B79D0"), (1, "#101B4D"))
CHANGE: Final = ((0, "#B3420C"), (0.5, "#FFFFFF"), (1, "#1B3A9C"))
IDEAL: Final = ((0, "#FFFFFF"), (1, "#5B79D0"))
_BAND = (2, 10)  # pixels from the edge, so that it stays as it is in a zoom
_GAP = 0.085  # of the height, for the titles
_MOST_IN_KEY = len(HUES) + len(SPARE_COLOURS)
_UNKEYED = "#D3D7DF", "#E9EBF0"  # in turn, for the classes beyond the key

Scale = Sequence[tuple[float, str]]
Limits = tuple[float, float]


def shared_top(*graphs: Array) -> float:
    """One scale for several graphs, which a few heavy edges cannot wash out."""
    weights = np.concatenate([graph[graph > 0] for graph in graphs])
    return float(np.quantile(weights, 0.95)) if len(weights) else 1.0


@dataclass(frozen=True)
class Panel:
    weights: Array
    scale: Scale
    limits: Limits
    title: str
    measure: str
    caption: str  # of one cell's number, as plain text


def linked_heatmaps(panels: Sequence[Panel], axis: Side, view_key: str) -> go.Figure:
    """A grid of heatmaps that zoom together. The zoom lasts for as long as ``view_key`` does."""
    columns = math.ceil(math.sqrt(len(panels)))
    rows = math.ceil(len(panels) / columns)
    across, down = _sides(axis)
    layout: dict[str, Any] = {"shapes": [], "annotations": []}
    traces: list[Any] = []
    for place, panel in enumerate(panels):
        row, column = divmod(place, columns)
        left, right = column / columns, (column + 1) / columns - (0.11 if columns < 3 else 0.085)
        top = 1 - row * (1 + _GAP) / rows
        bottom = max(0, top - (1 + _GAP) / rows + _GAP)
        name = str(place + 1) if place else ""
        x, y = f"x{name}", f"y{name}"
        tie = ({"matches": "x"}, {"matches": "y"}) if place else ({}, {"scaleanchor": "x"})
        layout[f"xaxis{name}"] = across | tie[0] | {"domain": [left, right], "anchor": y}
        layout[f"yaxis{name}"] = down | tie[1] | {"domain": [bottom, top], "anchor": x}
        layout["shapes"] += _class_marks(axis, x, y)
        above = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0.5, "y": 1}
        above |= {"yanchor": "bottom", "yshift": _BAND[1], "showarrow": False}
        font = {"size": 13 if columns < 3 else 11, "color": INK, "weight": 600}
        layout["annotations"].append(above | {"text": panel.title, "font": font})
        bar = {"x": right, "y": (bottom + top) / 2, "len": (top - bottom) / 2, "thickness": 7}
        sharing = [other.weights for other in panels if other.limits == panel.limits]
        bar |= {"outlinewidth": 0, "xpad": 5} | _ticks(panel.limits, np.array(sharing))
        is_last = place == len(panels) - 1  # views share one scale
        traces.append(_cells(panel, name, colorbar=bar, showscale=columns < 3 or is_last))
    return figure(
        [*traces, *class_key(axis)],
        **layout,
        uirevision=view_key,
        showlegend=True,
        legend=key_below(maxheight=0.25),
        margin={"l": 18, "r": 0, "t": 32, "b": 8},
    )


def domains_of(drawn: go.Figure) -> dict[str, Any]:
    """Plotly shrinks them to keep the cells square, so a file of another size needs them anew."""
    names = (name for name in drawn.layout if name.startswith(("xaxis", "yaxis")))
    return {name: {"domain": drawn.layout[name].domain} for name in names}


def class_key(axis: Side) -> list[dict[str, Any]]:
    classes = _class_colours(axis).items()
    key = [key_entry(name, color=colour, symbol="square") for (name, _), colour in classes]
    more = key_entry(f"and {len(key) - _MOST_IN_KEY} more", color=_UNKEYED[0], symbol="square")
    return key if len(key) <= _MOST_IN_KEY else [*key[:_MOST_IN_KEY], more]


def _class_colours(axis: Side) -> dict[tuple[str, int | None], str]:
    """A band has no marker to tell two classes of one colour apart, so the second gets a spare."""
    classes = list(dict.fromkeys(zip(axis.names, axis.colours, strict=True)))
    own = [colour_of(place) for _, place in classes[:_MOST_IN_KEY]]
    spares = (colour for colour in (*SPARE_COLOURS, *PALETTE) if colour not in own)
    keyed = [
        next(spares) if colour in own[:at] and colour != NO_CLASS_COLOUR else colour
        for at, colour in enumerate(own)
    ]
    return dict(zip(classes, chain(keyed, cycle(_UNKEYED)), strict=False))


def _ticks(limits: Limits, weights: Array) -> dict[str, Any]:
    """The scale's ends say whether cells lie beyond them."""
    low, high = limits
    texts = [f"{value:.2g}" for value in (low, (low + high) / 2, high)]
    texts[0] = f"≤{texts[0]}" if weights.min() < low else texts[0]
    texts[2] = f"≥{texts[2]}" if weights.max() > high else texts[2]
    return {"tickvals": [low, (low + high) / 2, high], "ticktext": texts}


def _cells(panel: Panel, axis_name: str, **more: Any) -> go.Heatmap:
    return go.Heatmap(
        z=panel.weights,
        zmin=panel.limits[0],
        zmax=panel.limits[1],
        colorscale=panel.scale,
        xaxis=f"x{axis_name}",
        yaxis=f"y{axis_name}",
        hovertemplate=f"%{{y}}<br>to %{{x}}<br>{panel.measure} %{{z:.3f}}<extra></extra>",
        **more,
    )


def _sides(axis: Side) -> tuple[dict[str, Any], dict[str, Any]]:
    captions = [
        f"{as_text(axis.ids[at])} ({name})" if axis.ids else name
        for at, name in enumerate(map(as_text, axis.names))
    ]
    side = {
        "showticklabels": False,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
        "hoverformat": "d",
        # An alias turns a position into its caption, without a caption for every cell.
        "labelalias": {str(place): caption for place, caption in enumerate(captions)},
        "constrain": "domain",
        "showline": True,
        "mirror": True,
        "linecolor": RULE,
    }
    span = [-0.5, len(captions) - 0.5]
    return side | {"range": span}, side | {"range": span[::-1]}


def _class_marks(axis: Side, x: str, y: str) -> list[dict[str, Any]]:
    """One path for each colour: Plotly draws every shape on its own, and slowly."""
    above = {"xref": x, "yref": f"{y} domain", "ysizemode": "pixel", "yanchor": 1}
    beside = {"yref": y, "xref": f"{x} domain", "xsizemode": "pixel", "xanchor": 0}
    (near, far), shapes = _BAND, []
    by_class = _class_colours(axis)
    colours = [by_class[one] for one in zip(axis.names, axis.colours, strict=True)]
    for colour in dict.fromkeys(colours):
        runs = [(start, end) for own, start, end in _runs(colours) if own == colour]
        fill = {"fillcolor": colour, "line": {"width": 0}}
        tops = "".join(f"M{start},{near}H{end}V{far}H{start}Z" for start, end in runs)
        sides = "".join(f"M{-near},{start}V{end}H{-far}V{start}Z" for start, end in runs)
        shapes += [above | fill | {"path": tops}, beside | fill | {"path": sides}]
    boxes = "".join(f"M{a},{a}H{b}V{b}H{a}Z" for _, a, b in _runs(axis.blocks or axis.names))
    shapes.append({"xref": x, "yref": y, "path": boxes, "line": {"width": 0.8, "color": "#8A93A6"}})
    if axis.marked is not None:
        arrow = {"ysizemode": "pixel", "yanchor": axis.marked, "path": "M-14,-6L0,0L-14,6Z"}
        shapes.append(beside | arrow | {"fillcolor": INK, "line": {"width": 1, "color": "white"}})
    return [shape | {"type": "path", "opacity": 1} for shape in shapes]


def _runs(values: Sequence[object]) -> list[tuple[object, float, float]]:
    """Each stretch of equal values, with its two ends on the axis."""
    runs, start = [], -0.5
    for value, run in groupby(values):
        runs.append((value, start, start := start + len(list(run))))
    return runs
