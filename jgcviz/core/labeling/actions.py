"""Receive a page's outbox: numbered actions, each applied once and acknowledged when saved."""

from collections.abc import Callable
from typing import Any, Final, NotRequired, TypedDict

from pydantic import Field

from jgcviz.core.labeling.action import Action, Outcome
from jgcviz.core.labeling.action_words import in_words, shortfall
from jgcviz.core.labeling.annotators import require_own_flag
from jgcviz.core.labeling.class_actions import (
    AddClass,
    DeleteClass,
    GroupClasses,
    RenameClass,
    SplitClass,
)
from jgcviz.core.labeling.history import take_back, take_back_labels
from jgcviz.core.labeling.label_action import Label
from jgcviz.core.matching.rules import Rule
from jgcviz.core.quality import spot_checks
from jgcviz.core.quality.audits import end_audit, skip_sample
from jgcviz.core.quality.hunts import CONFIDENCE, end_hunt, start_hunt
from jgcviz.core.quality.second_opinions import share_twice
from jgcviz.core.quality.standing import checked_target, set_target, trust
from jgcviz.core.search.query import Query, QueryFields
from jgcviz.core.workspace import Workspace
from jgcviz.errors import Code, InputError, ProjectError
from jgcviz.schema import Dataset
from jgcviz.store.log import Origin
from jgcviz.store.weak import Said
from jgcviz.words import counted


class Result(Outcome):
    revision: int


class Delivery(TypedDict):
    results: list[Result]  # of the leading actions; the page sends the rest again
    error: NotRequired[str]
    code: NotRequired[Code]


class AddRule(Action):
    name: str
    class_id: int = Field(alias="class")
    query: QueryFields
    _found: tuple[Dataset, Rule, list[int]]

    def prepare(self, workspace: Workspace) -> None:
        query, dataset = self.query.parsed(), workspace.dataset
        if query.like or query == Query() or any(c.field not in dataset.shown for c in query.where):
            raise InputError("A rule is made of words and of your own columns, and nothing else.")
        rule = Rule(query.text, query.where)
        self._found = dataset, rule, rule.rows(dataset).tolist()

    def apply(self, workspace: Workspace) -> Outcome:
        if self._found[0] is not workspace.dataset:  # samples were added meanwhile
            self.prepare(workspace)
        (_, rule, rows), book = self._found, workspace.book
        class_id = book.labels.classes.resolve(self.class_id)
        if (name := book.labels.classes.names.get(class_id)) is None:
            raise InputError("That class no longer exists.")
        if not rows:
            raise InputError("No sample has those very words, so no rule was saved.")
        if self.name.strip() in book.ledger.weak_sources:
            raise InputError(f"There are weak labels named “{self.name.strip()}” already.")
        said = Said(self.name, rows, [name] * len(rows), marks={"rule": rule.stored(class_id)})
        book.set_weak_labels(said, self.origin)
        return {"news": f"The rule says “{name}” for {counted(len(rows), 'sample')}. Z undoes it."}


class RemoveWeakLabels(Action):
    name: str

    def apply(self, workspace: Workspace) -> Outcome:
        if workspace.workers.asking.is_busy:
            raise InputError("Stop the language model first.")
        workspace.book.remove_weak_labels(self.name, self.origin)
        return {"news": f"Removed the weak labels “{self.name}”. Z brings them back."}


class FlagSample(Action):
    row: int
    note: str | None = None  # with none, the flag comes off

    def apply(self, workspace: Workspace) -> None:
        require_own_flag(workspace.book, self.row, self.origin)
        workspace.book.flag(self.row, self.note, self.origin)


class PinSample(Action):
    row: int
    pinned: bool

    def apply(self, workspace: Workspace) -> None:
        workspace.book.pin(self.row, self.pinned, self.origin)


class SkipInAudit(Action):
    audit: int
    row: int

    def apply(self, workspace: Workspace) -> None:
        skip_sample(workspace.book, self.audit, self.row, self.origin)


class EndAudit(Action):
    audit: int

    def apply(self, workspace: Workspace) -> None:
        end_audit(workspace.book, self.audit, self.origin)


class SetTarget(Action):
    target: float

    def apply(self, workspace: Workspace) -> None:
        set_target(workspace.book, checked_target(self.target), self.origin)


class StartHunt(Action):
    sought: int
    recall: float | None = None
    confidence: float = CONFIDENCE

    def apply(self, workspace: Workspace) -> None:
        book = workspace.book
        sought = book.labels.classes.resolve(self.sought)
        start_hunt(book, sought, self.recall, self.confidence, self.origin)


class EndHunt(Action):
    def apply(self, workspace: Workspace) -> None:
        end_hunt(workspace.book, self.origin)


class TrustImported(Action):
    trusts: bool

    def apply(self, workspace: Workspace) -> None:
        trust(workspace.book, "imported", self.trusts, self.origin)


class TrustAnnotators(Action):
    trusts: bool

    def apply(self, workspace: Workspace) -> None:
        trust(workspace.book, "annotators", self.trusts, self.origin)


class ShareTwice(Action):
    percent: int

    def apply(self, workspace: Workspace) -> None:
        share_twice(workspace.book, self.percent, self.origin)


class ShareSpotChecks(Action):
    percent: int

    def apply(self, workspace: Workspace) -> None:
        spot_checks.set_share(workspace.book, self.percent, self.origin)


class TakeBack(Action):
    entries: list[int] = Field(default_factory=list)
    labels_of: str | None = None

    def apply(self, workspace: Workspace) -> None:
        if self.labels_of is None:
            take_back(workspace.book, self.entries, self.origin)
        else:
            take_back_labels(workspace.book, self.labels_of, self.origin)


class UndoOrRedo(Action):
    turns: int | None = None  # the page's number for the action that it means

    def apply(self, workspace: Workspace) -> Outcome:
        book, is_undo = workspace.book, self.kind == "undo"
        turned = (book.ledger.next_undo if is_undo else book.ledger.next_redo)(self.origin)
        meant = Origin(self.author, self.client, self.turns)
        if turned is None or (self.turns is not None and turned.origin != meant):
            own = (one for one in reversed(book.ledger.entries.values()) if one.origin == meant)
            if self.turns and any(book.ledger.turns.taken_back_by(one.id) for one in own):
                raise InputError("An owner has taken that action back already.")
            raise InputError(f"There is nothing to {self.kind}.")
        before = book.labels.classes
        (book.undo if is_undo else book.redo)(self.origin)
        names = before.names | book.labels.classes.names
        deed = in_words(turned, names, workspace.dataset.ids, book.labels.noun)
        outcome: Outcome = {"turned": deed}
        if words := shortfall(turned, before, book.ledger):
            outcome["shortfall"] = words
        return outcome


KINDS: Final[dict[str, type[Action]]] = {
    "label": Label,
    "add_class": AddClass,
    "rename_class": RenameClass,
    "delete_class": DeleteClass,
    "group_classes": GroupClasses,
    "split_class": SplitClass,
    "flag": FlagSample,
    "pin": PinSample,
    "add_rule": AddRule,
    "remove_weak_labels": RemoveWeakLabels,
    "skip_in_audit": SkipInAudit,
    "end_audit": EndAudit,
    "aim": SetTarget,
    "hunt": StartHunt,
    "end_hunt": EndHunt,
    "trust_imported": TrustImported,
    "trust_annotators": TrustAnnotators,
    "share_twice": ShareTwice,
    "share_spot_checks": ShareSpotChecks,
    "take_back": TakeBack,
    "undo": UndoOrRedo,
    "redo": UndoOrRedo,
}


Admit = Callable[[Action], Origin]  # says who acts, or refuses


def deliver(workspace: Workspace, actions: list[Any], admit: Admit) -> Delivery:
    results = list[Result]()
    try:
        for content in actions:
            results.append(_result_of(workspace, content, admit))
    except ProjectError as error:
        return {"results": results, "error": str(error), "code": error.code}
    finally:
        workspace.model.changed()
    return {"results": results}


def _result_of(workspace: Workspace, content: Any, admit: Admit) -> Result:
    book = workspace.book
    try:
        person = admit(sent := Action.of(content))
        if not book.has_applied((action := sent.by(person)).origin):
            (action := KINDS.get(action.kind, Action).of(content).by(person)).prepare(workspace)
        with book.lock:
            outcome = None if book.has_applied(action.origin) else action.apply(workspace)
            return {**(outcome or {}), "revision": book.labels.revision}
    except InputError as error:  # it would fail again, so it must not block the outbox
        return {"refused": str(error), "code": error.code, "revision": book.labels.revision}
