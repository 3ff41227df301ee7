"""What the last finished audit says about the present labels."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TypedDict

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED, Array
from jgcviz.core.model.snapshot import Snapshot
from jgcviz.errors import InputError
from jgcviz.evaluation.audit import AuditResult
from jgcviz.evaluation.class_figures import COLUMNS, class_figures
from jgcviz.evaluation.target import Advice, allowed_errors, still_to_check
from jgcviz.store.audits import audits
from jgcviz.store.label_book import LabelBook
from jgcviz.store.log import Kind, Origin

_DELETED = -2  # stands for a predicted class that was deleted, and so matches no answer


class ReportWords(TypedDict):
    span: list[str]
    sentence: str
    grounds: str
    guarantee: str | None
    left: int


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    number: int
    target: float | None
    names: dict[int, str]
    frozen: Array  # each row's prediction at the start
    confidence_ranks: Array
    drawn: Array
    answers: Array  # of the drawn rows; unlabeled for a skip
    now: Array
    human: Array

    @cached_property
    def finding(self) -> AuditResult:
        return AuditResult.of(self.frozen, self.drawn, self.answers, self.now, self.human)

    @property
    def accuracy(self) -> tuple[float, float]:
        """The 95% interval of the share of the model's labels that are right."""
        return self.finding.interval

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Each class's share, precision, recall and unfound members, with 95% intervals."""
        known = self.frozen, self.drawn, self._corrected, self.now, self.human
        rows = [class_figures(class_id, *known) for class_id in self.names]
        return pd.DataFrame(rows, pd.Index([*self.names.values()], name="class"), [*COLUMNS])

    def to_check(self, accuracy: float) -> Array:
        frozen, allowed = self.frozen[self.drawn], allowed_errors(accuracy, len(self.now))
        bad = self.drawn[(self.answers != frozen) | (self._corrected != frozen)]
        known = self.frozen, self.confidence_ranks, self.drawn, bad, self.now, self.human
        return still_to_check(allowed, *known)

    @cached_property
    def due(self) -> Array:
        """The rows that are left to check for the project's target."""
        return np.zeros(0, int) if self.target is None else self.to_check(self.target)

    def guarantee(self) -> str | None:
        if self.target is None:
            return None
        target, count = f"{100 * self.target:g}%", len(self.now)
        if len(self.due):
            return f"The target of {target} is not reached: {len(self.due):,} are left to check."
        return (
            f"With 95% confidence, at least {target} of all {count:,} labels are right, "
            "if the people's own are."
        )

    def cells(self) -> list[tuple[int, int, list[int]]]:
        """The confusion matrix: a prediction, an answer, and the drawn rows that had both."""
        found: dict[tuple[int, int], list[int]] = {}
        columns = self.drawn, self.frozen[self.drawn], self._corrected
        for row, said, answer in np.column_stack(columns).tolist():
            if answer != UNLABELED:
                found.setdefault((said, answer), []).append(row)
        return [(*pair, rows) for pair, rows in sorted(found.items())]

    def words(self) -> ReportWords:
        # Repeating audits until one looks good would mislead, so the report says it is a repeat.
        repeat = f" This is audit {self.number} of the project." if self.number > 1 else ""
        found = self.finding
        return {
            "span": list(found.span()),
            "sentence": found.sentence(),
            "grounds": found.grounds() + repeat,
            "guarantee": self.guarantee(),
            "left": len(self.due),
        }

    def class_words(self) -> list[list[str]]:
        """A row a class: its name, its count, and the figures, with the bounds rounded outwards."""

        def span(row: pd.Series, name: str, scale: float, unit: str = "") -> str:
            value, low, high = (scale * row[name + end] for end in ("", "_low", "_high"))
            bounds = f"{np.floor(low + 1e-9):,.0f} to {np.ceil(high - 1e-9):,.0f}{unit}"
            return "not drawn" if np.isnan(value) else f"{value:,.0f}{unit} ({bounds})"

        counts = np.bincount(self.now + 1, minlength=max(self.names, default=0) + 2)
        return [
            [
                name,
                f"{counts[class_id + 1]:,}",
                span(row, "share", len(self.now)),
                f"{row['share']:.1%}",
                *(span(row, figure, 100, "%") for figure in ("precision", "recall")),
                span(row, "unfound", 1),
            ]
            for (class_id, name), (_, row) in zip(
                self.names.items(), self.classes.iterrows(), strict=True
            )
        ]

    def __str__(self) -> str:
        words = self.words()
        return " ".join(filter(None, (words["guarantee"], words["sentence"], words["grounds"])))

    __repr__ = __str__

    @cached_property
    def _corrected(self) -> Array:
        """The answers as they stand. One that was changed later was a slip."""
        stands = self.human[self.drawn] & (self.answers != UNLABELED)
        return np.where(stands, self.now[self.drawn], self.answers)


CLASS_HEADS = ("Class", "Labels", "True count", "Share", "Precision", "Recall", "Unfound")


def latest_report(book: LabelBook, snapshot: Snapshot | None) -> Report | None:
    with book.lock:
        finished = [audit for audit in audits(book.ledger) if audit.answers and not audit.waiting]
        # The snapshot may be older than the last audit, and lack its samples or its classes.
        finished = [
            one for one in finished if snapshot and one.start.id <= snapshot.labels.revision
        ]
        target = book.ledger.settings.get("target")
    if snapshot is None or not finished:
        return None
    audit, labels = finished[-1], snapshot.labels
    answers = np.array([audit.answers.get(row, UNLABELED) for row in audit.rows])
    human = labels.of_row != UNLABELED

    def followed(class_ids: Array, deleted: int) -> Array:
        now = np.array([*map(labels.classes.resolve, range(class_ids.max() + 1))], int)
        return np.asarray(np.append(np.where(now < 0, deleted, now), [UNLABELED])[class_ids])

    return Report(
        audit.number,
        target,
        labels.classes.names,
        followed(audit.frozen(len(human)), _DELETED),
        audit.confidence_ranks(len(human)),
        np.array(audit.rows),
        followed(answers, UNLABELED),
        np.where(human, labels.of_row, snapshot.row_scores.predicted),
        human,
    )


def checked_target(accuracy: object) -> float:
    if isinstance(accuracy, bool) or not isinstance(accuracy, Real) or not 0 < float(accuracy) <= 1:
        raise InputError(
            f"The accuracy must be above 0 and at most 1, such as 0.95, not {accuracy!r}."
        )
    return float(accuracy)


def set_target(book: LabelBook, accuracy: float | None, origin: Origin) -> None:
    with book.lock:
        if accuracy != book.ledger.settings.get("target"):
            book.commit(Kind.SETTING, origin, {"target": accuracy})


def advice(snapshot: Snapshot | None, accuracy: float) -> Advice | None:
    """None unless the model gives probabilities."""
    if snapshot is None or snapshot.scores.calibration is None:
        return None
    scores, human = snapshot.row_scores, snapshot.labels.of_row != UNLABELED
    # An audit that proves too small costs far more than one that proves too large.
    doubts = np.minimum(1, 1.5 * (1 - scores.confidence[scores.reached & ~human]) + 0.01)
    allowed = allowed_errors(accuracy, len(human))
    return Advice.of(allowed, doubts, int(human.sum())) if len(doubts) else None
