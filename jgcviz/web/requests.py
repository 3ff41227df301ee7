"""The bodies of the page's requests. Those of its actions are in ``core.labeling.actions``."""

import re
from typing import Any, Literal

from pydantic import Field

from jgcviz.core.search.query import QueryFields
from jgcviz.errors import InputError
from jgcviz.validation import Author, Request, Rows


class ByPerson(Request):
    author: Author = ""


class Outbox(Request):
    actions: list[Any]  # each is checked by itself, so that a bad one does not block the rest


class SomeRows(Request):
    rows: Rows = Field(default_factory=list)


class Filtered(Request):
    query: QueryFields = Field(default_factory=QueryFields)


class Find(Filtered):
    sort: str | None = None


class Refill(Filtered, ByPerson):
    client: str
    holding: Rows = Field(default_factory=list)
    skipped: Rows = Field(default_factory=list)
    strategy: str = ""
    seeking: int | None = None
    pair: str = ""


class Redraw(Request):
    space: str


class StartAudit(ByPerson):
    size: int


class AskLlm(ByPerson):
    url: str
    model: str
    limit: int | None = None


class ChooseModel(ByPerson):
    model: dict[str, Any]


class ChooseEncoders(ByPerson):
    use: Literal["usual", "none"]  # a page may not name a model, which could be a server's folder


class OpenProject(Request):
    demo: str | None = None
    project: str | None = None


class Named(Request):
    name: str


class Invite(Named):
    renews: bool = False


class AddUpload(ByPerson):
    uid: str


class UndoAddition(AddUpload):
    addition: int


class AnnouncedFile(Request):
    name: str
    size: int = Field(ge=0)
    changed: int


class Expect(Request):
    files: list[AnnouncedFile]


class Rename(Named):
    project: str


class DashCall(Request):
    output: str


def class_pair(text: str | None) -> tuple[int, int] | None:
    if not text:
        return None
    if not (found := re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", text)):
        raise InputError("pair must be two class ids with a comma between them.")
    return int(found[1]), int(found[2])


def person_of(stored: dict[str, Any] | None) -> str:
    """From the Dash store that holds the author."""
    return ByPerson.of({"author": (stored or {}).get("name")}).author
