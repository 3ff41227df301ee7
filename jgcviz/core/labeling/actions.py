"""Receive a page's outbox: numbered actions, each applied once and acknowledged when saved."""

from typing import Any, Final, NotRequired, TypedDict

from pydantic import Field

from jgcviz.arrays import UNLABELED
from jgcviz.core.labeling.action import Action, Outcome
from jgcviz.core.labeling.action_words import in_words, shortfall
from jgcviz.core.labeling.label_action import Label
from jgcviz.core.matching.rules import Rule
from jgcviz.core.quality.audits import end_audit, skip_sample
from jgcviz.core.quality.second_opinions import share_twice
from jgcviz.core.quality.standing import checked_target, set_target, trust_imported
from jgcviz.core.search.query import Query, QueryFields
from jgcviz.core.workspace import Workspace
from jgcviz.errors import Code, InputError, ProjectError
from jgcviz.schema import Dataset
from jgcviz.store.ledger import Labels
from jgcviz.store.log import Origin
from jgcviz.store.weak import Said
from jgcviz.words import counted


class Result(Outcome):
    revision: int


class Delivery(TypedDict):
    results: list[Result]  # of the leading actions; the page sends the rest again
    error: NotRequired[str]
    code: NotRequired[Code]


class AddClass(Action):
    name: str
    description: str | None = None

    def apply(self, workspace: Workspace) -> None:
        workspace.book.add_class(self.name, self.origin, self.description)


class ClassChange(Action):
    class_id: int = Field(alias="class")
    was: str | None = None  # its name on the page

    def subject(self, workspace: Workspace) -> int:
        labels = workspace.book.labels
        if self.was is None or self.class_id in labels.classes.living:
            return self.class_id
        if (revived := self._revived(labels, self.was)) == UNLABELED:
            gone = f"“{self.was}” has been merged or deleted meanwhile"
            raise InputError(f"{gone}, so your change of it was not made.")
        return revived

    def _revived(self, labels: Labels, name: str) -> int:
        """The class of this name, if this page made it. A class that comes back has a new id."""
        namesake = labels.classes.by_name.get(name, UNLABELED)
        own = (entry for entry in labels.entries.values() if entry.origin.client == self.client)
        made = {new[0] for entry in own for new in entry.details.get("new", ())}
        return namesake if namesake in made else UNLABELED


class RenameClass(ClassChange):
    name: str | None = None
    into: int | None = None  # the class to merge into, whatever its name has become
    merge: bool = True
    key: int | None = None
    description: str | None = None

    def apply(self, workspace: Workspace) -> None:
        subject = self.subject(workspace)
        name, labels = self.name, workspace.book.labels
        if self.into is not None:
            heir = labels.classes.resolve(self.into)
            if heir == UNLABELED and name is not None:
                heir = self._revived(labels, name)
            name = labels.classes.names.get(heir)
            if name is None or heir == subject:
                raise InputError("The class to merge into no longer exists.")
        if (name, self.key, self.description) == (None, None, None):
            raise InputError("The request lacks name.")
        workspace.book.rename_class(
            subject,
            name,
            self.origin,
            may_merge=self.merge,
            key=self.key,
            description=self.description,
        )


class DeleteClass(ClassChange):
    def apply(self, workspace: Workspace) -> None:
        workspace.book.delete_class(self.subject(workspace), self.origin)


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


class TrustImported(Action):
    trusts: bool

    def apply(self, workspace: Workspace) -> None:
        trust_imported(workspace.book, self.trusts, self.origin)


class ShareTwice(Action):
    percent: int

    def apply(self, workspace: Workspace) -> None:
        share_twice(workspace.book, self.percent, self.origin)


class UndoOrRedo(Action):
    turns: int | None = None  # the page's number for the action that it means

    def apply(self, workspace: Workspace) -> Outcome:
        book, is_undo = workspace.book, self.kind == "undo"
        turned = (book.ledger.next_undo if is_undo else book.ledger.next_redo)(self.origin)
        meant = Origin(self.author, self.client, self.turns)
        if turned is None or (self.turns is not None and turned.origin != meant):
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
    "add_rule": AddRule,
    "remove_weak_labels": RemoveWeakLabels,
    "skip_in_audit": SkipInAudit,
    "end_audit": EndAudit,
    "aim": SetTarget,
    "trust_imported": TrustImported,
    "share_twice": ShareTwice,
    "undo": UndoOrRedo,
    "redo": UndoOrRedo,
}


def deliver(workspace: Workspace, actions: list[Any]) -> Delivery:
    results = list[Result]()
    try:
        for content in actions:
            results.append(_result_of(workspace, content))
    except ProjectError as error:
        return {"results": results, "error": str(error), "code": error.code}
    finally:
        workspace.model.changed()
    return {"results": results}


def _result_of(workspace: Workspace, content: Any) -> Result:
    book = workspace.book
    try:
        if not book.has_applied((action := Action.of(content)).origin):
            (action := KINDS.get(action.kind, Action).of(content)).prepare(workspace)
        with book.lock:
            outcome = None if book.has_applied(action.origin) else action.apply(workspace)
            return {**(outcome or {}), "revision": book.labels.revision}
    except InputError as error:  # it would fail again, so it must not block the outbox
        return {"refused": str(error), "code": error.code, "revision": book.labels.revision}
