"""The figures that the page and the report share."""

import plotly.graph_objects as go

from jgcviz.core.inspection.study.findings import Findings
from jgcviz.web.figures.study_curves import curves, saving_curves
from jgcviz.web.figures.study_maps import maps_in_rows, moving_map
from jgcviz.web.figures.study_words import headings, settings_of
from jgcviz.web.figures.theme import when_saved

_HEADING = 86  # pixels


def figures_of(findings: Findings) -> dict[str, go.Figure]:
    """By the names that `headings` uses."""
    figures = {
        "maps": maps_in_rows(findings),
        "film": moving_map(findings),
        "accuracy": curves(findings, "accuracy"),
        "separation": curves(findings, "separation"),
        "saving": saving_curves(findings),
    }
    several = len(findings.plan.models) > 1
    sizes = {
        "maps": (1280, figures["maps"].layout.meta["height"] + _HEADING),
        "film": (800, 640 + figures["film"].layout.meta["key"]),
    }
    for name, (title, basis) in headings(is_replay=findings.is_replay).items():
        layout = figures[name].layout
        width, height = sizes.get(name, (1200 if several else 860, 540))
        margin = {side: max(layout.margin[side], 16) for side in "lrb"}
        settings = settings_of(findings)
        if several:  # the key names them, or else only the first is shown
            models = list(dict.fromkeys(findings.measurements["model"]))
            kept = "" if name in ("accuracy", "separation") else f"{models[0]}. "
            settings = kept + settings.removeprefix(f"{'; '.join(models)}. ")
        basis = headings(is_replay=findings.is_replay)["maps"][1] if name == "film" else basis
        saved = when_saved(title, f"{basis}. {settings}", width, height)
        saved |= {"margin": margin | {"t": layout.margin.t + _HEADING}}
        saved |= {"showlegend": layout.showlegend or name == "film"}
        layout.meta = (layout.meta or {}) | {"saved": saved}
    return figures


def board_classes(findings: Findings) -> str:
    """What ``study.css`` lays the cards out by."""
    traits = {
        "several": len(findings.plan.models) > 1,
        "compared": findings.comparison is not None,
        "still": len(findings.panels) == 1,
        "unordered": findings.is_replay and len(findings.panels) == 1,
    }
    return " ".join(name for name, holds in traits.items() if holds)
