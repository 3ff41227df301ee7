"""The people of a project: inviting them, and how each has done."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final

from jgcviz.core.quality.agreement import against_owner, label_counts
from jgcviz.core.workspace import Workspace
from jgcviz.errors import InputError
from jgcviz.store.label_book import clean_name
from jgcviz.store.people import People, is_same_name

DOOR: Final = "as"  # a link is as/UID-KEY/?token=SECRET, under the server's address


class Membership(StrEnum):
    OWNER = "owner"  # anybody who works with no invitation
    ANNOTATOR = "annotator"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Member:
    name: str
    role: Membership
    labels: int
    checked: int  # by spot checks
    agreed: int


def members(workspace: Workspace) -> list[Member]:
    counts, answers = label_counts(workspace.book), against_owner(workspace.book)
    roles = {name: Membership.OWNER for name, _ in counts.most_common() if name is not None}
    for one in workspace.folder.people.invitations:
        roles.pop(one.name, None)
        roles[one.name] = Membership.ANNOTATOR if one.sha256 else Membership.WITHDRAWN
    return [
        Member(name, role, counts[name], len(own := answers.get(name, [])), sum(own))
        for name, role in roles.items()
    ]


def invite(workspace: Workspace, name: str) -> str:
    """Returns the link, relative to the server's address. It replaces the person's earlier one."""
    name, people = clean_name(str(name), "A person's name"), workspace.folder.people
    with workspace.book.lock:
        origins = (one.origin for one in workspace.book.ledger.entries.values())
        owners = {one.author for one in origins if not one.is_invited}
    if not people.named(name) and any(is_same_name(name, one) for one in owners):
        raise InputError(
            f"“{name}” has worked here as an owner. Choose another name, such as a fuller one."
        )
    invitation, secret = people.invite(name)
    return f"{DOOR}/{workspace.folder.uid}-{invitation.key}/?token={secret}"


def owners_name(people: People, typed: str) -> str:
    """A typed name must not pass for an invited person. To refuse it would lose the action."""
    while people.named(typed):
        typed += " (owner)"
    return typed
