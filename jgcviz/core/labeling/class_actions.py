"""The actions that add, edit, group, split or delete classes."""

from pydantic import Field

from jgcviz.arrays import UNLABELED
from jgcviz.core.labeling.action import Action
from jgcviz.core.labeling.splitting import require_one_class
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.store.ledger import Labels
from jgcviz.validation import Request, Rows


class AddClass(Action):
    name: str
    description: str | None = None
    group: str | None = None

    def apply(self, workspace: Workspace) -> None:
        workspace.book.add_class(self.name, self.origin, self.description, self.group)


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
    group: str | None = None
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
        if {name, self.key, self.description, self.group} == {None}:
            raise InputError("The request lacks name.")
        workspace.book.rename_class(
            subject,
            name,
            self.origin,
            may_merge=self.merge,
            key=self.key,
            description=self.description,
            group=self.group,
        )


class DeleteClass(ClassChange):
    def apply(self, workspace: Workspace) -> None:
        workspace.book.delete_class(self.subject(workspace), self.origin)


class GroupClasses(Action):
    name: str
    members: list[int]
    dropped: list[int] = Field(default_factory=list)  # they leave their group

    def apply(self, workspace: Workspace) -> None:
        groups = dict.fromkeys(self.dropped, "") | dict.fromkeys(self.members, self.name)
        workspace.book.group_classes(groups, self.origin)


class NamedPart(Request):
    name: str
    rows: Rows = Field(default_factory=list)  # that are typical of it


class SplitClass(ClassChange):
    parts: list[NamedPart]

    def apply(self, workspace: Workspace) -> None:
        require_one_class(workspace.book.labels)
        seeds: dict[str, list[int]] = {}
        for part in self.parts:  # clusters that get one name are one part
            seeds.setdefault(part.name.strip(), []).extend(part.rows)
        workspace.book.split_class(self.subject(workspace), seeds, self.origin)
