"""The action that gives, denies or clears labels."""

import numpy as np
from pydantic import Field

from jgcviz.arrays import UNLABELED
from jgcviz.core.labeling.action import Action, Outcome
from jgcviz.core.labeling.annotators import annotators_marks, keep_as_flag
from jgcviz.core.quality.audits import answer_marks
from jgcviz.core.quality.disguise import disguised_inputs
from jgcviz.core.quality.second_opinions import due_to
from jgcviz.core.quality.spot_checks import SpotChecks
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.evidence import TagEvidence
from jgcviz.store.classes import Classes
from jgcviz.store.ledger import Labels
from jgcviz.tags import OPEN, Tags
from jgcviz.validation import Request, Rows
from jgcviz.words import counted

_MARKS = ("reviewed", "second", "sorts")


class Named(Request):
    class_id: int | None = Field(None, alias="class")
    name: str | None = None

    def name_now(self, classes: Classes) -> str | None:
        """The id follows a rename. The name saves the label if its class was deleted meanwhile."""
        known = UNLABELED if self.class_id is None else classes.resolve(self.class_id)
        return classes.names.get(known, self.name)


class Group(Named):
    """Rows and their class, or the tags that they are given and denied. With neither, it clears."""

    rows: Rows = Field(default_factory=list)
    given: list[Named] | None = None
    denied: list[Named] = Field(default_factory=list)

    def answer(self, labels: Labels) -> str | None:
        classes = labels.classes
        if self.given is None:
            name = self.name_now(classes)
            return Tags.of([name], []).text if labels.tags and name else name
        if labels.tags is None:
            raise InputError("This project has one class a sample, so it takes no tags.")
        given = [*filter(None, (one.name_now(classes) for one in self.given))]
        others = (one.name_now(classes) for one in self.denied)
        return Tags.of(given, [n for n in others if n in classes.by_name and n not in given]).text

    def revived(self, classes: Classes) -> list[str]:
        names = (one.name_now(classes) for one in self.given or [self] if one.class_id is not None)
        return [name for name in names if name and name not in classes.by_name]


class Label(Action):
    groups: list[Group]
    seen: int | None = None  # the revision that the page showed
    audit: int | None = None
    reviewed: bool = False
    second: bool = False
    sorts: bool = False  # old labels into a split's parts, which is no disagreement
    lasso: bool = False  # a label that agrees keeps its author and its time
    checks: bool = False  # but an imported one or an annotator's is confirmed by it

    def apply(self, workspace: Workspace) -> Outcome:
        book, classes = workspace.book, workspace.book.labels.classes
        rows_by_name: dict[str | None, list[int]] = {}
        revived = []
        for group in (one for one in self.groups if one.rows):
            revived += group.revived(classes)
            rows_by_name.setdefault(group.answer(book.labels), []).extend(group.rows)
        if None in rows_by_name and set(rows_by_name[None]) & set(due_to(book, self.author)):
            raise InputError("A label that waits for your second opinion cannot be cleared.")
        if self.origin.is_invited and revived:
            return keep_as_flag(book, rows_by_name, revived[0], self.origin)
        news = None
        if self.lasso:
            rows_by_name, news = self._lassoed(rows_by_name, workspace)
        if self.origin.is_invited:  # reviews, sorting and audits are the owner's
            marks, dissent = annotators_marks(book, rows_by_name, self.origin)
            news = dissent or news
        else:
            marks = {one: True for one in _MARKS if getattr(self, one)}
            # An answer that comes too late for its audit is still a label.
            if (answers := answer_marks(book, rows_by_name)).get("audit") == self.audit:
                marks |= answers
        entry = book.label(rows_by_name, self.origin, seen=self.seen, marks=marks)
        outcome: Outcome = {"stale": len(entry.details.get("stale", ()))}
        if revived:
            outcome["revived"] = revived
        if news:
            outcome["news"] = news
        return outcome

    def _lassoed(
        self, rows_by_name: dict[str | None, list[int]], workspace: Workspace
    ) -> tuple[dict[str | None, list[int]], str | None]:
        labels = workspace.book.labels
        if self.origin.is_invited:
            checks = SpotChecks.of(workspace.book, self.author)
            labels = disguised_inputs(workspace.inputs(), checks).labels
        if labels.tags and None not in rows_by_name:
            return _where_open(rows_by_name, labels, labels.tags)
        return _without_agreeing(rows_by_name, labels, checks=self.checks), None


def _where_open(
    rows_by_text: dict[str | None, list[int]], labels: Labels, evidence: TagEvidence
) -> tuple[dict[str | None, list[int]], str | None]:
    """A lasso never overrules an answer on its tag, and says how many it has left alone."""
    changing, kept = dict(rows_by_text), 0
    column_of = {name: at for at, name in enumerate(labels.classes.names.values())}
    for text, rows in rows_by_text.items():
        answer = Tags.parse(text or "")
        if all(name in column_of for name in answer.names):
            cells = evidence.cells(rows)[:, [column_of[name] for name in answer.names]]
            wanted = [name in answer.given for name in answer.names]
            differs = ((cells != OPEN) & (cells != wanted)).any(axis=1)
            changing[text] = np.array(rows)[~differs & (cells == OPEN).any(axis=1)].tolist()
            kept += int(differs.sum())
    if not (count := sum(map(len, changing.values()))):
        raise InputError("These samples are answered on that already. Open one to change it.")
    if not (known := sum(map(len, rows_by_text.values())) - count):
        return changing, None
    otherwise = f", {kept:,} of them otherwise" * bool(kept)
    were = counted(known, "was", "were")
    return changing, f"Saved for {counted(count, 'sample')}. {were} answered already{otherwise}."


def _without_agreeing(
    rows_by_name: dict[str | None, list[int]], labels: Labels, *, checks: bool
) -> dict[str | None, list[int]]:
    changing, ids = dict(rows_by_name), labels.classes.by_name
    stands = ~(labels.is_second_hand & checks)
    for name, rows in rows_by_name.items():
        if name in ids:
            agreeing = set(np.flatnonzero(stands & (labels.of_row == ids[name])).tolist())
            changing[name] = [row for row in rows if row not in agreeing]
    if rows_by_name and not any(changing.values()):
        raise InputError("These samples have that label already.")
    return changing
