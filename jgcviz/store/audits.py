"""Audits as the log holds them: a start, and the answers and skips that name it."""

import base64
import zlib
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from jgcviz.arrays import UNLABELED, Array
from jgcviz.store.ledger import Ledger
from jgcviz.store.log import Entry, Kind


class AuditProgress(TypedDict):
    id: int
    rows: list[int]
    done: list[int]


@dataclass(frozen=True)
class Audit:
    start: Entry
    number: int  # 1 for a project's first audit
    answers: dict[int, int]  # a drawn row's class id, or UNLABELED for a skip
    ended_early: bool

    @property
    def rows(self) -> list[int]:
        """In the order in which they are asked."""
        return list(self.start.details["rows"])

    @property
    def waiting(self) -> list[int]:
        return [] if self.ended_early else [row for row in self.rows if row not in self.answers]

    def progress(self) -> AuditProgress:
        """With no score so far, which would tempt people to stop."""
        return {"id": self.start.id, "rows": self.rows, "done": list(self.answers)}

    def frozen(self, rows: int = 0) -> Array:
        """Each row's predicted class id at the start; unlabeled where the model gave none.

        ``rows`` counts the samples that were added later too.
        """
        return self._column("frozen", rows, UNLABELED)

    def confidence_ranks(self, rows: int) -> Array:
        """At the start, the least confident first. Audits of format 1 have no order."""
        return self._column("sureness", rows, 0)

    def _column(self, name: str, rows: int, gap: int) -> Array:
        packed = self.start.details.get(name)
        then = np.frombuffer(zlib.decompress(base64.b64decode(packed)) if packed else b"", "<i4")
        return np.pad(then, (0, max(0, rows - len(then))), constant_values=gap)


def start_details(predicted: Array, rows: Array, confidence_ranks: Array) -> dict[str, Any]:
    columns = {"frozen": predicted, "sureness": confidence_ranks}
    return {"rows": rows.tolist()} | {
        name: base64.b64encode(zlib.compress(values.astype("<i4").tobytes())).decode()
        for name, values in columns.items()
    }


def audits(ledger: Ledger) -> list[Audit]:
    """Oldest first. Hold the book's lock."""
    return [
        _replay(ledger, ledger.entries[start], number)
        for number, start in enumerate(ledger.audit_steps, 1)
    ]


def _replay(ledger: Ledger, start: Entry, number: int) -> Audit:
    answers: dict[int, int] = {}
    drawn = set(start.details["rows"])
    for step in ledger.audit_steps[start.id]:
        if step.id in ledger.undone:
            continue
        if step.kind is Kind.LABEL:
            for class_id, rows in step.details["labels"]:
                for row in drawn.intersection(rows) if class_id != UNLABELED else ():
                    answers.setdefault(row, class_id)
        elif "skip" in step.details:
            answers.setdefault(step.details["skip"], UNLABELED)
        else:
            return Audit(start, number, answers, ended_early=True)
    return Audit(start, number, answers, ended_early=False)
