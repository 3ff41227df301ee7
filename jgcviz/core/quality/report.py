"""What the audits say about the labels, in words that can be handed on."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED
from jgcviz.core.quality.counts import class_counts
from jgcviz.core.quality.next_step import Step, next_step
from jgcviz.core.quality.skew import skew_warning
from jgcviz.core.quality.standing import Audited, Proof, Standing
from jgcviz.errors import InputError
from jgcviz.evaluation.audit import AuditResult
from jgcviz.evaluation.class_figures import COLUMNS, class_figures
from jgcviz.words import counted

_HEADS = ("Labels", "True count", "Share", "Precision", "Recall", "Unfound")


class ReportWords(TypedDict):
    headline: str  # the one figure: the guarantee if it holds, or else the audit's interval
    span: list[str]
    sentence: str  # the audit's interval
    grounds: str
    guarantee: str | None  # or that the target is not reached
    left: int  # about so many answers; 0 if the target is reached, or there is none
    warning: str | None  # of what the target does not promise


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    standing: Standing
    proof: Proof | None  # of the project's target

    @classmethod
    def of(cls, standing: Standing) -> "Report | None":
        """None until an audit is over, unless so many labels are checked that none is needed."""
        proof = standing.proof_of(standing.target) if standing.target else None
        return cls(standing, proof) if proof or standing.audited else None

    @property
    def names(self) -> dict[int, str]:
        return self.standing.snapshot.labels.classes.names

    @property
    def heads(self) -> list[str]:
        """Of `class_words`."""
        return ["Tag" if self.standing.sets else "Class", *_HEADS]

    def contrast(self, label: int, answer: int) -> tuple[str, str]:
        """Both in words. Of tags, only those in which they differ."""
        was, now = map(self.standing.label_of, (label, answer))
        if isinstance(was, list) and isinstance(now, list):
            return _beyond(was, now), _beyond(now, was)
        return str(was or "a deleted class"), str(now)

    @cached_property
    def audits(self) -> list[Audited]:
        """Those that the report rests on: one of all unchecked labels, and any of later rows."""
        if self.proof and self.proof.audits:
            return self.proof.audits
        every = self.standing.audited
        whole = [one for one in every if not one.audit.is_partial] or every
        finished = [one for one in whole if not one.audit.rounds[0].ended_early]
        return (finished or whole)[-1:]

    @property
    def accuracy(self) -> tuple[float, float]:
        """The exact 95% interval of the share of the audited labels that were right."""
        return self.finding.interval

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Each class's share, precision, recall and unfound members, with 95% intervals."""
        audit, standing = self._main, self.standing
        first = slice(audit.ends[0])  # whether later rounds are drawn depends on the answers
        labels = audit.frozen, audit.answers[first], standing.now

        def figures(class_id: int) -> list[float]:
            sets = standing.sets
            frozen, answers, now = (sets.marks(one, class_id) if sets else one for one in labels)
            sought = 1 if sets else class_id
            return class_figures(sought, frozen, audit.rows[first], answers, now, standing.checked)

        rows = [*map(figures, self.names)]
        return pd.DataFrame(rows, pd.Index([*self.names.values()], name="class"), [*COLUMNS])

    @cached_property
    def step(self) -> Step | None:
        """Towards the project's target."""
        return next_step(self.standing, self.standing.target) if self.standing.target else None

    def cells(self) -> list[tuple[int, int, list[int]]]:
        """The confusion matrix: a frozen label, an answer, and the drawn rows that had both."""
        found: dict[tuple[int, int], list[int]] = {}
        for one in self.audits:
            columns = one.rows, one.frozen[one.rows], one.answers
            for row, said, answer in np.column_stack(columns).tolist():
                if answer != UNLABELED:
                    found.setdefault((said, answer), []).append(row)
        return [(*pair, rows) for pair, rows in sorted(found.items())]

    def guarantee(self) -> str | None:
        if (target := self.standing.target) is None:
            return None
        if self.proof is None:
            more = counted(self._left, "more answer")
            return f"The target of {100 * target:g}% is not reached. It may take about {more}."
        right = "samples have every tag right" if self.standing.sets else "labels are right"
        claim = f"at least {100 * target:g}% of all {len(self.standing.now):,} {right}."
        if count := len(self.proof.audits):
            each = f" in each of {count} audits" * (count > 1)
            claim = f"with 95% confidence{each}, {claim}"
        if declared := self._declared:
            return f"{declared} declared trusted, and not checked. If those are right, {claim}"
        return claim[0].upper() + claim[1:]

    @property
    def warning(self) -> str | None:
        target = self.standing.target
        return skew_warning(self.standing, target) if target else None

    def words(self) -> ReportWords:
        span, sentence = (list(self.finding.span()), self._measure()) if self.audits else ([], "")
        guarantee = self.guarantee()
        return {
            "headline": guarantee if guarantee and self.proof else sentence,
            "span": span,
            "sentence": sentence,
            "grounds": " ".join(self._grounds()),
            "guarantee": guarantee,
            "left": self._left,
            "warning": self.warning,
        }

    def class_basis(self) -> str:
        size = self.finding.size if self.audits else 0
        return (
            f"By the first {size:,} drawn, with 95% intervals in brackets. Precision and recall "
            "are of the labels as the audit froze them, before any correction. Unfound members "
            f"now {'lack the tag' if self.standing.sets else 'carry another label'}."
        )

    def class_words(self) -> list[list[str]]:
        """A row a class: its name, its count, and the figures, with the bounds rounded outwards."""

        def span(row: pd.Series, name: str, scale: float, unit: str = "") -> str:
            value, low, high = (scale * row[name + end] for end in ("", "_low", "_high"))
            bounds = f"{np.floor(low + 1e-9):,.0f} to {np.ceil(high - 1e-9):z,.0f}{unit}"
            return "not drawn" if np.isnan(value) else f"{value:,.0f}{unit} ({bounds})"

        if not self.audits:
            return []
        now, snapshot = self.standing.now, self.standing.snapshot
        counts = class_counts(snapshot.labels, snapshot.labels.evidence, snapshot.row_scores)
        return [
            [
                name,
                f"{counts[class_id + 1]:,}",
                span(row, "share", len(now)),
                f"{row['share']:.1%}",
                *(span(row, figure, 100, "%") for figure in ("precision", "recall")),
                span(row, "unfound", 1),
            ]
            for (class_id, name), (_, row) in zip(
                self.names.items(), self.classes.iterrows(), strict=True
            )
        ]

    def statement(self, *, of_audited: bool = False) -> str:
        """Of today's labels, or of an export of the audited ones."""
        unmet = None if self.proof else self.guarantee()
        grounds = self._grounds(of_audited=of_audited)
        return " ".join(filter(None, (self.words()["headline"], *grounds, unmet, self.warning)))

    def __str__(self) -> str:
        return self.statement()

    __repr__ = __str__

    @property
    def _main(self) -> Audited:
        if not self.audits:
            raise InputError("No audit has been finished. The target was reached by checks alone.")
        return self.audits[0]

    @property
    def _trusted(self) -> int:
        return int((self.standing.snapshot.labels.is_second_hand & self.standing.checked).sum())

    @property
    def _declared(self) -> str:
        """The trusted labels, as a sentence's subject and verb."""
        labels = self.standing.snapshot.labels
        annotated = int((labels.is_annotated & self.standing.checked).sum())
        counts = {
            ("imported label", "imported labels"): self._trusted - annotated,
            ("annotator's label", "annotators' labels"): annotated,
        }
        subject = " and ".join(counted(count, *nouns) for nouns, count in counts.items() if count)
        return subject and f"{subject} {'was' if self._trusted == 1 else 'were'}"

    @property
    def _left(self) -> int:
        return self.step.answers if self.step else 0

    @cached_property
    def finding(self) -> AuditResult:
        """Of the first round."""
        audit = self._main
        first = slice(audit.ends[0])
        return AuditResult.of(audit.frozen[audit.rows[first]], audit.answers[first])

    def _measure(self) -> str:
        low, high = self.finding.span()
        count = int((self._main.frozen != UNLABELED).sum())
        right = "samples had every tag right" if self.standing.sets else "labels were right"
        said = f"With 95% confidence, {low} to {high} of the {count:,} audited {right}"
        first = f", by the first round's {self.finding.right:,} of {self.finding.size:,}"
        said += first * (len(self._main.ends) > 1) + "."
        if declared := self._declared:
            return f"{declared} declared trusted, and not audited. {said}"
        return said

    def _grounds(self, *, of_audited: bool = False) -> list[str]:
        standing, said = self.standing, []
        if self.proof and (by_people := int(standing.checked.sum()) - self._trusted):
            labels = counted(by_people, "label")
            said.append(f"People gave or checked {labels} here, and those count as right.")
        is_unchecked = standing.snapshot.labels.is_annotated & ~standing.checked
        if self.proof and (count := int(is_unchecked.sum())):
            labels = counted(count, "annotator's label", "annotators' labels")
            said.append(f"It also covers {labels} that no owner has checked.")
        if self.proof and not self.proof.audits:
            said.append("It rests on no audit.")
        for one in self.audits if not self.proof or self.proof.audits else ():
            said.append(_account_of(one))
        if not self.proof:
            main = self._main
            is_other = main.frozen == UNLABELED if of_audited else main.frozen != standing.now
            is_other &= ~standing.checked
            if count := int((is_other & (standing.now != UNLABELED)).sum()):
                subject = counted(count, "unchecked label has", "unchecked labels have")
                said.append(f"{subject} changed or come since, which the figure does not cover.")
        return said + self._other_audits()

    def _other_audits(self) -> list[str]:
        """Repeating audits until one looks good would mislead, so the report names the others."""
        if not self.audits:
            return []
        main, said = self._main.audit, []
        if main.number > 1:
            allowed = ", and the 95% allows for the one that it replaces" * main.is_planned
            said.append(f"This is audit {main.number} of the project{allowed}.")
        later = [one for one in self.standing.audited if one.audit.number > main.number]
        if count := sum(one not in self.audits for one in later):
            said.append(f"This statement does not use {counted(count, 'later audit')}.")
        return said


def _beyond(tags: list[str], others: list[str]) -> str:
    return ", ".join(tag for tag in tags if tag not in others)


def _account_of(one: Audited) -> str:
    result = AuditResult.of(one.frozen[one.rows], one.answers)
    count, rounds = int((one.frozen != UNLABELED).sum()), len(one.ends)
    labels = counted(count, "further label" if one.audit.is_partial else "label")
    in_rounds = f", in {rounds} rounds," * (rounds > 1)
    whose = "that the model had given" if one.is_old else "that nobody had checked by then"
    return (
        f"A blind audit drew {result.size:,} at random{in_rounds} from the {labels} {whose}, "
        f"and found {result}."
    )
