"""The Model card: the settings, and what counts in the present model, in plain words."""

from collections import Counter
from pathlib import PurePath
from typing import Any, TypedDict

import numpy as np

from jgcviz.core.inspection.view_graphs import view_shares
from jgcviz.core.intake.encoders import encoders_of, modalities_of
from jgcviz.core.intake.summary import warnings_of
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.core.quality.collapse import collapse_warnings
from jgcviz.core.visibility import Visible
from jgcviz.datasets.documents import UNREAD
from jgcviz.schema import Dataset, View, ViewKind
from jgcviz.solvers.registry import METHODS
from jgcviz.solvers.tags.model import TagModel

_MOST_NAMES = 3
_OF_TAGS = ("n_neighbors", "preprocess", "weigh_views", "graph_size", "feedback", "hub_discount")
_NOTABLE = 1.5  # a weight is mentioned from this many times an even share
_PREPARATIONS = {"ensemble": "Fine and coarse", "kind": "By kind", "pca": "PCA", None: "As given"}


Setting = str | float | bool | None


class Parameter(TypedDict):
    name: str
    words: str
    value: Setting
    usual: Setting
    options: list[tuple[Setting, str]] | None


class ViewSwitch(TypedDict):
    name: str
    on: bool
    weight: float | None


class ModelForm(TypedDict):
    spec: dict[str, Any]
    models: list[tuple[str, str]]
    parameters: list[Parameter]
    views: list[ViewSwitch]
    account: list[tuple[str, str]]
    warnings: list[str]
    lacksEncoder: bool
    encoders: list[str] | None  # None if the samples are of no kind that an encoder reads


def model_form(visible: Visible) -> ModelForm:
    choice, dataset, snapshot = visible.choice, visible.dataset, visible.snapshot
    weights, account, warnings = {}, [], []
    if snapshot and snapshot.fit.choice == choice:  # once the chosen model has taken over
        names = (view.name for view in snapshot.fit.node_set.fixed.views_used)
        weights = dict(zip(names, view_shares(snapshot).tolist(), strict=True))
        account, warnings = account_of(snapshot), collapse_warnings(snapshot)
    if visible.labels.evidence.weak and not choice.reads_weak_labels:
        warnings.append("Only the default model reads weak labels.")
    warnings += [note for note in dataset.notes if note.startswith(UNREAD)]
    encoders = [PurePath(model).name for model in encoders_of(dataset)]
    titles = [(name, method.title) for name, method in METHODS.items()]
    return {
        "spec": choice.spec(),
        "models": [("default", "One kernel for all tags")] if dataset.has_tags else titles,
        "parameters": [
            {
                "name": name,
                "words": words,
                "value": getattr(choice.method, name),
                "usual": getattr(METHODS[choice.name], name),
                "options": list(_PREPARATIONS.items()) if name == "preprocess" else None,
            }
            for name, words in choice.method.words().items()
            if name in _OF_TAGS or not dataset.has_tags
        ],
        "views": [
            {"name": name, "on": name not in choice.views_off, "weight": weights.get(name)}
            for name in (view.name for view in dataset.views)
        ],
        "account": account,
        "warnings": warnings,
        "lacksEncoder": bool(warnings_of(dataset)),
        "encoders": encoders if modalities_of(dataset) else None,
    }


def account_of(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Headings and their phrases."""
    learned, used = snapshot.fit.learned, snapshot.fit.node_set.fixed.views_used
    lines = []
    by_names = snapshot.blend.share if snapshot.blend else 0
    if isinstance(learned, TagModel):
        sources = {
            "likeness to your answers": len(snapshot.evidence.samples),
            "the tags' names": learned.reader.knows_anything,
            "the weak labels": learned.by_weak_labels is not None,
        }
        if parts_used := [name for name, counts in sources.items() if counts]:
            lines.append(("Decided by", ", ".join(parts_used)))
    elif snapshot.weak_blend:  # their shares differ from sample to sample
        others = ["your labels"] * bool(snapshot.human.any()) + ["the classes' names"] * bool(
            by_names
        )
        lines.append(("Decided by", ", ".join(["the weak labels", *others])))
    elif by_names or (len(learned.members) > 1 and snapshot.human.any()):
        parts = {member.title: member.share * (1 - by_names) for member in learned.members}
        lines.append(("Decided by", _shares(+Counter({"the classes' names": by_names, **parts}))))
    if len(used) > 1:
        views: Counter[str] = Counter()
        for view, share in zip(used, view_shares(snapshot).tolist(), strict=True):
            views["the other columns" if view.kind is ViewKind.SIDE else view.name] += share
        lines.append(("Looks most at", _shares(views)))
    if columns := _telling_columns(snapshot):
        lines.append(("Telling columns", ", ".join(columns)))
    return lines


def _shares(shares: Counter[str]) -> str:
    return ", ".join(f"{name} {share:.0%}" for name, share in shares.most_common(_MOST_NAMES))


def _telling_columns(snapshot: Snapshot) -> list[str]:
    fitted = snapshot.fit.learned.fitted
    if fitted is None or fitted.forest is None or fitted.relevance.tabular < 0.1:
        return []
    scales = snapshot.geometry.preparation.column_scales
    names = [
        _column_name(snapshot.dataset, snapshot.fit.node_set.fixed.views_used[at], source)
        for at, scale in scales.items()
        for source in scale.sources.tolist()
    ]
    distinct, codes = np.unique(names, return_inverse=True)
    importance = np.bincount(codes, fitted.forest.importance)
    best = np.argsort(-importance, kind="stable")[:_MOST_NAMES]
    return [str(distinct[at]) for at in best if importance[at] > _NOTABLE / max(3, len(distinct))]


def _column_name(dataset: Dataset, view: View, column: int) -> str:
    columns = view.columns
    return dataset.source_column(columns[column]) if columns else f"column {column}"
