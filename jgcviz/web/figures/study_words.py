"""How the study's figures, page and report name what they show."""

import math
from typing import Final

from jgcviz.core.inspection.study.findings import Findings, Panel
from jgcviz.words import counted

OUTDATED: Final = "Out of date: the project has changed since this study was run."
STRATEGIES: Final = {
    "random": "Random labels",
    "border": "Border labels",
    "queue": "Default queue",
    "history": "Your labels",
}


def count_name(findings: Findings, count: int) -> str:
    labels = counted(count, "label")
    return labels if findings.is_replay else f"{labels} a class"


def panel_figures(findings: Findings, panel: Panel) -> list[str]:
    share = f"{panel.accuracy:.1%} {'as now' if findings.is_replay else 'right'}"
    parts = (share, panel.accuracy), (f"separation {panel.separation:.2f}", panel.separation)
    return [text for text, value in parts if not math.isnan(value)]


def headings(*, is_replay: bool) -> dict[str, tuple[str, str]]:
    """Each figure's title, and what it rests on."""
    if is_replay:
        return {
            "maps": ("The classes as you labeled", "t-SNE, coloured by today's classes"),
            "film": ("Label by label", "The same maps, in motion"),
            "accuracy": (
                "Agreement with today's result",
                "Not accuracy: there is no truth. It is measured against what an export would hold",
            ),
            "separation": ("Class separation", "Silhouette of the scores, by today's classes"),
            "saving": ("", ""),
        }
    return {
        "maps": ("The classes as labels are added", "t-SNE, coloured by the truth"),
        "film": ("Count by count", "The same maps, in motion"),
        "accuracy": ("Accuracy", "On the unlabeled samples"),
        "separation": ("Class separation", "Silhouette of the scores, by true class"),
        "saving": ("Labels saved", "Against logistic regression on the same features"),
    }


def settings_of(findings: Findings) -> str:
    """Figures carry their own settings, as the form above them may have moved on."""
    models = "; ".join(dict.fromkeys(findings.measurements["model"]))
    classes = counted(len(findings.classes), "class", "classes")
    data = f"{findings.samples:,} samples in {classes}"
    if findings.is_replay:
        return f"{models}. {data}."
    counts, splits = ", ".join(str(one.count) for one in findings.panels), findings.plan.splits
    labels = "1 label" if counts == "1" else f"{counts} labels"
    return f"{models}. {data}, {labels} a class, {counted(splits, 'split')}."


def conclusions(findings: Findings) -> list[str]:
    if (saving := findings.saving) is None:
        return []

    def needs(asking: str) -> str:
        saved = (needed := saving.needed[asking]) - saving.labels
        gap = f"{saved:,} saved" if saved >= 0 else f"{-saved:,} fewer"
        return f"about {needed:,} ({gap})"

    return [
        f"After {saving.labels:,} labels from the queue, {saving.right:.1%} of all samples are "
        f"right. For that, logistic regression needs {needs('random')} if it asks at random, "
        f"and {needs('margin')} if it asks for its smallest margins."
    ]


def description(findings: Findings) -> str:
    table, drawn = findings.measurements, len(findings.drawn_ids)
    shown = f"{drawn:,} samples" if drawn < findings.samples else "all samples"
    mapped = "projection Qᵀx + b" if findings.plan.maps_projection else "scores F"
    sentences = [
        f"The maps show the {mapped} of {shown} under {table['model'].iloc[0]}"
        + ("." if findings.is_replay else ", with the first split's random labels."),
    ]
    if not findings.is_replay:
        sentences.append("Random labels are equal in each class; the others match their total.")
    if (splits := table["split"].max()) > 1:
        spread = "" if len(findings.plan.models) > 1 else ", and bands their range"
        sentences.append(f"Lines are means over {splits} splits{spread}.")
    return " ".join(sentences)
