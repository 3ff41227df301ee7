"""How a data set was read, for ``inspect`` and the Data page."""

from typing import TYPE_CHECKING, TypedDict

import numpy as np

from jgcviz import limits
from jgcviz.arrays import Array
from jgcviz.datasets.pretrained import LACKING, OF_BATCHES, WARNINGS
from jgcviz.schema import Dataset, Role, ViewKind
from jgcviz.store.label_book import clean_name
from jgcviz.typed_columns import is_number

if TYPE_CHECKING:
    from jgcviz.core.model.inputs import Inputs


class ViewSummary(TypedDict):
    name: str
    features: int
    missing: int


class Summary(TypedDict):
    samples: int
    views: list[ViewSummary]
    classes: list[str]
    tags: bool  # whether the classes are tags
    labeled: int
    truth: int
    weak: int  # samples with a weak label
    unowned: str | None  # a full column of classes, whose role is only a guess
    previews: str | None
    other_columns: list[str]
    notes: list[str]
    warnings: list[str]


def summarise_project(inputs: "Inputs") -> Summary:
    summary = summarise(inputs.dataset)
    summary["classes"] = list(inputs.labels.classes.names.values())
    summary["labeled"] = len(inputs.labels.evidence.samples)
    summary["weak"] = _covered([one.classes >= 0 for one in inputs.labels.evidence.weak])
    return summary


def summarise(dataset: Dataset) -> Summary:
    """Plain JSON. It refuses what a project would."""
    (limits.TAGS if dataset.has_tags else limits.CLASSES).check(len(dataset.classes), "The data")
    for name in dataset.classes:
        clean_name(name)
    return {
        "samples": len(dataset),
        "views": [
            {
                "name": view.name,
                "features": view.features,
                "missing": view.missing - len(dataset.waiting) * view.is_raw,
            }
            for view in dataset.views
        ],
        "classes": dataset.classes,
        "tags": dataset.has_tags,
        "labeled": sum(name is not None for name in dataset.labels or ()),
        "truth": sum(name is not None for name in dataset.truth or ()),
        "weak": _covered([np.asarray(dataset.columns[one].is_valid()) for one in dataset.weak]),
        "unowned": dataset.reading.get("unowned"),
        "previews": "pictures" if dataset.pictures else "text" if dataset.texts else None,
        "other_columns": [name for name in dataset.shown if not _is_plain_feature(dataset, name)],
        "notes": dataset.notes,
        "warnings": [note for note in dataset.notes if note.startswith((LACKING, *WARNINGS))],
    }


def _covered(by_source: list[Array]) -> int:
    return int(np.any(by_source, axis=0).sum())


def _is_plain_feature(dataset: Dataset, name: str) -> bool:
    is_beside = any(
        view.kind is ViewKind.SIDE and name in (view.columns or ()) for view in dataset.views
    )
    return (
        dataset.roles[name] == Role.FEATURE and is_number(dataset.columns[name]) and not is_beside
    )


def notes_of(dataset: Dataset) -> list[str]:
    """Without the warnings, which were logged as they arose."""
    return [note for note in dataset.notes if not note.startswith(LACKING)]


def warnings_of(dataset: Dataset) -> list[str]:
    """The notes that tell of a lacking or unsuitable encoder."""
    return [note for note in dataset.notes if note.startswith((LACKING, *OF_BATCHES))]


def unjoined_warnings(dataset: Dataset) -> list[str]:
    """For what is made from a project that was stopped before its encoders had joined."""
    warning = (
        "Warning: The pretrained model has not joined yet, so expect far more mistakes. "
        "Serve the project until it has."
    )
    return [warning] * dataset.awaits_encoders
