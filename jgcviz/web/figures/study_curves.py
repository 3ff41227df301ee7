"""A measure against the label count, with its spread over the splits."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go

from jgcviz.core.inspection.study.findings import Findings
from jgcviz.palette import colour_of
from jgcviz.web.figures.study_words import STRATEGIES
from jgcviz.web.figures.theme import INK, RULE, as_text, figure, key_below

_COLOURS = {"random": "#7B8497", "border": "#E8601C", "queue": "#2450D8", "history": "#2450D8"}
_RIVALS = {
    "queue": ("jgcviz, default queue", _COLOURS["queue"]),
    "margin": ("Logistic regression, smallest margins", _COLOURS["border"]),
    "random": ("Logistic regression, at random", _COLOURS["random"]),
}
_MARGIN = {"l": 60, "r": 16, "t": 24, "b": 8}
_TICKS_APART = 0.08  # of the axis


def curves(findings: Findings, measure: Literal["accuracy", "separation"]) -> go.Figure:
    """Colour tells the strategies apart. With several models it tells those, in a panel each."""
    summary = findings.summary()
    models, strategies = (list(dict.fromkeys(summary[name])) for name in ("model", "strategy"))
    is_split, digits = len(models) > 1, ".1%" if measure == "accuracy" else ".2f"
    bands, lines = [], []
    for (model, strategy), curve in summary.groupby(["model", "strategy"], sort=False):
        at = strategies.index(strategy) if is_split else 0
        name = as_text(model, 44) if is_split else STRATEGIES[strategy]
        colour = colour_of(models.index(model)) if is_split else _COLOURS[strategy]
        line = _line(curve["count"], curve[f"{measure}_mean"], name, colour, digits)
        lines.append(line.update(xaxis=f"x{at + 1}", showlegend=at == 0))
        bands += [] if is_split else [_band(curve, measure, colour)]
    across = _count_axis(
        "Labels given" if findings.is_replay else "Labels a class",
        [panel.count for panel in findings.panels],
    )
    layout = _panels(across, strategies) if is_split else {"xaxis": across}
    extent = summary[[f"{measure}_{how}" for how in (["mean"] if is_split else ["min", "max"])]]
    name = "Agreement" if findings.is_replay else "Accuracy"
    up = _share_axis(name, extent) if measure == "accuracy" else _axis("Silhouette", extent, -1)
    shown = {"showlegend": not findings.is_replay, "legend": key_below(), "margin": _MARGIN}
    return figure([*bands, *lines], **layout, yaxis=up, **shown)


def saving_curves(findings: Findings) -> go.Figure:
    table, saving = findings.comparison, findings.saving
    if table is None or saving is None:
        return figure()
    lines = [
        _line(curve["labels"], curve["right"], *_RIVALS[asking], ".1%")
        for asking, curve in table.groupby("asking", sort=False)
    ]
    ends = {"queue": saving.labels, **saving.needed}
    level = {"type": "line", "y0": saving.right, "y1": saving.right}
    level |= {"x0": min(ends.values()), "x1": max(ends.values())}
    marks = [
        {"x": math.log10(labels), "y": saving.right, "text": f"<b>{labels:,}</b>"}
        | {"font": {"size": 13, "color": _RIVALS[asking][1]}, "arrowcolor": _RIVALS[asking][1]}
        | {"ax": 0, "ay": 34 if asking == "margin" else -20, "arrowwidth": 1, "arrowhead": 0}
        | {"xanchor": "right" if asking == "queue" else "left"}
        for asking, labels in ends.items()
    ]
    low, high = table["labels"].min(), table["labels"].max()
    usual = (digit * 10**power for power in range(5) for digit in (1, 2, 5))
    ticks = [tick for tick in usual if low <= tick <= high] or [low]
    return figure(
        lines,
        xaxis=_count_axis("Labels given", ticks, (low, high * 1.1)),
        yaxis=_share_axis("Right, of all samples", table[["right"]]),
        shapes=[level | {"line": {"color": INK, "width": 1, "dash": "dot"}}],
        annotations=marks,
        showlegend=True,
        legend=key_below(),
        margin=_MARGIN | {"t": 34},
    )


def _line(x: pd.Series, y: pd.Series, name: str, colour: str, digits: str) -> go.Scatter:
    return go.Scatter(
        x=x.tolist(),
        y=y.tolist(),
        name=name,
        mode="lines+markers",
        line={"color": colour, "width": 2.5},
        cliponaxis=False,
        hovertemplate=f"%{{y:{digits}}} at %{{x}}<br>{name}<extra></extra>",
    )


def _band(curve: pd.DataFrame, measure: str, colour: str) -> go.Scatter:
    counts = curve["count"].tolist()
    return go.Scatter(
        x=counts + counts[::-1],
        y=curve[f"{measure}_max"].tolist() + curve[f"{measure}_min"].tolist()[::-1],
        mode="none",
        fill="toself",
        fillcolor=colour,
        opacity=0.13,
        hoverinfo="skip",
        showlegend=False,
    )


def _panels(across: dict[str, Any], strategies: list[str]) -> dict[str, Any]:
    layout: dict[str, Any] = {"annotations": []}
    for at, strategy in enumerate(strategies):
        left, right = at / len(strategies), (at + 0.92) / len(strategies)
        layout[f"xaxis{at + 1 if at else ''}"] = across | {"domain": [left, right], "anchor": "y"}
        above = {"xref": "paper", "x": (left + right) / 2, "xanchor": "center"}
        above |= {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
        font = {"size": 13, "color": INK}
        layout["annotations"].append(above | {"text": STRATEGIES[strategy], "font": font})
    return layout


def _count_axis(
    title: str, counts: Sequence[int], span: tuple[float, float] | None = None
) -> dict[str, Any]:
    low, high = map(math.log10, span or (counts[0], counts[-1]))
    ticks = [counts[-1]]
    for count in counts[-2::-1]:
        ticks += [count] * (math.log10(ticks[-1] / count) > _TICKS_APART * (high - low))
    room = 0.05 * (high - low) or 0.3
    return _plain_axis(title) | {
        "type": "log",
        "range": [low - room, high + room],
        "tickvals": ticks[::-1],
        "tickangle": 0,
        "showgrid": False,
        "showline": True,
        "linecolor": RULE,
        "ticks": "outside",
        "tickcolor": RULE,
    }


def _share_axis(title: str, values: pd.DataFrame) -> dict[str, Any]:
    return _axis(title, values, 0) | {"tickformat": ".1~%"}


def _axis(title: str, values: pd.DataFrame, least: float) -> dict[str, Any]:
    """No measure passes 1."""
    known = values.stack().dropna()
    low, high = (float(known.min()), float(known.max())) if len(known) else (least, 1)
    room = max(0.06 * (high - low), 0.01)
    span = [max(least, low - room), min(1, high + room)]
    return _plain_axis(title) | {"range": span, "gridcolor": RULE, "tickformat": ".2f"}


def _plain_axis(title: str) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": 12}, "standoff": 8},
        "tickfont": {"size": 12},
        "ticklabelstandoff": 4,
        "zeroline": False,
        "automargin": True,  # or the key would take the room of the ticks
        "fixedrange": True,
    }
