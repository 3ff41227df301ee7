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
from jgcviz.datasets.tag_cells import tags_of_value
from jgcviz.errors import InputError
from jgcviz.evidence import TagEvidence, WeakLabels
from jgcviz.schema import Dataset
from jgcviz.store.ledger import Labels
from jgcviz.store.weak import Said
from jgcviz.tags import OPEN, Tags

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
        is_gap = pd.api.types.is_scalar(value) and (pd.isna(value) or value == "")
        if labels.tags and not is_gap:
            given[row] = Tags(tags_of_value(value, repr(sample), labels.classes.by_name).given).text
        elif isinstance(value, str | Integral):
            given[row] = str(value).strip()
        elif not is_gap:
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
        if labels.tags:
            return _account_of_tags(visible, labels.tags, source)
        rows = np.flatnonzero(source.classes != UNLABELED)
        said, given = source.classes[rows], labels.of_row[rows]
        is_answered, agrees = given != UNLABELED, said == given
        is_disputed = visible.disputed(source)[rows]
        chances: Array | None = None
        if scores and shares is not None and is_answered.sum() >= _FEWEST_ANSWERS:
            chances = (shares[rows] * (said[:, None] == scores.classes)).sum(axis=1)
            chances = np.where(is_answered, agrees, chances)

        def record(some: Array) -> SourceRecord:
            return _record(some, is_answered, agrees, chances, is_disputed)

        by_class = [(one, record(said == one)) for one in labels.classes.living if one in said]
        is_set_aside = weak is not None and source.name in weak.set_aside
        return SourceAccount(source.name, record(np.ones(len(rows), bool)), by_class, is_set_aside)

    return [*map(account, labels.evidence.weak)]


def _account_of_tags(visible: Visible, evidence: TagEvidence, source: WeakLabels) -> SourceAccount:
    """It is right about a sample if it is right about every tag that it ever gives."""
    rows, columns = np.flatnonzero(source.classes != UNLABELED), source.vocabulary
    said, cells = source.has_tag[rows][:, columns], evidence.cells(rows)[:, columns]
    is_known, agrees = cells != OPEN, cells == said
    chances, is_disputed = None, np.zeros(said.shape, bool)
    if tags := visible.snapshot and visible.snapshot.row_tags:
        is_disputed = (
            (tags.has_tag[rows][:, columns] != said) & ~is_known & tags.reached[rows, None]
        )
        if is_known.all(axis=1).sum() >= _FEWEST_ANSWERS:
            chances = np.abs(tags.probabilities[rows][:, columns] - ~said)
    by_tag = [
        (
            tag,
            _record(
                said[:, at],
                is_known[:, at],
                agrees[:, at],
                None if chances is None else chances[:, at],
                is_disputed[:, at],
            ),
        )
        for at, tag in enumerate(np.array(evidence.tags, int)[columns].tolist())
    ]
    whole = _record(
        np.ones(len(rows), bool),
        is_known.all(axis=1),
        agrees.all(axis=1),
        None if chances is None else chances.prod(axis=1),
        np.asarray(is_disputed.any(axis=1)),
    )
    return SourceAccount(source.name, whole, by_tag, is_set_aside=False)


def _record(
    some: Array, is_answered: Array, agrees: Array, chances: Array | None, is_disputed: Array
) -> SourceRecord:
    right = None if chances is None or not some.any() else float(chances[some].mean())
    answered, agreed = int(is_answered[some].sum()), int(agrees[some].sum())
    return SourceRecord(int(some.sum()), answered, agreed, right, int(is_disputed[some].sum()))


def accounts_table(visible: Visible) -> pd.DataFrame:
    rows = [vars(one.whole) for one in accounts(visible)]
    names = pd.Index([one.name for one in visible.labels.evidence.weak], name="source")
    return pd.DataFrame(rows, names, ["labels", "answered", "agreed", "right", "disputed"])
