"""A heatmap of an excerpt of a graph, with a band of class colours along two sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Final

import numpy as np
import plotly.graph_objects as go

from jgcviz.arrays import Array
from jgcviz.web.figures.theme import INK, RULE, as_text, figure

WEIGHTS: Final = ((0, "#FFFFFF"), (0.02, "#D5DDF3"), (0.35, "#5B79D0"), (1, "#101B4D"))
IDEAL: Final = ((0, "#FFFFFF"), (1, "#5B79D0"))


@dataclass(frozen=True)
class Axis:
    """The samples along both sides of a heatmap, ordered by class."""

    ids: Sequence[str]
    names: Sequence[str]
    colours: Sequence[str]
    marked: int | None = None


def shared_top(*graphs: Array) -> float:
    """One scale for several graphs, which a few heavy edges cannot wash out."""
    weights = np.concatenate([graph[graph > 0] for graph in graphs])
    return float(np.quantile(weights, 0.95)) if len(weights) else 1.0


def heatmap(
    weights: Array, axis: Axis, scale: Sequence[tuple[float, str]], limits: tuple[float, float]
) -> go.Figure:
    size = len(weights)
    band = 0.035 * size
    captions = [
        f"{as_text(sample)} ({as_text(name)})"
        for sample, name in zip(axis.ids, axis.names, strict=True)
    ]
    cells = go.Heatmap(
        z=weights,
        zmin=limits[0],
        zmax=limits[1],
        colorscale=scale,
        showscale=False,
        hovertemplate="%{y}<br>to %{x}<br>weight %{z:.3f}<extra></extra>",
    )
    # An alias turns a position into its caption, without a caption for each of the n x n cells.
    side = {
        "showticklabels": False,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
        "hoverformat": "d",
        "labelalias": {str(place): caption for place, caption in enumerate(captions)},
        "constrain": "domain",
    }
    span = [-0.5 - 1.4 * band, size - 0.5]
    return figure(
        [cells],
        xaxis=side | {"range": span},
        yaxis=side | {"range": span[::-1], "scaleanchor": "x"},
        shapes=_class_marks(axis, band),
        dragmode=False,
    )


def _class_marks(axis: Axis, band: float) -> list[dict[str, Any]]:
    """One path for each colour: Plotly draws every shape on its own, and slowly."""
    outer, inner = -0.5 - 1.4 * band, -0.5 - 0.4 * band
    bands: dict[str, str] = {}
    outlines, start = "", -0.5
    for (_, colour), run in groupby(zip(axis.names, axis.colours, strict=True)):
        end = start + len(list(run))
        across = f"M{start},{outer}H{end}V{inner}H{start}Z"
        bands[colour] = f"{bands.get(colour, '')}{across}M{outer},{start}H{inner}V{end}H{outer}Z"
        outlines += f"M{start},{start}H{end}V{end}H{start}Z"
        start = end
    shapes: list[dict[str, Any]] = [
        {"path": path, "fillcolor": colour, "line": {"width": 0}} for colour, path in bands.items()
    ]
    shapes.append(
        {"path": f"M-0.5,-0.5H{start}V{start}H-0.5Z", "line": {"width": 1, "color": RULE}}
    )
    shapes.append({"path": outlines, "line": {"width": 0.7, "color": "#AEB5C4"}})
    if axis.marked is not None:
        row = f"M{outer},{axis.marked - band}L-0.5,{axis.marked}L{outer},{axis.marked + band}Z"
        shapes.append({"path": row, "fillcolor": INK, "line": {"width": 1, "color": "white"}})
    return [shape | {"type": "path", "opacity": 1} for shape in shapes]
