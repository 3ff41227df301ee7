"""Audits as the log holds them: each round has a start, and the answers and skips that name it."""

import base64
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.store.ledger import Ledger
from jgcviz.store.log import Entry, Kind
from jgcviz.store.tag_sheet import Answer, classes_in


class AuditProgress(TypedDict):
    id: int
    rows: list[int]
    done: list[int]


@dataclass(frozen=True)
class Round:
    start: Entry
    answers: dict[int, Answer]  # of the asked rows; UNLABELED for a skip
    ended_early: bool

    @property
    def rows(self) -> list[int]:
        """In the order in which they are asked."""
        return list(self.start.details["rows"])

    @property
    def drawn(self) -> list[int]:
        """A later round may draw rows that were checked meanwhile, and does not ask those."""
        return list(self.start.details.get("drawn", self.start.details["rows"]))

    @property
    def waiting(self) -> list[int]:
        return [] if self.ended_early else [row for row in self.rows if row not in self.answers]

    def progress(self) -> AuditProgress:
        """With no score so far, which would tempt people to stop."""
        return {"id": self.start.id, "rows": self.rows, "done": list(self.answers)}


@dataclass(frozen=True)
class Audit:
    """The labels that nobody had checked at one moment, and the rounds that drew from them."""

    number: int  # 1 for a project's first audit
    rounds: list[Round]

    @property
    def start(self) -> Entry:
        return self.rounds[0].start

    @property
    def expected(self) -> float | None:
        """The errors, by the model's own estimate. Audits of formats 1 to 4 have none."""
        return self.start.details.get("expected")

    @property
    def is_planned(self) -> bool:
        """Whether jgcviz began it for a target, and chose its size."""
        return bool(self.start.details.get("planned"))

    @property
    def is_partial(self) -> bool:
        """Whether it speaks only of the rows that the audits before it leave out."""
        return bool(self.start.details.get("partial"))

    @property
    def answers(self) -> dict[int, Answer]:
        return {row: answer for one in self.rounds for row, answer in one.answers.items()}

    @cached_property
    def frozen(self) -> Array:
        """Each row's class id at the start; unlabeled where it was checked, or had none."""
        return self._column("frozen")

    @property
    def tags(self) -> list[int]:
        """Those that a project of tags had at the start."""
        return list(self.start.details.get("tags", ()))

    @property
    def sets(self) -> list[list[int]]:
        """In a project of tags, `frozen` holds places among these."""
        return list(self.start.details.get("sets", ()))

    @property
    def confidence_ranks(self) -> Array:
        """Only in formats 2 to 4: at the start, the least confident first."""
        return self._column("sureness")

    def _column(self, name: str) -> Array:
        packed = self.start.details.get(name)
        return np.frombuffer(zlib.decompress(base64.b64decode(packed)) if packed else b"", "<i4")


def start_details(frozen: Array, rows: Array, expected: float, **marks: bool) -> dict[str, Any]:
    packed = base64.b64encode(zlib.compress(frozen.astype("<i4").tobytes())).decode()
    details = {"rows": rows.tolist(), "frozen": packed, "expected": round(expected, 1)}
    return details | {name: True for name, holds in marks.items() if holds}


def round_details(audit: Audit, drawn: list[int], asked: list[int]) -> dict[str, Any]:
    return {"rows": asked, "drawn": drawn, "extends": audit.start.id}


def last_round(ledger: Ledger) -> Round | None:
    """Hold the book's lock."""
    start = next(reversed(ledger.audit_steps), None)
    return None if start is None else _replay(ledger, ledger.entries[start])


def audits(ledger: Ledger) -> list[Audit]:
    """Oldest first. Hold the book's lock."""
    found: dict[int, Audit] = {}
    for one in (_replay(ledger, ledger.entries[start]) for start in ledger.audit_steps):
        if (first := one.start.details.get("extends")) is None:
            found[one.start.id] = Audit(len(found) + 1, [one])
        elif first in found:  # a recovery may have lost it
            found[first].rounds.append(one)
    return list(found.values())


def _replay(ledger: Ledger, start: Entry) -> Round:
    answers: dict[int, Answer] = {}
    asked, tags = set(start.details["rows"]), set(start.details.get("tags", ()))

    def is_whole(answer: Answer) -> bool:
        """A tag that has been merged or deleted since needs no answer."""
        if isinstance(answer, int):
            return answer != UNLABELED
        return (tags & ledger.labels.classes.living.keys()) <= set(classes_in(answer))

    for step in ledger.audit_steps[start.id]:
        if step.id in ledger.undone:
            continue
        if step.kind is Kind.LABEL:
            for answer, rows in step.details["labels"]:
                for row in asked.intersection(rows) if is_whole(answer) else ():
                    answers.setdefault(row, answer)
        elif "skip" in step.details:
            answers.setdefault(step.details["skip"], UNLABELED)
        else:
            return Round(start, answers, ended_early=True)
    return Round(start, answers, ended_early=False)
