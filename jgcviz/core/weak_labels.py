"""Add weak labels, and say how right each source is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Final

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.intake.addition import respelled
from jgcviz.core.visibility import Visible
from jgcviz.errors import InputError
from jgcviz.evidence import WeakLabels
from jgcviz.schema import Dataset
from jgcviz.store.ledger import Labels
from jgcviz.store.weak import Said

_FEWEST_ANSWERS: Final = 20  # with fewer, the estimate would mostly repeat the source's own word


def said_by_mapping(
    dataset: Dataset, labels: Labels, name: str, mapping: Any, confidence: Any
) -> Said:
    """In place of what a source of that name has said before."""
    if not hasattr(mapping, "items"):
        raise InputError(f"Weak labels must map ids to classes, not be a {type(mapping).__name__}.")
    given = {}
    for sample, value in mapping.items():
        row = dataset.row(sample)
        if isinstance(value, float) and value.is_integer():  # as in a Series with gaps
            value = int(value)
        if isinstance(value, str | Integral):
            given[row] = str(value).strip()
        elif not (pd.api.types.is_scalar(value) and pd.isna(value)):
            raise InputError(f"The class of {sample!r} must be text or None, not {value!r}.")
    if not (given := {row: one for row, one in given.items() if one}):
        raise InputError(f"{name!r} gives no sample a class.")
    sure = None if confidence is None else [*map(_confidences(dataset, confidence).get, given)]
    names = respelled([*given.values()], labels, []) or []
    return Said(str(name), [*given], names, sure, {"clears": True})


def _confidences(dataset: Dataset, confidence: Any) -> Mapping[int, float]:
    if not hasattr(confidence, "items"):
        kind = type(confidence).__name__
        raise InputError(f"confidence must map ids to numbers, not be a {kind}.")
    found = {}
    for sample, value in confidence.items():
        row = dataset.row(sample)
        if isinstance(value, Real) and math.isfinite(value):
            found[row] = float(value)
        elif not (pd.api.types.is_scalar(value) and pd.isna(value)):
            raise InputError(f"The confidence of {sample!r} must be a number, not {value!r}.")
    return found


@dataclass(frozen=True)
class SourceRecord:
    """Of a source, or of what it says of one class."""

    labels: int
    answered: int  # of those samples, by people
    agreed: int
    right: float | None  # the model's estimate over all its labels
    disputed: int  # its labels of unanswered samples to which the model gives another class


@dataclass(frozen=True)
class SourceAccount:
    name: str
    whole: SourceRecord
    by_class: list[tuple[int, SourceRecord]]
    is_set_aside: bool  # the answers show it to be no better than chance


def accounts(visible: Visible) -> list[SourceAccount]:
    labels = (visible.snapshot or visible).labels
    scores = visible.snapshot.row_scores if visible.snapshot else None
    weak = visible.snapshot.fit.weak if visible.snapshot else None
    shares = scores.shares() if scores and weak else None

    def account(source: WeakLabels) -> SourceAccount:
        rows = np.flatnonzero(source.classes != UNLABELED)
        said, given = source.classes[rows], labels.of_row[rows]
        is_answered, agrees = given != UNLABELED, said == given
        is_disputed = visible.disputed(source)[rows]
        chances: Array | None = None
        if scores and shares is not None and is_answered.sum() >= _FEWEST_ANSWERS:
            chances = (shares[rows] * (said[:, None] == scores.classes)).sum(axis=1)
            chances = np.where(is_answered, agrees, chances)

        def record(some: Array) -> SourceRecord:
            right = None if chances is None or not some.any() else float(chances[some].mean())
            answered, agreed = int(is_answered[some].sum()), int(agrees[some].sum())
            return SourceRecord(
                int(some.sum()), answered, agreed, right, int(is_disputed[some].sum())
            )

        by_class = [(one, record(said == one)) for one in labels.classes.living if one in said]
        is_set_aside = weak is not None and source.name in weak.set_aside
        return SourceAccount(source.name, record(np.ones(len(rows), bool)), by_class, is_set_aside)

    return [*map(account, labels.evidence.weak)]


def accounts_table(visible: Visible) -> pd.DataFrame:
    rows = [vars(one.whole) for one in accounts(visible)]
    names = pd.Index([one.name for one in visible.labels.evidence.weak], name="source")
    return pd.DataFrame(rows, names, ["labels", "answered", "agreed", "right", "disputed"])
