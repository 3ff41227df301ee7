"""What every action in a page's outbox has, and what it may answer."""

from typing import Annotated, Self, TypedDict

from pydantic import Field

from jgcviz.core.workspace import Workspace
from jgcviz.errors import Code, InputError
from jgcviz.store.log import Origin
from jgcviz.validation import Author, Request


class Outcome(TypedDict, total=False):
    refused: str
    code: Code  # of the refusal
    turned: str  # what was undone or redone
    shortfall: str  # a sentence, where later actions have kept that from taking full effect
    revived: list[str]  # deleted classes that a label has brought back
    news: str  # what an action has done, where the page cannot know
    stale: int  # labels that came too late to count


class Action(Request):
    """What every kind has. Its `apply` runs under the label lock."""

    kind: str
    client: Annotated[str, Field(pattern=r"^[\x00-\x7f]{1,64}$")]
    seq: Annotated[int, Field(gt=0, lt=2**53)]
    author: Author = ""

    def by(self, person: Origin) -> Self:
        """Whatever name it states."""
        return self.model_copy(
            update={"author": person.author, "client": person.at(self.client).client}
        )

    @property
    def origin(self) -> Origin:
        return Origin(self.author, self.client, self.seq)

    def prepare(self, workspace: Workspace) -> None:
        """Slow work that reads the data, before the lock is taken."""

    def apply(self, workspace: Workspace) -> Outcome | None:
        raise InputError(f"There is no action {self.kind!r}.")
